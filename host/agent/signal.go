package agent

import "muster/board"

// Signal is something that an adapter has understood: a [State], [Receipt],
// [Conversation], [Assigned], [Progress], [Refusal] or [Reply]. Give a reply before the
// state that ends its turn.
type Signal interface{ signal() }

// State is what the program is doing, by one source of evidence.
type State struct {
	Source board.StateSource
	Phase  Phase
	// Dialog is the kind of dialog, when Blocked.
	Dialog board.Reason
	// Detail is a line about the dialog or the current step.
	Detail string
	// Failure is the error, when Failed.
	Failure board.Failure
}

// Phase is a point in a program's round of work.
type Phase int

const (
	// Ready is waiting for input. Straight after a turn, it means that the
	// turn was cut short, unless the evidence cannot tell.
	Ready Phase = iota + 1
	Working
	Blocked // a dialog is up
	Done    // a turn has finished
	Failed  // a turn has ended in an error; the program takes input again
)

// Receipt is the program's word that it has taken a prompt, whoever typed it.
// Text need only contain the prompt, and may differ from it in white space.
type Receipt struct{ Text string }

// Conversation names the current conversation. Repeating it is harmless. Like
// every hook signal, it also shows that hooks work.
type Conversation board.Conversation

// Assigned is the conversation that the adapter chose at launch. It says
// nothing about hooks.
type Assigned board.Conversation

// Progress is a sign of life in a turn, with a line about it if there is one.
type Progress struct{ Detail string }

// Refusal is the person's no to a dialog, in a turn that may go on.
type Refusal struct{}

// Reply is the last thing that the agent said in a turn.
type Reply struct{ Text string }

func (State) signal()        {}
func (Receipt) signal()      {}
func (Conversation) signal() {}
func (Assigned) signal()     {}
func (Progress) signal()     {}
func (Refusal) signal()      {}
func (Reply) signal()        {}
