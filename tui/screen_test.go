package tui

import (
	"fmt"
	"image/color"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"muster/board"
	"muster/coordinator/api"
)

// shots are the screens that are kept in testdata, and checked at every size.
var shots = []struct {
	name  string
	stage func() scene
	act   func(*harness)
}{
	{"empty", nothing, func(*harness) {}},
	{"list", busyDay, func(*harness) {}},
	{"composer", busyDay, func(h *harness) {
		h.press("space")
		h.write("/compact 日本語")
		h.press("ctrl+j")
		h.write("and go on")
	}},
	{"form", busyDay, func(h *harness) { h.press("n"); h.write("add a CSV export") }},
	{"queue", busyDay, func(h *harness) { h.pick(working); h.press("]") }},
	{"dialog", busyDay, func(h *harness) {
		h.change(asking, asksToRun("d1", "Bash command\nnpm test -- --grep 日本語 \x1b[2J\nDo you want to proceed?"))
	}},
	{"answering", busyDay, func(h *harness) { h.press("i") }},
	{"history", busyDay, func(h *harness) { h.pick(shell); h.press("f"); h.write("error"); h.press("enter") }},
	{"question", busyDay, func(h *harness) { h.pick(hostile); h.press("s") }},
	{"filter", busyDay, func(h *harness) { h.press("/"); h.write("state:work,need api") }},
	{"offline", busyDay, func(h *harness) { h.send(api.Update{Offline: api.ErrShutDown}) }},
	{"refusal", busyDay, func(h *harness) { h.pick(japanese); h.press("d") }},
	{"work", workDay, func(*harness) {}},
	{"ready to merge", workDay, func(h *harness) { h.pick(mergeable); h.press("z") }},
	{"actions", workDay, func(h *harness) { h.pick(underWay); h.press("enter j j j") }},
	{"details", workDay, func(h *harness) { h.pick(escalated); h.press("enter j z") }},
	{"talk", workDay, func(h *harness) { h.pick(underWay); h.press("space"); h.write("why 日本語?") }},
	{"retry", workDay, func(h *harness) { h.pick(escalated); h.press("R") }},
	{"too late", workDay, func(h *harness) { h.pick(cancelled); h.press("space") }},
	{"checks", workDay, func(h *harness) { h.pick(mergeable); h.press("[") }},
	{"accept", workDay, func(h *harness) { h.pick(drafted); h.press("a") }},
	{"work form", workDay, func(h *harness) { h.press("w"); h.write("Export 日本語"); h.press("tab tab") }},
	{"edit", workDay, func(h *harness) { h.pick(mergeable); h.press("e shift+tab") }},
	{"diff", workDay, func(h *harness) { h.pick(mergeable); h.press("D n j j j j c"); h.write("why 20?"); h.press("enter") }},
	{"read", workDay, func(h *harness) { h.pick(mergeable); h.press("D v") }},
	{"activity", busyDay, func(h *harness) { h.pick(unread); h.press("[") }},
	{"several", workDay, func(h *harness) { h.press("o v v v x") }},
	{"import", busyDay, func(h *harness) { h.press("B tab") }},
	{"pull request", workDay, func(h *harness) { h.pick(mergeable); h.press("O") }},
	{"search", busyDay, func(h *harness) { h.press("S"); h.write("race") }},
	{"found", busyDay, func(h *harness) { h.press("S"); h.write("race"); h.press("down enter") }},
	{"adopt", busyDay, func(h *harness) { h.press("N down") }},
	{"digest", morning, func(*harness) {}},
	{"digest, further down", morning, func(h *harness) { h.press("G") }},
	{"help", busyDay, func(h *harness) { h.press("?") }},
	{"help, searched", busyDay, func(h *harness) { h.press("? /"); h.write("merge") }},
	{"palette", busyDay, func(h *harness) { h.press(":"); h.write("re") }},
}

func TestScreens(t *testing.T) {
	for _, size := range []board.Size{{Cols: 40, Rows: 24}, {Cols: 60, Rows: 15}, {Cols: 80, Rows: 24}, {Cols: 200, Rows: 50}} {
		var all strings.Builder
		for _, shot := range shots {
			play(t, size.Cols, size.Rows, shot.stage, func(h *harness) {
				shot.act(h)
				all.WriteString("== " + shot.name)
				if h.View().Cursor != nil {
					fmt.Fprintf(&all, ", cursor at %v", h.View().Cursor.Position)
				}
				for line := range strings.SplitSeq(h.screen(), "\n") {
					all.WriteString("\n" + strings.TrimRight(line, " "))
				}
				all.WriteString("\n")
			})
		}
		golden(t, fmt.Sprintf("testdata/%dx%d.txt", size.Cols, size.Rows), all.String())
	}
}

var styles = regexp.MustCompile(`\x1b\[[0-9;:]*m`)

func TestEveryScreenFillsAnyTerminalExactlyAndHoldsOnlyTextAndStyles(t *testing.T) {
	for _, shot := range shots {
		play(t, 80, 24, shot.stage, func(h *harness) {
			shot.act(h)
			for _, cols := range []int{1, 29, 30, 45, 60, 61, 109, 110, 333} {
				for _, rows := range []int{1, 10, 11, 15, 19, 20, 70} {
					h.send(tea.WindowSizeMsg{Width: cols, Height: rows})
					if problem := h.flaw(); problem != "" {
						h.t.Fatalf("%s at %dx%d: %s\n%s", shot.name, cols, rows, problem, h.screen())
					}
				}
			}
		})
	}
}

// flaw says what is wrong with the frame, if anything.
func (h *harness) flaw() string {
	view := h.View()
	text := styles.ReplaceAllString(view.Content, "")
	if text != board.Printable(text) || strings.Contains(text, "\t") {
		return "a control character got through"
	}
	if h.tooSmall() {
		return ""
	}
	lines := strings.Split(text, "\n")
	if len(lines) != h.size.Rows {
		return fmt.Sprintf("%d lines", len(lines))
	}
	for y, line := range lines {
		if width := h.theme.Width(line); width != h.size.Cols {
			return fmt.Sprintf("line %d is %d wide", y, width)
		}
	}
	if c := view.Cursor; c != nil && (c.X < 0 || c.X >= h.size.Cols || c.Y < 0 || c.Y >= h.size.Rows) {
		return fmt.Sprintf("the cursor is at %v", c.Position)
	}
	return ""
}

func TestTheThemeFollowsTheTerminal(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		dark, text := h.View().Content, h.screen()
		h.send(tea.BackgroundColorMsg{Color: color.White})
		if h.View().Content == dark || h.screen() != text {
			t.Error("a light background must change the colours, and only those")
		}
		if h.colors.Background != "rgb:ffff/ffff/ffff" {
			t.Errorf("sessions would be told of the background %q", h.colors.Background)
		}
		h.send(tea.ColorProfileMsg{Profile: colorprofile.ANSI})
		if strings.Contains(h.View().Content, "8;5;") {
			t.Error("a terminal with sixteen colours got others")
		}
	})
}

func TestNoStateIsToldByColourAlone(t *testing.T) {
	play(t, 80, 24, nothing, func(h *harness) {
		meanings := map[string]string{}
		for _, entry := range legend(h.theme) {
			if other, taken := meanings[entry.sign]; taken {
				t.Errorf("%s means both %q and %q", entry.sign, other, entry.resources)
			}
			meanings[entry.sign] = entry.resources
		}
	})
}

func TestNoKeyBreaksAnyScreen(t *testing.T) {
	for _, shot := range shots {
		var bound keyTable
		play(t, 60, 15, shot.stage, func(h *harness) {
			shot.act(h)
			bound = slices.DeleteFunc(newKeyTable(), func(b binding) bool { return !slices.Contains(h.scopes(), b.scope) })
		})
		for _, b := range bound {
			play(t, 60, 15, shot.stage, func(h *harness) {
				shot.act(h)
				h.press(b.keys[0])
				if h.flaw() != "" {
					t.Fatalf("%s, then %s: %s\n%s", shot.name, b.keys[0], h.flaw(), h.screen())
				}
			})
		}
	}
}

func TestAnyKeysAmidAnyChangesLeaveAWholeFrame(t *testing.T) {
	for seed := range uint64(8) {
		play(t, 120, 24, workDay, func(h *harness) {
			random := rand.New(rand.NewPCG(seed, 5))
			for range 400 {
				bound := slices.DeleteFunc(slices.Clone(h.keys), func(b binding) bool { return !slices.Contains(h.scopes(), b.scope) })
				switch random.IntN(20) {
				case 0:
					h.change(limiter, []func(*board.View){asks, works("x"), ends(board.EndKilled, "")}[random.IntN(3)])
				case 1:
					h.alter(board.ItemID(random.IntN(int(cancelled))+1), func(it *board.Item) { it.Archived = !it.Archived })
				case 2:
					h.send(tea.MouseClickMsg{X: random.IntN(120), Y: random.IntN(24), Button: tea.MouseLeft})
				case 3:
					h.send(tea.MouseWheelMsg{X: random.IntN(120), Y: 9, Button: tea.MouseWheelUp})
				case 4:
					h.send(tea.PasteMsg{Content: "text"})
				default:
					h.press(bound[random.IntN(len(bound))].keys[0])
				}
				if flaw := h.flaw(); flaw != "" {
					t.Fatalf("seed %d: %s\n%s", seed, flaw, h.screen())
				}
			}
		})
	}
}
