package board

import "time"

// Effect is work for the coordinator to do outside the loop. Its intent is in
// the state and it is safe to repeat, so an effect that is lost is made good
// by [Recover] or [Connected].
type Effect interface{ effect() }

// Follow makes sure that a session has a host, and takes in its journal until
// the host is gone. It reports [Connected], [Observe] and [HostGone].
type Follow struct{ View *View }

// Instruct sends an order to a session's host, if it is connected.
type Instruct struct {
	Session SessionID
	Order   Order
}

// Sweep ends what a dead session left running, looks for a doubtful message in
// its transcript, and reports [Swept].
type Sweep struct {
	Session      SessionID
	Agent        string
	Conversation Conversation
	Doubtful     *Message
}

// ForgetEnvironment removes a stored environment.
type ForgetEnvironment struct{ Name string }

// ForgetAttachments removes muster's copies of an item's attachments.
type ForgetAttachments struct{ Paths []string }

func (ForgetAttachments) effect() {}
func (Follow) effect()            {}
func (Instruct) effect()          {}
func (Sweep) effect()             {}
func (ForgetEnvironment) effect() {}

// Order is an instruction to a host. Whatever comes of it is in the journal.
type Order struct {
	Kind OrderKind `json:"kind"`
	// Session is who the order is for. Any other host refuses it.
	Session SessionID `json:"session"`
	Ticket  Ticket    `json:"ticket,omitzero"`
	Text    string    `json:"text,omitempty"`
	Command bool      `json:"command,omitempty"`
	At      time.Time `json:"at,omitzero"`
	// Force is set when the person knew what stood in the way: an interrupt
	// may then close a dialog, and a release overrule text in the input box.
	Force bool `json:"force,omitempty"`
}

// OrderKind says what a host is to do. Hosts skip kinds they do not know.
type OrderKind string

const (
	OrderOffer OrderKind = "offer" // Ticket, Text, Command
	// OrderQuery asks what became of a Ticket. A host that has never seen it
	// declines it, so that the offer cannot act if it turns up later.
	OrderQuery OrderKind = "query"
	// OrderInterrupt ends the turn that was running At, when Ticket.Serial was
	// the latest offer.
	OrderInterrupt OrderKind = "interrupt"
	OrderRelease   OrderKind = "release" // there was no draft At
	OrderPark      OrderKind = "park"    // stop, unless something is going on
	OrderStop      OrderKind = "stop"
)

func (tx *tx) instruct(v *View, order Order) {
	order.Session = v.SessionID()
	tx.start(Instruct{Session: order.Session, Order: order})
}
