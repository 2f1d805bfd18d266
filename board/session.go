package board

import "time"

// Session is what is known of a view's latest agent process.
type Session struct {
	Instance Instance `json:"instance"`
	Life     Life     `json:"life"`
	HostPID  int      `json:"host_pid,omitempty"`
	AgentPID int      `json:"agent_pid,omitempty"`
	// Cursor is the number of the last journal record taken in.
	Cursor int64  `json:"cursor,omitempty"`
	Status Status `json:"status,omitzero"`
	// Dialog is the last that its host has read. See [Session.OpenDialog].
	Dialog *Dialog `json:"open_dialog,omitempty"`
	// Progress is the current tool or step. It is not stored.
	Progress string `json:"progress,omitempty"`
	// Unresponsive is set while its host is known not to answer. It is not stored.
	Unresponsive bool `json:"unresponsive,omitempty"`

	// Offers counts the offers made to this session, and so numbers them.
	Offers int `json:"offers,omitempty"`
	// Prompt is the message that began the running turn, if one did.
	Prompt MessageID `json:"prompt,omitempty"`

	// These times are orders that stand until the host's reports settle them.
	// The host knows an order by its time, so repeating one is harmless.
	InterruptAt time.Time `json:"interrupt_at,omitzero"`
	ReleaseAt   time.Time `json:"release_at,omitzero"`
	ParkAt      time.Time `json:"park_at,omitzero"`

	// Dismissed is set from when a shell is asked to close until its host has refused, or has let the time for that pass.
	Dismissed bool `json:"dismissed,omitempty"`

	// Interrupted is set if the last turn was cut short on purpose.
	Interrupted bool `json:"interrupted,omitempty"`

	// HeldSince is when an unattended draft or menu began to hold a message.
	HeldSince time.Time `json:"held_since,omitzero"`
	// HeldLong is set once that has lasted [Policy.DraftPatience].
	HeldLong bool `json:"held_long,omitempty"`

	Ending Ending `json:"ending,omitempty"`
	// EndNote says how the session ended, for people.
	EndNote string `json:"end_note,omitempty"`
	// Again starts another session as soon as this one is over.
	Again bool `json:"again,omitempty"`
}

// Life is how far a session is between its launch and its end.
type Life string

const (
	Launching Life = "launching" // the host has not reported yet
	Live      Life = "live"
	Stopping  Life = "stopping" // the process has been told to end, or has
	Sweeping  Life = "sweeping" // the host is gone; what it left is being cleared
	Over      Life = "over"
)

// Ending is why a session ended, or is ending.
type Ending string

const (
	EndStopped Ending = "stopped" // on request
	EndParked  Ending = "parked"  // by muster, to save memory
	EndExited  Ending = "exited"  // by itself, with status 0
	EndCrashed Ending = "crashed" // by itself, with another status
	EndKilled  Ending = "killed"  // by a signal
	EndLost    Ending = "lost"    // the host or the machine died
	EndUnborn  Ending = "unborn"  // the program could not be started
	// EndForgotten is a session that was not started, because its conversation is gone.
	EndForgotten Ending = "forgotten"
)

// Unexpected reports whether the session died rather than ended.
func (e Ending) Unexpected() bool { return e == EndCrashed || e == EndKilled || e == EndLost }

// Running reports whether the session can take orders.
func (s Session) Running() bool { return s.Life == Launching || s.Life == Live }

// Hosted reports whether the session's host may still be alive.
func (s Session) Hosted() bool { return s.Running() || s.Life == Stopping }

// InTurn reports whether the agent was last seen in the middle of a turn.
func (s Session) InTurn() bool {
	return s.Status.Activity == ActivityWorking || s.Status.Activity == ActivityBlocked
}

// Busy reports whether a running session has a turn under way, or about to be.
func (s Session) Busy() bool { return s.Running() && (s.InTurn() || s.Status.Input == InputTurn) }

// HasDialog reports whether a running session waits at a dialog, reported or only seen.
func (s Session) HasDialog() bool {
	return s.Running() && (s.Status.Input == InputDialog || s.Status.Input == InputMenu && s.Status.Dialog != "")
}

// Background names the work that a running session has apart from its turns, if it has any.
func (s Session) Background() string {
	if !s.Running() {
		return ""
	}
	return s.Status.Background
}

// HasDraft reports whether a running session may have text in its input box.
func (s Session) HasDraft() bool { return s.Running() && s.Status.Input == InputDraft }

// wasReady reports whether the agent ever got as far as taking input.
func (s Session) wasReady() bool { return s.InTurn() || s.Status.Activity == ActivityIdle }

// Status is a host's account of its session at one moment.
type Status struct {
	Activity Activity `json:"activity"`
	// Dialog is the kind of dialog that blocks the agent, and Detail its text.
	Dialog Reason `json:"dialog,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Opening is set until the host has read that dialog off the screen.
	Opening bool       `json:"opening,omitempty"`
	Input   InputState `json:"gate"`
	// Source is the source that decided Activity.
	Source StateSource `json:"evidence,omitempty"`
	// Degraded says which better source has stopped working, if one has.
	Degraded string `json:"degraded,omitempty"`
	Attached bool   `json:"attached,omitempty"`
	Stalled  bool   `json:"stalled,omitempty"`
	// Background names what goes on between turns, such as a server or a scheduled
	// prompt. It keeps the session from being parked, and holds up nothing else.
	Background string `json:"background,omitempty"`
	Unclear    Doubt  `json:"unclear,omitempty"`
}

// Doubt is why a host cannot tell what its agent is doing.
type Doubt string

const (
	DoubtTurn      Doubt = "turn"      // the screen is at rest, and nothing else says that the turn is over
	DoubtSuspended Doubt = "suspended" // a signal has stopped the agent's process
	DoubtScreen    Doubt = "screen"    // the input box is out of view, and no dialog is recognised
)

// Activity is what the agent is doing.
type Activity string

const (
	ActivityStarting Activity = "starting"
	// ActivityGreeting is a dialog before the agent was ever ready, such as folder trust.
	ActivityGreeting Activity = "greeting"
	ActivityIdle     Activity = "idle"
	ActivityWorking  Activity = "working"
	ActivityBlocked  Activity = "blocked"
)

// InputState is whether a host would take a message now, and if not, why.
type InputState string

const (
	InputOpen     InputState = "open"
	InputStarting InputState = "starting"
	InputTurn     InputState = "turn"
	InputDialog   InputState = "dialog"
	InputDraft    InputState = "draft"
	InputMenu     InputState = "menu"
	InputDelivery InputState = "delivery" // the last message has not been settled
	InputClosing  InputState = "closing"
)

// StateSource is a source of knowledge about what an agent is doing.
type StateSource string

const (
	FromStatus     StateSource = "osc7501"
	FromHooks      StateSource = "hooks"
	FromTitle      StateSource = "title"
	FromScreen     StateSource = "screen"
	FromTranscript StateSource = "transcript"
	FromOutput     StateSource = "output" // the foreground process and quiet output
)
