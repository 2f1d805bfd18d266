package e2e

import (
	"strings"
	"testing"

	"muster/host/keys"
	"muster/host/vt"
	"muster/internal/testing/rig"
)

func awaitKeyFlags(terminal *rig.Terminal, flags int) {
	terminal.Await("the keyboard's flags", func(screen *vt.Terminal) bool { return screen.Modes().KittyFlags == flags })
}

func TestBoardTakesAMouseReportInPiecesAsOne(t *testing.T) {
	r := parallelRig(t)
	for _, name := range []string{"alpha", "beta"} {
		r.Idle(rig.Generic, "--name", name)
	}
	b := openBoard(r, 60, 15, "▸○ alpha")
	step(b, " <", "Follow-up to")
	for _, piece := range []string{"\x1b[<35;", "5;6M\xe6\x97", "\xa5"} {
		b.Type(piece)
		r.Stays(aWhile/2, "the composer is open", func() bool { return strings.Contains(b.Text(), "Follow-up to") })
	}
	step(b, ">", "<日>")
	step(b, "\x1b", "? help")
}

func TestACyrillicLayoutWorksTheBoardAndDetaches(t *testing.T) {
	const places, all = 1 | keys.ReportPlaces, 1 | keys.ReportPlaces | keys.ReportAll | keys.ReportText
	r := parallelRig(t)
	r.Idle(rig.Generic, "--name", "alpha")
	view := r.Idle(rig.Claude, "--name", "beta")
	b := openBoard(r, 120, 30, "▸○ alpha")
	awaitKeyFlags(b, all)
	step(b, "\x1b[1086::106;;1086u", "▸○ beta")
	step(b, "\x1b[32;;32u\x1b[57441;2u\x1b[1086:1054:106;2u\x1b[1085::121;;1085uа", "Она")
	awaitKeyFlags(b, places)
	b.Press("Enter")
	drains(r, view, "Она")

	awaitKeyFlags(b, all)
	b.Type("\x1b[13u")
	awaitKeyFlags(b, 1)                // the agent's
	b.Type("\x1b[1076::108;;1076uа\r") // the first was on its way as the board let go
	drains(r, view, "Она", "да")
	b.Type("\x1b[1081;5u")
	awaitKeyFlags(b, all)

	b.Type("\x1b[1081::113;;1081u")
	expect(r, "exit code", b.Exit(), 0)
	expect(r, "modes", b.Modes(), vt.Modes{})
}

func TestAnUnknownLayoutHasTheTerminalAskedWhereItsKeysAre(t *testing.T) {
	r := parallelRig(t)
	view := r.Must("new", "--", "sh", "-c", `stty raw -echo; touch got; printf '\033[>1uready'; exec cat >got`)
	terminal := r.Terminal(80, 24, "attach", view)
	terminal.AwaitText("ready")
	terminal.Type("\x1b[1590;5u")
	awaitKeyFlags(terminal, 1|keys.ReportPlaces)
	terminal.Type("\x1b[1588::97;5u\x1b[1590::113;5u")
	expect(r, "exit code", terminal.Exit(), 0)
	expect(r, "modes", terminal.Modes(), vt.Modes{})
	r.Await("the other keys, as the program asked for them", func() bool { return fileText(r, "got") == "\x1b[1590;5u\x1b[1588;5u" })
}

func TestTheDetachKeysCanBeChosen(t *testing.T) {
	r := parallelRig(t)
	r.Set("keys.attached.detach", []string{"ctrl+g", "f12"})
	view := r.Must("new", "--", "sh", "-c", `stty raw -echo; touch got; printf ready; exec cat >got`)
	terminal := r.Terminal(80, 24, "attach", view)
	terminal.AwaitText("ready")
	terminal.Press("C-q", `C-\`, "C-]", "F12")
	expect(r, "exit code", terminal.Exit(), 0)
	r.Await("the default keys", func() bool { return fileText(r, "got") == "\x11\x1c\x1d" })

	b := openBoard(r, 160, 30, "ctrl+g detaches")
	step(b, "i", "ctrl+g back to the board")
	step(b, "\a", "? help")
	b.Press("Enter")
	b.AwaitGone("? help")
	b.Press("C-q")
	r.Await("the default key", func() bool { return fileText(r, "got") == "\x11\x1c\x1d\x11" })
	step(b, "\a", "? help")

	r.Set("keys.attached.detach", []string{"enter"})
	for _, args := range [][]string{{"attach", view}, {"doctor"}, {}} {
		terminal := r.Terminal(400, 24, args...)
		expect(r, "it succeeded", terminal.Exit() == 0, false)
		expectIn(r, "the mistake", terminal.Output(), `keys.attached.detach: "enter" cannot be told from`)
	}
}

func TestATerminalGetsColoursThatItHasAndASessionNoneOfItsVariables(t *testing.T) {
	r := parallelRig(t)
	r.Setenv("GHOSTTY_RESOURCES_DIR", "/usr/share/ghostty")
	view := r.Must("new", "--", "sh", "-c", awaitFile+`printf '\033[38;2;255;0;0mred\033[m [%s]' "$COLORTERM$GHOSTTY_RESOURCES_DIR"
		await more; printf '\033[48:2::0'; await rest; printf ':0:255mblue\033[m'; await end`)
	few, b := r.Terminal(80, 24, "attach", view), openBoard(r, 120, 30, "red []")
	r.Setenv("COLORTERM", "truecolor")
	full := r.Terminal(80, 24, "attach", view)
	few.AwaitText("red []")
	full.AwaitText("red []")
	putFile(r, "more", "")
	r.Stays(aWhile/2, "the sequence is unfinished", func() bool { return !strings.Contains(few.Text(), "blue") })
	putFile(r, "rest", "")
	for terminal, colors := range map[*rig.Terminal][]string{few: {"38;5;196", "48;5;21"}, b: {"38;5;196", "48;5;21"}, full: {"38;2;255;0;0", "48:2::0:0:255"}} {
		terminal.AwaitText("red []blue")
		for _, color := range colors {
			expectIn(r, "output", terminal.Output(), color)
		}
	}
}
