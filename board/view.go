package board

import "time"

// View is a durable row on the board: one conversation with one agent in one
// directory. It holds facts; [State.Row] derives what is shown from them.
type View struct {
	ID ViewID `json:"id"`
	// RowVersion goes up with each change, so that a command can say which one it assumes.
	RowVersion int64     `json:"revision"`
	Name       string    `json:"name"`
	Dir        string    `json:"dir"`
	Branch     string    `json:"branch,omitempty"`
	Program    Program   `json:"program"`
	Size       Size      `json:"size"`
	Created    time.Time `json:"created"`
	Pinned     bool      `json:"pinned,omitempty"`
	Archived   bool      `json:"archived,omitempty"`
	// ArchivedAt is when it was last archived.
	ArchivedAt time.Time `json:"archived_at,omitzero"`

	// Environment names the owner-only file that holds the session's
	// environment. The secrets in it never pass through this package.
	Environment string `json:"environment,omitempty"`

	Verdict   Verdict   `json:"verdict,omitempty"`
	VerdictAt time.Time `json:"verdict_at,omitzero"`

	Conversation Conversation `json:"conversation,omitzero"`
	Left         Left         `json:"left,omitzero"`
	// Reply is the end of the agent's last reply.
	Reply    string   `json:"reply,omitempty"`
	Exchange Exchange `json:"exchange,omitzero"`
	// Failure is the error that ended the last turn, until another begins.
	Failure  Failure  `json:"failure,omitzero"`
	Recovery Recovery `json:"recovery,omitzero"`
	Session  Session  `json:"session"`

	// Parent is the view whose agent started it, if one did, or whose sidecar it is.
	Parent  ViewID  `json:"parent,omitempty"`
	Sidecar Sidecar `json:"sidecar,omitzero"`
	Ports   Ports   `json:"ports,omitzero"`
	// A Run's view has its Item, Run and Role. Continues is set if its first
	// session carries on an earlier conversation.
	Item      ItemID `json:"item,omitempty"`
	Run       RunID  `json:"run,omitempty"`
	Role      Role   `json:"role,omitempty"`
	Continues bool   `json:"continues,omitempty"`
	// Forks is set while Conversation is still another's, which the next session
	// is to copy.
	Forks    bool          `json:"forks,omitempty"`
	Approach ApproachStage `json:"planning,omitempty"`

	// Unread is set when a turn has ended with nobody attached.
	Unread bool  `json:"unread,omitempty"`
	Alert  Alert `json:"alert,omitzero"`
	// Reference is the issue or pull request that was last named.
	Reference string `json:"reference,omitempty"`

	// Place is set if the view has a worktree of its own, and Prepared while
	// that exists.
	Place      Place      `json:"place,omitzero"`
	RepoConfig RepoConfig `json:"recipe,omitzero"`
	Prepared   bool       `json:"prepared,omitempty"`
	Cleanup    Cleanup    `json:"cleanup,omitzero"`
	Merging    Merging    `json:"merging,omitzero"`
	// Landing is what the person asked of the latest merge.
	Landing Landing `json:"landing,omitempty"`
	// MergeRefused says why the last merge did not land.
	MergeRefused string  `json:"merge_refused,omitempty"`
	Pulling      Pulling `json:"pulling,omitzero"`
	Pull         Pull    `json:"pull,omitzero"`

	Drift    Drift    `json:"drift,omitzero"`
	Updating Updating `json:"updating,omitzero"`

	// Usage is what it has used itself: not what a fork's original had, or an earlier Run.
	Usage   Usage         `json:"usage,omitzero"`
	Meter   Meter         `json:"-"`
	Windows []UsageWindow `json:"windows,omitempty"`
	Limited Limited       `json:"limited,omitzero"`
	// TurnEnded and MergedAt are when those last happened.
	TurnEnded time.Time `json:"turn_ended,omitzero"`
	MergedAt  time.Time `json:"merged_at,omitzero"`

	// Since is when the view last changed between working, waiting and resting.
	Since time.Time `json:"since"`
}

// SessionID names the view's latest session.
func (v *View) SessionID() SessionID { return SessionID{View: v.ID, Instance: v.Session.Instance} }

// SameWork reports whether no turn has begun or ended between two versions of a view.
func (v *View) SameWork(other *View) bool {
	return v.Since.Equal(other.Since) && v.Reply == other.Reply && v.Session.Offers == other.Session.Offers
}

// Verdict is the person's explicit decision about a view.
type Verdict string

const (
	VerdictDone Verdict = "done"
	VerdictHeld Verdict = "held"
)

// Program is what a view runs.
type Program struct {
	// Agent is a built-in or configured agent, [AgentShell] or [AgentCommand].
	Agent string   `json:"agent"`
	Argv  []string `json:"argv"`
	// ResumeArgv replaces Argv after a configured agent's first session.
	ResumeArgv []string `json:"resume_argv,omitempty"`
	Model      string   `json:"model,omitempty"`
	Effort     string   `json:"effort,omitempty"`
	// Resumes is whether a new session carries on the old one's conversation.
	Resumes bool   `json:"resumes,omitempty"`
	Access  Access `json:"access,omitempty"`
	// Allowed are shell commands that a writer may run without asking.
	Allowed []string `json:"allowed,omitempty"`
	// Containment is set on a Run's program, and on those of a [Staff].
	Containment Containment `json:"containment,omitempty"`
	// Granted is what a contained writer may do outside its worktree.
	Granted []Reach `json:"granted,omitempty"`
	// ByDefault marks a member of a [Staff] that the configuration does not name.
	ByDefault bool `json:"by_default,omitempty"`
}

// Access is what an agent may do without a dialog. The zero value leaves that
// to the person's own settings.
type Access string

const (
	AccessWrite Access = "write" // at least edit files
	AccessRead  Access = "read"  // look, and change nothing
	AccessOwn   Access = "own"   // the person's own again, after AccessRead, which an agent may remember
)

// The two programs that are not agents.
const (
	AgentShell   = "shell"
	AgentCommand = "command"
)

// Plain reports whether the program is a shell or command rather than an agent.
func (p Program) Plain() bool { return p.Agent == AgentShell || p.Agent == AgentCommand }

// Builtin reports whether muster knows the agent, and so can read its replies.
// Only such a one resumes without being told how.
func (p Program) Builtin() bool { return p.Resumes && len(p.ResumeArgv) == 0 }

// Size is a terminal's size in cells.
type Size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// DefaultSize is the size of a session that nobody has asked a size for.
var DefaultSize = Size{Cols: 120, Rows: 40}

// Conversation is the agent's own name for a conversation, and where it keeps it.
type Conversation struct {
	ID         string `json:"id"`
	Transcript string `json:"transcript,omitempty"`
}

// Recovery counts what muster has tried by itself since the last good turn.
type Recovery struct {
	Restarts   int       `json:"restarts,omitempty"`
	RestartAt  time.Time `json:"restart_at,omitzero"`
	Retries    int       `json:"retries,omitempty"`
	LimitWaits int       `json:"limit_waits,omitempty"`
}

// Failure is a provider error that ended a turn.
type Failure struct {
	Kind    FailureKind `json:"kind"`
	Message string      `json:"message,omitempty"`
	// Until is when the provider said to try again, if it did.
	Until time.Time `json:"until,omitzero"`
}

// FailureKind decides whether a turn is tried again.
type FailureKind string

const (
	FailureTransient FailureKind = "transient" // rate limit, server error, network
	FailureLimit     FailureKind = "limit"     // the account's usage limit
	FailureAuth      FailureKind = "auth"
	FailureCredit    FailureKind = "credit" // credits or a spend cap ran out, which no wait mends
	FailureContext   FailureKind = "context"
	FailurePolicy    FailureKind = "policy"
	FailureOther     FailureKind = "other"
)
