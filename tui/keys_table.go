package tui

import (
	"cmp"
	"slices"
	"strings"

	"muster/board"
)

// scope is a part of the key table, with its name in the configuration and its
// heading in the help.
type scope struct{ table, title string }

var (
	scopeList         = scope{"list", "The list"}
	scopeSession      = scope{"session", "A session, or a Run"}
	scopeView         = scope{"view", "A view"}
	scopeItem         = scope{"item", "A WorkItem"}
	scopeMarked       = scope{"several", "Several selected rows"}
	scopeBoard        = scope{"board", "The board"}
	scopeAttached     = scope{"attached", "Attached, or typing into the preview"}
	scopeFollowUp     = scope{"follow_up", "A follow-up"}
	scopeMessage      = scope{"message", "A message, an answer or a comment"}
	scopeNewSession   = scope{"new_session", "A new session"}
	scopeAddItem      = scope{"new_item", "A new WorkItem"}
	scopeEditItem     = scope{"edit_item", "Editing a WorkItem"}
	scopePull         = scope{"pull_request", "A new pull request"}
	scopeForm         = scope{"form", "Any form"}
	scopeText         = scope{"text", "Any text"}
	scopeQueue        = scope{"queue", "The Queue tab"}
	scopeEditFollowUp = scope{"edit_follow_up", "Editing a queued follow-up"}
	scopeDiff         = scope{"diff", "The Diff tab"}
	scopePage         = scope{"page", "The other tabs"}
	scopeHistory      = scope{"history", "A session's history"}
	scopeSearch       = scope{"search", "Searching conversations"}
	scopeAdopt        = scope{"adopt", "Adopting a conversation"}
	scopeImport       = scope{"import", "Importing issues"}
	scopePrompt       = scope{"prompt", "Filter, find and rename"}
	scopeQuestion     = scope{"question", "A question"}
	scopeRefusal      = scope{"refusal", "A refusal"}
	scopePalette      = scope{"palette", "The palette"}
	scopeHelp         = scope{"help", "This help"}
)

// binding is one line of the key table.
type binding struct {
	// newcomer is set if it gives up a key that the person has given to another action.
	newcomer bool
	// needsMachines hides it, and its keys do nothing, unless there are several.
	needsMachines bool
	scope         scope
	keys          []string
	// name is unique in its scope, and is what the footer says.
	name string
	help string
	run  func(*model)

	// rank places it in the footer, lowest first. Zero keeps it out.
	rank int
	// leads, if set, says when it is the row's next step, and so goes first.
	leads func(*model) bool
	// useful, if set, says whether it has something to do just now, and so is offered.
	useful func(*model) bool
	// The footer says otherName while renamed, if set, holds.
	otherName string
	renamed   func(*model) bool

	// These are set, and explained, by writes, amidMarks and leaves.
	textFollows, allowedAmidMarks, wayOut bool
	// amidTabs keeps it in the footer of a tab.
	amidTabs bool
}

func bind(keys, name, help string, run func(*model)) binding {
	return binding{keys: strings.Fields(keys), name: name, help: help, run: run}
}

// writes marks a binding that is followed by a sentence. If it is refused, that
// sentence must not act on the board.
func (b binding) writes() binding {
	b.textFollows = true
	return b
}

// amidMarks lets a binding for one row be used while rows are marked. The others
// are refused then, because the cursor is seldom on a row that the person means.
func (b binding) amidMarks() binding {
	b.allowedAmidMarks = true
	return b
}

// inTabs keeps a binding of the board in the footer of every tab.
func (b binding) inTabs() binding {
	b.amidTabs = true
	return b
}

// leaves marks the way out of a mode, or of the board. It always has a key.
func (b binding) leaves() binding {
	b.wayOut = true
	return b
}

// called gives a binding another name in the footer while a condition holds.
func (b binding) called(name string, when func(*model) bool) binding {
	b.otherName, b.renamed = name, when
	return b
}

func (b *binding) footerName(m *model) string {
	if b.renamed != nil && b.renamed(m) {
		return b.otherName
	}
	return b.name
}

func (b *binding) actsOnOneRow() bool {
	return b.scope == scopeSession || b.scope == scopeView || b.scope == scopeItem
}

// inFooter puts a binding in the footer.
func (b binding) inFooter(rank int, useful func(*model) bool) binding {
	b.rank, b.useful = rank, useful
	return b
}

func (b binding) leadsIf(next func(*model) bool) binding {
	b.leads = next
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
func (t keyTable) first(s scope, name string) string {
	if keys := t.named(s, name).keys; len(keys) > 0 {
		return keys[0]
	}
	return "keys." + s.table + "." + t.named(s, name).configName()
}

// pressing is the last rank of a row's keys that a tab's footer has room for.
const pressing = 3

// forFooter returns the bindings for the footer. A tab's own keys leave room only
// for the most pressing of the rest, and those for several rows for none.
func (t keyTable) forFooter(m *model) []*binding {
	var offered []*binding
	scopes := m.scopes()
	_, inSide := m.top().(sideMode)
	for i, b := range t {
		switch {
		case b.rank == 0 || len(b.keys) == 0 || !slices.Contains(scopes, b.scope):
		case b.scope != scopes[0] && (inSide && b.rank > pressing && !b.amidTabs || scopes[0] == scopeMarked):
		case t.lookUp(scopes, b.keys[0]) == &t[i] && m.applies(&b):
			offered = append(offered, &t[i])
		}
	}
	rank := func(b *binding) int {
		if b.leads != nil && b.leads(m) {
			return 0
		}
		return b.rank
	}
	slices.SortStableFunc(offered, func(a, b *binding) int { return cmp.Compare(rank(a), rank(b)) })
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
		switch v := m.selectedView(); {
		case v != nil:
			act(m, v)
		case m.list.selected != nil:
			m.complain("%s has no session", m.list.selected.name)
		default:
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

// onItem binds an action in a scope that applies only while there is an item.
func onItem(act func(*model, *board.Item)) func(*model) {
	return func(m *model) { act(m, m.selectedItem()) }
}

func ifItem(holds func(*board.Item) bool) func(*model) bool {
	return func(m *model) bool { return holds(m.selectedItem()) }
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

func newKeyTable() keyTable {
	return slices.Concat(
		listKeys(), sessionKeys(), answerKeys(), viewKeys(), itemKeys(), markedKeys(), boardKeys(),
		textKeys(), queueKeys(), diffKeys(), pageKeys(), historyKeys(), dialogKeys(), paletteKeys(),
	)
}

// givesWay marks an action that is newer than some people's remapped keys.
func (b binding) givesWay() binding {
	b.newcomer = true
	return b
}

// forMachines marks an action that makes no sense with one machine.
func (b binding) forMachines() binding {
	b.needsMachines = true
	return b
}

// offers reports whether a binding is there at all.
func (c *common) offers(b *binding) bool { return !b.needsMachines || len(c.machines) > 1 }
