package faults

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// printout is all that a home's commands print with --json, by their arguments.
type printout map[string][]any

// The commands that print every row, each as one list.
var listings = []string{"ls", "ls --all", "work ls", "work ls --all"}

func (c client) print(command string) []any { return decoded[any](c, strings.Fields(command)...) }

func (c client) printAll() printout {
	commands := append([]string{"events"}, listings...)
	for _, v := range c.views() {
		commands = append(commands, "show "+v.ID.String(), "queue --all "+v.ID.String(), "events "+v.ID.String())
	}
	for _, it := range c.items() {
		commands = append(commands, "work show "+it.ID.String(), "events "+it.ID.String())
		for _, run := range it.Runs {
			commands = append(commands, "work brief "+run.ID.String())
		}
	}
	p := printout{}
	for _, command := range commands {
		p[command] = c.print(command)
	}
	return p
}

// expectPrints wants each command to print what it did, new fields aside. A row
// that is moving must still be listed and keep its events, and may differ otherwise.
func (c client) expectPrints(was printout, moving []string) {
	t := c.r.T
	t.Helper()
	for command, before := range was {
		now, words := c.print(command), strings.Fields(command)
		moves := slices.Contains(moving, words[len(words)-1])
		switch {
		case words[0] == "events" && (moves || len(words) == 1):
			expectSame(t, command, now[:min(len(now), len(before))], before)
		case slices.Contains(listings, command):
			expectSame(t, command, atRest(now[0], moving), atRest(before[0], moving))
			for _, row := range before[0].([]any) {
				if !slices.ContainsFunc(now[0].([]any), func(other any) bool { return idOf(other) == idOf(row) }) {
					t.Errorf("%s no longer has %s", command, idOf(row))
				}
			}
		case !moves:
			expectSame(t, command, now, before)
		}
	}
}

func idOf(row any) string { return row.(map[string]any)["id"].(string) }

func atRest(listing any, moving []string) []any {
	return slices.DeleteFunc(slices.Clone(listing.([]any)), func(row any) bool { return slices.Contains(moving, idOf(row)) })
}

// expectSame compares decoded JSON. Objects may have gained fields, and summaries lost Markdown's fences.
func expectSame(t testing.TB, path string, got, was any) {
	t.Helper()
	switch was := was.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range was {
			if summary, ok := value.(string); ok && name == "summary" {
				value = strings.NewReplacer("```json ", "", " ```", "").Replace(summary)
			}
			expectSame(t, path+"."+name, fields[name], value)
		}
	case []any:
		list, isList := got.([]any)
		if !isList || len(list) != len(was) {
			t.Errorf("%s is %.2000v\nand was %.2000v", path, got, was)
			return
		}
		for i, value := range was {
			expectSame(t, fmt.Sprintf("%s[%d]", path, i), list[i], value)
		}
	default:
		if got != was {
			t.Errorf("%s is %#v, and was %#v", path, got, was)
		}
	}
}
