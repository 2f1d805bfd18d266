package markdown

import (
	"regexp"
	"strings"
	"testing"

	"muster/tui/paint"
)

var styles = regexp.MustCompile(`\x1b\[[0-9;]*m`)

func TestRender(t *testing.T) {
	theme := paint.New(paint.Terminal{})
	for source, want := range map[string]string{
		"# Title\nsome *soft* and **bold** words here": "Title\n\nsome soft and bold\nwords here",
		"- one\n- two, which is longer\n  1. inner":    "• one\n• two, which is\n  longer\n  1. inner",
		"> quoted\n> twice":                            "│ quoted\n│ twice",
		"```go\nif a {\n\t*b*\n}\n```":                 "  if a {\n      *b*\n  }",
		"`a\\*b` \\* &amp; [x](u) <T>":                 "a\\*b * & x (u) <T>",
		"日本語のドキュメントを全部更新":                              "日本語のドキュメント\nを全部更新",
		"a\x1b[2Jb &#27;]0;x&#7; &#x202e;c":            "ab  c",
		"[a][b]\n\n[b]: u \"hidden\"":                  "a (u)\n\n  [b]: u hidden",
		"<!--\nhidden\n-->":                            "  <!--\n  hidden\n  -->",
	} {
		if got := styles.ReplaceAllString(strings.Join(Render(theme, source, 20), "\n"), ""); got != want {
			t.Errorf("%q became\n%q, want\n%q", source, got, want)
		}
	}
	if got := Render(theme, "**bold**", 20)[0]; got != theme.Strong.Paint("bold") {
		t.Errorf("bold is %q", got)
	}
}
