package e2e

import (
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// openBoard starts the board, and waits for its first frame and any further texts.
func openBoard(r *rig.Rig, cols, rows int, texts ...string) *rig.Terminal {
	r.T.Helper()
	b := r.Terminal(cols, rows)
	b.AwaitText(append(texts, "? help")...)
	return b
}

// boardOnIdle opens the board on one idle stand-in.
func boardOnIdle(t *testing.T, agent string, cols, rows int) (r *rig.Rig, view string, b *rig.Terminal) {
	r = parallelRig(t)
	view = r.Idle(agent)
	return r, view, openBoard(r, cols, rows, "IDLE")
}

// boardOnTurn opens the board on one stand-in that is [heldInTurn].
func boardOnTurn(t *testing.T, cols, rows int) (r *rig.Rig, view string, b *rig.Terminal) {
	r = parallelRig(t)
	view = heldInTurn(r, "job")
	return r, view, openBoard(r, cols, rows, "WORKING", "job")
}

// step types keys, and waits for what they lead to.
func step(b *rig.Terminal, keys string, texts ...string) {
	b.Type(keys)
	b.AwaitText(texts...)
}

// queueOnBoard writes a follow-up to the selected row, and waits for the coordinator's word.
func queueOnBoard(b *rig.Terminal, text string) {
	b.Type(" " + text)
	b.AwaitText("Follow-up to", text)
	b.Press("Enter")
	b.AwaitText("queued for")
}

// heldInTurn starts the stand-in on a turn that lasts until the gate "go" opens.
func heldInTurn(r *rig.Rig, name string) string {
	r.T.Helper()
	r.Script(script.Turn{Match: "slow", Hold: "go"}, script.Turn{Match: "risky", Permission: "npm test"})
	view := r.Must("new", "--agent", rig.Claude, "--name", name, "slow")
	r.AwaitLog(view, script.Held, 1)
	r.AwaitStage(view, r.Queue(view)[0].ID.String(), board.Confirmed)
	return view
}

// workRig is a repository in which the stand-in fills every role.
func workRig(t *testing.T) *rig.Rig {
	r := parallelRig(t)
	r.Need("git")
	r.Staff(rig.Claude)
	r.InitRepository()
	return r
}

// implementing is a Run that runs a command, and reports success.
func implementing(command string) script.Turn {
	return script.Turn{Role: board.RoleImplement, Run: command, Report: `{"outcome":"success","summary":"Wrote the limit."}`}
}

// addQuickWork approves an item that needs no review.
func addQuickWork(r *rig.Rig, title string) string {
	r.T.Helper()
	return r.Must("work", "add", title, "--approve", "--risk", "low", "--workflow", "oneshot")
}
