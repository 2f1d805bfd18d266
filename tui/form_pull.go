package tui

import (
	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/tui/paint"
)

// pullForm shows a pull request's title and body for editing. Nothing is pushed until it is sent.
type pullForm struct {
	form
	id                 rowID
	pull               board.OpenPull
	title, body, draft *formField
	began              map[*formField]string
}

// pullLabels name the form's fields, and with [pullDrafts] their drafts.
var pullLabels = [...]string{"Title", "Body", "Draft"}

func pullDrafts(id rowID) string { return id.String() + " pull" }

func (m *model) pullView(v *board.View) {
	m.offerPull(v.ID, board.OpenPull{View: v.ID}, v.Pull, m.state.MayPullView(v))
}

func (m *model) pullItem(it *board.Item) {
	m.offerPull(it.ID, board.OpenPull{Item: it.ID}, it.Pull, m.state.MayPullItem(it))
}

// offerPull asks nothing if the answer would be refused. The coordinator decides again at the answer.
func (m *model) offerPull(id rowID, pull board.OpenPull, last board.Pull, refusal error) {
	switch {
	case refusal != nil:
		m.complain("%v", refusal)
	case last.State == board.PullOpen:
		m.confirm("Push "+m.nameOf(id)+" to "+last.Short()+"?", "Its title and body stay as they are.", func() {
			m.tell("pushing %s…", m.nameOf(id))
			m.do(pull, "")
		})
	default:
		m.openPullForm(id, pull)
	}
}

func (m *model) openPullForm(id rowID, pull board.OpenPull) {
	f := &pullForm{
		id: id, pull: pull, title: lineField(pullLabels[0], "What it does, in one line"),
		body: textField(pullLabels[1], "What has changed, and why", 6), draft: choiceField(pullLabels[2], no, no, yes),
	}
	f.fields, f.draft.advice = []*formField{f.title, f.body, f.draft}, "← → open it as a draft"
	f.sent = true // keys wait until it has its text
	m.open(f)
	m.start(func() tea.Msg {
		text, err := m.machine.ProposePull(m.ctx, pull)
		return outcome(func(m *model) { f.fill(m, text, err) })
	})
}

func (f *pullForm) fill(m *model, text board.PullText, err error) {
	if !m.isOpen(f) {
		return
	}
	f.sent, m.typedAhead = false, nil // no key that was typed ahead may send a text that has not been seen
	if err != nil {
		m.close(f)
		m.complain("%v", err)
		return
	}
	f.title.set(text.Title)
	f.body.set(text.Body)
	f.began = map[*formField]string{}
	for _, e := range f.fields {
		f.began[e] = e.value()
	}
	f.recall(m, pullDrafts(f.id))
}

func (*pullForm) scopes() []scope { return []scope{scopePull, scopeForm, scopeText} }

func (f *pullForm) changed(m *model) {
	if f.began != nil {
		f.keep(m, pullDrafts(f.id), f.began)
	}
}

// submit leaves the drafts, in case the push fails.
func (f *pullForm) submit(m *model) {
	f.pull.PullChoice = board.PullChoice{Title: new(f.title.value()), Body: new(f.body.value()), Draft: f.draft.chosen == yes}
	f.sent = true
	m.tell("pushing %s…", m.nameOf(f.id))
	m.send(f.pull, func(_ board.Result, err error) {
		if f.sent = false; err != nil {
			m.typedAhead = nil
			m.complain("%v", err)
			return
		}
		m.close(f)
	})
}

func (f *pullForm) float(m *model, room paint.Rect) block {
	if f.began == nil {
		return f.frame(m, room, "Reading the branch…", "", nil)
	}
	return f.frame(m, room, "Push "+m.nameOf(f.id)+" and open a pull request?", f.focused().advice, nil)
}

// tellPull says how the opening of a pull request has ended, if this change is its end.
// Said with the change, it is never ahead of the row that the next key acts on.
func (m *model) tellPull(id rowID, before, after board.Pulling) {
	switch {
	case after.UnderWay() || !before.UnderWay() && before.Epoch == after.Epoch:
	case after.Failure.Message != "":
		m.complain("%s", after.Failure.Message)
	case after.Request.Existed:
		m.tell("pushed to %s", after.Request.URL)
	case after.Request.URL != "":
		m.tell("opened %s", after.Request.URL)
		for _, label := range pullLabels {
			m.memory.keepText(pullDrafts(id)+" "+label, "")
		}
	}
}
