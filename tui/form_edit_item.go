package tui

import (
	"slices"
	"strconv"
	"strings"

	"muster/board"
	"muster/tui/paint"
)

// editItemForm edits an item. It sends only the fields that the person has changed,
// so that it cannot undo what the lead changes meanwhile.
type editItemForm struct {
	itemForm
	item            board.ItemID
	message, attach *formField
	was             map[*formField]string
}

func (m *model) editItem(it *board.Item) {
	if !m.notOver(it) {
		return
	}
	f := &editItemForm{itemForm: newItemForm(), item: it.ID, was: map[*formField]string{}}
	f.network.options, f.sandbox.options = []string{no, yes}, []string{no, yes}
	f.fields = []*formField{f.title, f.goal, f.criteria, f.checks, f.risk, f.workflow, f.merge, f.agent, f.reviewer, f.network, f.sandbox, f.tokens, f.priority, f.after, f.on}
	f.attach = textField("Attach", "More files for the agents to read", 1)
	f.attach.advice = "one path to a line; they are copied at once"
	f.fields = slices.Insert(f.fields, slices.Index(f.fields, f.merge)+1, f.attach)
	f.message = textField("Message", "The commit message for its merge", 2)
	if it.Place.Isolated() && it.Head != "" {
		f.fields = append(f.fields, f.message)
	}
	for e, value := range map[*formField]string{
		f.title: board.Plain(it.Title), f.goal: it.Goal, f.criteria: strings.Join(it.Criteria, "\n"), f.checks: strings.Join(it.Checks, "\n"),
		f.agent: it.Writer, f.reviewer: it.ReviewedBy,
		f.risk: string(it.Risk), f.workflow: string(it.Workflow), f.merge: mergeChoice(it.Terms),
		f.network: yesOrNo(it.Network), f.sandbox: yesOrNo(it.Sandbox),
		f.tokens:   strings.TrimPrefix(strconv.FormatInt(it.MaxTokens, 10), "0"),
		f.priority: strconv.Itoa(it.Priority), f.after: joinIDs(it.After), f.on: it.On.String(), f.message: it.LandingMessage(),
	} {
		e.set(value)
		f.was[e] = e.value()
	}
	f.recall(m, it.ID.String())
	m.open(f)
}

func (*editItemForm) scopes() []scope    { return []scope{scopeEditItem, scopeForm, scopeText} }
func (f *editItemForm) changed(m *model) { f.keep(m, f.item.String(), f.was) }

func ifEdited[T any](f *editItemForm, e *formField, value T) *T {
	if e.value() == f.was[e] {
		return nil
	}
	return &value
}

func (f *editItemForm) save(m *model) {
	c := f.contract()
	terms, err := f.terms()
	if err != nil {
		m.complain("%v", err)
		return
	}
	edit := board.EditItem{
		Item: f.item, Title: ifEdited(f, f.title, c.Title), Goal: ifEdited(f, f.goal, c.Goal),
		Criteria: ifEdited(f, f.criteria, c.Criteria), Checks: ifEdited(f, f.checks, c.Checks),
		Writer: ifEdited(f, f.agent, terms.Writer), ReviewedBy: ifEdited(f, f.reviewer, terms.ReviewedBy),
		Risk: ifEdited(f, f.risk, terms.Risk), Workflow: ifEdited(f, f.workflow, terms.Workflow), AutoMerge: ifEdited(f, f.merge, terms.AutoMerge),
		MaxTokens: ifEdited(f, f.tokens, terms.MaxTokens),
		Priority:  ifEdited(f, f.priority, terms.Priority), After: ifEdited(f, f.after, terms.After), On: ifEdited(f, f.on, terms.On), PR: ifEdited(f, f.merge, terms.PR),
		Network: ifEdited(f, f.network, terms.Network), Sandbox: ifEdited(f, f.sandbox, terms.Sandbox),
		Message: ifEdited(f, f.message, f.message.value()), Attach: ifEdited(f, f.attach, f.attach.list()),
	}
	save := func() {
		m.shown.editing = f.item
		m.send(edit, func(_ board.Result, err error) {
			if err != nil {
				m.shown.editing = 0
				m.complain("%v", err)
				return
			}
			for _, e := range f.fields {
				f.was[e] = e.value()
			}
			f.changed(m)
			m.close(f)
			m.tell("changed %s", f.item)
		})
	}
	switch it := m.state.Item(f.item); {
	case edit == board.EditItem{Item: f.item}:
		m.close(f)
	case edit.Checks != nil && strings.Contains(strings.Join(it.Checks, ""), "\n"):
		m.complain("one of its checks has several lines, which this form would split; change them with muster work edit")
	case it.Epoch == 0:
		save()
	case edit.Goal != nil || edit.Criteria != nil || edit.Title != nil && it.Goal == "":
		m.confirm("Change what "+f.item.String()+" asks for?", "Running Actions start again, keeping their files, and it has to pass the checks and the review anew.", save)
	case edit.Checks != nil || edit.Risk != nil || edit.ReviewedBy != nil:
		m.confirm("Change how "+f.item.String()+" is judged?", "It has to pass the checks and the review anew.", save)
	case edit.Attach != nil:
		m.confirm("Attach more to "+f.item.String()+"?", "Running Actions start again, keeping their files, and it has to pass the checks and the review anew.", save)
	case edit.On != nil:
		m.confirm("Change what "+f.item.String()+" builds on?", "Its own changes are moved there, and it has to pass the checks and the review anew.", save)
	default:
		save()
	}
}

func (f *editItemForm) float(m *model, room paint.Rect) block {
	var edited, notes []string
	for _, e := range f.fields {
		if e.value() != f.was[e] {
			edited = append(edited, e.label)
		}
	}
	if edited != nil {
		notes = []string{"", " " + m.theme.Alert.Paint(signDraft+" not saved yet: "+strings.Join(edited, ", "))}
	}
	return f.frame(m, room, "Edit "+f.item.String(), f.focused().advice, notes)
}
