package tui

import (
	"slices"

	"muster/board"
	"muster/host/keys"
)

func textKeys() keyTable {
	turn := func(by int) func(*model) { return in(func(s formMode, _ *model) { s.asForm().turn(by) }) }
	couldRun := func(m *model) bool { return m.top().(*composer).couldRun(m) }
	picture := bind("ctrl+v", "picture", "add the clipboard's picture; or drop a file", in(pastePicture)).inFooter(5, takesFiles).givesWay()
	gathered := func(m *model) bool { return m.top().(*messageBox).gathered }
	return slices.Concat(
		within(scopeAttached,
			bind(keys.DetachKeys, "detach", "detach: go back to the board", (*model).closeTop).inFooter(1, nil).leaves().
				called("back to the board", func(*model) bool { return true }),
			bind(keys.NextKeys, "next", "go to the next session that needs you", (*model).hopEarly).givesWay(),
		),
		within(scopeFollowUp,
			bind("enter", "queue", "queue it", in((*composer).queue)).inFooter(1, nil),
			bind("ctrl+s", "send now", "send it now, interrupting the turn", in((*composer).sendNow)).inFooter(3, nil),
			bind("ctrl+o", "command or text", "switch a leading / or ! between command and text", in((*composer).flip)).inFooter(2, couldRun),
			picture,
		),
		within(scopeMessage,
			bind("enter", "send", "send it", in((*messageBox).submit)).inFooter(1, nil).called("keep", gathered),
		),
		within(scopeNewSession,
			bind("enter", "start", "start it", in((*sessionForm).submit)).inFooter(1, nil),
			picture,
		),
		within(scopeAddItem,
			bind("enter", "draft", "add it as a draft", in((*addItemForm).add)).inFooter(1, nil),
			bind("ctrl+s", "approve", "add it, and approve it at once", in((*addItemForm).approve)).inFooter(1, nil),
		),
		within(scopeEditItem,
			bind("enter", "save", "save the changes", in((*editItemForm).save)).inFooter(1, nil),
		),
		within(scopePull,
			bind("enter", "open", "push the branch, and open the request", in((*pullForm).submit)).inFooter(1, nil),
		),
		within(scopeForm,
			bind("tab", "next field", "next field", turn(1)).inFooter(2, nil),
			bind("shift+tab", "previous field", "previous field", turn(-1)),
		),
		within(scopeText,
			bind("ctrl+j shift+enter alt+enter", "newline", "new line", in(newline)).inFooter(4, nil),
			bind("ctrl+e", "editor", "open it in $VISUAL or $EDITOR", in(openEditor)).inFooter(5, nil),
			bind("up", "history", "line above; at the top, earlier texts", in(textUp)).inFooter(7, nil),
			bind("down", "down", "line below; at the end, later texts", in(textDown)),
			bind("f1", paletteName, "find an action of this box by name", (*model).openPalette).givesWay(),
			bind("esc ctrl+c", "close", "close; the text is kept", (*model).closeTop).inFooter(6, nil).leaves(),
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
			bind("e enter", "edit", "edit it", onMessage((*model).editMessage)).writes().inFooter(3, waiting),
			bind("K shift+up", "earlier", "move it earlier", onMessage((*model).moveEarlier)).inFooter(5, waiting),
			bind("J shift+down", "later", "move it later", onMessage((*model).moveLater)).inFooter(6, waiting),
			bind("x d", "drop", "drop it; its text stays in the history", onMessage((*model).dropMessage)).inFooter(4, droppable),
			bind("r", "resend", "resend one that may not have arrived", onMessage((*model).resendMessage)).inFooter(1, unknown),
			bind("u", "release", "release the queue", onView((*model).release)).inFooter(2, ifView((*model).releasable)),
			bind("space", "add", "write another", (*model).followUp).writes().inFooter(8, ifView((*model).listens)),
			bind("esc", "back", "back to the list", (*model).closeTop).inFooter(7, nil),
		),
		within(scopeEditFollowUp,
			bind("enter", "save", "save the change", in((*composer).save)).inFooter(1, nil),
		),
	)
}

func diffKeys() keyTable {
	type tab = *diffTab
	move := func(by int) func(*model) { return in(func(d tab, _ *model) { d.move(by) }) }
	page := func(by int) func(*model) { return in(func(d tab, m *model) { d.scroll(m, by*m.sidePage()) }) }
	file := func(by int) func(*model) { return in(func(d tab, _ *model) { d.nextFile(by) }) }
	pan := func(by int) func(*model) { return in(func(d tab, m *model) { d.pan(m, by) }) }
	on := func(kinds ...spotKind) func(*model) bool {
		return func(m *model) bool { return slices.Contains(kinds, m.top().(tab).here().kind) }
	}
	loaded := func(m *model) bool {
		return len(m.top().(tab).spots) > 0 && m.top().(tab).shown != nil && len(m.top().(tab).shown.Files) > 0
	}
	several := func(m *model) bool { return loaded(m) && len(m.top().(tab).shown.Files) > 1 }
	commented := func(m *model) bool { return len(m.top().(tab).comments) > 0 }
	return within(scopeDiff,
		bind("j down", "down", "next line", move(1)),
		bind("k up", "up", "previous line", move(-1)),
		bind("ctrl+d pgdown", "page down", "half a page down", page(1)),
		bind("ctrl+u pgup", "page up", "half a page up", page(-1)),
		bind("g home", "files", "the list of files", move(-far)).inFooter(9, loaded),
		bind("G end", "bottom", "the end", move(far)),
		bind("n", "next file", "next file", file(1)).inFooter(5, loaded),
		bind("N", "previous file", "previous file", file(-1)).when(several),
		bind("h left", "left", "pan left", pan(-1)),
		bind("l right", "right", "pan right", pan(1)),
		bind("enter", "open", "go to the file; there, fold or unfold it", in(tab.open)).inFooter(4, on(spotEntry, spotHeader, spotNote)),
		bind("c", "comment", "comment on the line, or change the comment", in(tab.comment)).writes().inFooter(2, on(spotCode, spotComment)),
		bind("x", "remove", "remove the comment", in(tab.uncomment)).inFooter(2, on(spotComment)),
		bind("S", "send comments", "send all the comments at once", in(tab.send)).inFooter(1, commented),
		bind("v", "read", "mark the file as read and go on; again to unmark", in(tab.toggleRead)).inFooter(3, func(m *model) bool { return m.top().(tab).here().file != nil }).
			called("unread", func(m *model) bool { return m.top().(tab).isRead() }).givesWay(),
		bind("V", "all read", "mark every file as read", in(tab.markAll)).inFooter(8, loaded).givesWay(),
		bind(".", "only new", "show only what is new since you read it; again for all", in(tab.toggleOnlyNew)).inFooter(3, func(m *model) bool { return m.onlyNew || m.top().(tab).anyRead() }).
			called("show all", func(m *model) bool { return m.onlyNew }).givesWay(),
		bind("o", "pager", "open the diff in your git pager", in(tab.openPager)).inFooter(6, loaded),
		bind("r", "reload", "read the diff again", in(tab.reload)).inFooter(10, nil),
		bind("esc", "back", "back to the list", (*model).closeTop).inFooter(4, nil),
	)
}

func longPage(m *model) bool { return len(m.top().(*page).lines) > m.layout.side.Inside().Height }

func pageKeys() keyTable {
	scroll := func(by int) func(*model) { return in(func(p *page, m *model) { p.scroll(m, by) }) }
	page := func(by int) func(*model) { return func(m *model) { scroll(by * m.sidePage())(m) } }
	return within(scopePage,
		bind("j down", "down", "a line down", scroll(1)).inFooter(5, longPage),
		bind("k up", "up", "a line up", scroll(-1)).inFooter(6, longPage),
		bind("ctrl+d pgdown", "page down", "half a page down", page(1)).when(longPage),
		bind("ctrl+u pgup", "page up", "half a page up", page(-1)).inFooter(26, longPage),
		bind("g home", "top", "the beginning", scroll(-far)).inFooter(27, longPage),
		bind("G end", "bottom", "the end", scroll(far)).inFooter(28, longPage),
		bind("esc", "back", "back to the list", (*model).closeTop).inFooter(4, nil),
	)
}

func historyKeys() keyTable {
	scroll := func(by int) func(*model) { return in(func(s *scrollback, m *model) { s.scroll(m, by) }) }
	page := func(by int) func(*model) { return func(m *model) { scroll(by * m.sidePage())(m) } }
	pan := func(by int) func(*model) { return in(func(s *scrollback, m *model) { s.pan(m, by) }) }
	step := func(by int) func(*model) { return in(func(s *scrollback, m *model) { s.step(m, by) }) }
	found := func(m *model) bool { return len(m.top().(*scrollback).matches) > 1 }
	return within(scopeHistory,
		bind("k up", "up", "a line back", scroll(-1)).inFooter(5, nil),
		bind("j down", "down", "a line on", scroll(1)).inFooter(6, nil),
		bind("b ctrl+u pgup", "page up", "half a page back", page(-1)).inFooter(7, nil),
		bind("ctrl+d pgdown", "page down", "half a page on", page(1)).inFooter(8, nil),
		bind("g home", "top", "its beginning", scroll(-far)).inFooter(9, nil),
		bind("G end", "bottom", "its end", scroll(far)),
		bind("h left", "left", "pan left", pan(-1)),
		bind("l right", "right", "pan right", pan(1)),
		bind("/ f", "find", "find text", in((*scrollback).ask)).inFooter(4, nil),
		bind("n", "earlier match", "earlier match", step(-1)).inFooter(2, found),
		bind("N", "later match", "later match", step(1)).inFooter(3, found),
		bind("esc q", "back", "back to the live screen", (*model).closeTop).inFooter(1, nil),
	)
}

func dialogKeys() keyTable {
	scroll := func(by int) func(*model) { return in(func(h *help, _ *model) { h.top += by }) }
	page := func(by int) func(*model) { return func(m *model) { scroll(by * m.helpPage())(m) } }
	long := func(m *model) bool { return m.top().(*help).long }
	read := func(by int) func(*model) { return in(func(q *question, _ *model) { q.top += by }) }
	pickHit := func(by int) func(*model) { return in(func(s *searcher, _ *model) { s.move(by) }) }
	pick := func(by int) func(*model) { return in(func(a *adopter, _ *model) { a.move(by) }) }
	pickIssue := func(by int) func(*model) { return in(func(p *importer, _ *model) { p.move(by) }) }
	return slices.Concat(
		within(scopeSearch,
			bind("enter", "open", "open the conversation there", in((*searcher).enter)).inFooter(1, nil),
			bind("down ctrl+n", "next", "next hit", pickHit(1)).inFooter(2, nil),
			bind("up ctrl+p", "previous", "previous hit", pickHit(-1)).inFooter(3, nil),
			bind("esc ctrl+c", "close", "close", (*model).closeTop).inFooter(4, nil).leaves(),
		),
		within(scopeAdopt,
			bind("enter", "adopt", "carry it on in a new view", in((*adopter).adopt)).inFooter(1, nil),
			bind("down ctrl+n", "next", "next conversation", pick(1)).inFooter(2, nil),
			bind("up ctrl+p", "previous", "previous conversation", pick(-1)).inFooter(3, nil),
			bind("tab", "machine", "those of the next machine", in((*adopter).turnToNextMachine)).inFooter(3, nil).givesWay().forMachines(),
			bind("f1", paletteName, "find an action of this box by name", (*model).openPalette).givesWay(),
			bind("esc ctrl+c", "close", "close", (*model).closeTop).inFooter(4, nil).leaves(),
		),
		within(scopeImport,
			bind("enter", "import", "draft the marked issues, or else this one", in((*importer).submit)).inFooter(1, nil),
			bind("tab", "mark", "mark it; again to take that back", in((*importer).mark)).inFooter(2, nil),
			bind("down ctrl+n", "next", "next issue", pickIssue(1)).inFooter(5, nil),
			bind("up ctrl+p", "previous", "previous issue", pickIssue(-1)).inFooter(6, nil),
			bind("ctrl+o", "directory", "the issues of the board's next directory", in((*importer).nextDirectory)).inFooter(4, nil),
			bind("esc ctrl+c", "close", "close", (*model).closeTop).inFooter(3, nil).leaves(),
		),
		within(scopePrompt,
			bind("enter", "accept", "accept", in((*prompt).enter)).inFooter(1, nil),
			bind("esc ctrl+c", "cancel", "cancel", in((*prompt).escape)).inFooter(2, nil).leaves(),
		),
		within(scopeQuestion,
			bind("y", "yes", "go ahead", in((*question).yes)).inFooter(1, nil),
			bind("n esc ctrl+c", "no", "leave things as they are", (*model).closeTop).inFooter(2, nil).leaves(),
			bind("j down", "down", "scroll a long one down", read(1)),
			bind("k up", "up", "scroll it up", read(-1)),
		),
		within(scopeRefusal,
			bind("esc enter ctrl+c", "close", "close it; other keys do nothing", (*model).closeTop).inFooter(1, nil).leaves(),
		),
		within(scopeHelp,
			bind("/", "search keys", "search all the keys and signs", in((*help).find)).inFooter(2, nil).givesWay(),
			bind("tab", "all keys and signs", "show all the keys and signs; again for those that apply", in((*help).toggleAll)).inFooter(3, nil).givesWay().
				called("keys for here", func(m *model) bool { return m.top().(*help).all }),
			bind(":", paletteName, "find an action by name, and run it", in((*help).toPalette)).inFooter(4, nil).givesWay(),
			bind("j down", "down", "scroll down", scroll(1)).inFooter(6, long),
			bind("k up", "up", "scroll up", scroll(-1)).inFooter(7, long),
			bind("space pgdown", "more", "a page down", page(1)).inFooter(5, long),
			bind("b pgup", "back", "a page up", page(-1)),
			bind("esc ? q ctrl+c", "close", "close", (*model).closeTop).inFooter(1, nil).leaves(),
		),
	)
}
