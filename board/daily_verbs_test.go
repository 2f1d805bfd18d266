package board_test

import (
	"cmp"
	"maps"

	"muster/board"
)

// The words of the transcripts about attention, planning first, forks and a view's merge.
func init() {
	maps.Copy(commands, map[string]func(l line) board.Command{
		"seen":         func(l line) board.Command { return board.Seen{View: l.view} },
		"refer":        func(l line) board.Command { return board.Refer{View: l.view, URL: l.text} },
		"plan":         func(l line) board.Command { return board.AskPlan{View: l.view, Task: l.text} },
		"approve_plan": func(l line) board.Command { return board.ApprovePlan{View: l.view} },
		"merge_view":   func(l line) board.Command { return board.MergeView{View: l.view} },
		"adopt": func(l line) board.Command {
			return board.Create{
				Dir: "/project", Program: lookUp(l, programs, cmp.Or(l.word(1), "claude")),
				Conversation: board.Conversation{ID: l.word(0)}, Topic: l.text,
			}
		},
	})
	reports["fork"] = func(w *world, l line) board.Command {
		var fork board.Create
		l.must(fork.ForkOf(w.state, l.view))
		return fork
	}
	maps.Copy(facts, map[string]func(w *world, l line) string{
		"unread":    func(w *world, l line) string { return words(w.state.View(l.view).Unread) },
		"reference": func(w *world, l line) string { return w.state.View(l.view).Reference },
		"unmerged":  func(w *world, l line) string { return w.state.View(l.view).MergeRefused },
		"notices": func(w *world, _ line) string {
			return list(w.last.Notices, func(n board.Notice) string { return words(n.Occasion, n.Subject) })
		},
	})
	excerpts = append(excerpts, "unmerged")
}
