package rig_test

import (
	"slices"
	"testing"

	"muster/host/agent"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestMain(m *testing.M) { rig.Main(m) }

// Other tests show that muster falls into none of the stand-in's traps. That
// means something only if typing blindly does.
func TestBlindTypingSpringsTheStandinsTraps(t *testing.T) {
	r := rig.New(t)
	r.Setenv("MUSTER_VIEW", "v1")
	r.Opening(script.Opening{Hold: "loaded"})
	r.Script(script.Turn{Match: "clean", Permission: "rm -r build", Hold: "finish"})
	terminal := r.TerminalFor(r.Program(rig.Standin()), 80, 24)
	typeBlindly := func(text string, kind script.Kind, n int, want string) {
		t.Helper()
		terminal.Type(agent.PasteStart + text + agent.PasteEnd + "\r")
		if got := r.AwaitLog("v1", kind, n).Text; got != want {
			t.Fatalf("%q was logged as %s %q, want %q", text, kind, got, want)
		}
	}

	r.AwaitLog("v1", script.Held, 1)
	typeBlindly("too early", script.Discarded, 2, "Enter")
	r.Release("loaded")
	terminal.AwaitText("The stand-in is ready.")

	terminal.Type("clean u")
	typeBlindly("over a draft", script.Prompt, 1, "clean uover a draft")
	terminal.AwaitText("Do you want to run rm -r build?")
	typeBlindly("into a dialog", script.Approved, 1, "rm -r build")
	typeBlindly("into a turn", script.Steered, 1, "into a turn")
}

func TestNoRealAgentIsOnThePath(t *testing.T) {
	r := rig.New(t)
	for _, builtin := range agent.Builtins {
		if cmd := r.Program(builtin.Name); cmd.Err == nil {
			t.Errorf("%s is at %s", builtin.Name, cmd.Path)
		}
	}
}

func TestDetachedProcessesAreFoundAndOnlyInTheirOwnRig(t *testing.T) {
	r, other := rig.New(t), rig.New(t)
	r.NeedOrphans()
	r.Start(r.Program("sh", "-c", "sleep 600 >&- 2>&- &")).Wait()
	r.Await("the orphan", func() bool { return len(r.Processes()) == 1 })
	orphan := r.Processes()[0]
	if slices.Contains(other.Processes(), orphan) {
		t.Error("another rig claims the process")
	}
	r.Reboot()
	if rig.Alive(orphan.PID) {
		t.Error("the process outlived a reboot")
	}
}
