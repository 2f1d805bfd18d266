package delivery

import (
	"testing"
	"time"

	"muster/board"
	"muster/host/agent"
)

// boxScene is a program at rest, whose box the test draws.
type boxScene struct {
	Port
	*testing.T
	machine *Machine
	now     time.Time
	box     agent.Box
	enters  int
}

const sceneSettle = 500 * time.Millisecond

func newBoxScene(t *testing.T, traits agent.Traits, box agent.Box) *boxScene {
	s := &boxScene{T: t, now: time.Unix(0, 0)}
	traits.Evidence, traits.Boxed = board.EvidenceStatus, true
	s.machine = New(s.now, s, Setup{Traits: traits, Timing: Timing{Settle: sceneSettle, ReceiptTimeout: time.Hour, StallAfter: time.Hour}})
	s.report(agent.Ready)
	s.draw(box)
	return s
}

func (s *boxScene) Look() Look                       { return Look{Box: s.box} }
func (s *boxScene) PressEnter()                      { s.enters++ }
func (*boxScene) Commit(board.Record) error          { return nil }
func (*boxScene) Append(board.Record)                {}
func (*boxScene) Fits(string) error                  { return nil }
func (*boxScene) Mark(board.Conversation) board.Mark { return board.Mark{} }
func (*boxScene) Submit(agent.Input)                 {}

func (s *boxScene) report(phases ...agent.Phase) {
	for _, phase := range phases {
		s.machine.Signal(s.now, agent.State{Evidence: board.EvidenceStatus, Phase: phase})
	}
}

func (s *boxScene) draw(box agent.Box) {
	s.box = box
	s.machine.Output(s.now)
	s.pass(glance)
}

func (s *boxScene) pass(d time.Duration) {
	s.now = s.now.Add(d)
	for at := s.machine.Deadline(); !at.IsZero() && !at.After(s.now); at = s.machine.Deadline() {
		s.machine.Tick(at)
	}
}

func (s *boxScene) wantGate(want board.Gate) {
	s.Helper()
	if got := s.machine.Status().Gate; got != want {
		s.Fatalf("the gate is %s, want %s", got, want)
	}
}

func TestABoxThatADialogMayReplaceMustStay(t *testing.T) {
	s := newBoxScene(t, agent.Traits{NeedsBox: true}, agent.BoxEmpty)
	s.pass(sceneSettle)
	s.wantGate(board.GateStarting)
	s.draw(agent.BoxHidden)
	s.pass(time.Minute)
	s.wantGate(board.GateMenu)
	s.draw(agent.BoxEmpty)
	s.wantGate(board.GateStarting)
	s.pass(steadySettles * sceneSettle)
	s.wantGate(board.GateOpen)
}

func TestEnterIsPressedOnlyOnTextInTheBox(t *testing.T) {
	for box, want := range map[agent.Box]int{agent.BoxText: 3, agent.BoxHidden: 0, agent.BoxEmpty: 0} {
		s := newBoxScene(t, agent.Traits{EnterRepeats: 3}, agent.BoxEmpty)
		s.machine.Order(s.now, board.Order{Kind: board.OrderOffer, Ticket: board.Ticket{Message: 1, Attempt: 1, Serial: 1}, Text: "hi"})
		s.machine.Written(s.now, nil)
		s.draw(box)
		if s.pass(time.Minute); s.enters != want {
			t.Errorf("box %d got %d Enters, want %d", box, s.enters, want)
		}
	}
}

func TestABoxThatIsNeverRecognisedIsDoneWithout(t *testing.T) {
	s := newBoxScene(t, agent.Traits{}, agent.BoxHidden)
	s.wantGate(board.GateMenu)
	s.machine.Order(s.now, board.Order{Kind: board.OrderRelease, At: s.now, Force: true})
	s.wantGate(board.GateOpen)

	s = newBoxScene(t, agent.Traits{}, agent.BoxHidden)
	s.report(agent.Working, agent.Done)
	s.pass(glance)
	if s.wantGate(board.GateOpen); s.machine.Status().Degraded == "" {
		t.Error("the status does not say that the box is not recognised")
	}

	// One that has been seen is hidden for a reason.
	s.draw(agent.BoxEmpty)
	s.draw(agent.BoxHidden)
	s.machine.Order(s.now, board.Order{Kind: board.OrderRelease, At: s.now, Force: true})
	s.wantGate(board.GateMenu)
}
