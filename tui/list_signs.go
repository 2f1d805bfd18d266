package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"muster/board"
	"muster/tui/paint"
)

// rowState is the word for where a row stands: a view's state, or one of the last three.
type rowState string

const (
	stateStarting   = rowState(board.StateStarting)
	stateWorking    = rowState(board.StateWorking)
	stateNeedsInput = rowState(board.StateNeedsInput)
	stateIdle       = rowState(board.StateIdle)
	stateFailed     = rowState(board.StateFailed)
	stateHeld       = rowState(board.StateHeld)
	stateDone       = rowState(board.StateDone)

	stateMergeable rowState = "mergeable"
	stateWaiting   rowState = "waiting"
	stateDropped   rowState = "dropped"
)

var groups = [groupCount]board.Group{
	board.GroupNeedsYou, board.GroupWorking, board.GroupIdle, board.GroupWaiting, board.GroupHeld, board.GroupDone, board.GroupArchived,
}

func groupOf(g board.Group) group { return group(slices.Index(groups[:], g)) }

func (g group) title() string { return groups[g].Title() }

// counted says how many rows a group has.
func (g group) counted(n int) string {
	if g == groupNeedsYou && n > 1 {
		return strconv.Itoa(n) + " need you"
	}
	return strconv.Itoa(n) + " " + g.title()
}

func (g group) ink(t *paint.Theme) paint.Ink {
	return [...]paint.Ink{t.Alert, t.Busy, t.Faint, t.Faint, t.Faint, t.Good, t.Faint}[g]
}

// look returns a state's sign and ink. No two states share a sign, so none is
// told by colour alone.
func (s rowState) look(t *paint.Theme) (string, paint.Ink) {
	switch s {
	case stateNeedsInput:
		return "?", t.Alert + t.Strong
	case stateFailed:
		return "✗", t.Danger
	case stateStarting:
		return "◌", t.Busy
	case stateWorking:
		return "●", t.Busy
	case stateIdle:
		return "○", t.Good
	case stateHeld:
		return "‖", t.Faint
	case stateDone:
		return "✓", t.Good
	case stateMergeable:
		return "◆", t.Good
	case stateWaiting:
		return "◇", t.Faint
	case stateDropped:
		return "⊘", t.Faint
	}
	return "■", t.Faint
}

func (s rowState) sign(t *paint.Theme) string {
	sign, ink := s.look(t)
	return ink.Paint(sign)
}

func (s rowState) words() string { return strings.ReplaceAll(string(s), "_", " ") }

func (r *row) words() string { return cmp.Or(r.phase, r.state.words()) }

// The signs in a row's margin, and after its summary.
const (
	signMarked   = "▌"
	signPinned   = "★"
	signUnread   = "•"
	signAsks     = "?•"
	signDraft    = "✎"
	signDegraded = "~"
	signQueued   = "+"
	signBehind   = "↓"
	signPaused   = "‖"
)

type legendEntry struct {
	sign      string
	ink       paint.Ink
	resources string
}

func legend(t *paint.Theme) []legendEntry {
	var entries []legendEntry
	add := func(state rowState, resources string) {
		sign, ink := state.look(t)
		entries = append(entries, legendEntry{sign, ink, resources})
	}
	for _, state := range board.ViewStates {
		add(rowState(state), rowState(state).words())
	}
	add(stateMergeable, "ready to merge")
	add(stateWaiting, "a draft, or waiting its turn")
	add(stateDropped, "cancelled or replaced")
	return append(entries,
		legendEntry{signQueued + "2", t.Busy, "two follow-ups are queued"},
		legendEntry{signPaused + "2", t.Alert, "two are paused"},
		legendEntry{signChild, t.Line, "started by, or for, the row above it"},
		legendEntry{":80", t.Good, "its project is running on that port"},
		legendEntry{signDraft, t.Faint, "you have a draft or comments for it"},
		legendEntry{signUnread, t.Accent, "a turn finished unseen"},
		legendEntry{signAsks, t.Alert + t.Strong, "it ended in a question, and is unread"},
		legendEntry{signPinned, t.Alert, "pinned"},
		legendEntry{signDegraded, t.Alert, "muster is less sure of its state"},
		legendEntry{"#12", t.Faint, "its latest issue or pull request"},
		legendEntry{"#12✓", t.Good, "the request's checks have passed"},
		legendEntry{"#12✗", t.Danger, "one of them has failed"},
		legendEntry{"#12…", t.Busy, "they are running"},
		legendEntry{"#12!", t.Alert, "they did not finish, or never came"},
		legendEntry{"#12?", t.Alert, "GitHub could not be asked"},
		legendEntry{signBehind + "3", t.Faint, "three commits behind its base"},
		legendEntry{signBehind + "?2d", t.Alert, "its base is unfetched, and two days old"},
		legendEntry{signMarked, t.Accent, "one of several selected"},
	)
}
