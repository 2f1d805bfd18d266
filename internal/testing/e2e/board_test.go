package e2e

import (
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/vt"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestBoardNewcomersWalk(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Match: "login", Hold: "go"})

	b := openBoard(r, 80, 24, "No sessions yet")
	step(b, "nfix the login", "New session", "● claude")
	b.Press("Enter")
	b.AwaitText("WORKING", "fix-login", "> fix the login")

	b.Press("Space")
	b.AwaitText("waits: a turn is running")
	b.Type("first\r")
	queueOnBoard(b, "second")
	b.AwaitText("+2", "Queue 2")

	b.Press("Enter")
	b.AwaitText("stand-in 80x24")
	b.AwaitGone("Sessions")
	b.Press("C-q")
	b.AwaitText("Sessions", "WORKING")
	b.Type("q")
	if b.Exit() != 0 {
		t.Fatal("the board did not quit cleanly")
	}

	r.Release("go")
	r.AwaitPrompts("v1", "fix the login", "first", "second")
	r.AwaitState("v1", board.StateIdle)

	b = openBoard(r, 80, 24, "IDLE", script.DefaultReply)
	step(b, "]", "✓ first", "✓ second", "0 queued")
	step(b, "[d", "DONE 1")
	r.AwaitState("v1", board.StateDone)
}

func TestBoardOffersTheShellWhenNoAgentIsInstalled(t *testing.T) {
	r := parallelRig(t)
	r.Unset("agents")
	b := openBoard(r, 80, 24)
	step(b, "necho $((6*7))x", "● shell", "no agent is installed")
	b.Press("Enter")
	b.AwaitText("42x")
}

func TestBoardFormKeepsTheTaskAfterABadDirectory(t *testing.T) {
	r := parallelRig(t)
	good := r.Mkdir("project/sub dir")
	b := openBoard(r, 120, 30)
	step(b, "nthe task\t\t/nowhere", "● claude")
	b.Press("Enter")
	b.AwaitText("not started", "nowhere", "the task")
	step(b, strings.Repeat("\x7f", len("nowhere"))+"s", "sub dir/")
	b.Press("Right", "Enter")
	r.AwaitPrompts("v1", "the task")
	if dir := r.View("v1").Dir; dir != good {
		t.Errorf("started in %s", dir)
	}
}

func TestBoardKilledMidTurn(t *testing.T) {
	r, view, b := boardOnTurn(t, 80, 24)
	agent := r.View(view).AgentPID
	queueOnBoard(b, "after the crash")
	b.Kill()
	r.Release("go")
	r.AwaitPrompts(view, "slow", "after the crash")
	expect(r, "the agent's pid", r.View(view).AgentPID, agent)
}

func TestBoardOutlivesAKilledCoordinator(t *testing.T) {
	r, view, b := boardOnTurn(t, 80, 24)
	agent := r.View(view).AgentPID
	queueOnBoard(b, "before")
	step(b, " half ", "half")
	r.Kill(r.Status().CoordinatorPID)
	step(b, "and half\r", "+2")

	r.Release("go")
	r.AwaitPrompts(view, "slow", "before", "half and half")
	b.AwaitText("IDLE")
	expect(r, "the agent's pid", r.View(view).AgentPID, agent)
}

func TestBoardWithoutACoordinator(t *testing.T) {
	r, view, b := boardOnIdle(t, rig.Claude, 100, 30)
	r.Must("shutdown")
	b.AwaitText("Offline: the coordinator was shut down")

	b.Press("Enter")
	b.AwaitText("stand-in 100x30")
	b.Press("C-q")
	b.AwaitText("Offline")

	queueOnBoard(b, "wake up")
	b.AwaitGone("Offline")
	r.AwaitPrompts(view, "wake up")
}

func TestBoardPreviewIsLiveAndNeverResizes(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude, "--size", "133x47")
	b := openBoard(r, 80, 24, "stand-in 133x47")
	b.Resize(200, 50)
	r.Must("send", view, "typed elsewhere")
	b.AwaitText("> typed elsewhere", "╮╭", "stand-in 133x47")

	r.Must("new", "--name", "brief", "--", "sh", "-c", "echo last words; exit 3")
	b.AwaitText("✗ brief")
	b.Press("Tab")
	b.AwaitText("last words", "last screen")
}

func TestBoardNeedsATerminal(t *testing.T) {
	r := parallelRig(t)
	result := r.Run()
	if result.Code == 0 || result.Stdout != "" || strings.Count(result.Stderr, "\n") != 1 || !strings.Contains(result.Stderr, "terminal") {
		t.Errorf("got %s", result)
	}
	if _, started := api.Owner(r.Home); started {
		t.Error("it started a coordinator")
	}
}

func TestBoardRefusesABrokenConfiguration(t *testing.T) {
	r := parallelRig(t)
	r.Set("default_agnet", "claude")
	b := r.Terminal(200, 24)
	if code := b.Exit(); code == 0 || !strings.Contains(b.Text(), "default_agnet") || strings.Count(b.Output(), "\n") != 1 {
		t.Errorf("exit %d after %q", code, b.Output())
	}
}

func TestBoardColours(t *testing.T) {
	r := parallelRig(t)
	r.Must("new", "--", "sh", "-c", `printf '\033[31mcrimson\n'; read line`)
	// shows waits for a frame that has the preview, and with it the styles that are wanted.
	shows := func(b *rig.Terminal, what string, ok func(styled string) bool) {
		b.Await(what, func(screen *vt.Terminal) bool {
			styled := strings.Join(screen.Styled(), "\n")
			return strings.Contains(styled, "crimson") && ok(styled)
		})
	}
	for background, accent := range map[string]string{"rgb:0000/0000/0000": "38;5;141", "rgb:ffff/ffff/ffff": "38;5;55"} {
		b := r.TerminalFor(r.Command(), 80, 24, func(screen *vt.Terminal) { screen.SetColors("rgb:8080/8080/8080", background) })
		shows(b, "the theme for "+background, func(styled string) bool { return strings.Contains(styled, accent) })
	}
	r.Setenv("NO_COLOR", "1")
	shows(r.Terminal(80, 24), "no colour", func(styled string) bool {
		return !slices.ContainsFunc([]string{"38;", "48;", "31m", "35m"}, func(color string) bool { return strings.Contains(styled, color) })
	})
}

func TestBoardGroupsByRepositoryAndRemembersChoices(t *testing.T) {
	r := parallelRig(t)
	web := r.Mkdir("web/client")
	r.Idle(rig.Generic, "--name", "here")
	b := openBoard(r, 160, 30, "IDLE 1")
	step(b, "n", "● claude")
	step(b, "\t\t\x15"+web+"\tthere\topus-x\r", "IDLE 2")
	step(b, "o", "web/client 1", "project 1")
	r.Must("archive", "there")
	b.Type("q")
	expect(r, "exit code", b.Exit(), 0)

	b = openBoard(r, 160, 30, "project 1")
	step(b, "n", "● claude", "Model         opus-x")
	step(b, "\t\t\x15/", "web/client")
	b.Press("Right", "Enter")
	b.AwaitText("web/client 1")
	v := r.View("v3")
	expect(r, "the new view", []string{v.Dir, v.Model}, []string{web, "opus-x"})
}
