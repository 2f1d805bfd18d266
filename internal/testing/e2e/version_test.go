package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/agent"
	"muster/internal/testing/rig"
)

// installClaude makes the stand-in answer --version by running a shell command.
// It returns the way to count how often it was asked.
func installClaude(r *rig.Rig, answer string) (asked func() int) {
	log := filepath.Join(r.Root, "asked")
	r.Set("agents.claude.command", []string{r.WriteProgram("versioned",
		`if [ "$1" = --version ]; then echo >>`+log+`; `+answer+`; exit; fi; exec standin "$@"`)})
	return func() int {
		lines, _ := os.ReadFile(log) // none until it is asked
		return strings.Count(string(lines), "\n")
	}
}

func leastClaude() string {
	claude, _ := agent.Find("claude")
	return string(claude.Ranges[0].Least)
}

func TestAProgramIsAskedItsVersionOnceForEachFile(t *testing.T) {
	r := parallelRig(t)
	asked := installClaude(r, "echo "+leastClaude())
	view := r.Idle(rig.Claude)
	r.Must("stop", view)
	r.Must("shutdown")
	r.Converse(view, "after a restart")
	r.Idle(rig.Claude)
	expect(r, "questions", asked(), 1)

	installClaude(r, "exit 2") // a wrapper that cannot say
	r.Idle(rig.Claude)
	r.Idle(rig.Claude)
	expect(r, "questions", asked(), 2)
}

func TestTooOldAnAgentIsRefusedByName(t *testing.T) {
	r := parallelRig(t)
	refusal := "claude 1.0.9 is too old: muster needs " + leastClaude() + " or newer"

	// The program's file stays the same over an upgrade, as a version manager's shim does.
	version := filepath.Join(r.Root, "version")
	r.Check(os.WriteFile(version, []byte("1.0.9 (Claude Code)\n"), 0o600))
	installClaude(r, "cat "+version)
	result := r.Run("new", "--agent", rig.Claude, "hello")
	expect(r, "exit code", result.Code, r.Run("new", "--agent", "unheard-of").Code)
	expectIn(r, "error", result.Stderr, refusal)

	r.Check(os.WriteFile(version, []byte(leastClaude()), 0o600))
	view := r.Idle(rig.Claude)
	r.Must("stop", view)

	installClaude(r, "echo 1.0.9")
	r.Must("send", view, "kept")
	expectIn(r, "summary", r.AwaitState(view, board.StateFailed).Summary, refusal)
	installClaude(r, "echo "+leastClaude())
	r.Must("queue", "release", view)
	drains(r, view, "kept")
}

func TestTooOldAnAgentIsNoDefault(t *testing.T) {
	r := parallelRig(t)
	installClaude(r, "echo 1.0.9")
	expect(r, "the agent", r.View(r.Must("new")).Agent, rig.Generic)
	offered := strings.Fields(r.Must("__complete", "new", "--agent", "")) // as in the board's form
	expect(r, "the first that is offered", offered[0], rig.Generic)

	r.Unset("agents." + rig.Generic)
	expectIn(r, "error", r.Run("new").Stderr, "claude 1.0.9 is too old")
}

func TestAProgramThatFailsToStartIsAskedAgain(t *testing.T) {
	r := parallelRig(t)
	version := filepath.Join(r.Root, "version")
	r.Set("agents.claude.command", []string{r.WriteProgram("shim",
		`if [ "$1" = --version ]; then cat `+version+`; elif grep -q 1.0.9 `+version+`; then exit 2; else exec standin "$@"; fi`)})
	r.Check(os.WriteFile(version, []byte(leastClaude()), 0o600))
	r.Idle(rig.Claude)

	r.Check(os.WriteFile(version, []byte("1.0.9"), 0o600))
	r.AwaitState(r.Must("new", "--agent", rig.Claude), board.StateFailed)
	expectIn(r, "error", r.Run("new", "--agent", rig.Claude).Stderr, "claude 1.0.9 is too old")
}

func TestTooOldAnAgentIsGivenNoRole(t *testing.T) {
	r := workRig(t)
	r.Unset("work.roles")
	installClaude(r, "echo 1.0.9")
	expectIn(r, "error", r.Run("work", "add", "--agent", rig.Claude, "Tidy up").Stderr, "claude 1.0.9 is too old")

	item := r.Must("work", "add", "Tidy up")
	r.Must("work", "approve", item)
	it := r.AwaitItem(item, "a Run", func(it api.Item) bool { return len(it.Runs) > 0 })
	expect(r, "the agent", it.Runs[0].Agent, rig.Generic)
}

func TestALauncherIsNotTakenForItsAgent(t *testing.T) {
	r := parallelRig(t)
	launcher := r.WriteProgram("launcher", `[ "$1" = --version ] && exec echo 1.3.2; [ "$2" = --version ] && exec echo `+leastClaude()+`; exec "$@"`)
	r.Set("agents.claude.command", []string{launcher, "standin"})
	view := r.Idle(rig.Claude)
	r.Must("stop", view)

	installClaude(r, "echo "+leastClaude())
	r.Converse(view, "under another configuration")
}
