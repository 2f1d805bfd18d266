package work

import (
	"os"
	"path/filepath"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
)

// withChanges returns a view that has a file of its own in a worktree.
func (w world) withChanges(file string) string {
	w.T.Helper()
	view := w.Idle(rig.Generic, "--worktree", "--accept")
	w.Check(os.WriteFile(filepath.Join(w.View(view).Dir, file), []byte("work\n"), 0o600))
	return view
}

// move renames the repository, and returns the path that it had.
func (w world) move() (old string) {
	old, w.Dir = w.Dir, w.Scratch("moved")
	w.Check(os.Rename(old, w.Dir))
	return old
}

func TestWorktreesAndAcceptedCommandsFollowAMove(t *testing.T) {
	w := inRepository(t, rig.Generic)
	w.Commit(".muster.toml", `setup = ["true"]`+"\n"+`checks = ["true"]`+"\n")
	view := w.withChanges("mine")
	old := w.move()
	w.expectIn("the diff before", w.expectExit(1, "diff", view), "muster relocate "+old)

	w.Must("relocate", "../"+filepath.Base(old)+"/", ".")
	expect(w, "git in the worktree", w.Git("-C", w.View(view).Dir, "status", "--short"), "?? mine")
	w.expectIn("the diff", w.Must("diff", view), "+work")
	w.Must("merge", view)
	expect(w, "the merged file", w.Read("mine"), "work\n")
}

func TestArchivedRowsFollowAMove(t *testing.T) {
	w := inRepository(t, rig.Generic)
	kept, plain := w.withChanges("mine"), w.Idle(rig.Generic)
	w.Must("archive", kept, plain)
	w.Must("relocate", w.move(), w.Scratch("moved"))
	w.expectIn("the diff", w.Must("diff", kept), "+work")
	w.Must("unarchive", kept, plain)
	w.Must("resume", plain)
	expect(w, "the directory", w.View(plain).Dir, w.Dir)
	w.Must("merge", kept)
}

func TestRelocateRefusesAPathWithoutTheRepository(t *testing.T) {
	w := inRepository(t, rig.Generic)
	view := w.withChanges("mine")
	old := w.move()
	w.Git("clone", "-q", ".", w.Scratch("clone"))
	w.expectIn("no repository", w.expectRefusal(board.Invalid, "relocate", old, w.Root), "is not at")
	w.expectIn("a clone", w.expectRefusal(board.Invalid, "relocate", old, w.Scratch("clone")), "another repository")
	w.Must("relocate", old, w.Dir)
	w.Must("merge", view)
}

func TestABranchOfAWorktreeNamesTheRepositoryThatMoved(t *testing.T) {
	w := inRepository(t, rig.Generic)
	branched := w.Idle(rig.Generic, "--worktree", "--dir", w.View(w.withChanges("mine")).Dir)
	old := w.move()
	w.expectIn("the diff before", w.expectExit(1, "diff", branched), "muster relocate "+old+" ")
	w.Must("relocate", old, w.Dir)
	w.Must("diff", branched)
}
