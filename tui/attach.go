package tui

import (
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/host/protocol"
	"muster/host/viewer"
	"muster/tui/paint"
)

// attaching is the mode from Enter until the person is back. Every key that
// reaches the board in that time was meant for the session, and goes there.
type attaching struct {
	view   board.ViewID
	ctx    context.Context
	cancel context.CancelFunc
	// session is zero while it is being resumed, and keys wait in early.
	session board.SessionID
	early   []protocol.Key
	// shell is set for that of a row, which has no view until it has started.
	shell bool
	// news tells the person of the other rows meanwhile.
	news *viewer.News
}

func (m *model) attach(v *board.View) {
	if m.runEnded(v) {
		return
	}
	if m.cutOff() {
		m.complain("%v", m.offline)
		return
	}
	a := m.openAttaching(v.ID)
	if v.Session.Life == board.Live && m.source() == board.SourceUser {
		a.handOver(m, v.SessionID()) // this much works without a coordinator
		return
	}
	a.await(m, func() (board.SessionID, error) { return m.machine.Wake(a.ctx, v.ID) })
}

func (m *model) openAttaching(view board.ViewID) *attaching {
	a := &attaching{view: view}
	a.ctx, a.cancel = context.WithCancel(m.ctx)
	m.closeSide()
	m.open(a)
	return a
}

// await hands the terminal over once wake has given a session.
func (a *attaching) await(m *model, wake func() (board.SessionID, error)) {
	m.start(func() tea.Msg {
		session, err := wake()
		return outcome(func(m *model) {
			switch {
			case !m.isOpen(a):
			case err != nil:
				m.close(a)
				m.complain("%v", err)
			default:
				a.handOver(m, session)
			}
		})
	})
}

func (*attaching) scopes() []scope { return []scope{scopeAttached} }

// closed keeps as a draft the text that never reached a session.
func (a *attaching) closed(m *model) {
	a.cancel()
	var text strings.Builder
	for _, key := range a.early {
		text.WriteString(key.Text + key.Paste)
	}
	if text.Len() > 0 && a.view != 0 {
		m.restoreDraft(a.view.String(), draft{Text: text.String()})
	}
}

func (a *attaching) awake() bool { return a.session != board.SessionID{} }

func (a *attaching) input(m *model, msg tea.Msg) {
	switch key, ok := sessionKey(msg); {
	case !ok:
	case a.awake():
		m.sendKey(a.session, key, nil)
	case len(a.early) < maxBacklog:
		a.early = append(a.early, key)
	}
}

func (a *attaching) handOver(m *model, session board.SessionID) {
	a.view, a.session = session.View, session
	for _, key := range a.early {
		m.sendKey(session, key, nil)
	}
	a.early, a.news = nil, viewer.NewNews(m.ring)
	m.onEach((*model).tellAttached)
	m.lend(a, func() outcome {
		m.keystrokes.wait()
		var err error
		if a.ctx.Err() == nil { // or else the detach key was among them
			err = m.terminal.Attach(m.machine.Session(session), a.news)
		}
		return func(m *model) {
			switch {
			case errors.Is(err, viewer.ErrNext):
				m.hop(a.view)
			case errors.Is(err, viewer.ErrEnded) && a.shell:
			case err == nil && a.shell:
				m.tell("the shell stays beneath its row; %s goes back to it", m.keys.first(scopeBoard, "shell"))
			case errors.Is(err, viewer.ErrEnded):
				m.tell("the session of %s has ended", m.nameOf(a.view))
			case err != nil:
				m.complain("%v", err)
			}
		}
	})
}

func (a *attaching) dock(m *model) block {
	if a.awake() {
		return block{}
	}
	name := m.nameOf(a.view)
	if a.shell {
		name = "a shell" + m.onMachine()
	}
	return m.dockBox(paint.Box{Ink: m.theme.Accent}, []string{"Waiting for " + name + " to start…"}, nil)
}

// lend gives the terminal to use, and closes the mode that stands for that
// before the board reads another key.
func (m *model) lend(md mode, use func() outcome) {
	m.start(m.lending.then(func() tea.Msg {
		err := m.terminal.Lend(func() {
			used := use()
			m.terminal.Send(outcome(func(m *model) {
				m.notePresence()
				m.close(md)
				used(m)
			}))
		})
		if err != nil {
			return tea.Quit() // the terminal is gone
		}
		return nil
	}))
}

// away is the mode while an editor or a pager has the terminal.
type away struct{ use func() outcome }

func (*away) scopes() []scope { return nil }

func (m *model) goAway(use func() outcome) {
	a := &away{use}
	m.keepMemory(true)
	m.open(a)
	m.lend(a, a.use)
}

// stepAside is goAway for a program that has nothing to give back.
func (m *model) stepAside(run func() error) {
	m.goAway(func() outcome {
		err := run()
		return func(m *model) { m.report("")(board.Result{}, err) }
	})
}

func (m *model) suspend() { m.stepAside(m.terminal.Suspend) }

// lent reports whether something else has the terminal, so that nothing on the
// board is in sight.
func (m *model) lent() bool {
	switch top := m.top().(type) {
	case *attaching:
		return top.awake()
	case *away:
		return true
	}
	return false
}
