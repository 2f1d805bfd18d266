package board

import "time"

// Order is an instruction to a host. Whatever comes of it is in the journal.
type Order struct {
	Kind OrderKind `json:"kind"`
	// Session is who the order is for. Any other host refuses it.
	Session SessionID `json:"session"`
	Ticket  Ticket    `json:"ticket,omitzero"`
	Text    string    `json:"text,omitempty"`
	Command bool      `json:"command,omitempty"`
	// Images are those of the files that Text names which are pictures.
	Images []File    `json:"images,omitempty"`
	At     time.Time `json:"at,omitzero"`
	// Force is set when the person knew what stood in the way: an interrupt
	// may then close a dialog, and a release overrule text in the input box.
	Force bool `json:"force,omitempty"`
}

// OrderKind says what a host is to do. Hosts skip kinds they do not know.
type OrderKind string

const (
	OrderOffer OrderKind = "offer" // Ticket, Text, Command, Images
	// OrderQuery asks what became of a Ticket. A host that has never seen it
	// declines it, so that the offer cannot act if it turns up later.
	OrderQuery OrderKind = "query"
	// OrderInterrupt ends the turn that was running At, when Ticket.Serial was
	// the latest offer.
	OrderInterrupt OrderKind = "interrupt"
	OrderRelease   OrderKind = "release" // there was no draft At
	OrderDismiss   OrderKind = "dismiss" // park, or else record that it is spared
	OrderPark      OrderKind = "park"    // stop, unless something is going on
	OrderStop      OrderKind = "stop"
)

func (tx *tx) instruct(v *View, order Order) {
	order.Session = v.SessionID()
	tx.start(Instruct{Session: order.Session, Order: order})
}
