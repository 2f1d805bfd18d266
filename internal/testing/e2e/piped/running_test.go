package piped

import (
	"fmt"
	"testing"

	"muster/internal/testing/rig"
)

func TestAFarRowHasItsShellAndItsProject(t *testing.T) {
	w := newWorld(t)
	w.Commit(".muster.toml", "run = 'exec cat'\n")
	view := w.Idle(rig.Generic, "--worktree")
	port := w.View(view).Port
	b := w.terminal()
	b.AwaitText("IDLE", "L run")
	b.Type("t")
	b.AwaitGone("IDLE")
	step(b, `mine=$MUSTER_PORT; echo "[$mine]"`+"\r", fmt.Sprintf("[%d]", port))
	step(b, "\x11", "↳", far+"/shell-v1", "t goes back")
	step(b, "L", "Accept these commands?", "$ exec cat")
	step(b, "y", far+"/run-v1", fmt.Sprint("http://localhost:", port), "L stop run")
	b.Type("L")
	b.AwaitGone("http://localhost")
	b.Type("t")
	b.AwaitGone("IDLE")
	step(b, `echo "still $mine"`+"\r", fmt.Sprint("still ", port))
	step(b, "exit\r", "IDLE")
	b.AwaitGone("↳")
}
