package tui

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/internal/machines"
)

// link is a [machines.Machine].
type link interface {
	Keep(context.Context) iter.Seq[machines.Status]
	Retry()
	Login(ctx context.Context, in, out *os.File) error
	UserHome(context.Context) (string, error)
}

// connection is how a far machine stands.
type connection struct {
	link
	status machines.Status
	// ups counts the times that it has come up, and lost is when its rows were last known to be right.
	ups  int
	lost time.Time
	// unsubscribe ends the subscription, of which there is one each time.
	unsubscribe context.CancelFunc
	userHome    string
}

// cutOff reports whether not even a far machine's hosts can be reached.
func (m *model) cutOff() bool { return m.isFar() && m.link.status.State != machines.Up }

// stale reports whether a far machine's rows are as they were some time ago.
func (m *model) stale() bool { return m.isFar() && m.offline != nil }

// connecting reports whether a far machine is being tried for the first time.
func (m *model) connecting() bool {
	return m.isFar() && m.heard == 0 && (m.link.status.State == machines.Connecting || errors.Is(m.offline, errUnheard))
}

var errUnheard = errors.New("its coordinator has yet to answer")

// keepLink follows a far machine for as long as the board is open.
func (m *model) keepLink() {
	link := m.link.link
	m.start(func() tea.Msg {
		for status := range link.Keep(m.ctx) {
			var userHome string
			if status.State == machines.Up {
				userHome, _ = link.UserHome(m.ctx) // without it, paths are only longer
			}
			m.terminal.Send(outcome(func(m *model) { m.linkChanged(status, userHome) }))
		}
		return nil
	})
}

func (m *model) linkChanged(status machines.Status, userHome string) {
	m.link.status = status
	m.link.unsubscribe()
	if status.State != machines.Up {
		m.breaks.Add(1)
		m.goOffline(errors.New(status.Describe(m.name)))
		return
	}
	m.link.ups, m.link.userHome = m.link.ups+1, userHome
	m.tellColors()
	m.subscribe()
}

func (m *model) subscribe() {
	ctx, cancel := context.WithCancel(m.ctx)
	m.link.unsubscribe = cancel
	m.goOffline(errUnheard)
	m.start(func() tea.Msg {
		for update := range m.machine.Subscribe(ctx, 0) {
			m.terminal.Send(outcome(func(m *model) {
				if ctx.Err() == nil {
					m.takeFarUpdate(update)
				}
			}))
		}
		return nil
	})
}

func (m *model) goOffline(why error) {
	if m.offline == nil {
		m.link.lost = m.now
	}
	m.offline = why
}

func (m *model) takeFarUpdate(update api.Update) {
	if update.Offline != nil {
		m.goOffline(update.Offline)
		return
	}
	m.applyUpdate(update)
	if update.Snapshot {
		m.heard++
	}
}

// survive is given what was recovered from anything that reads the machine's rows. The rules take for
// granted that rows agree with each other, and a far machine need not send such. It then
// loses its rows, and the board goes on.
func (m *model) survive(problem any) {
	if problem == nil {
		return
	} else if !m.isFar() {
		panic(problem)
	}
	m.link.unsubscribe()
	m.goOffline(fmt.Errorf("what it sent makes no sense (%s)", board.Summarize(fmt.Sprint(problem))))
	m.state, m.heard, m.digest = board.NewState(board.Changes{}), 0, nil
	for _, md := range slices.Clone(m.modes) {
		if m.owners[md] == m {
			m.close(md)
		}
	}
	m.firstPage, m.asked = nil, nil
	m.listAll()
	m.local().arrange()
}

// tellColors gives a far machine the terminal's colours, for the sessions that start there.
func (m *model) tellColors() {
	if colors := m.colors; m.isFar() && !m.cutOff() && colors != (protocol.Colors{}) {
		m.start(func() tea.Msg {
			_ = m.machine.RememberColors(colors) // an attach tells it again
			return nil
		})
	}
}

// connect tries every machine that is out of reach at once, and gives ssh the terminal for
// one that needs the person: that of the selected row, or else the next in turn.
func (m *model) connect() {
	var waiting []*model
	for _, far := range m.machines[1:] {
		switch {
		case far.link.status.NeedsTerminal():
			waiting = append(waiting, far)
		case !far.cutOff() && far.stale():
			far.link.unsubscribe()
			far.subscribe()
		default:
			far.link.Retry()
		}
	}
	switch stale := m.machinesWhere((*model).stale); {
	case slices.Contains(waiting, m) && m.loggedIn != m:
		m.logIn()
	case waiting != nil:
		waiting[(slices.Index(waiting, m.loggedIn)+1)%len(waiting)].logIn()
	case stale != nil:
		m.tell("trying %s again", someOf(stale))
	default:
		m.tell("every machine is in reach")
	}
}

func (m *model) logIn() {
	link := m.link.link
	m.loggedIn = m
	m.stepAside(func() error {
		return m.terminal.Converse("Connecting to "+m.name+". What follows is from ssh.", func(in, out *os.File) error { return link.Login(m.ctx, in, out) })
	})
}
