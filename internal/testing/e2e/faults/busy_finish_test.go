package faults

import (
	"io/fs"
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

// laterTurns answer the prompts that come after the upgrade. A writer that is only
// told to continue writes nothing, so its note must have survived.
func laterTurns() []script.Turn {
	const assessed = `{"summary": "It is there.", "findings": [], "assessments": [{"criterion": "` + criterion + `", "result": "met", "evidence": "I read it."}]}`
	return []script.Turn{
		{Role: board.RoleImplement, Match: "You are implementing", Run: writeNote, Report: succeeded},
		{Role: board.RoleImplement, Hold: upgraded, Report: succeeded},
		{Role: board.RolePlan, Hold: upgraded, Report: twoParts},
		{Role: board.RoleReview, Hold: upgraded, Report: assessed},
		{Hold: upgraded},
	}
}

// finishBusyHome takes all the work of an upgraded home to its end, and checks what has landed.
func finishBusyHome(r *rig.Rig, approveFlags ...string) {
	c := clientOf(r, rig.Binary())
	unfinished := slices.DeleteFunc(c.items(), func(it api.Item) bool { return it.Phase.Over() && it.Title != "merging" })
	start := r.Git("rev-parse", "stable")
	r.Release(upgraded)
	r.Check(os.WriteFile(filepath.Join(r.UserHome, "check.go"), nil, home.FileMode))
	r.Must(append([]string{"work", "approve", c.titled("draft").ID.String()}, approveFlags...)...)
	r.Must("work", "retry", c.titled("escalated").ID.String(), "implement", "Blue.")
	expectIn(r.T, "the merge of work that needs an ignored file", r.ExpectExit(failed, "work", "merge", c.titled("lucky").ID.String()), "check.sh lucky")
	expect(r.T, "its base", r.Git("rev-parse", "stable"), start)

	for _, it := range unfinished {
		if !it.Merge && it.Title != "merging" {
			r.AwaitPhase(it.ID.String(), board.PhaseAccepted)
			r.Must("work", "merge", it.ID.String())
		}
	}
	for _, it := range unfinished {
		r.AwaitPhase(it.ID.String(), board.PhaseDone)
	}
	for _, it := range unfinished {
		expectLanded(r, r.Item(it.ID.String()))
	}
	expect(r.T, "commits on the bases", len(strings.Fields(r.Git("rev-list", "--first-parent", "main", "stable", "next", "^"+start))), len(unfinished))
	for _, title := range []string{"lucky", "lucky-judging"} {
		revisions := rig.RunsOf(c.titled(title), "revise")
		expect(r.T, "revisions of "+title, len(revisions), 1)
		expectIn(r.T, "the revision's brief", r.Must("work", "brief", revisions[0].ID.String()), "build/")
	}
	finishViews(r)
	expectNothingLost(c)
	expectOnlyWorkCommitted(r)
}

// expectLanded wants one commit of the item's own files, which passes its checks in a fresh clone.
func expectLanded(r *rig.Rig, it api.Item) {
	t := r.T
	for i, run := range it.Runs {
		if asked := it.Title == "escalated" && i == 0; !asked {
			expect(t, run.ID.String()+" of "+it.Title, run.Status, board.RunSucceeded)
		}
	}
	landed := r.Git("rev-list", "--first-parent", "--grep=^Muster-Item: "+it.ID.String()+"$", it.Base)
	expect(t, "commits that name "+it.Title, len(strings.Fields(landed)), 1)
	r.Git("merge-base", "--is-ancestor", it.Commit, landed)
	if it.Title != "merging" { // which the earlier release began as a merge
		expect(t, "the commit of "+it.Title, it.Commit, landed)
		expect(t, "its parents", len(strings.Fields(r.Git("rev-parse", landed+"^@"))), 1)
	}
	var files []string
	if it.Title == "escalated" {
		files = append(files, "half-done")
	}
	for name := range strings.FieldsSeq(strings.TrimPrefix(it.Checks[len(it.Checks)-1], "sh check.sh")) {
		files = append(files, "notes/"+name)
	}
	expect(t, "the files of "+it.Title, strings.Fields(r.Git("diff", "--name-only", landed+"^", landed)), files)

	clone := filepath.Join("..", "clone-"+it.Title)
	r.Git("clone", "--quiet", "--template=", ".", clone)
	r.Git("-C", clone, "checkout", "--quiet", landed)
	commands := slices.Concat([]string{"cp " + strings.Join(copied, " ") + " " + clone, "cd " + clone, setup}, it.Checks)
	if result := r.Start(r.Program("sh", "-ec", strings.Join(commands, "\n"))).Wait(); result.Code != 0 {
		t.Fatalf("%s fails in a fresh clone: %s", it.Title, result)
	}
	r.Await("the removal of the worktree and branch of "+it.Title, func() bool {
		_, err := os.Stat(it.Worktree)
		return os.IsNotExist(err) && r.Git("branch", "--list", it.Branch, it.Branch+"--*") == ""
	})
}

func finishViews(r *rig.Rig) {
	r.AwaitState("working", board.StateIdle)
	prompts := r.Prompts(r.View("working").ID.String())
	expect(r.T, "the place of the waiting follow-up", slices.Index(prompts, "queued before"), len(prompts)-1)

	conversation := r.View("shelved").Conversation
	r.Must("unarchive", "shelved")
	expect(r.T, "the archived view's conversation", converse(r, "shelved", "welcome back").Conversation, conversation)

	converse(r, "branched", "are you there?")
	r.Must("merge", "branched")
	expect(r.T, "the view's note", r.Read("notes/branched"), "true\n")
	worktree := r.View("branched").Dir
	r.Must("archive", "branched")
	r.Await("the removal of the view's worktree", func() bool { _, err := os.Stat(worktree); return os.IsNotExist(err) })
}

// expectNothingLost looks for all that was never merged.
func expectNothingLost(c client) {
	r, cancelled := c.r, c.titled("cancelled")
	r.Must("work", "archive", cancelled.ID.String())
	r.Await("word of what was kept", func() bool { return strings.Contains(r.Must("work", "show", cancelled.ID.String()), "Kept") })
	expect(r.T, "the cancelled item's note", r.Git("show", cancelled.Branch+":notes/cancelled"), "true")
	expect(r.T, "the archived view's note", string(contents(r, filepath.Join(r.View("unmerged").Dir, "notes/unmerged"))), "true\n")

	var kept []string
	walk(r, r.Home.Dir, func(path string, mode fs.FileMode) error {
		if name := filepath.Base(path); mode.IsRegular() && (name == ".env" || name == "helper") {
			kept = append(kept, string(contents(r, path)))
		}
		return nil
	})
	expect(r.T, "copies of the edited .env", strings.Count(strings.Join(kept, ""), editedEnv), 1)
	expect(r.T, "copies of the ignored helper", strings.Count(strings.Join(kept, ""), ignoredHelper), 2)
}

func expectOnlyWorkCommitted(r *rig.Rig) {
	expect(r.T, "commits with what is not work", r.Git(append([]string{"log", "--branches", "--full-history", "--name-only", "--"}, notWork...)...), "")
	expect(r.T, "the person's checkout", r.Git("status", "--porcelain"), "?? local.conf")
}
