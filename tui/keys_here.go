package tui

import (
	"cmp"
	"slices"
	"strings"
)

// applies reports whether a binding has something to do just now, whatever its key.
func (m *model) applies(b *binding) bool {
	switch {
	case !m.offers(b) || !slices.Contains(m.scopes(), b.scope):
		return false
	case b.actsOnOneRow() && (m.list.selected == nil || m.digestHidesSelection() || m.marksApply() && !b.allowedAmidMarks):
		return false
	}
	return b.useful == nil || b.useful(m)
}

// keysFor returns those of a binding's keys that no nearer binding hides.
func (m *model) keysFor(b *binding) []string {
	scopes := m.scopes()
	return slices.DeleteFunc(slices.Clone(b.keys), func(key string) bool {
		return slices.Contains(scopes, b.scope) && m.keys.lookUp(scopes, key) != b
	})
}

// listedAction is a binding as it stood when the help or the palette opened, since they hide what is beneath.
type listedAction struct {
	*binding
	// label is its name just then, and free are the keys that led to it.
	label   string
	free    []string
	applies bool
	// near is set if it is in a scope that applied.
	near bool
}

// offered returns the whole key table. What applies comes first, and of that the most pressing.
func (m *model) offered() (all []listedAction) {
	scopes := m.scopes()
	for i := range m.keys {
		if b := &m.keys[i]; m.offers(b) {
			o := listedAction{b, b.name, m.keysFor(b), m.applies(b), slices.Contains(scopes, b.scope)}
			if o.applies {
				o.label = b.footerName(m)
			}
			all = append(all, o)
		}
	}
	slices.SortStableFunc(all, func(a, b listedAction) int { return cmp.Compare(a.urgency(), b.urgency()) })
	return all
}

// urgency is lowest for the most pressing.
func (o listedAction) urgency() int {
	switch {
	case o.applies:
		return cmp.Or(o.rank, far-2)
	case o.near:
		return far - 1
	}
	return far
}

// words are what a binding is searched by, in lower case.
func (b *binding) words() string {
	return strings.ToLower(strings.Join([]string{b.name, b.otherName, b.configName(), b.help, b.scope.title}, " "))
}

// when says when a binding that is not in the footer has something to do.
func (b binding) when(useful func(*model) bool) binding {
	b.useful = useful
	return b
}

// firstKey is the one of an action's keys that is shown where there is room for one. The digits count as one.
func firstKey(keys []string) string {
	if strings.Join(keys, "") == "123456789" {
		return "1-9"
	}
	return strings.Join(keys[:min(len(keys), 1)], "")
}
