package work

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
)

func TestArchivingAViewKeepsWhatWouldBeLost(t *testing.T) {
	w := inRepository(t, rig.Generic)
	for _, c := range []struct{ name, command, kept string }{
		{"clean", "true", ""},
		{"untracked", "touch notes", "uncommitted changes (notes)"},
		{"unmerged", "touch notes; git add notes; git -c user.name=T -c user.email=t@example.com commit -qm Notes", "commits that are not in main"},
	} {
		view := w.Must("new", "--worktree", "--name", c.name, "--", "sh", "-c", c.command+"; echo finished; cat")
		v := w.View(view)
		expect(w, "the worktree is made", exists(filepath.Join(v.Dir, "README")), true)
		w.AwaitScreen(view, "finished")
		said := w.Must("archive", view)
		expect(w, c.name+": the worktree is kept", exists(v.Dir), c.kept != "")
		expect(w, c.name+": the branch is kept", w.Git("branch", "--list", v.Branch) != "", c.kept != "")
		if c.kept != "" {
			w.expectIn("archive", said, c.kept, v.Dir, v.Branch)
		}
	}
	expect(w, "the checkout", w.Git("status", "--short", "--branch"), "## main")
}

func TestArchivingAnItemKeepsUnmergedWork(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(held("write", implements("echo work >file")))
	item := w.AddOneshot("Write")
	w.AwaitHeld(item, "implement", 1)
	w.expectIn("work diff of what is not committed", w.Must("work", "diff", item), "+work")
	w.expectRefusal(board.Busy, "work", "archive", item)
	w.Release("write")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	expect(w, "work done", w.Must("work", "done", item), "w1 is done")
	w.expectIn("work archive", w.Must("work", "archive", item), "Kept", it.Worktree, it.Branch)
	expect(w, "lists", w.Must("work", "ls", "--json")+w.Must("ls", "--json"), "[][]")
	w.expectIn("work ls --all", w.Must("work", "ls", "--all"), "done (archived)")

	w.Git("merge", "--quiet", "--ff-only", it.Branch)
	w.expectNotIn("work archive after a merge by hand", w.Must("work", "archive", item), "Kept")
	expect(w, "the worktree is there", exists(it.Worktree), false)
}

func TestAnUnarchivedItemComesBackWithItsRunsAndStaysOver(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(implements("echo work >file"))
	item := w.AddOneshot("Write")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	view := it.Runs[0].View.String()
	w.Must("work", "archive", item)
	expect(w, "archived", []bool{w.Item(item).Archived, w.View(view).Archived}, []bool{true, true})

	for range 2 { // the second changes nothing
		w.expectIn("work unarchive", w.Must("work", "unarchive", item), "w1 is cancelled")
	}
	w.killCoordinator()
	w.expectIn("work ls", w.Must("work", "ls", "--json"), `"w1"`)
	w.expectIn("ls", w.Must("ls", "--json"), "w1-implement")
	expect(w, "events", len(w.events(item, "work_unarchive")), 1)
	w.expectIn("the work that was kept", w.Must("work", "diff", item), "+work")
	w.expectRefusal(board.ManualFence, "work", "approve", item)
	w.expectRefusal(board.StaleRun, "send", view, "hello")
	w.expectRefusal(board.NotFound, "work", "unarchive", "w9")
}

func TestUnarchivingAnItemThatIsAtWorkDoesNotWaitForIt(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(held(never, implements("true")))
	item := w.AddOneshot("Write")
	w.AwaitHeld(item, "implement", 1)
	w.expectIn("work unarchive", w.Must("work", "unarchive", item, "--timeout", "0s"), "w1 is implementing")
}

func TestARepositoryWithNothingToBranchFrom(t *testing.T) {
	w := outsideGit(t, rig.Generic)
	refused := func(why string, flags ...string) {
		w.expectIn("work add", w.expectRefusal(board.Invalid, append([]string{"work", "add", "Write"}, flags...)...), why)
		w.expectIn("new", w.expectRefusal(board.Invalid, append([]string{"new", "--worktree", "--agent", rig.Generic}, flags...)...), why)
	}
	w.Git("init", "--quiet", "--initial-branch=main")
	refused("no commits yet")
	w.Commit("README", "")
	refused(`no local branch "gone"`, "--base", "gone")
	w.Git("branch", "gone")
	item := w.Must("work", "add", "Write", "--base", "gone")
	w.Git("checkout", "--quiet", "--detach")
	refused("detached HEAD")

	w.Git("branch", "--delete", "gone")
	w.Must("work", "approve", item)
	w.expectIn("reason", w.AwaitPhase(item, board.PhaseEscalated).Reason, "gone")
}

func TestAHostileTitleAndAPathWithSpaces(t *testing.T) {
	w := outsideGit(t, rig.Claude)
	w.Dir = w.Mkdir("my 'own' project")
	w.InitRepository()
	w.Script(implements("touch file"), reviews())
	const title = `--force; rm -rf $(x) "日本"`
	it := w.AwaitPhase(w.Must("work", "add", "--approve", "--merge", "--check", "test -e file", "--", title), board.PhaseDone)
	expect(w, "title and branch", []string{it.Title, it.Branch}, []string{title, "muster/w1-force-rm-rf-x"})
	expect(w, "the commit's subject", w.Git("log", "-1", "--format=%s"), title)
}

func TestAFailingCommitHookLosesNothing(t *testing.T) {
	w := inRepository(t, rig.Generic)
	hook := w.WriteProgram("project/.git/hooks/pre-commit", "echo lint is unhappy; exit 1")
	w.Set("work.promote", false)
	w.Script(once(implements("echo work >file")), implements(""))
	item := w.AddOneshot("Write", "--merge")
	it := w.AwaitPhase(item, board.PhaseEscalated)
	w.expectIn("reason", it.Reason, "pre-commit hook refused", "lint is unhappy")
	w.ExpectRuns(it, "implement succeeded", "revise succeeded")
	w.Check(os.Remove(hook))
	w.Must("work", "approve", item)
	w.AwaitPhase(item, board.PhaseDone)
	expect(w, "file", w.Read("file"), "work\n")
}

func TestAttachmentsAreCopiedAtOnceAndNeverCommitted(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Script(held("write", implements("touch file")))
	w.expectRefusal(board.Invalid, "work", "add", "Write", "--attach", "missing")
	w.expectRefusal(board.TooLarge, "work", "add", "Write", "--attach", w.Write("huge", strings.Repeat("x", board.MaxAttachmentBytes+1)))
	w.expectRefusal(board.TooLarge, append([]string{"work", "add", "Write"}, strings.Fields(strings.Repeat("--attach README ", board.MaxAttachments+1))...)...)
	w.Write("the design.md", "Make it blue.")
	item := w.Must("work", "add", "Write", "--attach", "the design.md", "--risk", "low", "--workflow", "oneshot")
	w.Write("the design.md", "Changed since.")
	w.Must("work", "approve", item)

	run := w.AwaitHeld(item, "implement", 1)
	_, listed, _ := strings.Cut(w.Brief(run), "## Attachments\n- ")
	path, _, _ := strings.Cut(listed, "\n")
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.View(run.View.String()).Dir, path)
	}
	data, err := os.ReadFile(path)
	w.Check(err)
	expect(w, "the attachment", string(data), "Make it blue.")
	w.Release("write")
	expect(w, "files", w.Git("ls-tree", "-r", "--name-only", w.AwaitPhase(item, board.PhaseAccepted).Branch), "README\nfile")
}

func TestARepoConfigRunsOnlyOnceItIsAccepted(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Commit(".gitignore", ".env\n")
	w.Write(".env", "PORT=1")
	w.Write(".muster.toml", "\ufeffsetup = ['cp .env installed']\r\ncopy = ['.env']\r\nchecks = ['grep -q PORT installed']\r\n")
	w.Script(implements("touch file"))
	refused := w.Run("work", "add", "Write", "--approve", "--risk", "low", "--workflow", "oneshot")
	expect(w, "work add", []any{refused.Code, refused.Stdout}, []any{3, "w1\n"})
	w.expectIn("the refusal", refused.Stderr, "cp .env installed", "--accept")
	w.expectRefusal(board.Forbidden, "new", "--worktree", "--agent", rig.Generic)

	for _, c := range []struct {
		answer string
		exit   int
	}{{"\r", 3}, {"y\r", 0}} {
		terminal := w.Terminal(100, 24, "work", "approve", "w1")
		terminal.AwaitText("cp .env installed", "grep -q PORT installed", "[y/N]")
		terminal.Type(c.answer)
		expect(w, "exit code", terminal.Exit(), c.exit)
	}
	it := w.AwaitPhase("w1", board.PhaseAccepted)
	expect(w, "checks", it.Checks, []string{"grep -q PORT installed"})
	expect(w, "files", w.Git("diff", "--name-only", "main", it.Branch), "file")
	expect(w, "a view is set up unasked", exists(w.View(w.Idle(rig.Generic, "--worktree")).Dir+"/installed"), true)
	w.AwaitPhase(w.AddOneshot("With a check of its own", "--check", "test -e installed"), board.PhaseAccepted)

	w.Write(".muster.toml", "setup = ['echo no compiler; exit 1']")
	w.expectRefusal(board.Forbidden, "new", "--worktree", "--agent", rig.Generic)
	w.expectIn("new", w.expectExit(1, "new", "--worktree", "--accept", "--agent", rig.Generic), "no compiler")
	it = w.AwaitPhase(w.AddOneshot("Write"), board.PhaseEscalated)
	w.expectIn("reason", it.Reason, "the setup command", "no compiler")

	w.Write(".muster.toml", "\nchekcs = ['true']")
	w.expectIn("work add", w.expectRefusal(board.Invalid, "work", "add", "Write"), ".muster.toml:2", `"checks"`)
}
