package faults

import (
	"slices"
	"testing"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/delivery"
	"muster/host/keys"
)

// No test can move the system's clock, so these join the rules to a delivery
// machine and give both the time.

// wallClock is one view and its session, whose agent does nothing unless told.
type wallClock struct {
	t       *testing.T
	now     time.Time
	state   *board.State
	machine *delivery.Machine

	journal    []board.Record
	observed   int
	typed      []string
	interrupts int
}

const theView board.ViewID = 1

var theSession = board.SessionID{View: theView, Instance: 1}

func (w *wallClock) Commit(r board.Record) error { w.Append(r); return nil }

func (w *wallClock) Append(r board.Record) {
	r.Seq = int64(len(w.journal) + 1)
	w.journal = append(w.journal, r)
}

func (w *wallClock) Submit(input agent.Input)                                   { w.typed = append(w.typed, input.Text) }
func (w *wallClock) Interrupt()                                                 { w.interrupts++ }
func (*wallClock) Look() delivery.Look                                          { return delivery.Look{} }
func (*wallClock) JobRunning() bool                                             { return false }
func (*wallClock) Suspended() bool                                              { return false }
func (*wallClock) Continue()                                                    {}
func (*wallClock) Recount(agent.Inquiry) agent.Account                          { return agent.Account{} }
func (*wallClock) Background() bool                                             { return false }
func (*wallClock) Mark(board.Conversation) board.TranscriptMark                 { return board.TranscriptMark{} }
func (*wallClock) Stored(board.TranscriptMark, board.Conversation, string) bool { return false }
func (*wallClock) Fits(string) error                                            { return nil }
func (*wallClock) PressEnter()                                                  {}
func (*wallClock) Press(string, string)                                         {}
func (*wallClock) Dialog(agent.State) agent.Dialog                              { return agent.Dialog{} }
func (*wallClock) Stop(board.Ending)                                            {}

func (w *wallClock) tick() time.Time {
	w.now = w.now.Add(time.Second)
	return w.now
}

func (w *wallClock) apply(source board.Source, command board.Command) {
	w.t.Helper()
	outcome := w.state.Apply(board.Request{Source: source, Now: w.tick(), Policy: board.DefaultPolicy(), Command: command})
	expect(w.t, "refusal of "+string(command.Kind()), outcome.Result.Err(), nil)
	for _, effect := range outcome.Effects {
		if instruct, ok := effect.(board.Instruct); ok {
			typed := len(w.typed)
			w.machine.Order(w.tick(), instruct.Order)
			if len(w.typed) > typed {
				w.machine.Written(w.tick(), nil)
			}
		}
	}
	w.observe()
}

func (w *wallClock) observe() {
	if records := w.journal[w.observed:]; len(records) > 0 {
		w.observed = len(w.journal)
		w.apply(board.SourceSystem, board.Observe{Session: theSession, Records: records})
	}
}

func (w *wallClock) person(command board.Command) { w.apply(board.SourceUser, command) }
func (w *wallClock) send(text string)             { w.person(board.Send{View: theView, Text: text}) }
func (w *wallClock) row() board.ViewState         { return w.state.Row(w.state.View(theView)).State }

func (w *wallClock) agentIs(phase agent.Phase) {
	w.machine.Signal(w.tick(), agent.State{Source: board.FromStatus, Phase: phase})
	w.machine.Tick(w.tick())
	w.observe()
}

func (w *wallClock) press(raw string) {
	var splitter keys.Splitter
	w.machine.Keys(w.tick(), board.SourceUser, append(splitter.Split([]byte(raw)), splitter.Flush()...))
	w.observe()
}

// prompt is the person submitting one while attached.
func (w *wallClock) prompt() {
	w.press("by hand\r")
	w.agentIs(agent.Working)
}

func idleView(t *testing.T) *wallClock {
	w := &wallClock{t: t, now: time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC), state: board.NewState(board.Changes{})}
	w.machine = delivery.New(w.now, w, delivery.Setup{
		Traits: agent.Traits{Source: board.FromStatus},
		Timing: delivery.Timing{ReceiptTimeout: time.Minute, StartGrace: time.Minute, Quiet: time.Second, Settle: time.Second, StallAfter: 1000 * time.Hour},
	})
	w.person(board.Create{Dir: "/", Program: board.Program{Agent: "agent", Argv: []string{"agent"}, Resumes: true}})
	w.Append(board.Record{Kind: board.RecordStarted, At: w.now})
	w.agentIs(agent.Ready)
	return w
}

func acrossAJump(t *testing.T, test func(t *testing.T, w *wallClock, jump func())) {
	for name, by := range map[string]time.Duration{"none": 0, "back": -time.Hour, "forward": time.Hour} {
		t.Run(name, func(t *testing.T) {
			w := idleView(t)
			test(t, w, func() { w.now = w.now.Add(by) })
		})
	}
}

func TestClockJumpEscapeStillPausesTheQueue(t *testing.T) {
	acrossAJump(t, func(t *testing.T, w *wallClock, jump func()) {
		w.prompt()
		w.send("commit and push")
		jump()
		w.press("\x1b")
		w.send("do this instead")
		w.agentIs(agent.Ready)
		queue := w.state.Queue(theView)
		expect(t, "paused", []bool{queue[0].Paused, queue[1].Paused}, []bool{true, false})
	})
}

func TestClockJumpPromptStillLiftsAVerdict(t *testing.T) {
	acrossAJump(t, func(t *testing.T, w *wallClock, jump func()) {
		w.person(board.Done{View: theView})
		jump()
		w.prompt()
		expect(t, "state", w.row(), board.StateWorking)
	})
}

func TestClockJumpOldPromptLiftsNoVerdict(t *testing.T) {
	acrossAJump(t, func(t *testing.T, w *wallClock, jump func()) {
		late := board.Record{Kind: board.RecordPrompted, At: w.tick()}
		jump()
		w.person(board.Done{View: theView})
		w.Append(late)
		w.observe()
		expect(t, "state", w.row(), board.StateDone)
	})
}

func TestClockJumpEachInterruptActsOnce(t *testing.T) {
	acrossAJump(t, func(t *testing.T, w *wallClock, jump func()) {
		w.prompt()
		w.person(board.Interrupt{View: theView})
		w.agentIs(agent.Ready)
		w.prompt()
		jump()
		w.person(board.Interrupt{View: theView})
		w.apply(board.SourceSystem, board.Connected{Session: theSession}) // which repeats the order
		expect(t, "interrupts", w.interrupts, 2)
	})
}

func TestClockJumpReleaseStillEndsADraft(t *testing.T) {
	acrossAJump(t, func(t *testing.T, w *wallClock, jump func()) {
		w.press("half a thought")
		w.send("waiting")
		jump()
		expect(t, "typed over a draft", w.typed, nil)
		w.person(board.Release{View: theView})
		expect(t, "typed", w.typed, []string{"waiting"})
	})
}

func TestClockJumpBackOffEndsInOneContinue(t *testing.T) {
	acrossAJump(t, func(t *testing.T, w *wallClock, jump func()) {
		w.prompt()
		w.machine.Signal(w.tick(), agent.State{Source: board.FromStatus, Phase: agent.Failed, Failure: board.Failure{Kind: board.FailureTransient}})
		w.observe()
		expect(t, "typed during the back-off", w.typed, nil)
		jump()
		w.now = slices.MaxFunc([]time.Time{w.now, w.state.Deadline(w.state.View(theView), board.DefaultPolicy())}, time.Time.Compare)
		w.apply(board.SourceSystem, board.Tick{View: theView})
		w.agentIs(agent.Working)
		w.agentIs(agent.Done)
		expect(t, "messages typed", len(w.typed), 1)
		expect(t, "state", w.row(), board.StateIdle)
	})
}
