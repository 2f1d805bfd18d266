package tui

import (
	"cmp"
	"slices"
	"strings"

	"muster/board"
)

// scope is a part of the key table. Its value is its heading in the help.
type scope string

const (
	scopeList     scope = "The list"
	scopeRow      scope = "The selected session"
	scopeBoard    scope = "The board"
	scopeSession  scope = "Attached, or typing into the preview"
	scopeComposer scope = "A follow-up"
	scopeForm     scope = "A new session"
	scopeText     scope = "A follow-up or a task"
	scopeQueue    scope = "The Queue tab"
	scopeEdit     scope = "Editing a queued follow-up"
	scopeHistory  scope = "A session's history"
	scopePrompt   scope = "Filter, find and rename"
	scopeQuestion scope = "A question"
	scopeHelp     scope = "This help"
)

// binding is one line of the key table.
type binding struct {
	scope scope
	keys  []string
	// name is unique in its scope, and is what the footer says.
	name string
	help string
	run  func(*model)

	// rank places it in the footer, lowest first. Zero keeps it out.
	rank int
	// useful, if set, says whether it belongs in the footer just now.
	useful func(*model) bool
}

func bind(keys, name, help string, run func(*model)) binding {
	return binding{keys: strings.Fields(keys), name: name, help: help, run: run}
}

// offer puts a binding in the footer.
func (b binding) offer(rank int, useful func(*model) bool) binding {
	b.rank, b.useful = rank, useful
	return b
}

func within(s scope, bindings ...binding) keyTable {
	for i := range bindings {
		bindings[i].scope = s
	}
	return bindings
}

// keyTable drives dispatch, the footer, the help and the table in the docs.
type keyTable []binding

func (t keyTable) lookUp(scopes []scope, key string) *binding {
	for _, s := range scopes {
		for i, b := range t {
			if b.scope == s && slices.Contains(b.keys, key) {
				return &t[i]
			}
		}
	}
	return nil
}

func (t keyTable) named(s scope, name string) *binding {
	return &t[slices.IndexFunc(t, func(b binding) bool { return b.scope == s && b.name == name })]
}

// first returns the key to mention for an action.
func (t keyTable) first(s scope, name string) string { return t.named(s, name).keys[0] }

// offered returns the bindings for the footer. Inside the side pane, those of
// the list and its rows give way to the pane's own.
func (t keyTable) offered(m *model) []*binding {
	var offered []*binding
	_, inSide := m.top().(sideMode)
	scopes := m.scopes()
	if inSide {
		scopes = scopes[:1]
	}
	for i, b := range t {
		if b.rank != 0 && slices.Contains(scopes, b.scope) && (b.useful == nil || b.useful(m)) {
			offered = append(offered, &t[i])
		}
	}
	slices.SortStableFunc(offered, func(a, b *binding) int { return cmp.Compare(a.rank, b.rank) })
	return offered
}

// sections returns the table by scope.
func (t keyTable) sections() []keyTable {
	var sections []keyTable
	for i, b := range t {
		if i == 0 || b.scope != t[i-1].scope {
			sections = append(sections, nil)
		}
		sections[len(sections)-1] = append(sections[len(sections)-1], b)
	}
	return sections
}

// in binds an action of the mode that has the keyboard.
func in[M any](act func(M, *model)) func(*model) {
	return func(m *model) { act(m.top().(M), m) }
}

// onView binds an action on the selected view.
func onView(act func(*model, *board.View)) func(*model) {
	return func(m *model) {
		if v := m.selectedView(); v != nil {
			act(m, v)
		} else {
			m.complain("there is no session here; %s starts one", m.keys.first(scopeBoard, "new"))
		}
	}
}

func ifView(holds func(*model, *board.View) bool) func(*model) bool {
	return func(m *model) bool {
		v := m.selectedView()
		return v != nil && holds(m, v)
	}
}

// onMessage binds an action on the message under the Queue tab's cursor.
func onMessage(act func(*model, *board.Message)) func(*model) {
	return in(func(q *queueTab, m *model) {
		if message := q.selected(m); message != nil {
			act(m, message)
		} else {
			m.complain("there is no follow-up here")
		}
	})
}

func ifMessage(holds func(*board.Message) bool) func(*model) bool {
	return func(m *model) bool {
		message := m.top().(*queueTab).selected(m)
		return message != nil && holds(message)
	}
}
