package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
}

func (m *model) attach(v *board.View) {
	if m.runEnded(v) {
		return
	}
	a := &attaching{view: v.ID}
	a.ctx, a.cancel = context.WithCancel(m.ctx)
	m.closeSide()
	m.open(a)
	if v.Session.Life == board.Live && m.source() == board.SourceUser {
		a.handOver(m, v.SessionID()) // this much works without a coordinator
		return
	}
	m.start(func() tea.Msg {
		session, err := m.machine.Wake(a.ctx, v.ID)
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
	if text.Len() > 0 {
		m.restoreDraft(a.view.String(), draft{Text: text.String()})
	}
}

func (a *attaching) awake() bool { return a.session != board.SessionID{} }

func (a *attaching) input(m *model, msg tea.Msg) {
	switch key, ok := sessionKey(msg); {
	case !ok:
	case a.awake():
		m.sendKey(a.session, key, false)
	case len(a.early) < maxBacklog:
		a.early = append(a.early, key)
	}
}

func (a *attaching) handOver(m *model, session board.SessionID) {
	a.session = session
	for _, key := range a.early {
		m.sendKey(session, key, false)
	}
	a.early = nil
	m.lend(a, func() outcome {
		m.keystrokes.wait()
		var err error
		if a.ctx.Err() == nil { // or else the detach key was among them
			err = m.terminal.Attach(m.machine.Session(session))
		}
		return func(m *model) {
			switch {
			case errors.Is(err, viewer.ErrNext):
				m.hop(a.view)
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
	return m.dockBox(paint.Box{Ink: m.theme.Accent}, []string{"Waiting for " + m.nameOf(a.view) + " to start…"}, nil)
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

// away is the mode while an editor, a pager or a shell has the terminal.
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

// openShell falls back on the person's own directory where a worktree is gone, or yet to be made.
func (m *model) openShell() {
	var dirs []string
	if v := m.selectedView(); v != nil {
		dirs = append(dirs, v.Dir)
	}
	if it := m.selectedItem(); it != nil {
		dirs = append(dirs, it.Place.Workspace().Dir)
	}
	if dirs == nil {
		m.complain("there is no row here, and so no directory")
		return
	}
	dirs = append(dirs, m.list.selected.dir)
	m.stepAside(func() error {
		dir, err := m.machine.FirstDirectory(m.ctx, dirs...)
		if dir == "" {
			return cmp.Or(err, fmt.Errorf("the directory %s is gone", dirs[0]))
		}
		return m.terminal.Shell(dir)
	})
}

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
