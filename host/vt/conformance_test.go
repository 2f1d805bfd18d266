package vt

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// fixtures returns the matching files of the public test data, whose folder
// holds xtermjs (escape_sequence_files of xterm.js) and vt100-rust (the
// fixtures of doy/vt100-rust).
func fixtures(t *testing.T, pattern string) []string {
	t.Helper()
	dir := os.Getenv("MUSTER_SCREENS")
	if dir == "" {
		t.Skip("MUSTER_SCREENS is not set")
	}
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %s in %s (%v)", pattern, dir, err)
	}
	return paths
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestXtermScreens(t *testing.T) {
	const cols, rows = 80, 25
	for _, path := range fixtures(t, "xtermjs/*.in") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want := make([]string, rows)
			text := readFile(t, strings.TrimSuffix(path, ".in")+".text")
			copy(want, strings.Split(string(text), "\n"))
			for y := range want {
				want[y] = strings.TrimRight(want[y], " ")
			}
			term := New(cols, rows, Options{History: testHistory})
			feed(term, bytes.ReplaceAll(readFile(t, path), []byte("\n"), []byte("\r\n")))
			requireLines(t, "live", term.Text(), want)
			mirror := mirrorOf(term)
			requireLines(t, "after a snapshot", mirror.Text(), want)
			requireSame(t, "after a snapshot", mirror, term)
		})
	}
}

// rustStep is what vt100-rust expects after a step.
type rustStep struct {
	Cells          map[string]rustCell `json:"cells"`
	Cursor         [2]int              `json:"cursor_position"`
	AppCursor      bool                `json:"application_cursor"`
	AppKeypad      bool                `json:"application_keypad"`
	BracketedPaste bool                `json:"bracketed_paste"`
	HideCursor     bool                `json:"hide_cursor"`
	Mouse          string              `json:"mouse_protocol_mode"`
	MouseEncoding  string              `json:"mouse_protocol_encoding"`
}

type rustCell struct {
	Text         string `json:"contents"`
	Wide         bool   `json:"is_wide"`
	Continuation bool   `json:"is_wide_continuation"`
	FG           string `json:"fgcolor"`
	BG           string `json:"bgcolor"`
	Bold         bool   `json:"bold"`
	Dim          bool   `json:"dim"`
	Italic       bool   `json:"italic"`
	Underline    bool   `json:"underline"`
	Inverse      bool   `json:"inverse"`
}

func rustColor(c Color) string {
	if index, ok := c.Index(); ok {
		return strconv.Itoa(int(index))
	}
	if r, g, b, ok := c.RGB(); ok {
		return fmt.Sprintf("#%02x%02x%02x", r, g, b)
	}
	return ""
}

func asRustCell(c Cell) rustCell {
	if c.Width == 0 {
		return rustCell{Continuation: true}
	}
	s := c.Style
	return rustCell{
		Text: c.Text, Wide: c.Width == 2, FG: rustColor(s.FG), BG: rustColor(s.BG), Bold: s.Bold(),
		Dim: s.Faint(), Italic: s.Italic(), Underline: s.Underline() != NoUnderline, Inverse: s.Inverse(),
	}
}

// differences lists where the terminal is not as the step expects.
func (step rustStep) differences(term *Terminal) []string {
	var found []string
	for y := range term.rows {
		for x := range term.cols {
			want := step.Cells[fmt.Sprintf("%d,%d", y, x)]
			if want.Text == "" && !want.Continuation {
				want.Text = " "
			}
			if got := asRustCell(term.Cell(x, y)); got != want {
				found = append(found, fmt.Sprintf("cell %d,%d is %+v, not %+v", y, x, got, want))
			}
		}
	}
	// That library shows a pending wrap as a cursor beyond the last column.
	cursor := [2]int{term.cursor.y, term.cursor.x}
	if term.cursor.pendingWrap {
		cursor[1]++
	}
	if cursor != step.Cursor {
		found = append(found, fmt.Sprintf("cursor is %v, not %v", cursor, step.Cursor))
	}
	want := Modes{
		AltScreen: term.Modes().AltScreen, AppCursor: step.AppCursor, AppKeypad: step.AppKeypad,
		BracketedPaste: step.BracketedPaste, HideCursor: step.HideCursor,
		Mouse: map[string]MouseTracking{
			"press": MousePress, "press_release": MouseClick, "button_motion": MouseDrag, "any_motion": MouseMotion,
		}[step.Mouse],
		MouseEncoding: map[string]MouseEncoding{"utf8": MouseUTF8, "sgr": MouseSGR}[step.MouseEncoding],
	}
	if got := term.Modes(); got != want {
		found = append(found, fmt.Sprintf("modes are %+v, not %+v", got, want))
	}
	return found
}

func TestRustScreens(t *testing.T) {
	for _, first := range fixtures(t, "vt100-rust/*/1.typescript") {
		dir := filepath.Dir(first)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			term := New(80, 24, Options{History: testHistory})
			steps, _ := filepath.Glob(filepath.Join(dir, "*.typescript"))
			for n := 1; n <= len(steps); n++ {
				base := filepath.Join(dir, strconv.Itoa(n))
				var step rustStep
				if err := json.Unmarshal(readFile(t, base+".json"), &step); err != nil {
					t.Fatal(err)
				}
				feed(term, readFile(t, base+".typescript"))
				requireSame(t, fmt.Sprint("snapshot of step ", n), mirrorOf(term), term)
				found := step.differences(term)
				reason := knownDifference(filepath.Base(dir), n)
				if reason == "" && len(found) > 0 {
					t.Errorf("step %d: %d differences, first: %s", n, len(found), found[0])
				} else if reason != "" && len(found) == 0 {
					t.Errorf("step %d passes, but is listed as differing: %s", n, reason)
				}
			}
		})
	}
}

// knownDifferences are the steps in which xterm does not do as vt100-rust does.
var knownDifferences = []struct {
	reason string
	steps  map[string][]int
}{
	{"both screens share one cursor, scroll region and origin mode", map[string][]int{
		"alternate_buffer": {3, 4, 5, 6, 7, 10, 11, 13}, "origin_mode": {7, 9},
	}},
	{"bold and faint can be on together", map[string][]int{"attrs": {7}}},
	{"erased cells take the pen's colours but not its attributes", map[string][]int{"attrs": {10}}},
	{"setting the scroll region homes the cursor to the screen's corner", map[string][]int{
		"decstbm": {4}, "origin_mode": {1},
	}},
	{"IL and DL move the cursor to the first column", map[string][]int{
		"decstbm": {10}, "il_dl": {2, 3, 4, 6, 7, 8, 11, 12, 16, 17, 18, 21},
	}},
	{"vertical motion cancels a pending wrap", map[string][]int{
		"attrs": {12}, "ff": {4, 5}, "lf": {4, 5}, "vt": {4, 5}, "relative_movement": {17}, "wrap": {19, 20, 21, 29},
	}},
	{"EL, ICH and ECH cancel a pending wrap", map[string][]int{"el": {22, 26}, "ich_dch_ech": {11, 12}}},
	{"inserting into the middle of a wide character erases it", map[string][]int{"ich_dch_ech": {15}, "wide": {9}}},
	{"BS in a pending wrap counts from the last column", map[string][]int{"wide": {24}, "combining": {14}}},
	{"resetting any mouse mode turns tracking off", map[string][]int{"modes": {12, 13, 14, 15}}},
}

func knownDifference(group string, step int) string {
	for _, known := range knownDifferences {
		if slices.Contains(known.steps[group], step) {
			return known.reason
		}
	}
	return ""
}
