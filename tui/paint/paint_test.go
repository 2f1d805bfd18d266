package paint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"muster/tui/paint"
)

func TestWindow(t *testing.T) {
	theme := paint.New(paint.Terminal{})
	for _, c := range []struct {
		from, width int
		want        string
	}{{0, 3, "a日"}, {0, 4, "a日 "}, {1, 4, "日本"}, {2, 4, " 本b"}, {5, 3, "b  "}, {6, 2, "  "}, {9, 2, "  "}} {
		got := theme.Window("a\x1b[31m日本b", c.from, c.width)
		if ansi.Strip(got) != c.want || !strings.HasSuffix(strings.TrimRight(got, " "), ansi.ResetStyle) {
			t.Errorf("%d cells from %d are %q, want %q and no style left open", c.width, c.from, got, c.want)
		}
	}
}

func TestWrap(t *testing.T) {
	theme := paint.New(paint.Terminal{})
	if got := theme.Wrap("one two three four five", 9, 2); !slices.Equal(got, []string{"one two", "three …"}) {
		t.Errorf("got %q", got)
	}
}

func TestAFrameHasItsSizeWhateverIsInIt(t *testing.T) {
	long := strings.Repeat("語👩‍👩‍👧x❤️", 9)
	for _, method := range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
		theme := paint.New(paint.Terminal{Method: method})
		for width := 2; width < 50; width++ {
			for _, box := range []paint.Box{{}, {Title: long, Position: long}, {Title: "a", Subtitle: long, Status: long, Position: "b"}} {
				lines := theme.Frame(box, []string{long, "", long}, width, 4)
				if len(lines) != 4 || slices.ContainsFunc(lines, func(line string) bool { return theme.Width(line) != width }) {
					t.Fatalf("at a width of %d:\n%s", width, strings.Join(lines, "\n"))
				}
			}
		}
	}
}
