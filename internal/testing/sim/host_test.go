package sim

import (
	"errors"
	"slices"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/delivery"
	"muster/host/keys"
)

// The two kinds of simulated agent.
const (
	hookedAgent = "hooked" // status reports, hooks, a transcript and a known input box
	statusAgent = "status" // status reports alone
)

var timing = delivery.Timing{
	ReceiptTimeout: 45 * time.Second, StartGrace: 4 * time.Second, Quiet: 600 * time.Millisecond,
	Settle: 500 * time.Millisecond, StallAfter: 10 * time.Minute,
}

// host is the real delivery machine's port onto a simulated program.
type host struct {
	*world
	id      board.SessionID
	view    *board.View // as it was launched
	machine *delivery.Machine
	program *program
	journal []board.Record
	dead    bool

	alarm time.Time
	// inputFree is when the last job in the input queue will be over.
	inputFree time.Time
	notified  bool
}

func (w *world) startHost(v *board.View) *host {
	h := &host{world: w, id: v.SessionID(), view: v}
	w.judge.started(h)
	hooked := v.Program.Agent == hookedAgent
	h.program = &program{host: h, hooked: hooked}
	h.Append(board.Record{Kind: board.RecordStarted, At: w.now})
	h.machine = delivery.New(w.now, h, delivery.Setup{
		Traits: agent.Traits{Source: board.FromStatus, Hooks: hooked, Boxed: hooked}, Timing: timing,
	})
	h.later(w.upTo(3*time.Second), h.program.becomeReady)
	return h
}

// later is an event in the host, which a crash may come before.
func (h *host) later(d time.Duration, do func()) {
	h.after(d, func() {
		if h.dead {
			return
		}
		if h.faults.hosts && h.chance(1) {
			h.die()
			return
		}
		do()
		if at := h.machine.Deadline(); !at.IsZero() && !at.Equal(h.alarm) {
			h.alarm = at
			h.later(at.Sub(h.now), func() { h.machine.Tick(h.now) })
		}
	})
}

func (h *host) die() {
	h.log("%s: the host ends", h.id)
	h.dead = true
	h.after(h.upTo(time.Second), func() {
		if c := h.coordinator; c != nil {
			c.connect(h.id)
		}
	})
}

func (h *host) order(order board.Order) { h.later(0, func() { h.machine.Order(h.now, order) }) }

// enqueue runs the steps of one job after those of every earlier one.
func (h *host) enqueue(steps ...func()) {
	if h.inputFree.Before(h.now) {
		h.inputFree = h.now
	}
	for _, step := range steps {
		h.inputFree = h.inputFree.Add(h.upTo(20 * time.Millisecond))
		h.later(h.inputFree.Sub(h.now), step)
	}
}

// press is a key from the person.
func (h *host) press(kind keys.Kind, text string) {
	h.later(0, func() {
		h.log("%s: the person presses key %d %q", h.id, kind, text)
		h.machine.Keys(h.now, board.SourceUser, []keys.Piece{{Kind: kind}})
		h.enqueue(func() { h.program.key(kind, text) })
	})
}

func (h *host) Commit(r board.Record) error {
	if h.faults.disk && h.chance(2) {
		return errors.New("the disk is full")
	}
	h.Append(r)
	return nil
}

func (h *host) Append(r board.Record) {
	if r.Kind == board.RecordProgress {
		return
	}
	r.Seq = int64(len(h.journal) + 1)
	h.journal = append(h.journal, r)
	h.log("%s: journal %s %v %s %s", h.id, r.Kind, r.Ticket, r.Status.Activity, r.Status.Input)
	if !h.notified {
		h.notified = true
		h.after(0, func() {
			h.notified = false
			if h.coordinator != nil {
				h.coordinator.pull(h)
			}
		})
	}
}

func (h *host) Look() delivery.Look                 { return h.program.look() }
func (h *host) Dialog(agent.State) agent.Dialog     { return agent.Dialog{} }
func (h *host) Press(string, string)                {}
func (h *host) JobRunning() bool                    { return false }
func (h *host) Background() bool                    { return false }
func (h *host) Suspended() bool                     { return false }
func (h *host) Continue()                           {}
func (h *host) Recount(agent.Inquiry) agent.Account { return agent.Account{} }
func (h *host) Fits(string) error                   { return nil }

func (h *host) Mark(board.Conversation) board.TranscriptMark {
	return board.TranscriptMark{Offset: int64(len(h.transcripts[h.id.View]))}
}

func (h *host) Stored(mark board.TranscriptMark, _ board.Conversation, text string) bool {
	return h.program.hooked && slices.Contains(h.transcripts[h.id.View][mark.Offset:], text)
}

func (h *host) Submit(in agent.Input) {
	h.enqueue(
		func() { h.judge.pasted(h, in.Text); h.program.key(keys.Pasted, in.Text) },
		func() { h.program.key(keys.Enter, "") },
		func() { h.machine.Written(h.now, nil) },
	)
}

func (h *host) PressEnter() { h.enqueue(func() { h.program.key(keys.Enter, "") }) }
func (h *host) Interrupt()  { h.enqueue(func() { h.program.key(keys.Escape, "") }) }

func (h *host) Stop(ending board.Ending) {
	h.later(h.upTo(time.Second), func() {
		h.Append(board.Record{Kind: board.RecordExited, At: h.now, Ending: ending})
		h.die()
	})
}
