package board_test

import (
	"strings"
	"testing"
	"time"

	"muster/board"
)

func TestASummaryHasNoMarkdownMarks(t *testing.T) {
	for prose, want := range map[string]string{
		"## Summary\n\n**Fixed** the `race` in _watch_.go":     "Summary: Fixed the race in watch.go",
		"Done!\r\n====\r\n- one\r\n- [x] two.\r\n\r\n1. three": "Done! one; two. three",
		"> See [the docs](http://x/y), <http://z> or ![a](b)":  "See the docs, http://z or a",
		"```go\nx := a * b\n```\n---\n~~old~~ new":             "x := a * b old new",
		"| File | Lines |\n|---|--:|\n| a.go | 3 |":            "File, Lines; a.go, 3",
		"- only this": "only this",
		"#212: 2 * 3 in snake_case_name, `__init__`, Vec<T>, *.go": "#212: 2 * 3 in snake_case_name, __init__, Vec<T>, *.go",
		"a &#27;[2J\\* b": "a * b",
		"**" + strings.Repeat("é", 20) + "** " + strings.Repeat("é", 999): strings.Repeat("é", 20) + " " + strings.Repeat("é", board.MaxSummaryLength-22) + "…",
	} {
		if got := board.SummarizeMarkdown(prose); got != want {
			t.Errorf("%q: got %q, want %q", prose, got, want)
		}
	}
}

func TestWhatAViewAtRestSays(t *testing.T) {
	merge := func(v *board.View) { v.Merging.Step, v.MergedAt = board.MergeLanded, time.Unix(2, 0) }
	for want, alter := range map[string]func(*board.View){
		"Shall I merge?":                          func(*board.View) {},
		"**Shall I `merge`?**":                    func(v *board.View) { v.Program.Agent = board.AgentShell },
		"merged into main · Done: Shall I merge?": merge,
		"merged into main":                        func(v *board.View) { merge(v); v.Reply, v.Verdict = "", board.VerdictDone },
		"merged into main · Done.":                func(v *board.View) { v.Reply, v.Pull.State, v.MergedAt = "Done.", board.PullMerged, time.Unix(2, 0) },
		"Then this.":                              func(v *board.View) { merge(v); v.Reply, v.TurnEnded = "Then *this*.", time.Unix(3, 0) },
	} {
		v := &board.View{ID: 1, Program: board.Program{Agent: "claude"}, Reply: "# Done\n**Shall I `merge`?**", TurnEnded: time.Unix(1, 0), Place: board.Place{Base: "main"}}
		v.Session = board.Session{Life: board.Live, Status: board.Status{Activity: board.ActivityIdle, Input: board.InputOpen}}
		alter(v)
		if got := board.NewState(board.Changes{Views: []*board.View{v}}).Row(v).Summary; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
