package faults

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// A busy home has items in every phase, and views in most states. An item's
// title says where it stands, and its work is to write the note of that name.

// earlier is the release that writes the busy home. It ran checks in the
// writer's worktree, and kept its own list of the files there that are not work.
const earlier = "88a92c1"

const (
	setup = "mkdir -p deps && echo installed >deps/lib && echo generated >generated.txt"
	// checkScript needs all that setup and copy give, and runs the notes that it is asked to.
	checkScript = `set -e
cat .env local.conf deps/lib generated.txt >check.log
for name; do . "./notes/$name"; done
`
	slowCheck = `touch "$HOME/checking"; until [ -e "$HOME/check.go" ]; do sleep 0.05; done`
	criterion = "The note is there"
	// writeNote goes by the branch, muster/w3-NAME.
	writeNote = `name=$(git branch --show-current); mkdir -p notes; echo true >"notes/${name#*-}"`
)

// copied are the person's untracked files. Git ignores only the first.
var copied = []string{".env", "local.conf"}

// notWork is what copy, setup and the check leave in a worktree.
var notWork = append([]string{"deps/lib", "generated.txt", "check.log"}, copied...)

// What writers leave in ignored files, and nowhere else.
const editedEnv, ignoredHelper = "TOKEN=the writer's own", "true # the ignored helper"

// upgraded holds turns until the test has seen what the upgrade did.
const upgraded script.Barrier = "upgraded"

const (
	succeeded = `{"outcome": "success", "summary": "It is written."}`
	noFinding = `{"summary": "It is there.", "findings": []}`
	twoParts  = `{"summary": "In two parts.", "actions": [{"id": "a", "kind": "implement", "objective": "One note."}, {"id": "b", "kind": "implement", "objective": "Another."}]}`
)

// client runs one build's commands, which must succeed.
type client struct {
	r   *rig.Rig
	run func(args ...string) string
}

func clientOf(r *rig.Rig, binary string) client { return client{r, runs(r, binary)} }

func decoded[T any](c client, args ...string) (values []T) {
	c.r.T.Helper()
	for decoder := json.NewDecoder(strings.NewReader(c.run(append([]string{"--json"}, args...)...))); decoder.More(); {
		var value T
		c.r.Check(decoder.Decode(&value))
		values = append(values, value)
	}
	return values
}

func (c client) views() []api.View { return decoded[[]api.View](c, "ls", "--all")[0] }
func (c client) items() []api.Item { return decoded[[]api.Item](c, "work", "ls", "--all")[0] }

func (c client) titled(title string) api.Item {
	c.r.T.Helper()
	items := c.items()
	i := slices.IndexFunc(items, func(it api.Item) bool { return it.Title == title })
	if i < 0 {
		c.r.T.Fatalf("there is no item %q", title)
	}
	return items[i]
}

// add drafts an item whose check runs its note.
func (c client) add(title string, flags ...string) string {
	c.r.T.Helper()
	if !slices.Contains(flags, "--check") {
		flags = append(flags, "--check", "sh check.sh "+title)
	}
	return c.run(append([]string{"work", "add", title, "--criterion", criterion, "--accept"}, flags...)...)
}

// reach adds an approved item, and waits until it is in a phase with that many Runs held.
func (c client) reach(phase board.Phase, held int, title string, flags ...string) string {
	c.r.T.Helper()
	item := c.add(title, append(flags, "--approve")...)
	c.r.Await(title+" to be "+string(phase), func() bool {
		it, waiting := decoded[api.Item](c, "work", "show", item)[0], 0
		for _, run := range it.Runs {
			if run.Status == board.RunRunning {
				waiting += len(c.r.Log(run.View.String(), script.Held))
			}
		}
		return it.Phase == phase && waiting == held
	})
	return item
}

// staffBusyHome configures a rig for the busy home, be it new or unpacked.
func staffBusyHome(r *rig.Rig) {
	r.Staff(rig.Claude)
	r.Set("work.max_runs", 16)
}

// fillBusyHome has the earlier release fill the rig's home, and leaves all of it running.
func fillBusyHome(r *rig.Rig, binary string) client {
	path := home.Getenv(r.Env, "PATH")
	r.Setenv("PATH", filepath.Dir(binary)+":"+path) // for the agents' `muster report`
	defer r.Setenv("PATH", path)

	r.InitRepository()
	r.Git("config", "user.name", "Test")
	r.Git("config", "user.email", "test@example.com")
	r.Commit(".gitignore", ".env\ndeps/\nbuild/\n")
	r.Commit("check.sh", checkScript)
	r.Commit(".muster.toml", `setup = ["`+setup+`"]`+"\n"+`copy = ["`+strings.Join(copied, `", "`)+`"]`+"\n"+`checks = ["sh check.sh"]`+"\n")
	for _, name := range copied {
		r.Write(name, "The person's "+name+"\n")
	}
	staffBusyHome(r)
	r.Script(earlierTurns()...)
	old := clientOf(r, binary)
	old.fillWithViews()
	old.fillWithItems()
	return old
}

func earlierTurns() []script.Turn {
	writer := func(match, run string, hold script.Barrier) script.Turn {
		return script.Turn{Role: board.RoleImplement, Match: match, Run: run, Hold: hold, Report: succeeded}
	}
	return []script.Turn{
		writer("Your part: revise", writeNote, upgraded),
		writer("# revising\n", "mkdir -p notes; echo false >notes/revising", ""),
		writer("# implementing", writeNote, upgraded),
		writer("# cancelled\n", writeNote, "never"),
		writer("# accepted\n", writeNote+`; echo "`+editedEnv+`" >>.env`, ""),
		writer("# lucky", `mkdir build; echo "`+ignoredHelper+`" >build/helper; `+strings.Replace(writeNote, "true", ". build/helper", 1), ""),
		{Role: board.RoleImplement, Match: "# escalated\n", Run: "echo true >half-done", Report: `{"outcome": "blocked", "summary": "Half done.", "question": "Which colour?"}`},
		writer("", writeNote, ""),
		{Role: board.RolePlan, Match: "# planning\n", Hold: upgraded, Report: twoParts},
		{Role: board.RolePlan, Report: twoParts},
		{Role: board.RoleReview, Match: "judging\n", Hold: upgraded, Report: noFinding},
		{Role: board.RoleReview, Report: noFinding},
		{Role: board.RoleLead, Report: `{"reply": "It is ready.", "decision": {"kind": "answer"}}`},
		{Match: "write a note", Run: writeNote},
		{Match: "take your time", Hold: upgraded},
	}
}

func (c client) fillWithViews() {
	start := func(name, prompt string, flags ...string) {
		c.run(append([]string{"new", prompt, "--agent", rig.Claude, "--name", name}, flags...)...)
		c.run("wait", name, "--state", "idle")
	}
	start("idle", "hello\nin two lines, 日本語")
	c.run("pin", "idle")
	start("marked", "hello")
	c.run("done", "marked")
	start("shelved", "hello")
	c.run("archive", "shelved")
	start("branched", "write a note", "--worktree", "--accept")
	start("unmerged", "write a note", "--worktree", "--accept")
	c.run("archive", "unmerged")

	for _, name := range []string{"stopped", "working"} {
		view := c.run("new", "take your time", "--agent", rig.Generic, "--name", name)
		c.r.AwaitLog(view, script.Held, 1)
		c.run("queue", "drop", c.run("send", name, "dropped"))
		c.run("send", name, "queued before", "--id", "a key of "+name)
	}
	c.run("stop", "stopped")
}

func (c client) fillWithItems() {
	r := c.r
	merging := c.reach(board.PhaseAccepted, 0, "merging")
	overtaken := c.reach(board.PhaseAccepted, 0, "overtaken")
	c.reach(board.PhaseDone, 0, "done", "--merge", "--attach", "README")
	c.run("work", "merge", overtaken)
	c.run("work", "archive", c.reach(board.PhaseDone, 0, "archived", "--merge", "--risk", "low", "--workflow", "oneshot"))
	c.run("work", "cancel", c.reach(board.PhaseImplementing, 1, "cancelled"))
	abandoned := c.add("abandoned")
	c.run("work", "cancel", abandoned)
	c.run("work", "archive", abandoned)

	c.add("draft", "--attach", "README")
	accepted := c.reach(board.PhaseAccepted, 0, "accepted")
	c.run("work", "say", accepted, "How is it going?", "--wait")
	c.reach(board.PhaseReady, 0, "ready", "--after", accepted, "--merge")
	c.reach(board.PhaseEscalated, 0, "escalated")
	c.reach(board.PhasePlanning, 1, "planning", "--workflow", "planned", "--check", "sh check.sh planning--a planning--b")
	c.reach(board.PhaseImplementing, 1, "implementing", "--merge")
	c.reach(board.PhaseImplementing, 2, "implementing-apart", "--workflow", "planned", "--check", "sh check.sh implementing-apart--a implementing-apart--b")
	c.reach(board.PhaseRevising, 1, "revising")
	c.reach(board.PhaseJudging, 1, "judging")
	r.Staff(rig.Generic)
	c.reach(board.PhaseJudging, 1, "custom-judging")
	r.Staff(rig.Claude)

	// These pass only by an ignored file. Each has a base that stays where it is,
	// so that nothing else calls for another check.
	r.Git("branch", "stable")
	c.reach(board.PhaseAccepted, 0, "lucky", "--base", "stable")
	r.Git("branch", "next")
	c.reach(board.PhaseJudging, 1, "lucky-judging", "--base", "next", "--merge")

	// This comes last, because its check holds up all others, that of the merge too.
	c.reach(board.PhaseVerifying, 0, "verifying", "--check", slowCheck, "--check", "sh check.sh verifying")
	r.Await("the slow check", func() bool { _, err := os.Stat(filepath.Join(r.UserHome, "checking")); return err == nil })
	asking := r.Start(r.Program(r.Home.Binary(), "work", "merge", merging))
	r.Await("the merge to begin", func() bool { return strings.Contains(c.run("events", merging), "merge, epoch") })
	asking.Kill()
}
