package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/tui/paint"
)

// overviewPage is the Overview of the selected item, with the outlook of one that has work before it.
func (m *model) overviewPage() *page {
	var outlook fetched[api.Outlook]
	var phase board.Phase
	p := m.itemPage(tabOverview, func(t *pageText, it *board.Item) { m.overview(t, it, outlook.value) })
	p.fetch = func(m *model) {
		// A draft may be edited. Of the many changes to an item at work, few can matter.
		if it := m.selectedItem(); it != nil && !it.Phase.Over() && !outlook.busy && (it.Phase != phase || it.Phase == board.PhaseUnapproved) {
			phase = it.Phase
			outlook.refresh(m, func() func() (api.Outlook, error) {
				return func() (api.Outlook, error) { return m.machine.Outlook(m.ctx, it.ID) }
			})
		}
	}
	return p
}

// permissions says who may work on an item, and what they may do.
func permissions(t *pageText, it *board.Item, outlook api.Outlook) {
	if len(outlook.Writers)+len(it.Denied()) == 0 {
		return
	}
	t.heading("Permissions", "")
	if it.Phase != board.PhaseAccepted {
		for _, obstacle := range outlook.Obstacles {
			t.entry(t.Alert.Paint("! "), paint.Span{Text: obstacle.String()})
		}
	}
	for _, power := range outlook.Powers(it.Network) {
		t.fact("writes", power)
	}
	var readers []string
	for _, reader := range outlook.Readers {
		readers = append(readers, reader.String())
	}
	t.fact("reads", strings.Join(readers, ", "))
	t.fact("checks", confinement(it))
	t.fact("allowed", board.NameReaches(it.Granted))
	t.fact("denied", board.NameReaches(it.Denied()))
}

func confinement(it *board.Item) string {
	if it.Sandbox {
		return "confined, and setup too"
	}
	return "not confined: they run as you"
}

// sendApproval approves an item as it is shown, and then says what that has allowed and what would stop the work.
func (m *model) sendApproval(it *board.Item, did string) func() {
	return m.askAsShown(it, board.Approve{Item: it.ID}, func() {
		m.tell("%s", did)
		told := m.notice
		m.start(func() tea.Msg {
			outlook, err := m.machine.Outlook(m.ctx, it.ID)
			return outcome(func(m *model) {
				if err != nil || len(outlook.Writers) == 0 || m.notice != told && len(outlook.Obstacles) == 0 {
					return
				}
				parts := slices.Concat([]string{did}, inBrief(outlook.Obstacles), outlook.Powers(it.Network), []string{"checks are " + confinement(it)})
				m.notice = notice{text: board.Plain(strings.Join(parts, " · ")), lasts: len(outlook.Obstacles) == 0}
			})
		})
	})
}

// inBrief fits obstacles into a notice, which has room for one remedy.
func inBrief(obstacles []api.Obstacle) (parts []string) {
	if len(obstacles) == 1 {
		return []string{obstacles[0].String()}
	}
	for _, obstacle := range obstacles {
		parts = append(parts, obstacle.Problem())
	}
	if parts == nil {
		return nil
	}
	return []string{strings.Join(parts, ", ") + "; its Overview has the remedies"}
}

// allow grants what an item's question names, and retries.
func (m *model) allow(it *board.Item) {
	if denied := it.Allowable(); len(denied) > 0 {
		m.doAsShown(it, board.Allow{Item: it.ID}, "allowed "+it.ID.String()+" "+board.NameReaches(denied)+", and it goes on")()
	} else {
		m.complain("%s has not stopped for anything that it was denied", it.ID)
	}
}
