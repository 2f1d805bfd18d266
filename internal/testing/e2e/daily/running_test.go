package daily

import (
	"fmt"
	"net"
	"strconv"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
)

func (w world) awaitArchived(view string) {
	w.T.Helper()
	w.AwaitView(view, "is archived and over", func(v api.View) bool { return v.Archived && v.State == board.StateStopped })
}

// keptShell returns a row's shell once that has run a command.
func (w world) keptShell(row, command, shows string) string {
	w.T.Helper()
	shell := rig.JSON[api.View](w.Rig, "shell", row, "--keep")[0].ID.String()
	w.Must("send", shell, command)
	w.AwaitScreen(shell, shows)
	return shell
}

func TestAWorktreeHasItsPortsItsProjectAndItsShell(t *testing.T) {
	w := inRepository(t)
	w.Commit(".muster.toml", fmt.Sprintf("setup = ['echo $MUSTER_PORT >>%s']\nchecks = ['echo $MUSTER_PORT >>%s']\n", w.Scratch("setup"), w.Scratch("checks")))
	first, second := w.Idle(rig.Generic, "--worktree", "--accept"), w.Idle(rig.Generic, "--worktree")
	port, other := w.View(first).Port, w.View(second).Port
	expect(w, "the blocks are apart", max(port-other, other-port) >= board.PortsPerWorktree, true)
	expect(w, "setup's ports", w.noted("setup"), fmt.Sprintf("%d\n%d\n", port, other))

	w.expectIn(w.refused(board.Invalid, "run", first), "has no run command")
	w.Write(".muster.toml", w.Read(".muster.toml")+"run = 'echo serving on $PORT; test -z \"$BROKEN\" && exec cat'\n")
	w.expectIn(w.refused(board.Forbidden, "run", first), "echo serving")
	address := "http://localhost:" + strconv.Itoa(port)
	expect(w, "the address", w.Must("run", first, "--accept"), address)
	w.Must("shutdown")
	server := rig.JSON[api.View](w.Rig, "run", first)[0]
	expect(w, "the same one again", []any{server.Name, server.SidecarOf, server.Summary, server.Instance}, []any{"run-v1", first, address, board.Instance(1)})
	expect(w, "its row's address", w.View(first).Address, address)
	w.AwaitScreen("run-v1", fmt.Sprint("serving on ", port))

	// Neither holds up a merge, and checks keep out of a server's way.
	shell := w.keptShell(first, `echo "port $MUSTER_PORT" | tee mine; sleep 600 &`, fmt.Sprint("port ", port))
	if listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil { // or else something listens already
		defer listener.Close()
	}
	w.Must("merge", first)
	expect(w, "what was merged", w.Read("mine"), fmt.Sprintf("port %d\n", port))
	expect(w, "the checks' port", strings.Fields(w.noted("checks"))[0], strconv.Itoa(board.SparePort(port)))

	// A shell with a job keeps the worktree, and says so.
	w.AwaitState(shell, board.StateIdle)
	dir := w.View(first).Dir
	w.expectIn(w.Must("archive", first), "kept", "has ended")
	w.awaitArchived(server.ID.String())
	expect(w, "the shell's row", w.View(shell).Summary, "keeps v1's worktree until you exit it")
	expect(w, "the address afterwards", w.View(first).Address, "")
	w.Must("send", shell, "exit 3")
	w.awaitArchived(shell)
	w.Await("the worktree is gone", func() bool { return !rig.Exists(dir) })

	// A project that fails stays to be read, and can be started again.
	w.Setenv("BROKEN", "yes")
	failed := rig.JSON[api.View](w.Rig, "run", second)[0].ID.String()
	w.AwaitState(failed, board.StateFailed)
	expect(w, "the address of a failed one", w.View(second).Address, "")
	w.Setenv("BROKEN", "")
	w.Must("run", second)
	w.expectIn(w.Must("run", second, "--stop"), "stopped "+failed)
	w.refused(board.Invalid, "run", second, "--stop")

	// Archiving waits for one that it stops.
	dir = w.View(second).Dir
	w.Write(".muster.toml", `run = "trap '' HUP INT TERM; echo deaf; exec sleep 600"`)
	w.AwaitScreen(rig.JSON[api.View](w.Rig, "run", second, "--accept")[0].ID.String(), "deaf")
	rig.ExpectNotIn(t, "what archive says", w.Must("archive", second), "kept")
	expect(w, "the worktree is there", rig.Exists(dir), false)
}

func TestAnItemsSidecarsGoWithItsMerge(t *testing.T) {
	w := inRepository(t)
	w.Commit(".muster.toml", "run = 'exec cat'\n")
	w.Staff(rig.Claude)
	w.Script(rig.Implements("echo $MUSTER_PORT >port"), rig.Reviews())
	item := w.Must("work", "add", "Serve", "--workflow", "oneshot", "--check", `test "$(cat port)" -eq "$MUSTER_PORT"`)
	w.expectIn(w.refused(board.Invalid, "run", item), "its worktree has not been made")
	w.Must("work", "approve", item)
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.Must("run", item, "--accept")
	expect(w, "its address", w.Item(item).Address, "http://localhost:"+strconv.Itoa(it.Port))
	shell := w.keptShell(item, `echo "[$(cat port) $MUSTER_PORT]"`, fmt.Sprintf("[%d %[1]d]", it.Port))
	w.AwaitView(shell, "is at its prompt", func(v api.View) bool { return v.State == board.StateIdle && v.Queued == 0 })

	rig.ExpectNotIn(t, "what the merge says", w.Must("work", "merge", item), "kept")
	expect(w, "the worktree is there", rig.Exists(it.Worktree), false)
	w.awaitArchived(shell)
	w.awaitArchived("run-" + item)

	view := w.Idle(rig.Generic, "--worktree")
	shell, dir := w.keptShell(view, "echo $((6*7))", "42"), w.View(view).Dir
	w.AwaitView(shell, "is at its prompt", func(v api.View) bool { return v.State == board.StateIdle && v.Queued == 0 })
	rig.ExpectNotIn(t, "what archive says", w.Must("archive", view), "kept")
	expect(w, "the view's worktree is there", rig.Exists(dir), false)
}
