package e2e

import (
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/vt"
	"muster/internal/rig"
	"muster/internal/rig/script"
)

// openBoard starts the board, and waits for its first frame and any further texts.
func openBoard(r *rig.Rig, cols, rows int, texts ...string) *rig.Terminal {
	r.T.Helper()
	b := r.Terminal(cols, rows)
	b.AwaitText(append(texts, "? help")...)
	return b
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

func TestBoardNewcomersWalk(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Script(script.Turn{Match: "login", Hold: "go"})

	b := openBoard(r, 80, 24, "No sessions yet")
	b.Type("nfix the login")
	b.AwaitText("New session", "● claude")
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
	if b.Type("q"); b.Exit() != 0 {
		t.Fatal("the board did not quit cleanly")
	}

	r.Release("go")
	r.AwaitPrompts("v1", "fix the login", "first", "second")
	r.AwaitState("v1", board.StateIdle)

	b = openBoard(r, 80, 24, "IDLE", script.DefaultReply)
	b.Type("]")
	b.AwaitText("✓ first", "✓ second", "0 queued")
	b.Type("[d")
	b.AwaitText("DONE 1")
	r.AwaitState("v1", board.StateDone)
}

func TestBoardOffersTheShellWhenNoAgentIsInstalled(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Unset("agents")
	b := openBoard(r, 80, 24)
	b.Type("necho $((6*7))x")
	b.AwaitText("● shell", "no agent is installed")
	b.Press("Enter")
	b.AwaitText("42x")
}

func TestBoardFormKeepsTheTaskAfterABadDirectory(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	good := r.Mkdir("project/sub dir")
	b := openBoard(r, 120, 30)
	b.Type("nthe task\t\t/nowhere")
	b.AwaitText("● claude")
	b.Press("Enter")
	b.AwaitText("not started", "nowhere", "the task")
	b.Type(strings.Repeat("\x7f", len("nowhere")) + "s")
	b.AwaitText("sub dir/")
	b.Press("Right", "Enter")
	r.AwaitPrompts("v1", "the task")
	if dir := r.View("v1").Dir; dir != good {
		t.Errorf("started in %s", dir)
	}
}

func TestBoardKilledMidTurn(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	view := heldInTurn(r, "job")
	agent := r.View(view).AgentPID

	b := openBoard(r, 80, 24, "job")
	queueOnBoard(b, "after the crash")
	b.Kill()
	r.Release("go")
	r.AwaitPrompts(view, "slow", "after the crash")
	if now := r.View(view).AgentPID; now != agent {
		t.Errorf("the agent's pid went from %d to %d", agent, now)
	}
}

func TestBoardOutlivesAKilledCoordinator(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	view := heldInTurn(r, "job")
	agent := r.View(view).AgentPID

	b := openBoard(r, 80, 24, "job")
	queueOnBoard(b, "before")
	b.Type(" half ")
	b.AwaitText("half")
	r.Kill(r.Status().CoordinatorPID)
	b.Type("and half\r")
	b.AwaitText("+2")

	r.Release("go")
	r.AwaitPrompts(view, "slow", "before", "half and half")
	b.AwaitText("IDLE")
	if now := r.View(view).AgentPID; now != agent {
		t.Errorf("the agent's pid went from %d to %d", agent, now)
	}
}

func TestBoardWithoutACoordinator(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	view := r.Idle(rig.Claude)
	b := openBoard(r, 100, 30, "IDLE")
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

func TestBoardComposerKeepsItsTargetWhenRowsMove(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	first := heldInTurn(r, "first")
	second := r.Idle(rig.Claude, "--name", "second")

	b := openBoard(r, 120, 30, "▸● first")
	b.Type(" meant for ")
	b.AwaitText("Follow-up to first", "meant for")
	r.Must("send", second, "risky")
	r.Release("go")
	b.AwaitText("NEEDS YOU", "? second", "▸○ first", "goes straight in")
	b.Type("the first\r")
	r.AwaitPrompts(first, "slow", "meant for the first")
	r.AwaitPrompts(second, "risky")
}

func TestBoardPreviewIsLiveAndNeverResizes(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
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
	t.Parallel()
	r := rig.New(t)
	result := r.Run()
	if result.Code == 0 || result.Stdout != "" || strings.Count(result.Stderr, "\n") != 1 || !strings.Contains(result.Stderr, "terminal") {
		t.Errorf("got %s", result)
	}
	if _, started := api.Owner(r.Home); started {
		t.Error("it started a coordinator")
	}
}

func TestBoardRefusesABrokenConfiguration(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Set("default_agnet", "claude")
	b := r.Terminal(200, 24)
	if code := b.Exit(); code == 0 || !strings.Contains(b.Text(), "default_agnet") || strings.Count(b.Output(), "\n") != 1 {
		t.Errorf("exit %d after %q", code, b.Output())
	}
}

func TestBoardColours(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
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
