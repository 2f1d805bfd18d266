package vt

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestClusters(t *testing.T) {
	for name, test := range map[string]struct {
		input string
		cells []string // text and width of each, from the top left of a screen 4 wide
	}{
		"wide":                    {"日a", []string{"日2", "0", "a1"}},
		"combining mark":          {"e\u0301x", []string{"e\u03011", "x1"}},
		"mark after a new colour": {"e\x1b[31m\u0301x", []string{"e\u03011", "x1"}},
		"joined emoji":            {"👩🏽‍💻x", []string{"👩🏽‍💻2", "0", "x1"}},
		"two flags":               {"🇩🇪🇫🇷", []string{"🇩🇪2", "0", "🇫🇷2", "0"}},
		"emoji presentation":      {"❤\ufe0fx", []string{"❤\ufe0f2", "0", "x1"}},
		"widened at the edge":     {"abc❤\ufe0f", []string{"a1", "b1", "c1", " 1", "❤\ufe0f2"}},
		"jamo":                    {"\u1100\u1161\u11a8x", []string{"\u1100\u1161\u11a82", "0", "x1"}},
		"half overwritten":        {"日\bx", []string{" 1", "x1"}},
		"invalid UTF-8":           {"\xe2\x9ca\xff", []string{"\ufffd1", "a1", "\ufffd1"}},
		"line drawing":            {"\x1b(0lq\x1b(Bq", []string{"┌1", "─1", "q1"}},
		"single shift":            {"\x1b*0\x1bNqq", []string{"─1", "q1"}},
		"repeated":                {"e\u0301\x1b[b", []string{"e\u03011", "e\u03011", " 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			for cut := range len(test.input) {
				term := terminalAfter(4, 2, test.input[:cut])
				feed(term, test.input[cut:])
				var got []string
				for i := range test.cells {
					c := term.Cell(i%4, i/4)
					got = append(got, fmt.Sprint(c.Text, c.Width))
				}
				requireLines(t, fmt.Sprint("cells, with a read that ends at ", cut), got, test.cells)
			}
		})
	}
}

func TestScreens(t *testing.T) {
	const filled = "1\r\n2\r\n3\r\n4"
	for name, test := range map[string]struct{ input, want string }{
		"a region scrolls up":        {filled + "\x1b[2;3r\x1b[3H\nx", "1|3|x|4"},
		"a region scrolls down":      {filled + "\x1b[2;3r\x1b[2H\x1bMx", "1|x|2|4"},
		"nothing scrolls below it":   {filled + "\x1b[1;2r\x1b[4H\nx", "1|2|3|x"},
		"rows are inserted in it":    {filled + "\x1b[1;3r\x1b[2H\x1b[L", "1||2|4"},
		"rows are deleted in it":     {filled + "\x1b[1;3r\x1b[M", "2|3||4"},
		"origin mode stays in it":    {"\x1b[2;3r\x1b[?6ha\x1b[9;1Hb", "|a|b"},
		"default tab stops":          {"a\tb\tc", "a       b  c"},
		"a tab stop is set":          {"\x1b[3g\x1b[4G\x1bH\r\ta\tb", "   a       b"},
		"a tab stop is cleared":      {"\t\x1b[g\r\ta", "           a"},
		"a tab goes back":            {"\x1b[11G\x1b[Za", "        a"},
		"shifting to G1 and back":    {"\x1b)0q\x0eq\x0fq", "q─q"},
		"the British set":            {"\x1b(A#", "£"},
		"the saved cursor's set":     {"\x1b(0\x1b7\x1b(B\x1b8q", "─"},
		"the alternate starts empty": {"a\x1b[?1049hb", " b"},
		"the main screen comes back": {"a\x1b[?1049h\n\nb\x1b[?1049lc", "ac"},
		"mode 47 keeps what it drew": {"\x1b[?47ha\x1b[?47l\x1b[?47hb", "ab"},
	} {
		if got := screenText(terminalAfter(12, 4, test.input)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestStyled(t *testing.T) {
	for sgr, want := range map[string]string{
		"1;2;3;4;5;7;8;9;53":                   "0;1;2;3;5;7;8;9;53;4",
		"1;2;3;4;5;7;8;9;53;22;23;24;25;27;28": "0;9;53",
		"31;102":                               "0;31;102",
		"38;5;1;48;2;1;2;3;1":                  "0;1;38;5;1;48;2;1;2;3",
		"38:2::1:2:3;48:2:4:5:6;3":             "0;3;38;2;1;2;3;48;2;4;5;6",
		"4:3;58:5:9":                           "0;4:3;58;5;9",
		"4:4":                                  "0;4:4",
		"4:5;58:2::1:2:3":                      "0;4:5;58;2;1;2;3",
		"21":                                   "0;4:2",
		"1;4;4:0":                              "0;1",
		"31;38;5;300;1":                        "0;1;31",
		"1;38;2;7":                             "0;1",
		"7;;32":                                "0;32",
	} {
		got := terminalAfter(9, 1, "a\x1b["+sgr+"mb").Styled()[0]
		if want := "a\x1b[" + want + "mb\x1b[0m"; got != want {
			t.Errorf("SGR %s: got %q, want %q", sgr, got, want)
		}
	}
}

func TestHyperlinks(t *testing.T) {
	term := terminalAfter(9, 2, "\x1b]8;id=1;https://example.org/a;b\x1b\\a\x1b[mb\x1b]8;;\x1b\\c")
	for x, want := range []string{"https://example.org/a;b", "https://example.org/a;b", ""} {
		if got := term.Cell(x, 0); got.Link != want || got.Style != (Style{}) {
			t.Errorf("cell %d is %+v, want the link %q", x, got, want)
		}
	}
	if got := term.Styled()[0]; got != "abc" {
		t.Errorf("a preview has %q", got)
	}
}

func TestSymbolsSurviveSweeps(t *testing.T) {
	const lines = 5 * minSweepGap
	text := func(i int) string { return string(rune('一'+i)) + "\u0301" }
	term := New(4, 3, Options{History: lines})
	feed(term, "\x1b]8;;saved\a\x1b7")
	for i := range lines {
		feed(term, fmt.Sprintf("\r\n\x1b]8;;%d\a%s", i, text(i)))
	}
	term.Resize(3, 3)
	feed(term, "\x1b8x")
	for _, term := range []*Terminal{term, mirrorOf(term)} {
		if got := term.Cell(0, 0).Link; got != "saved" {
			t.Errorf("the saved pen has the link %q", got)
		}
		term.Resize(3, MaxRows)
		for y := range MaxRows {
			i := lines - MaxRows + y
			if got := term.Cell(0, y); got.Text != "x" && (got.Text != text(i) || got.Link != fmt.Sprint(i)) {
				t.Fatalf("row %d has %+v, want number %d", y, got, i)
			}
		}
	}
}

func TestResize(t *testing.T) {
	for name, test := range map[string]struct {
		input           string // for a screen of 6x3
		cols, rows      int
		history, screen string // after "_" is printed at the cursor
	}{
		"narrower":                {"abcde\r\nf", 3, 3, "", "abc|de|f_"},
		"wider":                   {"abcdefgh", 10, 3, "", "abcdefgh_"},
		"cursor in the text":      {"abcdef\x1b[5G", 3, 3, "", "abc|d_f"},
		"pending wrap":            {"abcdef", 8, 3, "", "abcdef_"},
		"after a prompt":          {"$ ", 4, 3, "", "$ _"},
		"wide at the edge":        {"abcde日", 8, 3, "", "abcde日_"},
		"space before wide":       {"abcde 日", 9, 3, "", "abcde 日_"},
		"shorter":                 {"1\r\n2\r\n3", 6, 2, "1", "2|3_"},
		"shorter with room":       {"1", 6, 1, "", "1_"},
		"taller":                  {"1\r\n2\r\n3\r\n4", 6, 4, "", "1|2|3|4_"},
		"taller after clear":      {"1\r\n2\r\n3\r\n4\x1b[H\x1b[2J$", 6, 4, "1", "$_"},
		"backgrounds are cropped": {"a\x1b[44m\x1b[K\x1b[m\r\nb", 3, 3, "", "a|b_"},
		"margins are reset":       {"\x1b[2;3r\x1b[?6h", 6, 1, "", "_"},
		"alternate is cropped":    {"\x1b[?1049habcd日\r\n", 5, 3, "", "abcd|_"},
	} {
		term := terminalAfter(6, 3, test.input)
		term.Resize(test.cols, test.rows)
		feed(term, "_")
		if history := strings.Join(term.History(false), "|"); history != test.history || screenText(term) != test.screen {
			t.Errorf("%s: got %q then %q, want %q then %q", name, history, screenText(term), test.history, test.screen)
		}
	}
}

func TestResizeReflowsTheHiddenMainScreen(t *testing.T) {
	term := terminalAfter(6, 3, "abcde\x1b[?1049h")
	term.Resize(3, 3)
	feed(term, "\x1b[?1049l_")
	if got := screenText(term); got != "abc|de_" {
		t.Errorf("got %q", got)
	}
}

func TestResizeKeepsTheHiddenScreensPendingWrap(t *testing.T) {
	term := terminalAfter(6, 3, "abcdef\x1b[?1049h")
	term.Resize(3, 3)
	feed(term, "\x1b[?1049l_")
	if got := screenText(term); got != "abc|def|_" {
		t.Errorf("got %q", got)
	}
}

func TestProtectionIsNotPartOfALook(t *testing.T) {
	term := terminalAfter(9, 1, "a"+startSelective+"b")
	if got := term.Styled()[0]; got != "ab" || term.Cell(1, 0).Style != (Style{}) {
		t.Errorf("a preview has %q, and the cell is %+v", got, term.Cell(1, 0))
	}
}

func TestModes(t *testing.T) {
	for input, want := range map[string]Modes{
		"\x1b[?1049;2004;1004;2026;1h\x1b=": {
			AltScreen: true, BracketedPaste: true, Focus: true, Synchronized: true, AppCursor: true, AppKeypad: true,
		},
		"\x1b[?1000;1002;1003;1006h":                {Mouse: MouseMotion, MouseEncoding: MouseSGR},
		"\x1b[>4;2m\x1b[5 q\x1b[?25l":               {ModifyOtherKeys: 2, CursorShape: 5, HideCursor: true},
		"\x1b[?9;1016;1007;2031h\x1b[20h":           {Mouse: MousePress, MouseEncoding: MouseSGRPixels, AltScroll: true, ColorScheme: true, NewLine: true},
		"\x1b[>4;2m\x1b[>4m":                        {},
		"\x1b[>1u\x1b[>7u\x1b[<u":                   {KittyFlags: 1},
		"\x1b[>1u\x1b[=6;2u\x1b[=2;3u":              {KittyFlags: 5},
		"\x1b[=1u\x1b[<u":                           {},
		"\x1b[>1u\x1b[?1049h":                       {AltScreen: true},
		"\x1b[>1u\x1b[?1049h\x1b[>7u\x1b[?1049l":    {KittyFlags: 1},
		"\x1b[?1h\x1b[?1s\x1b[?1l\x1b[?1r":          {AppCursor: true},
		"\x1b[?2004;1049;1003h\x1b[>1u\x1b=\x1bc":   {},
		"\x1b[?2004;1h\x1b[?25;7l\x1b[4h\x1b[!p":    {BracketedPaste: true},
		strings.Repeat("\x1b[>1u", 99) + "\x1b[>3u": {KittyFlags: 3},
	} {
		if got := terminalAfter(5, 2, input).Modes(); got != want {
			t.Errorf("%q: got %+v, want %+v", input, got, want)
		}
	}
}

func TestTitle(t *testing.T) {
	var titles []string
	term := New(20, 2, Options{Title: func(title string) { titles = append(titles, title) }})
	feed(term, "\x1b]0;✳ Claude Code\a\x1b[22;0t\x1b]2;a\u009b\xffb\x1b\\\x1b]1;icon\a\x1b[23;0t")
	requireLines(t, "titles", titles, []string{"✳ Claude Code", "ab", "✳ Claude Code"})
	if term.Title() != "✳ Claude Code" || screenText(term) != "" {
		t.Errorf("the title is %q and the screen %q", term.Title(), screenText(term))
	}
}

func TestSnapshotKeepsOldText(t *testing.T) {
	person := terminalAfter(9, 3, "1\r\n2\r\n3\r\n$ attach\r\n")
	feed(person, terminalAfter(9, 3, "a\r\nb\r\nc\r\nd").Snapshot())
	got := slices.Concat(person.History(false), person.Text())
	requireLines(t, "rows", got, []string{"1", "2", "3", "$ attach", "a", "b", "c", "d"})
}

func TestLeaveEndsBelowTheText(t *testing.T) {
	for input, want := range map[string]string{
		"":                      "$",
		"a\r\nb\x1b[H":          "a|b|$",
		"a\r\nb\r\nc":           "b|c|$",
		"a\r\n\x1b[?1049h\n\nb": "a|$",
	} {
		term := terminalAfter(5, 3, input)
		mirror := mirrorOf(term)
		feed(mirror, string(term.Leave())+"$")
		if got := screenText(mirror); got != want {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func TestWraps(t *testing.T) {
	for stream, want := range map[string]map[int]int{
		"abcd\r\nefgh":             {},
		"abcdefghijklm":            {0: 0, 1: 0, 2: 0},
		"ab  cd\r\n\r\nabc d":      {0: 2, 3: 1},
		"abc日本":                    {0: 0},
		"abcdefghijklm\x1b[?1049h": {0: 0},
	} {
		if got := terminalAfter(4, 2, stream).Wraps(); !maps.Equal(got, want) {
			t.Errorf("%q wraps at %v, want %v", stream, got, want)
		}
	}
}

func TestRepaintLeavesNothingStaleOnATallerTerminal(t *testing.T) {
	taller := terminalAfter(10, 4, "1\r\n2\r\n3\r\n4")
	feed(taller, terminalAfter(10, 2, "new").Repaint())
	requireLines(t, "the screen", taller.Text(), []string{"new", "", "", ""})
}
