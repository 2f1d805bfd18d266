// Package crash names the boundaries of the input path and of each act on GitHub, so that tests can kill
// a process exactly there. Without the crashpoints build tag it does nothing.
package crash

import "path/filepath"

// Point is a place where a process can be made to die.
type Point string

// In the coordinator.
const (
	BeforeStoreCommit   Point = "before-store-commit" // of a new message
	AfterStoreCommit    Point = "after-store-commit"  // before its sender is answered
	BeforeOffer         Point = "before-offer"        // stored, but not sent to the host
	AfterOffer          Point = "after-offer"
	BeforeAckCommit     Point = "before-ack-commit" // of the host's word that it applied a message
	AfterAckCommit      Point = "after-ack-commit"
	BeforeReceiptCommit Point = "before-receipt-commit"
	AfterReceiptCommit  Point = "after-receipt-commit"
)

// In the host.
const (
	BeforeAccept  Point = "before-accept"
	AfterAccept   Point = "after-accept"
	BeforeWrite   Point = "before-write"
	BeforeEnter   Point = "before-enter" // the text is typed but not submitted
	AfterWrite    Point = "after-write"
	BeforeApplied Point = "before-applied"
	AfterApplied  Point = "after-applied"
	BeforeAck     Point = "before-ack"
	AfterAck      Point = "after-ack"
	BeforeReceipt Point = "before-receipt"
	AfterReceipt  Point = "after-receipt"
)

// Trigger returns the file in a home's directory that arms the point.
func (p Point) Trigger(homeDir string) string { return filepath.Join(homeDir, "crash-"+string(p)) }
