package faults

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
)

// nobody is the user whom tests that run as root give their own files to.
const nobody = 65534

// asNobody runs a command as another user if the tests can, and otherwise as their own.
func asNobody(r *rig.Rig, cmd *exec.Cmd) rig.Result {
	r.T.Helper()
	if os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	probe := exec.Command("/bin/sh", "-c", "")
	probe.SysProcAttr = cmd.SysProcAttr
	if probe.Run() != nil {
		r.T.Skip("there is no other user here")
	}
	return r.Start(cmd).Wait()
}

func walk(r *rig.Rig, root string, visit func(path string, mode fs.FileMode) error) {
	r.T.Helper()
	r.Check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		info, err := os.Lstat(path)
		if err != nil {
			return nil // it was there only for a moment
		}
		return visit(path, info.Mode())
	}))
}

func TestReadOnlyHomeIsReportedAndLosesNothing(t *testing.T) {
	r := parallelRig(t)
	binary := r.NewerBinary()
	if os.Getuid() == 0 {
		walk(r, r.Root, func(path string, _ fs.FileMode) error { _ = os.Lchown(path, nobody, nobody); return nil }) // or else asNobody skips
	}
	muster := func(args ...string) rig.Result { return asNobody(r, r.Program(binary, args...)) }
	setWritable := func(root string, writable fs.FileMode) {
		walk(r, root, func(path string, mode fs.FileMode) error { return os.Chmod(path, mode&^0o200|writable) })
	}

	setWritable(r.Home.Dir, 0)
	expectError(t, muster("ls"), failed, r.Home.Dir, "permission denied")
	setWritable(r.Home.Dir, 0o200)
	expect(t, "new", muster("new", "--name", "kept", "--", "/bin/sh").Code, 0)
	expect(t, "shutdown", muster("shutdown", "--sessions").Code, 0)

	for _, path := range []string{r.Home.Dir, r.Home.Database()} {
		setWritable(path, 0)
		result := muster("rename", "kept", "lost")
		setWritable(r.Home.Dir, 0o200)
		expectError(t, result, failed, r.Home.Dir, "permission denied")
	}
	expectIn(t, "ls", muster("ls").Stdout, "kept")
	expect(t, "shutdown", muster("shutdown").Code, 0)
}

// exposed lists what another user could read, write or connect to.
func exposed(r *rig.Rig) (paths []string) {
	walk(r, r.Home.Dir, func(path string, mode fs.FileMode) error {
		switch private := mode.Perm()&0o077 == 0; {
		case private && mode.IsDir():
			return fs.SkipDir
		case !private && path != r.Home.Dir:
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func TestHomeIsClosedToOtherUsers(t *testing.T) {
	r := parallelRig(t)
	r.InitRepository()
	r.Check(os.Chmod(r.Root, 0o755))
	r.Check(os.Chmod(r.Home.Dir, 0o755))
	lax := func(args ...string) string {
		result := r.Start(r.Program("sh", append([]string{"-c", `umask 0 && exec muster "$@"`, "sh"}, args...)...)).Wait()
		expect(t, "muster "+args[0]+": "+result.Stderr, result.Code, 0)
		return strings.TrimSpace(result.Stdout)
	}
	view := lax("new", "--agent", rig.Claude, "--worktree", "a secret")
	lax("work", "add", "Another secret", "--attach", r.Write("notes.txt", "a third secret"))
	session := r.Home.Session(r.AwaitState(view, board.StateIdle).SessionID())
	expect(t, "open to others", exposed(r), nil)

	// A copy of the home may have any modes.
	r.Must("shutdown")
	for _, path := range []string{r.Home.Worktrees(), r.Home.Attachments(), r.Home.Sessions(), r.Home.Environments(), r.Home.Run, r.Home.Database(), r.Home.Log()} {
		r.Check(os.Chmod(path, 0o755))
	}
	lax("ls")
	expect(t, "open to others in a copy", exposed(r), nil)

	if os.Getuid() != 0 {
		t.Skip("the modes are right; only root can try them as another user")
	}
	var files []string
	walk(r, r.Home.Dir, func(path string, mode fs.FileMode) error {
		if !mode.IsDir() {
			files = append(files, path)
		}
		return nil
	})
	expect(t, "the host's socket is tried", slices.Contains(files, session.Socket), true)
	const reachable = `for f; do if test -r "$f" || test -w "$f"; then echo "$f"; fi; done`
	cmd := exec.Command("/bin/sh", append([]string{"-c", reachable, "sh", r.Home.Dir}, files...)...)
	expect(t, "what another user can reach", asNobody(r, cmd).Stdout, r.Home.Dir+"\n")

	binary := filepath.Join(r.Root, "muster")
	r.Check(os.Rename(r.NewerBinary(), binary))
	r.Check(os.Chmod(binary, 0o755))
	cmd = r.Program(binary, "shutdown", "--sessions")
	cmd.Dir = "/"
	expectError(t, asNobody(r, cmd), failed, "another user")
}
