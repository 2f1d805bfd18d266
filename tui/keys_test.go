package tui

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/config"
	"muster/tui/paint"
)

func TestNoKeyOrNameIsUsedTwiceInAScope(t *testing.T) {
	seen := map[[3]string]bool{}
	claim := func(b binding, kind, text string) {
		use := [3]string{b.scope.table, kind, text}
		if seen[use] {
			t.Errorf("%q is used twice", use)
		}
		seen[use] = true
	}
	for _, b := range newKeyTable() {
		claim(b, "name", b.name)
		for _, key := range b.keys {
			claim(b, "key", key)
			if keyPress(key).String() != key || !isKey(key) {
				t.Errorf("no key is called %q", key)
			}
		}
	}
}

func TestTheDefaultKeysWouldPassAsThePersonsOwn(t *testing.T) {
	table := newKeyTable()
	for i, b := range table {
		for _, key := range b.keys {
			if problem := table.objection(&table[i], key); problem != "" {
				t.Errorf("%s.%s: %s", b.scope.table, b.configName(), problem)
			}
		}
	}
}

func TestMistakesInKeys(t *testing.T) {
	for _, c := range [][4]string{
		{"lsit", "down", "x", `did you mean "list"`},
		{"view", "archiv", "X", `did you mean "archive"`},
		{"view", "done", "ctrl-d", "is not a key"},
		{"view", "done", "shift+d", "is not a key"},
		{"view", "done", "", "is not a key"},
		{"view", "done", "j", "also the key of keys.list.down"},
		{"follow_up", "send_now", "s", "could no longer be typed"},
		{"attached", "next", "ctrl+q", "also the key of keys.attached.detach"},
		{"attached", "detach", "q", "cannot be told from what a session needs"},
		{"attached", "detach", "ctrl+m", "cannot be told from what a session needs"},
	} {
		key, problem := newKeyTable().remap(config.Keys{c[0]: {c[1]: {c[2]}}})
		if strings.Join(key, ".") != c[0]+"."+c[1] || !strings.Contains(problem, c[3]) {
			t.Errorf("%q: got %q: %q", c, key, problem)
		}
	}
}

func TestKeysCanBeSwappedOrTakenAway(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		if _, problem := h.keys.remap(config.Keys{"view": {"done": {"h"}, "hold": {"d"}}, "board": {"help": {}, "new": {}}}); problem != "" {
			t.Fatal(problem)
		}
		h.pick(unread)
		h.see("h done")
		h.press("n ? h")
		h.wantAsked(board.Done{View: unread})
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
		fmt.Fprintf(&tables, "\n### %s\n\n| Key | Does | In `[keys.%s]` |\n|---|---|---|\n", section[0].scope.title, section[0].scope.table)
		for _, b := range section {
			fmt.Fprintf(&tables, "| `%s` | %s | `%s` |\n", strings.Join(b.keys, "` `"), b.help, b.configName())
		}
	}
	tables.WriteString("\n## Signs\n\n| Sign | Means |\n|---|---|\n")
	for _, entry := range legend(paint.New(paint.Terminal{})) {
		fmt.Fprintf(&tables, "| `%s` | %s |\n", entry.sign, entry.resources)
	}
	golden(t, path, before+begin+tables.String()+"\n"+end+after)
}

func TestAWayOutCannotBeLeftWithoutAKey(t *testing.T) {
	for _, action := range [][2]string{
		{"board", "quit"}, {"text", "close"}, {"prompt", "cancel"}, {"question", "no"}, {"refusal", "close"}, {"help", "close"}, {"adopt", "close"}, {"import", "close"},
		{"attached", "detach"},
	} {
		if _, problem := newKeyTable().remap(config.Keys{action[0]: {action[1]: {}}}); !strings.Contains(problem, "needs a key") {
			t.Errorf("%q: got %q", action, problem)
		}
	}
}

func TestTheFooterSaysHowToUndo(t *testing.T) {
	play(t, 200, 50, busyDay, func(h *harness) {
		for view, hint := range map[board.ViewID]string{done: "d reopen", held: "h reopen", shell: "p unpin", archived: "x bring back"} {
			h.pick(view)
			h.see(hint)
		}
	})
	play(t, 200, 50, workDay, func(h *harness) {
		h.pick(cancelled)
		h.press("x A")
		h.see("x bring back")
	})
}
