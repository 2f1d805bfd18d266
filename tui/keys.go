package tui

import (
	"slices"

	"muster/board"
)

// far is further than anything can move.
const far = 1 << 30

func newKeyTable() keyTable {
	return slices.Concat(listKeys(), rowKeys(), boardKeys(), writingKeys(), queueKeys(), historyKeys(), smallKeys())
}

func listKeys() keyTable {
	move := func(by int) func(*model) { return func(m *model) { m.list.move(by) } }
	page := func(direction int) func(*model) {
		return func(m *model) { m.list.move(direction * max(m.layout.list.Inside().Height-1, 1)) }
	}
	narrowed := func(m *model) bool { return m.zoomed || m.list.filter.text != "" }
	several := func(m *model) bool { return len(m.list.all) > 1 }
	return within(scopeList,
		bind("j down", "down", "next row", move(1)),
		bind("k up", "up", "previous row", move(-1)),
		bind("pgdown", "page down", "a page down", page(1)),
		bind("pgup", "page up", "a page up", page(-1)),
		bind("g home", "top", "first row", move(-far)),
		bind("G end", "bottom", "last row", move(far)),
		bind("/", "filter", "filter the list", (*model).editFilter).offer(40, several),
		bind("esc", "back", "undo the zoom, then the filter", (*model).back).offer(4, narrowed),
	)
}

func rowKeys() keyTable {
	type view = *board.View
	var (
		onBoard  = ifView(func(_ *model, v view) bool { return !v.Archived })
		wakes    = ifView(func(_ *model, v view) bool { return !v.Archived && (v.Session.Running() || v.Program.Resumes) })
		running  = ifView(func(_ *model, v view) bool { return v.Session.Running() })
		ended    = ifView(func(_ *model, v view) bool { return !v.Archived && !v.Session.Running() })
		asking   = ifView(func(_ *model, v view) bool { return hasDialog(v) })
		working  = ifView(func(_ *model, v view) bool { return busy(v) })
		resting  = ifView(func(_ *model, v view) bool { return !v.Archived && v.Verdict == "" && !busy(v) && !hasDialog(v) })
		anything = ifView(func(*model, view) bool { return true })
	)
	return within(scopeRow,
		bind("enter", "attach", "attach, resuming an agent if need be", onView((*model).attach)).offer(10, wakes),
		bind("space", "follow-up", "write a follow-up", onView((*model).compose)).offer(11, onBoard),
		bind("i", "answer", "answer its dialog, or type into it", onView((*model).typeInto)).offer(2, asking),
		bind("!", "interrupt", "interrupt the turn and pause the queue", onView((*model).interrupt)).offer(21, working),
		bind("u", "release", "release a paused or held queue", onView((*model).release)).offer(3, ifView((*model).heldUp)),
		bind("d", "done", "mark it done; again to reopen", onView((*model).toggleDone)).offer(20, resting),
		bind("h", "hold", "put it on hold; again to reopen", onView((*model).toggleHold)).offer(41, resting),
		bind("s", "stop", "stop its session", onView((*model).stop)).offer(42, running),
		bind("R", "resume", "resume it, or run its command again", onView((*model).resume)).offer(12, ended),
		bind("x", "archive", "archive it; again to bring it back", onView((*model).toggleArchive)).offer(43, anything),
		bind("p", "pin", "pin it to the top of its group; again to unpin", onView((*model).togglePin)).offer(50, anything),
		bind("r", "rename", "rename it", onView((*model).rename)).offer(51, anything),
		bind("b ctrl+u", "history", "scroll back through its history", onView((*model).pageBack)).offer(44, anything),
		bind("f", "find", "find text in its history", onView((*model).findInHistory)).offer(45, anything),
	)
}

func boardKeys() keyTable {
	turn := func(by int) func(*model) { return func(m *model) { m.turnTab(by) } }
	needed := func(m *model) bool {
		blocked := m.list.shown.of(groupNeedsYou)
		return len(blocked) > 1 || len(blocked) == 1 && blocked[0] != m.list.selected
	}
	hidden := func(m *model) bool { return m.list.selected != nil && m.layout.side.Height == 0 }
	selected := func(m *model) bool { return m.list.selected != nil }
	return within(scopeBoard,
		bind("n", "new", "start a new session", (*model).openForm).offer(13, nil),
		bind("tab", "next", "next row that needs you, then unread ones", (*model).nextNeeding).offer(5, needed),
		bind("]", "queue", "next tab of the side pane", turn(1)).offer(22, selected),
		bind("[", "previous tab", "previous tab", turn(-1)),
		bind("z", "screen", "zoom: the side pane fills the terminal", (*model).zoom).offer(14, hidden),
		bind("?", "help", "show the keys", (*model).openHelp),
		bind("q ctrl+c", "quit", "quit; sessions go on", (*model).quit).offer(30, nil),
	)
}

func writingKeys() keyTable {
	couldRun := func(m *model) bool { return m.top().(*composer).couldRun(m) }
	return slices.Concat(
		within(scopeSession,
			bind(`ctrl+q ctrl+\`, "back to the board", "detach: go back to the board", (*model).closeTop).offer(1, nil),
		),
		within(scopeComposer,
			bind("enter", "queue", "queue it", in((*composer).queue)).offer(1, nil),
			bind("ctrl+s", "send now", "send it now, interrupting the turn", in((*composer).sendNow)).offer(3, nil),
			bind("ctrl+o", "command or text", "whether a leading / or ! runs as a command", in((*composer).flip)).offer(2, couldRun),
		),
		within(scopeForm,
			bind("enter", "start", "start it", in((*form).submit)).offer(1, nil),
			bind("tab", "next field", "next field", in((*form).next)).offer(2, nil),
			bind("shift+tab", "previous field", "previous field", in((*form).previous)),
		),
		within(scopeText,
			bind("ctrl+j shift+enter alt+enter", "newline", "new line", in(newline)).offer(4, nil),
			bind("ctrl+e", "editor", "open it in $VISUAL or $EDITOR", in(openEditor)).offer(5, nil),
			bind("up", "history", "line above, then earlier texts", in(textUp)).offer(7, nil),
			bind("down", "down", "line below, then later texts", in(textDown)),
			bind("esc ctrl+c", "close", "close; the text is kept", (*model).closeTop).offer(6, nil),
		),
	)
}

func queueKeys() keyTable {
	move := func(by int) func(*model) { return in(func(q *queueTab, m *model) { q.move(m, by) }) }
	var (
		waiting   = ifMessage((*board.Message).Waiting)
		unknown   = ifMessage(func(message *board.Message) bool { return message.Stage == board.Unknown })
		droppable = func(m *model) bool { return waiting(m) || unknown(m) }
	)
	return slices.Concat(
		within(scopeQueue,
			bind("j down", "down", "next follow-up", move(1)),
			bind("k up", "up", "previous follow-up", move(-1)),
			bind("e enter", "edit", "edit it", onMessage((*model).editMessage)).offer(3, waiting),
			bind("K shift+up", "earlier", "move it earlier", onMessage((*model).moveEarlier)).offer(5, waiting),
			bind("J shift+down", "later", "move it later", onMessage((*model).moveLater)).offer(6, waiting),
			bind("x d", "drop", "drop it; its text stays in the history", onMessage((*model).dropMessage)).offer(4, droppable),
			bind("r", "resend", "resend one that may not have arrived", onMessage((*model).resendMessage)).offer(1, unknown),
			bind("u", "release", "release the queue", onView((*model).release)).offer(2, ifView((*model).heldUp)),
			bind("space", "add", "write another", onView((*model).compose)).offer(8, nil),
			bind("esc", "back", "back to the list", (*model).closeTop).offer(7, nil),
		),
		within(scopeEdit,
			bind("enter", "save", "save the change", in((*composer).save)).offer(1, nil),
		),
	)
}

func historyKeys() keyTable {
	scroll := func(by int) func(*model) { return in(func(s *scrollback, m *model) { s.scroll(m, by) }) }
	page := func(by int) func(*model) { return func(m *model) { scroll(by * m.sidePage())(m) } }
	pan := func(by int) func(*model) { return in(func(s *scrollback, m *model) { s.pan(m, by) }) }
	step := func(by int) func(*model) { return in(func(s *scrollback, m *model) { s.step(m, by) }) }
	found := func(m *model) bool { return len(m.top().(*scrollback).matches) > 1 }
	return within(scopeHistory,
		bind("k up", "up", "a line back", scroll(-1)).offer(5, nil),
		bind("j down", "down", "a line on", scroll(1)).offer(6, nil),
		bind("b ctrl+u pgup", "page up", "half a page back", page(-1)).offer(7, nil),
		bind("ctrl+d pgdown", "page down", "half a page on", page(1)).offer(8, nil),
		bind("g home", "top", "its beginning", scroll(-far)).offer(9, nil),
		bind("G end", "bottom", "its end", scroll(far)),
		bind("h left", "left", "pan left", pan(-1)),
		bind("l right", "right", "pan right", pan(1)),
		bind("/ f", "find", "find text", in((*scrollback).ask)).offer(4, nil),
		bind("n", "earlier match", "earlier match", step(-1)).offer(2, found),
		bind("N", "later match", "later match", step(1)).offer(3, found),
		bind("esc q", "back", "back to the live screen", (*model).closeTop).offer(1, nil),
	)
}

func smallKeys() keyTable {
	scroll := func(by int) func(*model) { return in(func(h *help, _ *model) { h.top += by }) }
	return slices.Concat(
		within(scopePrompt,
			bind("enter", "accept", "accept", in((*prompt).enter)).offer(1, nil),
			bind("esc ctrl+c", "cancel", "cancel", in((*prompt).escape)).offer(2, nil),
		),
		within(scopeQuestion,
			bind("y", "yes", "go ahead", in((*question).yes)).offer(1, nil),
			bind("n esc ctrl+c", "no", "leave things as they are", (*model).closeTop).offer(2, nil),
		),
		within(scopeHelp,
			bind("j down", "down", "scroll down", scroll(1)).offer(2, nil),
			bind("k up", "up", "scroll up", scroll(-1)).offer(3, nil),
			bind("space pgdown", "more", "scroll further", scroll(helpPage)).offer(4, nil),
			bind("esc ? q ctrl+c", "close", "close", (*model).closeTop).offer(1, nil),
		),
	)
}
