package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/textutil"
	"muster/tui/field"
	"muster/tui/paint"
)

const (
	importerWidth = 110
	importerLines = 14
)

// importer picks the issues of a directory's trackers that are to become drafts.
type importer struct {
	search *field.Line
	// dirs are those whose trackers it can ask. The first is the one that it shows.
	dirs    []string
	answers []*trackerAnswer
	marked  map[board.Issue]bool
	cursor  int
	// turns counts the directories that have been passed over.
	turns int
	sent  bool
}

type trackerAnswer struct {
	tracker board.Tracker
	known   bool
	issues  []board.Candidate
	problem error
}

func (m *model) openImporter() {
	p := &importer{search: field.NewLine(""), dirs: []string{m.sessionForm.dir.value()}}
	if m.sessionForm.chosenMachine(m) != m {
		p.dirs[0] = m.likelyDir()
	}
	var dirs []string
	for _, it := range m.state.Items() {
		dirs = append(dirs, it.Place.Dir)
	}
	for _, v := range m.state.Views() {
		dirs = append(dirs, m.state.PlaceOf(v).Dir)
	}
	for _, dir := range dirs {
		if dir = m.abbreviate(dir); dir != "" && !slices.Contains(p.dirs, dir) {
			p.dirs = append(p.dirs, dir)
		}
	}
	m.open(p)
	p.ask(m)
}

// ask asks both trackers at once. A late answer about another directory is shown nowhere.
func (p *importer) ask(m *model) {
	p.answers, p.marked, p.cursor = []*trackerAnswer{{tracker: board.TrackerBeads}, {tracker: board.TrackerGitHub}}, map[board.Issue]bool{}, 0
	for _, answer := range p.answers {
		dir, query := p.dirs[0], api.IssueQuery{Tracker: answer.tracker, Blocked: answer.tracker == board.TrackerBeads}
		m.start(func() tea.Msg {
			issues, err := m.machine.Issues(m.ctx, dir, query)
			return outcome(func(*model) {
				under := p.current()
				answer.known, answer.issues, answer.problem = true, issues, err
				p.cursor = max(slices.IndexFunc(p.matches(), func(c board.Candidate) bool { return c.Issue == under }), 0)
			})
		})
	}
}

// nextDirectory goes on to the next machine after the last.
func (p *importer) nextDirectory(m *model) {
	if p.turns++; p.turns == len(p.dirs) && m.nextMachine() != m {
		m.close(p)
		m.nextMachine().openImporter()
		return
	}
	p.dirs = append(p.dirs[1:], p.dirs[0])
	p.ask(m)
}

func (*importer) scopes() []scope { return []scope{scopeImport} }

func (p *importer) input(_ *model, msg tea.Msg) {
	p.search.Input(msg)
	p.cursor = 0
}

func (p *importer) where(wanted func(board.Candidate) bool) (issues []board.Candidate) {
	for _, answer := range p.answers {
		issues = append(issues, answer.issues...)
	}
	return slices.DeleteFunc(issues, func(c board.Candidate) bool { return !wanted(c) })
}

func (p *importer) matches() []board.Candidate {
	filter := board.ParseFilter(p.search.Value())
	return p.where(func(c board.Candidate) bool { return filter.Finds(strings.ToLower(c.Issue.Key + " " + c.Title)) })
}

// current returns the issue that has the cursor, or else the zero one.
func (p *importer) current() board.Issue {
	if matches := p.matches(); len(matches) > 0 {
		return matches[p.cursor].Issue
	}
	return board.Issue{}
}

func (p *importer) move(by int) { p.cursor = max(min(p.cursor+by, len(p.matches())-1), 0) }

func (p *importer) mark(*model) {
	if issue := p.current(); p.marked[issue] {
		delete(p.marked, issue)
	} else if issue.Key != "" {
		p.marked[issue] = true
	}
	p.move(1)
}

func (p *importer) submit(m *model) {
	current, common := p.current(), api.NewItem{Dir: p.dirs[0]}
	chosen := p.where(func(c board.Candidate) bool { return p.marked[c.Issue] || len(p.marked) == 0 && c.Issue == current })
	if len(chosen) == 0 || p.sent {
		return
	}
	p.sent = true
	var items []api.Imported
	m.ask(func() (_ board.Result, err error) {
		items, err = m.machine.Import(m.ctx, common, chosen)
		return board.Result{}, err
	}, func(_ board.Result, err error) {
		if p.sent = false; err != nil {
			m.complain("not imported: %v", err)
			return
		}
		m.close(p)
		var drafted []board.ItemID
		for _, it := range items {
			if it.New {
				drafted = append(drafted, it.ID)
			}
		}
		if len(drafted) == 0 {
			m.tell("nothing new: %s imported before", textutil.Count(len(items), "issue"))
			return
		}
		m.expected = drafted[0]
		m.goToExpected()
		m.tell("drafted %s; %s edits a draft, and %s approves it", joinIDs(drafted), m.keys.first(scopeItem, "edit"), m.keys.first(scopeItem, "approve"))
	})
}

func (p *importer) float(m *model, room paint.Rect) block {
	t, width := m.theme, floatWidth(importerWidth, room)
	inner, matches, notes := width-2, p.matches(), p.notes()
	search, column := p.search.Draw(t, "type to narrow them down", inner-4, true)
	lines := []string{t.Accent.Paint(" / ") + search, ""}
	all := p.where(func(board.Candidate) bool { return true })
	height := clamp(min(len(all), importerLines), 1, room.Height-2-len(lines)-len(notes))
	top := max(p.cursor-height+1, 0)
	for i, c := range matches[top:min(top+height, len(matches))] {
		box, about := " [ ] ", t.Cut(board.Plain(c.Issue.Key), inner/3)
		if p.marked[c.Issue] {
			box = t.Accent.Paint(" [x] ")
		}
		if c.Item != 0 {
			about = "is " + c.Item.String() + " · " + about
		} else if len(c.After) > 0 {
			about = t.Cut("after "+board.Plain(strings.Join(c.After, ", ")), inner/4) + " · " + about
		}
		lines = append(lines, m.pointAt(top+i == p.cursor, t.Spread(box+board.Plain(c.Title), t.Faint.Paint("  "+about+" "), inner-1)))
	}
	lines = append(lines, make([]string, max(height+2-len(lines), 0))...)
	for _, note := range notes {
		lines = append(lines, t.Faint.Paint(t.Cut(" "+note, inner-1)))
	}
	title := "Import issues into " + board.Plain(cmp.Or(p.dirs[0], "this directory")) + m.onMachine()
	box := paint.Box{Title: t.Strong.Paint(title), Status: t.Faint.Paint("as drafts: nothing runs until you approve it"), Ink: t.Accent}
	return block{t.Frame(box, lines, width, len(lines)+2), &tea.Position{X: column + 4, Y: 1}}
}

// notes say, for each tracker, why its issues are not all there.
func (p *importer) notes() (notes []string) {
	for _, answer := range p.answers {
		switch name := string(answer.tracker) + ": "; {
		case !answer.known:
			notes = append(notes, name+"looking…")
		case answer.problem != nil:
			notes = append(notes, name+board.Plain(answer.problem.Error()))
		case len(answer.issues) == 0:
			notes = append(notes, name+"no issues")
		case answer.tracker == board.TrackerGitHub && len(answer.issues) > board.MaxImport:
			notes = append(notes, name+"only the newest; muster work import reaches the others")
		}
	}
	return notes
}
