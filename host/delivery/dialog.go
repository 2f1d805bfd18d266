package delivery

import (
	"bytes"
	"fmt"
	"regexp"
	"sync"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/keys"
)

// asking is the dialog as a value. Its id is good only while the screen shows the
// same words and no key can have closed it: the next may look exactly alike.
type asking struct {
	// open is what was recorded, and shown the reading that it came from.
	open  board.Dialog
	shown agent.Dialog
	// spent is set once it may have closed, and left once it is known to have.
	spent, left bool
	// since is when the wait for a reading began, and opened when that reading first showed.
	since, opened time.Time
	// latest is the last reading, which has been the same since steadySince.
	latest      agent.Dialog
	steadySince time.Time
	readAt      time.Time
	// reported is what the program said of it.
	reported agent.State
	serial   int

	// keyed is when the program was last given a key, and echoed when it first wrote after that.
	// closes is set if one of the keys since its last output could close a dialog.
	keyed, echoed time.Time
	closes        bool
}

// atDialog also knows one that is only seen.
func (m *Machine) atDialog() bool {
	input := m.inputState()
	return input == board.InputDialog || input == board.InputMenu && m.sight.menu.Phase != 0
}

func (m *Machine) readBy(at time.Time) {
	if a := &m.asking; !a.since.IsZero() && (a.readAt.IsZero() || a.readAt.After(at)) {
		a.readAt = at
	}
}

func (m *Machine) readSoon() { m.readBy(m.now.Add(lookDelay)) }

// followDialog ends every step.
func (m *Machine) followDialog() {
	switch a := &m.asking; {
	case m.atDialog() == !a.since.IsZero():
	case a.since.IsZero():
		a.since = m.now
		m.readSoon()
	default:
		m.forgetDialog()
	}
}

// forgetDialog withdraws the dialog. Until another has been read, the status says that one is opening.
func (m *Machine) forgetDialog() {
	m.endAnswer(board.ErrDialogGone)
	a := &m.asking
	if a.open.ID != "" {
		m.record(board.Record{Kind: board.RecordDialog})
	}
	*a = asking{reported: a.reported, serial: a.serial, keyed: a.keyed, echoed: a.echoed, closes: a.closes}
}

var (
	click = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\x1b\[(M|<([12]?\d|3[01]);)`) })
	arrow = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\x1b[\[O][\d;:]*[A-D])+$`) })
)

// noteInput takes every key, whether or not a dialog is open yet.
func (m *Machine) noteInput(piece keys.Piece) {
	if piece.Kind == keys.Report && (!bytes.HasPrefix(piece.Bytes, []byte("\x1b[")) || m.asking.since.IsZero() || !click().Match(piece.Bytes)) {
		return
	}
	m.endAnswer(errOvertaken)
	m.noteKey(m.asking.since.IsZero() || piece.Kind != keys.Other || !arrow().Match(piece.Bytes))
}

func (m *Machine) noteKey(closes bool) {
	a := &m.asking
	a.closes = closes || a.closes && a.echoed.IsZero()
	a.keyed, a.echoed, a.spent = m.now, time.Time{}, a.spent || closes && !a.since.IsZero()
	m.readSoon()
}

// keysTaken reports whether the program has acted on every key so far, or else has
// the dialog read again when it may have. One that it ignores leaves no sign.
func (m *Machine) keysTaken() bool {
	a := &m.asking
	due := a.echoed.Add(m.Timing.Settle)
	switch {
	case a.keyed.IsZero():
		return true
	case !a.echoed.IsZero():
	case a.closes:
		due = a.keyed.Add(m.Timing.doubtAfter())
	default:
		due = a.keyed.Add(m.Timing.atOnce())
	}
	return m.readAfter(due) && (!a.echoed.IsZero() || !m.port.Suspended())
}

// readAfter reports whether a moment has come, or else has the dialog read again then.
func (m *Machine) readAfter(due time.Time) bool {
	if due.After(m.now) {
		m.readBy(due)
	}
	return !due.After(m.now)
}

// reading returns the dialog on the screen, and how long it must stay before it is
// believed. That is zero in the middle of a frame.
func (m *Machine) reading() (seen agent.Dialog, patience time.Duration) {
	a := &m.asking
	reported := a.reported
	if !m.inDialog() {
		reported = m.sight.menu
	} else if m.observed.decided == board.FromScreen || reported.Detail == "" {
		reported.Dialog, reported.Detail = m.observed.dialog, m.observed.detail
	}
	seen, box := m.port.Dialog(reported), m.port.Look().Box
	inField := seen.Selected > 0 && seen.Options[seen.Selected-1].Writes // which Gemini CLI draws like its box
	switch {
	case box == agent.BoxEmpty || box == agent.BoxText && !inField: // Codex holds a dialog back for a second after a key
		a.spent, a.left = a.open.ID != "" && len(a.open.Options) > 0 || a.spent, len(a.open.Options) > 0 || a.left
		return agent.Dialog{Dialog: board.Dialog{Kind: seen.Kind, Text: reported.Detail, Partial: true}}, m.Timing.atOnce()
	case box == agent.BoxUnknown && m.Traits.Boxed:
		return seen, 0
	case len(seen.Options) > 0 && !seen.Partial:
		return seen, lookDelay
	case len(seen.Options) == 0 && len(a.shown.Options) > 0: // most likely it has closed, and the report is late
		return seen, m.Timing.atOnce()
	}
	return seen, min(glanceDelay, m.Timing.Settle)
}

// readDialog gives a steady reading an id, and moves an answer on.
func (m *Machine) readDialog() {
	a := &m.asking
	a.readAt = time.Time{}
	seen, patience := m.reading()
	overdue := a.open.ID == "" && !a.spent && m.readAfter(a.since.Add(m.Timing.atOnce()))
	if patience == 0 && !overdue {
		return
	}
	if a.steadySince.IsZero() || !seen.Same(a.latest) {
		a.steadySince = m.now
	}
	a.latest = seen
	switch same := seen.Same(a.shown); {
	case same && !a.spent && a.open.ID != "":
		m.advanceAnswer(seen)
	case !overdue && !m.readAfter(a.steadySince.Add(patience)):
	case same && a.spent && !m.keysTaken():
	default:
		m.openDialog(seen)
	}
}

func (m *Machine) openDialog(seen agent.Dialog) {
	m.endAnswer(board.ErrDialogGone)
	a := &m.asking
	a.serial++
	d := seen.Bounded()
	d.ID = fmt.Sprintf("%s.%d", m.Session, a.serial)
	if d.First = a.open.First; !m.goesOn(seen) {
		d.First = d.ID
	}
	a.open, a.shown, a.spent, a.left, a.readAt = d, seen, false, false, time.Time{}
	a.opened = a.steadySince
	m.record(board.Record{Kind: board.RecordDialog, Dialog: d})
}

// goesOn reports whether a reading is of the open dialog, as keys may have changed it.
// A form goes on from one question to the next. A permission is for one thing.
func (m *Machine) goesOn(seen agent.Dialog) bool {
	a := &m.asking
	other := seen.Kind == board.ReasonPermission && len(a.shown.Options) > 0 && len(seen.Options) > 0 && !seen.AsksSame(a.shown)
	return a.open.ID != "" && !a.left && seen.Kind == a.shown.Kind && !other
}

// Takes reports whether the dialog that first had an id is still there for keys.
func (m *Machine) Takes(now time.Time, first string) bool {
	defer m.step(now)()
	if first != m.asking.open.First {
		return false
	}
	seen, patience := m.reading()
	return patience == 0 || m.goesOn(seen)
}

// A key may have closed a dialog and brought up the next, so the one after it waits this
// long for it to show. Many show nothing, but Enter and Escape nearly always do.
const keyEcho, dismissalEcho = 100 * time.Millisecond, 2 * time.Second

// AwaitsEcho reports whether a key for a dialog should wait for the one before it.
func (m *Machine) AwaitsEcho(now time.Time) bool {
	a, patience := &m.asking, keyEcho
	if a.keyed.Equal(m.turn.dismissed) {
		patience = dismissalEcho
	}
	return a.echoed.IsZero() && now.Sub(a.keyed) < patience
}

// describeDialog corrects a report that names another call than the screen does.
func (m *Machine) describeDialog(status *board.Status) {
	a := &m.asking
	status.Opening = m.atDialog() && a.open.ID == ""
	if a.open.ID != "" && a.shown.Call != "" && status.Dialog != "" && !agent.Echoes(status.Detail, a.shown.Subject) {
		status.Detail = board.Summarize(a.shown.Call)
	}
}
