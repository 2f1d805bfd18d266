package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/tui/paint"
)

// addItemForm drafts a WorkItem.
type addItemForm struct {
	itemForm
	dir, base, attachments *formField
	// began holds what each field has until the person changes it.
	began map[*formField]string

	// survey and problem are those of the directory and the base that were surveyed.
	surveyed *[2]string
	// surveying is the machine that has been asked, until it answers.
	surveying *model
	survey    api.Survey
	problem   error
	// from is the view that it is made from, if any.
	from board.ViewID
	// approves is set if the person asked for the work to begin at once.
	approves bool
}

// openAddItemForm begins in the repository of the row that the person has gone to, or else where the board was opened.
func (m *model) openAddItemForm() {
	on, dir := m.repositoryOfSelection()
	switch m = m.local(); {
	case on.isFar() && on == m.sessionForm.chosenMachine(m):
		m, dir = on, cmp.Or(dir, m.sessionForm.dir.value())
	case dir != "" && m.list.pointed:
		m = on
	default:
		dir = m.dir
	}
	f := m.newAddItemForm(dir)
	f.offerMachines(m, f, f.dir, f.moved)
	if f.machine != nil {
		f.began[f.machine] = f.machine.value()
	}
	f.recall(m.local(), f.draft())
	m = f.chosenMachine(m)
	f.dir.placeholder = m.emptyDir()
	m.open(f)
}

// repositoryOfSelection returns the selected row's directory outside muster's worktrees, if that is in a repository.
func (m *model) repositoryOfSelection() (on *model, dir string) {
	on = m.ofSelection()
	if it := on.selectedItem(); it != nil && it.Place.Isolated() {
		dir = it.Place.Dir
	} else if v := on.selectedView(); v != nil && v.Branch != "" {
		dir = on.state.PlaceOf(v).Dir
	}
	if dir == "" || on.stale() {
		return on, ""
	}
	return on, board.Plain(on.abbreviate(dir))
}

// preferRepository turns to the selected row's, if the form began where the board was opened and that is in none.
func (f *addItemForm) preferRepository(m *model) {
	untouched := f.from == 0 && !f.sent && f.focused() != f.dir && f.dir.value() == m.dir && f.began[f.dir] == m.dir
	if on, dir := m.repositoryOfSelection(); untouched && on == m && dir != "" && !f.survey.Place.Isolated() {
		f.dir.set(dir)
		f.began[f.dir] = dir
	}
}

func (f *addItemForm) moved(m *model) {
	m.suggestDir(f.dir)
	f.surveyed, f.surveying, f.survey = nil, nil, api.Survey{}
	f.began[f.machine], f.began[f.dir] = "", "" // a draft keeps the two together
}

// keeper returns the machine whose notes have the form's drafts, which must not move with its choice of one.
func (f *addItemForm) keeper(m *model) *model {
	if f.from != 0 {
		return m
	}
	return m.local()
}

// makeItemFrom opens the form for an item that takes over a view's outcome and changes.
func (m *model) makeItemFrom(v *board.View) {
	if err := m.state.Undisturbed(v); err != nil {
		m.complain("%v", err)
		return
	}
	f := m.newAddItemForm(m.abbreviate(m.state.PlaceOf(v).Dir))
	f.from, f.title.placeholder = v.ID, "What is left to do? (optional)"
	f.base.set(m.state.PlaceOf(v).Base)
	f.began[f.base] = f.base.value()
	f.recall(m, f.draft())
	m.open(f)
}

// draft begins the names of the drafts of the form's fields.
func (f *addItemForm) draft() string { return strings.TrimSpace(f.from.String() + " work") }

func (m *model) newAddItemForm(dir string) *addItemForm {
	f := &addItemForm{
		itemForm: newItemForm(), dir: dirField(dir), base: lineField("Base", "the branch that is checked out"),
		attachments: textField("Attachments", "Files for the agents to read", 1), began: map[*formField]string{},
	}
	f.attachments.advice, f.base.advice = "one path to a line; they are copied at once", "the branch to begin from and to land on, such as main or origin/main"
	f.fields = []*formField{f.title, f.goal, f.criteria, f.checks, f.dir, f.base, f.risk, f.workflow, f.merge, f.attachments, f.agent, f.reviewer, f.network, f.sandbox, f.priority, f.after, f.on}
	for _, e := range f.fields {
		f.began[e] = e.value()
	}
	return f
}

func (*addItemForm) scopes() []scope { return []scope{scopeAddItem, scopeForm, scopeText} }

func (f *addItemForm) changed(m *model) {
	if f.made != nil {
		if it := m.state.Item(f.made.(board.ItemID)); f.arrive(m, f) && f.approves {
			m.typedAhead = nil // no key that was typed ahead may answer a question
			m.approve(it)
		}
		return
	}
	f.keep(f.keeper(m), f.draft(), f.began)
	dir, base := f.dir.value(), f.base.value()
	if f.surveying == m || f.surveyed != nil && *f.surveyed == [2]string{dir, base} {
		return
	}
	f.surveying = m
	m.start(func() tea.Msg {
		found, err := m.machine.Survey(m.ctx, dir, base)
		return outcome(func(*model) {
			if f.surveying != m {
				return
			}
			f.surveyed, f.surveying, f.survey, f.problem = &[2]string{dir, base}, nil, found, err
			if err == nil || base == "" { // a base that is half typed says nothing of the checks
				f.suggest()
				f.preferRepository(m)
			}
		})
	})
}

// suggest fills in the repository's checks, unless the person has written their own.
func (f *addItemForm) suggest() {
	f.base.placeholder = cmp.Or(board.Plain(f.survey.Place.Base), "the branch that is checked out")
	checks := f.survey.Guess.Checks
	f.checks.placeholder = "Commands that must exit 0"
	if len(f.survey.RepoConfig.Checks) > 0 {
		checks, f.checks.placeholder = nil, "Those of "+board.RepoConfigFile
	}
	if f.checks.value() == f.began[f.checks] && !f.sent {
		f.began[f.checks] = strings.Join(checks, "\n")
		f.checks.set(f.began[f.checks])
	}
}

func (f *addItemForm) add(m *model)     { f.submit(m, false) }
func (f *addItemForm) approve(m *model) { f.submit(m, true) }

func (f *addItemForm) submit(m *model, approves bool) {
	terms, err := f.terms()
	if err != nil {
		m.complain("not added: %v", err)
		return
	}
	newItem := api.NewItem{Contract: f.contract(), Terms: terms, Dir: f.dir.value(), Base: f.base.value(), From: f.from}
	newItem.Attachments = f.attachments.list()
	newItem.Stated.Network, newItem.Stated.Sandbox = f.network.chosen != asConfigured, f.sandbox.chosen != asConfigured
	f.sent, f.approves = true, approves
	m.ask(func() (board.Result, error) { return m.machine.AddItem(m.ctx, newItem) }, func(result board.Result, err error) {
		f.answered(m, f, result.Item, err)
		if err != nil {
			m.complain("not added: %v", err)
			return
		}
		for _, e := range f.fields {
			f.keeper(m).memory.keepText(f.draft()+" "+e.label, "")
		}
		m.memory.useDir(newItem.Dir)
		m.keepMemory(true)
		if !approves || !f.sent {
			m.tell("drafted %s; %s approves it", m.qualify(result.Item.String()), m.keys.first(scopeItem, "approve"))
		}
	})
}

func (f *addItemForm) float(m *model, room paint.Rect) block {
	status := f.focused().advice
	if f.sent {
		status = "adding it…"
	}
	t := &pageText{Theme: m.theme, width: floatWidth(formWidth, room) - 2*dockInset}
	f.remarks(t)
	if len(t.lines) > 0 {
		t.lines = paint.Hang(" ", " ", slices.Insert(t.lines, 0, ""))
	}
	title := "New WorkItem"
	if f.from != 0 {
		title += " from " + m.qualify(f.from.String()) + ", with its outcome and a copy of its changes"
	}
	return f.frame(m, room, title, status, t.lines)
}

// remarks says what follows from the directory.
func (f *addItemForm) remarks(t *pageText) {
	repoConfig := f.survey.RepoConfig
	if len(f.checks.list()) > 0 {
		repoConfig.Checks = nil
	}
	if lag := api.LagWarning(f.survey.Lag, f.survey.Place.Base); lag != "" {
		t.entry("", t.Alert.Span(lag))
	}
	switch {
	case f.surveyed == nil:
	case f.problem != nil:
		t.entry("", t.Danger.Span(f.problem.Error()))
	case len(repoConfig.Commands()) > 0:
		t.note(board.RepoConfigFile + " will run:")
		for _, command := range repoConfig.Commands() {
			t.entry("  $ ", t.Code.Span(verbatim(command)))
		}
	case !f.survey.Place.Isolated():
		t.entry("", t.Alert.Span("This is not a git repository, so the work will change your own files."))
	case len(f.survey.Guess.Setup) > 0:
		t.note("A new worktree may need " + strings.Join(f.survey.Guess.Setup, " and ") + ": add that as setup in " + board.RepoConfigFile + ", or as the first check.")
	}
}
