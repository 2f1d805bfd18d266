package tui

import (
	"strings"

	"muster/board"
)

// pullSigns are a pull request's number and, while it is open, a sign for its checks and a word for its review.
func (m *model) pullSigns(p board.PullStatus) string {
	if p.URL == "" {
		return ""
	}
	t := m.theme
	signs := " " + t.Faint.Paint(p.Short())
	switch {
	case p.State != board.PullOpen:
		return signs + " " + t.Faint.Paint(string(p.State))
	case p.LeftOpen:
		return signs + " " + t.Faint.Paint("left open")
	case p.Trouble.Kind != "":
		return signs + t.Alert.Paint("?")
	case p.Checks == board.ChecksPassed:
		signs += t.Good.Paint("✓")
	case p.Checks == board.ChecksFailed:
		signs += t.Danger.Paint("✗")
	case p.Checks == board.ChecksPending:
		signs += t.Busy.Paint("…")
	case p.Checks != board.ChecksNone:
		signs += t.Alert.Paint("!")
	}
	switch p.Review {
	case board.ReviewApproved:
		signs += " " + t.Good.Paint("approved")
	case board.ReviewChangesRequested:
		signs += " " + t.Alert.Paint("changes")
	case board.ReviewNone, board.ReviewRequired:
	}
	return signs
}

// besideSigns is the row's summary, less what the signs of its pull request say.
func (r *row) besideSigns() string {
	if r.pull.URL == "" {
		return r.says()
	}
	return strings.Replace(strings.TrimPrefix(r.says(), r.pull.Short()+": "), ", "+r.pull.Short()+" "+r.pull.Summary(), "", 1)
}
