package tui

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"muster/host/keys"
	"muster/internal/config"
)

// neighbours are the scopes that apply together, and so cannot share a new key.
// Those whose keys hide others on purpose, as a tab's do, are not among them.
var neighbours = [][]scope{
	{scopeList, scopeSession, scopeView, scopeBoard}, {scopeList, scopeItem, scopeBoard},
	{scopeFollowUp, scopeText}, {scopeEditFollowUp, scopeText}, {scopeMessage, scopeText},
	{scopeNewSession, scopeForm, scopeText}, {scopeAddItem, scopeForm, scopeText}, {scopeEditItem, scopeForm, scopeText},
	{scopePull, scopeForm, scopeText},
}

func together(a, b scope) bool {
	return a == b || slices.ContainsFunc(neighbours, func(all []scope) bool { return slices.Contains(all, a) && slices.Contains(all, b) })
}

// takesText reports whether characters are typed while a scope applies.
func takesText(s scope) bool {
	return together(s, scopeText) || s == scopePrompt || s == scopePalette || s == scopeSearch || s == scopeAdopt || s == scopeImport
}

// configName is the binding's name in the configuration.
func (b binding) configName() string { return strings.NewReplacer(" ", "_", "-", "_").Replace(b.name) }

// remap gives actions the person's keys, or names the first mistake.
func (t keyTable) remap(keys config.Keys) (key []string, problem string) {
	var changed []*binding
	for _, table := range slices.Sorted(maps.Keys(keys)) {
		for _, action := range slices.Sorted(maps.Keys(keys[table])) {
			b, problem := t.configured(table, action)
			if problem != "" {
				return []string{table, action}, problem
			}
			b.keys, changed = keys[table][action], append(changed, b)
		}
	}
	for i := range t {
		if b := &t[i]; b.newcomer && !slices.Contains(changed, b) {
			b.keys = slices.DeleteFunc(slices.Clone(b.keys), func(key string) bool { return t.objection(b, key) != "" })
		}
	}
	for _, b := range changed {
		if b.wayOut && len(b.keys) == 0 {
			return []string{b.scope.table, b.configName()}, "it is the way out, so it needs a key"
		}
		for _, name := range b.keys {
			if problem := t.objection(b, name); problem != "" {
				return []string{b.scope.table, b.configName()}, problem
			}
		}
	}
	return nil, ""
}

// configured returns the binding that the configuration names, or the problem with that name.
func (t keyTable) configured(table, action string) (*binding, string) {
	var tables, actions []string
	for i, b := range t {
		tables = append(tables, b.scope.table)
		switch {
		case b.scope.table != table:
		case b.configName() == action:
			return &t[i], ""
		default:
			actions = append(actions, b.configName())
		}
	}
	if actions == nil {
		return nil, config.Unknown("table of keys", table, tables)
	}
	return nil, config.Unknown("action", action, actions)
}

// objection says why a binding cannot have a key.
func (t keyTable) objection(b *binding, key string) string {
	switch _, unfit := keys.NewLeaving([]string{key}, nil); {
	case !isKey(key):
		return fmt.Sprintf(`%q is not a key such as "x", "X", "ctrl+x" or "pgdown"`, key)
	case b.scope == scopeAttached && unfit != nil:
		return unfit.Error()
	case takesText(b.scope) && (isCharacter(key) || key == "space"):
		return fmt.Sprintf("%q could no longer be typed as text there", key)
	}
	for i, other := range t {
		if &t[i] != b && together(other.scope, b.scope) && slices.Contains(other.keys, key) {
			return fmt.Sprintf("%q is also the key of keys.%s.%s; give that another key", key, other.scope.table, other.configName())
		}
	}
	return ""
}

// leaving returns the keys that end an attach, which remap has judged.
func (t keyTable) leaving() keys.Leaving {
	leaving, _ := keys.NewLeaving(t.named(scopeAttached, "detach").keys, t.named(scopeAttached, "next").keys)
	return leaving
}

// isKey reports whether a name is one that Bubble Tea gives a key.
func isKey(name string) bool {
	const named = "enter esc tab space backspace delete insert up down left right home end pgup pgdown f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"
	bare := strings.TrimPrefix(strings.TrimPrefix(name, "ctrl+"), "alt+")
	key := strings.TrimPrefix(bare, "shift+")
	if !isCharacter(key) {
		return slices.Contains(strings.Fields(named), key)
	}
	// Shift alone makes a capital, and with any other modifier it is spelt out.
	return key == name || bare != name && key == strings.ToLower(key)
}

func isCharacter(name string) bool {
	r, size := utf8.DecodeRuneInString(name)
	return size > 0 && size == len(name) && r != ' ' && unicode.IsPrint(r)
}
