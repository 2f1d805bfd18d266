package board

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
