package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"muster/board"
	"muster/host"
	"muster/host/agent"
	"muster/host/vt"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// awaitFile is a shell function, by which a test paces a script.
const awaitFile = `await() { until [ -e "$1" ]; do sleep 0.02; done; }; `

func TestKittyKeysReachTheAgentAndStillDetach(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	var prompts []string
	for name, detach := range map[string]string{"ctrl+q": "\x1b[113;5u", `ctrl+\`: "\x1b[92;5u"} {
		terminal := attachTo(r, view)
		expect(r, "keyboard flags", terminal.Modes().KittyFlags, 1)
		terminal.Type("before\x1b[13;2u" + name + " next\r")
		prompts = append(prompts, "before\n"+name+" next")
		drains(r, view, prompts...)

		terminal.Type(detach)
		expect(r, "exit code", terminal.Exit(), 0)
		expect(r, "the detach key reached the agent", strings.Contains(r.Received(view), detach), false)
	}
}

func TestPasteInPiecesWithTheDetachByteIsOnePaste(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Generic)
	terminal := attachTo(r, view)
	for _, piece := range []string{agent.PasteStart + "one\r\r", "\x11two\x1c\r\r", "three" + agent.PasteEnd[:3]} {
		terminal.Type(piece)
		r.Stays(aWhile/2, "it is attached, and nothing is submitted", func() bool { return terminal.Running() && r.Prompts(view) == nil })
	}
	terminal.Type(agent.PasteEnd[3:] + "\r")
	drains(r, view, "one\n\n\x11two\x1c\n\nthree")
	detachFrom(r, terminal)
}

func TestAPasteThatTheProgramDoesNotReadStillLetsOneDetachAndIsKept(t *testing.T) {
	r := parallelRig(t)
	paste := agent.PasteStart + strings.Repeat("a line of the paste\r", 2*host.MaxPendingInput/20) + agent.PasteEnd
	view := r.Must("new", "--", "sh", "-c", awaitFile+`stty raw -echo; touch got; echo busy; await read; exec cat >got`)
	terminal := r.Terminal(80, 24, "attach", view)
	terminal.AwaitText("busy")
	terminal.Type(paste)
	detachFrom(r, terminal)
	putFile(r, "read", "")
	r.Await("the whole paste", func() bool { return fileText(r, "got") == paste })
}

func TestAttachInsideASequenceAndAFrameGivesAWholeScreen(t *testing.T) {
	r := parallelRig(t)
	view := r.Must("new", "--", "sh", "-c", awaitFile+`printf '\033[?2026hplain \033[3'; await rest; printf '1mred\033[m!\033[?2026l'; await end`)
	r.AwaitScreen(view, "plain")
	terminal := r.Terminal(80, 24, "attach", view)
	terminal.AwaitText("plain")
	putFile(r, "rest", "")
	terminal.Await("the whole frame, in colour", func(screen *vt.Terminal) bool {
		color, _ := screen.Cell(len("plain "), 0).Style.FG.Index()
		return screen.Line(0) == "plain red!" && color == 1 && !screen.Modes().Synchronized
	})
}

func TestQueriesGetOneAnswerInTheLastTerminalsColours(t *testing.T) {
	const background = "rgb:fafa/f0f0/e6e6"
	r := parallelRig(t)
	view := r.Must("new", "--", "sh", "-c", awaitFile+`stty raw -echo; touch answers
		for n in 1 2 3; do await ask$n; printf '\033]11;?\033\\\033[6n\033[casked-'$n; done &
		exec cat >>answers`)
	answers := regexp.MustCompile(`^\x1b\]11;(rgb:[0-9a-f/]+)\x1b\\\x1b\[\d+;\d+R\x1b\[\?[\d;]+c\.$`)
	// A key that is pressed after the queries have shown comes after every answer.
	ask := func(n string, shown func(text string), press func()) (color string) {
		r.Check(os.WriteFile(filepath.Join(r.Dir, "answers"), nil, 0o600))
		putFile(r, "ask"+n, "")
		shown("asked-" + n)
		press()
		r.Await("the key after the answers", func() bool { return strings.HasSuffix(fileText(r, "answers"), ".") })
		match := answers.FindStringSubmatch(fileText(r, "answers"))
		if match == nil {
			t.Fatalf("query %s was answered with %q", n, fileText(r, "answers"))
		}
		return match[1]
	}
	onScreen, pressKey := func(text string) { r.AwaitScreen(view, text) }, func() { r.Must("keys", view, ".") }
	ask("1", onScreen, pressKey)

	terminal := r.TerminalFor(r.Command("attach", view), 80, 24, func(screen *vt.Terminal) { screen.SetColors("rgb:0000/0000/0000", background) })
	r.Await("the terminal's colours", func() bool { _, err := os.Stat(r.Home.Colors()); return err == nil })
	terminal.Type("!")
	r.Await("the key after the colours", func() bool { return strings.HasSuffix(fileText(r, "answers"), ".!") })
	expect(r, "background, attached", ask("2", func(text string) { terminal.AwaitText(text) }, func() { terminal.Type(".") }), background)
	expect(r, "the terminal was asked too", strings.Contains(terminal.Output(), "\x1b[6n"), false)

	detachFrom(r, terminal)
	expect(r, "background, detached", ask("3", onScreen, pressKey), background)
}

func TestTerminalIsAsItWasHoweverAnAttachEnds(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(r *rig.Rig, view string, terminal *rig.Terminal){
		"detach":       func(_ *rig.Rig, _ string, terminal *rig.Terminal) { terminal.Press(`C-\`) },
		"stop":         func(r *rig.Rig, view string, _ *rig.Terminal) { r.Must("stop", view) },
		"agent killed": func(r *rig.Rig, view string, _ *rig.Terminal) { r.Kill(r.View(view).AgentPID) },
		"host killed":  func(r *rig.Rig, view string, _ *rig.Terminal) { r.Kill(r.View(view).HostPID) },
		"viewer told to end": func(r *rig.Rig, _ string, terminal *rig.Terminal) {
			r.Check(terminal.Cmd.Process.Signal(syscall.SIGTERM))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := parallelRig(t)
			view := r.Idle(rig.Claude)
			terminal := r.TerminalFor(r.Command("attach", view), 80, 24, func(screen *vt.Terminal) {
				_, _ = screen.Write([]byte("\x1b]0;my shell\a"))
			})
			terminal.AwaitText("stand-in 80x24")
			on := terminal.Modes()
			if !on.AltScreen || !on.BracketedPaste || !on.Focus || on.Mouse == vt.MouseOff || on.KittyFlags == 0 || terminal.Cooked() {
				t.Fatalf("the modes while attached are %+v", on)
			}
			end(r, view, terminal)
			expect(r, "exit code", terminal.Exit(), 0)
			expect(r, "modes", terminal.Modes(), vt.Modes{})
			expect(r, "cooked", terminal.Cooked(), true)
			terminal.Look(func(screen *vt.Terminal) { expect(r, "title", screen.Title(), "my shell") })
		})
	}
}

func TestTitleWithAStarIsIntactAndOffTheScreen(t *testing.T) {
	r := parallelRig(t)
	view := r.Must("new", "--", "sh", "-c", awaitFile+`printf '\033]0;✳ Claude Code\007one'; await more; printf '\033]0;✳ Fixing\007 two'; await end`)
	expect(r, "screen", r.AwaitScreen(view, "one"), "one")
	terminal := r.Terminal(80, 24, "attach", view)
	shows := func(title, text string) {
		terminal.Await(title, func(screen *vt.Terminal) bool { return screen.Title() == title && screen.Line(0) == text })
	}
	shows("✳ Claude Code", "one")
	putFile(r, "more", "")
	shows("✳ Fixing", "one two")
}

func TestViewerThatStopsReadingHoldsNobodyUp(t *testing.T) {
	const floodKiB = 24 << 10
	r := rig.New(t) // alone, since it takes all the CPU that it can get
	view := r.Must("new", "--", "sh", "-c", awaitFile+`echo ready; await flood
		yes 'a line of the flood, long enough to fill a good part of a row' | head -c `+strconv.Itoa(floodKiB<<10)+`
		echo; echo the-end; await end`)
	stuck, reading := r.Terminal(80, 24, "attach", view), r.Terminal(80, 24, "attach", view)
	stuck.AwaitText("ready")
	reading.AwaitText("ready")
	host := r.View(view).HostPID
	before := peakKiB(host)

	r.Check(stuck.Cmd.Process.Signal(syscall.SIGSTOP))
	putFile(r, "flood", "")
	reading.AwaitText("the-end")
	if grown := peakKiB(host) - before; grown > floodKiB*2/3 && !rig.Race() {
		t.Errorf("the host grew by %d KiB in a flood of %d", grown, floodKiB)
	}
	r.Check(stuck.Cmd.Process.Signal(syscall.SIGCONT))
	stuck.AwaitText("the-end")
}

// peakKiB is the most memory that a process has had, or zero where the system does not say.
func peakKiB(pid int) int {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	number, _, _ := strings.Cut(rest, "kB")
	peak, _ := strconv.Atoi(strings.TrimSpace(number))
	return peak
}

func TestAttachPointsTheSessionAtTheNewSSHAgent(t *testing.T) {
	r := parallelRig(t)
	r.Setenv("SSH_AUTH_SOCK", putFile(r, "old-agent", "the first login\n"))
	view := r.Idle(board.AgentShell)
	r.Must("send", view, `cat "$SSH_AUTH_SOCK"`)
	r.Setenv("SSH_AUTH_SOCK", putFile(r, "new-agent", "the second login\n"))
	r.AwaitScreen(view, "the first login")

	terminal := r.Terminal(80, 24, "attach", view)
	terminal.AwaitText("the first login")
	terminal.Type(`cat "$SSH_AUTH_SOCK"` + "\r")
	terminal.AwaitText("the second login")
}

func TestAttachWorksInsideTmux(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Run: `echo "tmux=$TMUX term=$TERM"`})
	terminal := r.TerminalFor(r.Program(r.Need("tmux"), "-S", filepath.Join(r.Root, "tmux"), "-f", os.DevNull,
		"new-session", "muster new --attach --agent "+rig.Claude), 80, 24)
	terminal.AwaitText("The stand-in is ready.", "stand-in 80x23")
	terminal.Type("hello\r")
	terminal.AwaitText("> hello", script.DefaultReply)
	expect(r, "the session's terminal", r.AwaitLog("v1", script.Ran, 1).Text, "tmux= term=xterm-256color\n")
	detachFrom(r, terminal)
	drains(r, "v1", "hello")
}

func TestAttachToOnesOwnSessionIsRefused(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(board.AgentShell)
	r.Must("send", view, `muster attach $MUSTER_VIEW; echo "exit $?"`)
	expectIn(r, "screen", r.AwaitScreen(view, "exit 3"), "a session cannot show itself")
}
