package tui

import "muster/board"

// far is further than anything can move.
const far = 1 << 30

func listKeys() keyTable {
	move := func(by int) func(*model) { return func(m *model) { m.list.move(by) } }
	page := func(direction int) func(*model) {
		return func(m *model) { m.list.move(direction * max(m.layout.list.Inside().Height-1, 1)) }
	}
	narrowed := func(m *model) bool { return m.zoomed || m.digest != nil || m.list.filter.text != "" }
	several := func(m *model) bool { return len(m.list.all) > 1 }
	return within(scopeList,
		bind("j down", "down", "next row", move(1)).inDigest((*digestPane).step, 1),
		bind("k up", "up", "previous row", move(-1)).inDigest((*digestPane).step, -1),
		bind("pgdown", "page down", "a page down", page(1)).inDigest((*digestPane).page, 1),
		bind("pgup", "page up", "a page up", page(-1)).inDigest((*digestPane).page, -1),
		bind("g home", "top", "first row", move(-far)).inDigest((*digestPane).jump, -far),
		bind("G end", "bottom", "last row", move(far)).inDigest((*digestPane).jump, far),
		bind("/", "filter", "filter the list", (*model).editFilter).needsList().inFooter(40, several),
		bind("v", "select", "add it to a selection; again to take it out", (*model).toggleMark).needsList().inFooter(46, several),
		bind("V", "select all", "select every row under its heading", (*model).markSection).needsList(),
		bind("o", "group", "group by repository; again by state", (*model).toggleGrouping).needsList().inFooter(60, several),
		bind("A", "archived", "browse the archive; again to leave it", (*model).toggleArchiveFilter).needsList(),
		bind("esc", "back", "leave the zoom, the digest or the filter", (*model).back).inDigest((*digestPane).back, 0).inFooter(4, narrowed),
	)
}

func sessionKeys() keyTable {
	type view = *board.View
	var (
		listens = ifView((*model).listens)
		wakes   = ifView(func(m *model, v view) bool { return m.listens(v) && (v.Session.Running() || v.Program.Resumes) })
		running = ifView(func(_ *model, v view) bool { return v.Session.Running() })
		asking  = ifView(func(_ *model, v view) bool { return v.Session.HasDialog() })
		working = ifView(func(_ *model, v view) bool { return v.Session.Busy() })
		begun   = ifView(func(_ *model, v view) bool { return v.Session.Life != board.Launching })
	)
	return within(scopeSession,
		bind("enter", "attach", "attach, resuming an agent if need be", onView((*model).attach)).inFooter(10, wakes).amidMarks(),
		bind("space", "follow-up", "write a follow-up, or a note for an Action", (*model).followUp).writes().
			inFooter(11, func(m *model) bool { return listens(m) || m.takesNote() }).called("note", (*model).takesNote),
		bind("i", "answer", "answer its dialog, or type into it", (*model).answer).writes().inFooter(2, asking).amidMarks(),
		bind("!", "interrupt", "interrupt the turn and pause the queue", onView((*model).interrupt)).inFooter(21, working),
		bind("u", "release", "release a paused or held queue", onView((*model).release)).inFooter(3, ifView((*model).releasable)),
		bind("s", "stop", "stop its session", onView((*model).stop)).inFooter(42, running),
		bind("b ctrl+u", "history", "scroll back through its history", onView((*model).pageBack)).inFooter(44, begun).amidMarks(),
		bind("f", "find", "find text in its history", onView((*model).findInHistory)).writes().inFooter(45, begun).amidMarks(),
	)
}

func viewKeys() keyTable {
	type view = *board.View
	atRest := func(v view) bool { return !v.Archived && !v.Session.Busy() && !v.Session.HasDialog() }
	mayBe := func(verdict board.Verdict) func(*model) bool {
		return ifView(func(_ *model, v view) bool { return atRest(v) && (v.Verdict == "" || v.Verdict == verdict) })
	}
	var (
		ended    = ifView(func(_ *model, v view) bool { return !v.Archived && !v.Session.Running() })
		judged   = ifView(func(_ *model, v view) bool { return v.Verdict != "" })
		archived = ifView(func(_ *model, v view) bool { return v.Archived })
		pinned   = ifView(func(_ *model, v view) bool { return v.Pinned })
		plans    = ifView(func(_ *model, v view) bool { return atRest(v) && !v.Program.Plain() && v.Approach == "" })
		proposes = ifView(func(_ *model, v view) bool { return atRest(v) && v.Approach == board.ApproachProposed })
		merges   = ifView(func(_ *model, v view) bool {
			return atRest(v) && v.HasWorktree() && !v.Merging.UnderWay() && !v.Merged()
		})
		rests    = ifView(func(_ *model, v view) bool { return atRest(v) })
		unopened = ifView(func(_ *model, v view) bool { return v.Place.Remote != "" && v.Pull.State != board.PullOpen })
		lands    = func(m *model) bool { return merges(m) && !unopened(m) }
		behind   = ifView(func(_ *model, v view) bool { return atRest(v) && v.Behind() > 0 && !v.Merged() && !v.Updating.UnderWay })
		talks    = ifView(func(_ *model, v view) bool { return v.Conversation.ID != "" })
		anything = ifView(func(*model, view) bool { return true })
	)
	return within(scopeView,
		bind("d", "done", "mark it done; again to reopen", onView((*model).toggleDone)).inFooter(20, mayBe(board.VerdictDone)).called("reopen", judged),
		bind("h", "hold", "put it on hold; again to reopen", onView((*model).toggleHold)).inFooter(41, mayBe(board.VerdictHeld)).called("reopen", judged),
		bind("J ctrl+d", "scroll", "scroll a long dialog down", scrollFirstPage(1)).when((*model).firstPageIsLong).amidMarks().givesWay(),
		bind("K", "scroll up", "scroll it up", scrollFirstPage(-1)).when((*model).firstPageIsLong).amidMarks().givesWay(),
		bind("R", "resume", "resume it, or run its command again", onView((*model).resume)).inFooter(12, ended),
		bind("x", "archive", "archive it; again to bring it back", onView((*model).toggleArchive)).inFooter(43, anything).called("bring back", archived),
		bind("p", "pin", "pin it to the top of its group; again to unpin", onView((*model).togglePin)).inFooter(50, anything).called("unpin", pinned),
		bind("r", "rename", "rename it", onView((*model).rename)).inFooter(51, anything),
		bind("P", "plan", "ask for a plan first; follow-ups change it", onView((*model).askApproach)).writes().inFooter(47, plans),
		bind("a", "approve", "approve its plan", onView((*model).approveApproach)).inFooter(2, proposes),
		bind("F", "fork", "fork its conversation into a new view", onView((*model).fork)).writes().inFooter(48, talks),
		bind("I", "hand over", "make a WorkItem of its outcome and changes", onView((*model).makeItemFrom)).when(rests).writes().givesWay(),
		bind("m", "merge", "merge its worktree", onView((*model).mergeView)).inFooter(3, lands),
		bind("U", "update", "bring its base into its worktree", onView((*model).updateView)).inFooter(4, behind).givesWay(),
		bind("M", "squash", "merge its worktree as one commit", onView((*model).squashView)).when(lands).givesWay(),
		bind("O", "pull request", "push its branch and open a pull request", onView((*model).pullView)).inFooter(49, merges).leadsIf(unopened),
	)
}

func scrollFirstPage(by int) func(*model) {
	return func(m *model) { m.scrollFirstPage(by * m.sidePage()) }
}

func itemKeys() keyTable {
	type item = *board.Item
	fold := func(unfolded bool) func(*model) { return onItem(func(m *model, it item) { m.fold(it, unfolded) }) }
	var (
		open        = ifItem(func(it item) bool { return !it.Phase.Over() })
		begun       = ifItem(func(it item) bool { return len(it.Actions) > 0 })
		stopped     = ifItem(func(it item) bool { return it.Phase == board.PhaseUnapproved || it.Phase == board.PhaseEscalated })
		mergeable   = ifItem(func(it item) bool { return it.Phase == board.PhaseAccepted && it.Merging.Step == "" })
		unopened    = ifItem((*board.Item).LacksPull)
		lands       = func(m *model) bool { return mergeable(m) && !unopened(m) }
		overrulable = ifItem(func(it item) bool { return it.Phase == board.PhaseEscalated && it.MayOverrule() == nil })
		behind      = ifItem(func(it item) bool {
			return it.Behind() > 0 && (it.Phase == board.PhaseAccepted || it.Phase == board.PhaseEscalated)
		})
		denied   = ifItem(func(it item) bool { return len(it.Allowable()) > 0 })
		isStuck  = ifItem(func(it item) bool { return it.StuckAction() != nil && !it.Phase.Over() })
		over     = ifItem(func(it item) bool { return it.Phase.Over() })
		archived = ifItem(func(it item) bool { return it.Archived })
		blocked  = func(m *model) bool { return m.state.ItemRow(m.selectedItem()).Blocked != 0 }
		unfolded = func(m *model) bool { return m.unfolded[m.selectedItem().ID] }
		folded   = func(m *model) bool { return begun(m) && !unfolded(m) }
		long     = (*model).firstPageIsLong
	)
	return within(scopeItem,
		bind("enter", "actions", "unfold its Actions; again to fold them", onItem((*model).toggleFold)).needsList().inFooter(10, begun).amidMarks(),
		bind("right", "unfold", "unfold them", fold(true)).when(folded).needsList().amidMarks(),
		bind("left", "fold", "fold them", fold(false)).when(unfolded).amidMarks(),
		bind("space", "talk", "talk to its lead", onItem((*model).talk)).writes().inFooter(pressing, open),
		bind("i", "answer", "answer its dialog or its question", onItem((*model).answerItem)).writes().inFooter(1, blocked).amidMarks(),
		bind("y", "dialog", "show the dialog of its Run", onItem((*model).showDialog)).inFooter(1, func(m *model) bool { return blocked(m) && m.selectedView() == nil }).givesWay(),
		bind("a", "approve", "approve it, or set it going again", onItem((*model).approve)).inFooter(2, stopped),
		bind("m", "merge", "merge it", onItem((*model).mergeItem)).inFooter(1, lands),
		bind("U", "update", "bring its base into its branch", onItem((*model).updateItem)).inFooter(4, behind).givesWay(),
		bind("Y", "overrule", "accept it despite failed checks or findings", onItem((*model).overrule)).inFooter(3, overrulable).givesWay(),
		bind("R", "retry", "retry an Action, with an answer", onItem((*model).retry)).writes().inFooter(1, isStuck),
		bind("+", "allow", "allow what it was denied, and retry", onItem((*model).allow)).inFooter(1, denied).givesWay(),
		bind("e", "edit", "edit its goal, checks and settings", onItem((*model).editItem)).writes().inFooter(20, open),
		bind("c", "cancel", "cancel it", onItem((*model).cancelItem)).inFooter(23, open),
		bind("d", "done", "mark it done, without a merge", onItem((*model).completeItem)).inFooter(41, open),
		bind("x", "archive", "archive it; again to bring it back", onItem((*model).archiveItem)).inFooter(12, over).called("bring back", archived),
		bind("O", "pull request", "push its branch and open a pull request", onItem((*model).pullItem)).inFooter(24, mergeable).leadsIf(unopened),
		bind("J ctrl+d", "scroll", "scroll its overview down", scrollFirstPage(1)).inFooter(16, long).amidMarks(),
		bind("K ctrl+u", "scroll up", "scroll it up", scrollFirstPage(-1)).when(long).amidMarks(),
	)
}

func markedKeys() keyTable {
	return within(scopeMarked,
		bind("space", "follow-up", "write one follow-up to them all", (*model).writeToMarked).inFooter(1, nil),
		bind("d", "done", "mark them done", (*model).finishMarked).inFooter(2, nil),
		bind("x", "archive", "archive them, or bring them back", (*model).archiveMarked).inFooter(3, nil),
		bind("esc", "select none", "select none", (*model).unmark).inFooter(4, nil),
	)
}

func boardKeys() keyTable {
	turn := func(by int) func(*model) { return func(m *model) { m.turnTab(by) } }
	needed := func(m *model) bool {
		blocked := m.list.groups[groupNeedsYou]
		return m.list.asking > 0 || blocked > 1 || blocked == 1 && (m.list.selected == nil || m.list.selected.group != groupNeedsYou)
	}
	hidden := func(m *model) bool { return m.list.selected != nil && m.layout.side.Height == 0 }
	selected := func(m *model) bool { return m.list.selected != nil }
	changes := func(m *model) bool {
		if it := m.selectedItem(); it != nil {
			return it.Epoch > 0 && it.Place.Isolated()
		}
		return m.selectedView() != nil && m.selectedView().Branch != ""
	}
	return within(scopeBoard,
		bind("n", "new", "start a new session", (*model).openSessionForm).inFooter(13, nil),
		bind("w", "work", "make a new WorkItem", (*model).openAddItemForm).inFooter(14, nil),
		bind("N", "adopt", "adopt a conversation begun outside muster", (*model).openAdopter),
		bind("B", "import", "import issues from GitHub or beads", (*model).openImporter).givesWay(),
		bind("S ctrl+f", "search", "search all conversations, archived ones too", (*model).openSearcher).inFooter(55, nil).givesWay(),
		bind("tab", "next", "next row that needs you, then unread ones", (*model).nextNeeding).inFooter(5, needed),
		bind("]", "tabs", "next tab of the side pane", turn(1)).inFooter(22, selected).inTabs(),
		bind("[", "previous tab", "previous tab", turn(-1)),
		bind("D", "diff", "go to the Diff tab", (*model).showDiff).inFooter(15, changes),
		bind("z", "zoom", "zoom: the side pane fills the terminal", (*model).zoom).inFooter(12, hidden),
		bind("t", "shell", "go to the row's shell; it stays until you exit it", (*model).openShell).inFooter(52, selected),
		bind("L", "run", "launch the row's project; again to stop it", (*model).toggleServer).inFooter(17, (*model).mayServe).called("stop run", (*model).serves).givesWay(),
		bind("T", "digest", "show the digest of what has happened", (*model).toggleDigest).inFooter(29, func(m *model) bool { return m.digest == nil && len(m.list.all) > 0 }).givesWay(),
		bind("W", "pause", "pause all WorkItems; again to resume", (*model).togglePause),
		bind("C", "connect", "connect machines now; ssh may ask you", (*model).connect).givesWay().forMachines(),
		bind(": ctrl+p", paletteName, "find any action by name, and run it", (*model).openPalette).inFooter(25, nil).inTabs().givesWay(),
		bind("?", "help", "show the keys", (*model).openHelp),
		bind("ctrl+z", "suspend", "suspend the board", (*model).suspend),
		bind("q ctrl+c", "quit", "quit; sessions go on", (*model).quit).inFooter(30, nil).leaves(),
	)
}
