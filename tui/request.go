package tui

import (
	tea "charm.land/bubbletea/v2"

	"muster/board"
)

// await runs a command whose outcome quitting waits for. A complaint calls the quit off.
func (m *model) await(cmd tea.Cmd) {
	m.unanswered++
	m.start(func() tea.Msg {
		answer := cmd().(outcome)
		return outcome(func(m *model) {
			m.unanswered--
			answer(m)
			m.quitting = m.quitting && !m.notice.complains()
			if m.quitting && m.unanswered == 0 {
				m.exit()
			}
		})
	})
}

// ask puts a request to the coordinator, after every earlier one.
func (m *model) ask(request func() (board.Result, error), answered func(board.Result, error)) {
	keep := func() {}
	if m.isFar() { // the keys of what is sent must outlive a board that never hears the answer
		notes := m.memory.snapshot()
		keep = func() { _ = m.terminal.Keep(notes) } // keepMemory says what is wrong
	}
	m.await(m.commands.then(func() tea.Msg {
		keep()
		result, err := request()
		return outcome(func(*model) { answered(result, err) })
	}))
}

// send is ask for a command that needs nothing looked up or prepared first.
func (m *model) send(command board.Command, answered func(board.Result, error)) {
	m.ask(func() (board.Result, error) { return m.machine.Do(m.ctx, command) }, answered)
}

// doThen sends a command, and goes on only if it is carried out.
func (m *model) doThen(command board.Command, then func()) {
	m.send(command, func(_ board.Result, err error) {
		if err != nil {
			m.complain("%v", err)
		} else {
			then()
		}
	})
}

// do sends a command, and says either what it did, if anything, or why not.
func (m *model) do(command board.Command, did string) {
	m.send(command, m.report(did))
}

func (m *model) report(did string) func(board.Result, error) {
	return func(_ board.Result, err error) {
		if err != nil {
			m.complain("%v", err)
		} else if did != "" {
			m.tell("%s", did)
		}
	}
}

// quit exits once the person's commands have been answered, or when asked twice.
func (m *model) quit() {
	if m.unanswered == 0 || m.quitting {
		m.exit()
		return
	}
	m.quitting = true
	m.tell("waiting for the coordinator to answer; %s again quits at once", m.keys.first(scopeBoard, "quit"))
}

func (m *model) exit() {
	m.quitting = true
	m.start(m.lending.then(tea.Quit))
}

// source is who the board's keys speak for.
func (m *model) source() board.Source { return m.state.SourceFrom(m.inside) }
