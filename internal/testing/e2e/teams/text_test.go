package teams

import (
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/github"
	"muster/internal/testing/rig/script"
)

func TestAnItemsRequestFollowsTheTemplateAndClosesItsIssue(t *testing.T) {
	w := newWorld(t)
	w.hub.Push(github.Upstream, "main", ".github/PULL_REQUEST_TEMPLATE.md",
		"\uFEFF## Summary\r\n<!-- Say what -->\r\n\r\n## Test plan\r\n\r\nFixes #\r\n\r\n## Checklist\r\n- [ ] I have signed\r\n")
	w.Write(".muster.toml", `base = "origin/main"`)
	issue := w.hub.AddIssue(github.Issue{Title: "Add limits", Body: "Also closes #7."})
	w.Script(rig.Reviews(), rig.Implements("echo 60 > limit.txt"))
	w.Must("work", "import", "github", "1", "--check", "true")
	w.Must("work", "approve", "w1")
	w.AwaitPhase("w1", board.PhaseAccepted)
	w.Must("work", "edit", "w1", "--message", "Limit each key\n\nOne client could starve the rest.")
	w.ExpectRefusal(board.Invalid, "work", "pr", "w1", "--title", " ")
	w.Must("work", "pr", "w1")
	pull := w.hub.Pulls()[0]
	expect(w, "the title", pull.Title, "Limit each key")
	expect(w, "the body", pull.Body, "## Summary\n\nOne client could starve the rest.\n\n## Test plan\n\n- `true` passed\n\nReviewed by an agent ("+rig.Generic+").\n\n"+
		"Closes "+github.Upstream+"#1\n\n## Checklist\n\n- [ ] I have signed")
	w.hub.Merge(pull.Number, github.Squash)
	expect(w, "the issue", w.hub.Issue(issue).State, github.Closed)
}

func TestThePersonsOwnTextGoesFromAForkByFlagsOrByTheBoard(t *testing.T) {
	w := newWorld(t)
	w.hub.MakeFork()
	w.Script(script.Turn{Run: "echo 60 > limit.txt; git add .; git -c user.name=Agent -c user.email=agent@example.com commit -qm 'Add limits' -m 'One client could starve the rest.'"})
	start := func(name string) string {
		id := w.Idle(rig.Generic, "--worktree", "--base", "upstream/main", "--name", name, "work")
		w.AwaitDrained(id, "work")
		return id
	}
	first := start("by-flags")
	url := w.Must("pr", first, "--title", "--web $(true)", "--body", "", "--draft")
	again := w.Run("pr", first, "--title", "Other")
	w.expectIn(again.Stderr, url+" was open already")
	w.Must("archive", first)

	start("by-board")
	b := w.Terminal(140, 40)
	b.AwaitText("by-board")
	b.Type("O")
	b.AwaitText("open a pull request?", "Add limits", "could starve")
	expect(w, "pushed so far", w.Git("-C", w.hub.Bare(github.Fork), "branch", "--list", "*by-board"), "")
	b.Type(" now\t Twice.\r")
	b.AwaitText("opened http")
	b.Type("O")
	b.AwaitText("Push by-board to #2?")

	var got [][]any
	for _, p := range w.hub.Pulls() {
		got = append(got, []any{p.From, p.Base, p.Title, p.Body, p.Draft})
	}
	expect(w, "the requests", got, [][]any{{github.Fork, "main", "--web $(true)", "", true}, {github.Fork, "main", "Add limits now", "One client could starve the rest. Twice.", false}})
}
