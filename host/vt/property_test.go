package vt

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var (
	textPieces = []string{
		"a", "bc", "lqk#_", " ", "hello, world", "é", "日", "本語", "─", "✳", "\u0301", "\u200d", "\ufe0f", "\u200b",
		"❤", "👩", "🏽", "👩‍💻", "🇩", "🇪", "\u1100", "\u1161", "가", "क", "\u094d", "\u093f", "\u0600", "\u0d4e",
	}
	controlPieces = []string{
		"\r", "\n", "\r\n", "\b", "\t", "\a", "\x0e", "\x0f", "\x18", "\x05", "\x7f", "\x00", "\xff", "\xe2\x9c", "\u009b",
		"\x1b", "\x1b[", "\x1b]", "\x1b\\", "\x1b7", "\x1b8", "\x1bD", "\x1bE", "\x1bH", "\x1bM", "\x1bN", "\x1bn",
		"\x1b=", "\x1b>", "\x1bc", "\x1b#8", "\x1b(0", "\x1b(B", "\x1b)0", "\x1b*A", "\x1b[!p",
		startSelective, endSelective, startGuarded, endGuarded, "\x1b[?J", "\x1b[?1J", "\x1b[?2J", "\x1b[?K", "\x1b[?1K", "\x1b[?2K",
		"\x1b[4h", "\x1b[4l", "\x1b[20h", "\x1b[20l", "\x1b[s", "\x1b[u", "\x1b[>4;2m", "\x1b[22t", "\x1b[23t",
		"\x1b[m", "\x1b[1;31m", "\x1b[44m", "\x1b[2;7;103m", "\x1b[4:3;58:2::1:2:3m", "\x1b[38;5;9;48;2;9;8;7m",
		"\x1b]8;id=1;http://a\a", "\x1b]8;;http://b\x1b\\", "\x1b]8;;\a", "\x1b]0;✳ one\a", "\x1b]2;two\x1b\\",
		"\x1b]4;1;#102030;2;?\a", "\x1b]11;rgb:ff/ff/ff\a", "\x1b]104\a", "\x1b]111\a", "\x1b]9;note\a",
		"\x1b[c", "\x1b[6n", "\x1b[?u", "\x1b]10;?\a", "\x1bP$qm\x1b\\", "\x1b_Ga=q,i=1;AA\x1b\\", "\x1b[?7;2048h",
	}
	finals = []string{
		"A", "B", "C", "D", "E", "F", "G", "I", "J", "K", "L", "M", "P", "S", "T", "X", "Z", "@", "b", "d", "e", "g",
		" q", " @", " A", "'}", "'~",
	}
	privateModes = []int{1, 5, 6, 7, 9, 25, 45, 47, 66, 69, 1002, 1004, 1006, 1016, 1047, 1048, 1049, 2004, 2026, 2031}
)

var pieces = rapid.Custom(func(t *rapid.T) string {
	number := func() int { return rapid.IntRange(0, 7).Draw(t, "number") }
	pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "piece") }
	switch rapid.IntRange(0, 9).Draw(t, "kind") {
	case 0, 1, 2:
		return pick(textPieces...)
	case 3, 4, 5:
		return pick(controlPieces...)
	case 6:
		return fmt.Sprintf("\x1b[%d%s", number(), pick(finals...))
	case 7:
		return fmt.Sprintf("\x1b[%d;%d%s", number(), number(), pick("H", "r"))
	case 8:
		return fmt.Sprintf("\x1b[?%d%s", rapid.SampledFrom(privateModes).Draw(t, "mode"), pick("h", "l", "h", "s", "r"))
	}
	return fmt.Sprintf("\x1b[%s%du", pick(">", "<", "="), number())
})

// statePieces meet each other too seldom among all the pieces.
var statePieces = rapid.SampledFrom([]string{
	"a", "hello, world", "日", "\r\n", "\x1b[H", "\x1b[44m", "\x1b[m", "\x1b[4h", "\x1b[!p", "\x1bc", "\x1b7", "\x1b8",
	startSelective, endSelective, startGuarded, endGuarded,
	"\x1b[?J", "\x1b[?1J", "\x1b[?2J", "\x1b[?K", "\x1b[?1K", "\x1b[?2K", "\x1b[2J", "\x1b[1K", "\x1b[2X",
	"\x1b[?47h", "\x1b[?47l", "\x1b[?1047l", "\x1b[?1049h", "\x1b[?1049l",
})

// scenario is a stream, a place to cut it, and two sizes.
type scenario struct {
	stream                       string
	cut                          int
	cols, rows, newCols, newRows int
}

func (s scenario) GoString() string {
	return fmt.Sprintf("%dx%d %+q %+q %dx%d", s.cols, s.rows, s.head(), s.tail(), s.newCols, s.newRows)
}

func (s scenario) head() string { return s.stream[:s.cut] }
func (s scenario) tail() string { return s.stream[s.cut:] }

func scenariosOf(pieces *rapid.Generator[string]) *rapid.Generator[scenario] {
	return rapid.Custom(func(t *rapid.T) scenario {
		stream := strings.Join(rapid.SliceOfN(pieces, rapid.IntRange(0, 40).Draw(t, "least"), 80).Draw(t, "stream"), "")
		cols, rows := rapid.IntRange(1, 12), rapid.IntRange(1, 6)
		return scenario{
			stream: stream, cut: len(stream) - rapid.IntRange(0, len(stream)).Draw(t, "tail"),
			cols: cols.Draw(t, "cols"), rows: rows.Draw(t, "rows"),
			newCols: cols.Draw(t, "cols"), newRows: rows.Draw(t, "rows"),
		}
	})
}

func forAll(t *testing.T, check func(failer, scenario)) {
	for name, from := range map[string]*rapid.Generator[string]{"any": pieces, "protection and screens": statePieces} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) { check(t, scenariosOf(from).Draw(t, "scenario")) }))
	}
}

func TestAnySplitGivesTheSame(t *testing.T)      { forAll(t, checkSplits) }
func TestSnapshotThenTheRest(t *testing.T)       { forAll(t, checkSnapshot) }
func TestRepaintFromAnEarlierState(t *testing.T) { forAll(t, checkRepaint) }
func TestLeaveAndResetGiveDefaults(t *testing.T) { forAll(t, checkLeave) }
func TestAnyStateSurvivesAnyResize(t *testing.T) { forAll(t, checkResize) }

func checkSplits(t failer, s scenario) {
	run := func(chunks ...string) (*Terminal, []string) {
		var replies, forwarded []byte
		term := New(s.cols, s.rows, Options{History: testHistory, Reply: func(b []byte) { replies = append(replies, b...) }})
		for _, chunk := range chunks {
			forwarded = term.Forward(forwarded, []byte(chunk))
			term.Text() // which unpacks the rows, so that both of their forms are compared
		}
		requireSound(t, term)
		return term, []string{fmt.Sprintf("%q", replies), fmt.Sprintf("%q", forwarded)}
	}
	var bytewise []string
	for i := range len(s.stream) {
		bytewise = append(bytewise, s.stream[i:i+1])
	}
	whole, want := run(s.stream)
	for _, chunks := range [][]string{{s.head(), s.tail()}, bytewise} {
		split, got := run(chunks...)
		requireSame(t, "split", split, whole)
		requireLines(t, "replies and forwarded bytes", got, want)
	}
}

// silentMirror is a terminal that must never be asked anything.
func silentMirror(t failer, cols, rows int) *Terminal {
	return New(cols, rows, Options{History: testHistory, Reply: func(answer []byte) {
		t.Fatalf("a query got through, and was answered with %q", answer)
	}})
}

func checkSnapshot(t failer, s scenario) {
	term, mirror := terminalAfter(s.cols, s.rows, s.head()), silentMirror(t, s.cols, s.rows)
	feed(mirror, term.Snapshot())
	requireSame(t, "after the snapshot", mirror, term)
	if mirror.Modes().Synchronized {
		t.Fatalf("the snapshot leaves a frame open")
	}
	feed(mirror, term.Forward(nil, []byte(s.tail())))
	requireSame(t, "after the rest", mirror, term)
}

func checkRepaint(t failer, s scenario) {
	term, mirror := terminalAfter(s.cols, s.rows, ""), silentMirror(t, s.cols, s.rows)
	feed(mirror, term.Forward(nil, []byte(s.head())))
	feed(term, s.tail())
	history := mirror.History(true)
	feed(mirror, term.Repaint())
	requireLines(t, "after the repaint", describe(mirror), describe(term))
	requireLines(t, "history after the repaint", mirror.History(true), history)
}

func checkLeave(t failer, s scenario) {
	term := terminalAfter(s.cols, s.rows, s.stream)
	for name, sequence := range map[string]string{"Leave": string(term.Leave()), "Reset": Reset} {
		mirror := silentMirror(t, s.cols, s.rows)
		feed(mirror, term.Snapshot())
		feed(mirror, sequence)
		modes := mirror.Modes()
		if name == "Reset" { // these default differently from terminal to terminal
			modes.AltScroll, modes.BlinkCursor, modes.Graphemes = false, false, false
		}
		if modes != (Modes{}) || mirror.cursor != (cursor{y: mirror.cursor.y}) || len(mirror.colors.changed) > 0 ||
			mirror.main.keyboard != (keyboardStack{}) || mirror.alt.keyboard != (keyboardStack{}) ||
			mirror.protection == fromAll || mirror.singleShift != 0 || mirror.top != 0 || mirror.bottom != s.rows-1 {
			t.Fatalf("after %s:\n%s", name, strings.Join(describe(mirror), "\n"))
		}
		if usedRows(mirror.main.rows) > mirror.cursor.y {
			t.Fatalf("after %s the cursor is in row %d of %q", name, mirror.cursor.y, mirror.Text())
		}
	}
}

// ink is all the text of the history and the main screen, without spaces.
func ink(t *Terminal) string {
	text := []byte(strings.Join(t.History(false), ""))
	for _, r := range t.main.rows {
		text = append(text, t.symbols.appendPlain(nil, r.cells())...)
	}
	return strings.ReplaceAll(string(text), " ", "")
}

func checkResize(t failer, s scenario) {
	term := New(s.cols, s.rows, Options{History: 1 << 30})
	feed(term, s.head())
	before := ink(term)
	term.Resize(s.newCols, s.newRows)
	requireSound(t, term)
	if after := ink(term); after != before {
		t.Fatalf("the text changed from %+q to %+q", before, after)
	}
	mirror := mirrorOf(term)
	requireSame(t, "after the snapshot", mirror, term)
	feed(mirror, term.Forward(nil, []byte(s.tail())))
	requireSame(t, "after the rest", mirror, term)
}

func TestReflowIsLikeWritingAtTheNewWidth(t *testing.T) {
	words := rapid.SampledFrom([]string{"a", "word", "x y", "日本", "👩‍💻", "e\u0301", "\x1b[1mb\x1b[m", "\r\n"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(words, 0, 40).Draw(t, "text"), "")
		widths := rapid.SliceOfN(rapid.IntRange(2, 12), 2, 4).Draw(t, "widths")
		term := New(widths[0], 4, Options{History: 1000})
		feed(term, text)
		for _, cols := range widths[1:] {
			term.Resize(cols, rapid.IntRange(1, 6).Draw(t, "rows"))
		}
		direct := New(term.cols, term.rows, Options{History: 1000})
		feed(direct, text)
		all := func(t *Terminal) []string {
			feed(t, "end")
			return slices.Concat(t.History(true), t.Styled()[:t.cursor.y+1])
		}
		requireLines(t, "rows", all(term), all(direct))
	})
}
