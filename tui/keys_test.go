package tui

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"muster/tui/paint"
)

func TestNoKeyOrNameIsUsedTwiceInAScope(t *testing.T) {
	seen := map[[3]string]bool{}
	claim := func(b binding, kind, text string) {
		use := [3]string{string(b.scope), kind, text}
		if seen[use] {
			t.Errorf("%q is used twice", use)
		}
		seen[use] = true
	}
	for _, b := range newKeyTable() {
		claim(b, "name", b.name)
		for _, key := range b.keys {
			if claim(b, "key", key); keyPress(key).String() != key {
				t.Errorf("no key is called %q", key)
			}
		}
	}
}

func TestTheHelpHasEveryKey(t *testing.T) {
	play(t, 200, 60, nothing, func(h *harness) {
		h.press("?")
		for _, b := range h.keys {
			if b.scope != scopeHelp {
				h.see(strings.Join(b.keys, " "), b.help)
			}
		}
	})
}

func TestTheDocsHaveTheKeyTable(t *testing.T) {
	const path, begin, end = "../docs/board.md", "<!-- begin: go test ./tui -update -->\n", "<!-- end -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), begin)
	_, after, _ := strings.Cut(rest, end)

	var tables strings.Builder
	for _, section := range newKeyTable().sections() {
		fmt.Fprintf(&tables, "\n### %s\n\n| Key | Does |\n|---|---|\n", section[0].scope)
		for _, b := range section {
			fmt.Fprintf(&tables, "| `%s` | %s |\n", strings.Join(b.keys, "` `"), b.help)
		}
	}
	tables.WriteString("\n## Signs\n\n| Sign | Means |\n|---|---|\n")
	for _, entry := range legend(paint.New(paint.Terminal{})) {
		fmt.Fprintf(&tables, "| `%s` | %s |\n", entry.sign, entry.means)
	}
	golden(t, path, before+begin+tables.String()+"\n"+end+after)
}
