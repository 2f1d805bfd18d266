package tui

import (
	"cmp"
	"strconv"
	"strings"

	"muster/board"
	"muster/tui/paint"
)

// contract is the fields that a new WorkItem and an edited one have in common.
type contract struct {
	sheet
	title, goal, criteria, checks          *entry
	risk, workflow, merge, priority, after *entry
}

func newContract() contract {
	c := contract{
		title: lineEntry("Title", "What do you want?"), goal: textEntry("Goal", "In full, if the title is not enough", 3),
		criteria: textEntry("Criteria", "What the reviewer holds it to", 2), checks: textEntry("Checks", "Commands that must exit 0", 1),
		risk: choiceEntry("Risk", board.RiskMedium, board.Risks...), workflow: choiceEntry("Workflow", board.Reviewed, board.Workflows...),
		merge: choiceEntry("Auto-merge", no, no, yes), priority: lineEntry("Priority", "0"), after: lineEntry("After", "WorkItems that must be done first"),
	}
	c.criteria.advice, c.checks.advice = "one to a line", "one to a line"
	c.risk.advice = "low: findings do not block · high: another model reviews"
	c.workflow.advice = "oneshot: no review, at low risk · planned: parallel parts"
	c.merge.advice = "merge by itself once it has passed"
	c.priority.advice, c.after.advice = "higher goes first", "such as: w3 w4"
	return c
}

// asked returns the contract as it stands.
func (c *contract) asked() board.Contract {
	return board.Contract{Title: c.title.value(), Goal: strings.TrimSpace(c.goal.value()), Criteria: c.criteria.list(), Checks: c.checks.list()}
}

func (c *contract) terms() (terms board.Terms, err error) {
	terms = board.Terms{Risk: board.Risk(c.risk.chosen), Workflow: board.Workflow(c.workflow.chosen), AutoMerge: c.merge.chosen == yes}
	if terms.Priority, err = strconv.Atoi(cmp.Or(c.priority.value(), "0")); err != nil {
		return terms, board.Refuse(board.Invalid, "the priority must be a whole number, not %q", c.priority.value())
	}
	terms.After = []board.ItemID{}
	for word := range strings.FieldsSeq(strings.ReplaceAll(c.after.value(), ",", " ")) {
		var id board.ItemID
		if err := id.UnmarshalText([]byte(word)); err != nil {
			return terms, err
		}
		terms.After = append(terms.After, id)
	}
	return terms, nil
}

// amendment edits an item. It sends only the fields that the person has changed,
// so that it cannot undo what the lead changes meanwhile.
type amendment struct {
	contract
	item board.ItemID
	was  map[*entry]string
}

func (m *model) editItem(it *board.Item) {
	if !m.notOver(it) {
		return
	}
	a := &amendment{contract: newContract(), item: it.ID, was: map[*entry]string{}}
	a.entries = []*entry{a.title, a.goal, a.criteria, a.checks, a.risk, a.workflow, a.merge, a.priority, a.after}
	for e, value := range map[*entry]string{
		a.title: board.Plain(it.Title), a.goal: it.Goal, a.criteria: strings.Join(it.Criteria, "\n"), a.checks: strings.Join(it.Checks, "\n"),
		a.risk: string(it.Risk), a.workflow: string(it.Workflow), a.merge: map[bool]string{false: no, true: yes}[it.AutoMerge],
		a.priority: strconv.Itoa(it.Priority), a.after: joinIDs(it.After),
	} {
		e.set(value)
		a.was[e] = e.value()
	}
	a.recall(m, it.ID.String())
	m.open(a)
}

func (*amendment) scopes() []scope    { return []scope{scopeAmend, scopeFields, scopeText} }
func (a *amendment) changed(m *model) { a.keep(m, a.item.String(), a.was) }

// recall fills in what was typed into a sheet and never saved.
func (s *sheet) recall(m *model, name string) {
	for _, e := range s.entries {
		if d, ok := m.memory.Drafts[name+" "+e.label]; ok {
			e.set(d.Text)
		}
	}
}

// keep has the fields that differ from what they began as remembered.
func (s *sheet) keep(m *model, name string, began map[*entry]string) {
	for _, e := range s.entries {
		text := e.value()
		if text == began[e] {
			text = ""
		}
		m.memory.keepText(name+" "+e.label, text)
	}
}

func ifEdited[T any](a *amendment, e *entry, value T) *T {
	if e.value() == a.was[e] {
		return nil
	}
	return &value
}

func (a *amendment) save(m *model) {
	c := a.asked()
	terms, err := a.terms()
	if err != nil {
		m.complain("%v", err)
		return
	}
	edit := board.EditItem{
		Item: a.item, Title: ifEdited(a, a.title, c.Title), Goal: ifEdited(a, a.goal, c.Goal),
		Criteria: ifEdited(a, a.criteria, c.Criteria), Checks: ifEdited(a, a.checks, c.Checks),
		Risk: ifEdited(a, a.risk, terms.Risk), Workflow: ifEdited(a, a.workflow, terms.Workflow), AutoMerge: ifEdited(a, a.merge, terms.AutoMerge),
		Priority: ifEdited(a, a.priority, terms.Priority), After: ifEdited(a, a.after, terms.After),
	}
	save := func() {
		m.doThen(edit, func() {
			for _, e := range a.entries {
				a.was[e] = e.value()
			}
			a.changed(m)
			m.close(a)
			m.tell("changed %s", a.item)
		})
	}
	switch it := m.state.Item(a.item); {
	case edit == board.EditItem{Item: a.item}:
		m.close(a)
	case edit.Checks != nil && strings.Contains(strings.Join(it.Checks, ""), "\n"):
		m.complain("one of its checks has several lines, which this form would split; change them with muster work edit")
	case it.Epoch == 0:
		save()
	case edit.Goal != nil || edit.Criteria != nil || edit.Title != nil && it.Goal == "":
		m.confirm("Change what "+a.item.String()+" asks for?", "Running Actions start again, keeping their files, and it has to pass the checks and the review anew.", save)
	case edit.Checks != nil || edit.Risk != nil:
		m.confirm("Change how "+a.item.String()+" is judged?", "It has to pass the checks and the review anew.", save)
	default:
		save()
	}
}

func (a *amendment) float(m *model, room paint.Rect) block {
	var edited, notes []string
	for _, e := range a.entries {
		if e.value() != a.was[e] {
			edited = append(edited, e.label)
		}
	}
	if edited != nil {
		notes = []string{"", " " + m.theme.Alert.Paint(markDraft+" not saved yet: "+strings.Join(edited, ", "))}
	}
	return a.frame(m, room, "Edit "+a.item.String(), a.focused().advice, notes)
}
