package board

import (
	"cmp"
	"time"
)

// Run is one agent's attempt at an Action, or one turn of the lead. It does not
// change once it has ended.
type Run struct {
	ID   RunID `json:"id"`
	Role Role  `json:"role"`
	// Action is empty for the lead.
	Action     ActionID `json:"action,omitempty"`
	Generation int      `json:"generation,omitempty"`
	Epoch      int      `json:"epoch"`
	Program    Program  `json:"program"`
	// OwnWorktree is its Action's, as it was at the claim.
	OwnWorktree bool `json:"apart,omitempty"`
	// Port is the first of its worktree's.
	Port int `json:"port,omitempty"`

	Status RunStatus `json:"status"`
	// Ending is the status that a closing Run will have, and Note says why.
	Ending RunStatus `json:"ending,omitempty"`
	Note   string    `json:"note,omitempty"`
	// NoRetry is set on a failure that another attempt would only repeat.
	NoRetry bool      `json:"hopeless,omitempty"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`

	// These are set once its workspace is ready. Commit is where it starts, and
	// Tree identifies the content there.
	View   ViewID `json:"view,omitempty"`
	Commit string `json:"commit,omitempty"`
	Tree   string `json:"tree,omitempty"`
	// BriefSHA is the SHA-256 of its brief, and Brief the message that carries it.
	BriefSHA string    `json:"brief_sha,omitempty"`
	Brief    MessageID `json:"brief,omitempty"`

	Report   *Report   `json:"report,omitempty"`
	Reported time.Time `json:"reported,omitzero"`
	// Problem is what the validator said of its last refused report.
	Problem     string `json:"problem,omitempty"`
	Corrections int    `json:"corrections,omitempty"`
	// Account is the reply that was first corrected, which tells what it did.
	Account string `json:"account,omitempty"`

	// Denied is what its sandbox was seen to refuse.
	Denied []Reach `json:"denied,omitempty"`
	// Typed are the prompts that the person gave it while attached.
	Typed []string `json:"typed,omitempty"`

	Turn LeadTurn `json:"turn,omitzero"`
}

// LeadTurn is what a Run of the lead is about.
type LeadTurn struct {
	// Remark counts, from 1, to the person's remark that it answers. Otherwise
	// Recovers is the Action that has failed.
	Remark   int      `json:"remark,omitempty"`
	Recovers ActionID `json:"recovers,omitempty"`
	// Saw identifies the contract and graph that its snapshot showed.
	Saw string `json:"saw,omitempty"`
	// Again is set if the first decision on the matter came too late.
	Again bool `json:"again,omitempty"`
}

// Role is what an agent is in a Run.
type Role string

const (
	RolePlan      Role = "plan"
	RoleResearch  Role = "research"
	RoleImplement Role = "implement"
	RoleReview    Role = "review"
	RoleLead      Role = "lead"
)

// Roles lists them all.
var Roles = []Role{RolePlan, RoleResearch, RoleImplement, RoleReview, RoleLead}

// Staff holds, for each role, the programs that may fill it, best first.
type Staff map[Role][]Program

// Identity is what makes one agent's judgement independent of another's.
type Identity struct {
	Agent string `json:"agent"`
	Model string `json:"model,omitempty"`
}

// Identity returns who the program is.
func (p Program) Identity() Identity { return Identity{Agent: p.Agent, Model: p.Model} }

// differs is true only for what is known to differ: a default model may be any.
func (a Identity) differs(b Identity) bool {
	return a.Agent != b.Agent || a.Model != "" && b.Model != "" && a.Model != b.Model
}

func (a Identity) String() string {
	if a.Model == "" {
		return a.Agent
	}
	return a.Agent + ":" + a.Model
}

// RunStatus is how far a Run has come.
type RunStatus string

const (
	RunPreparing RunStatus = "preparing" // claimed; its workspace is being made
	RunRunning   RunStatus = "running"
	RunClosing   RunStatus = "closing" // its session is ending, and then its work is committed

	RunSucceeded RunStatus = "succeeded"
	RunFailed    RunStatus = "failed"
	RunBlocked   RunStatus = "blocked"
	RunReplaced  RunStatus = "replaced" // what it was asked, or shown, no longer holds
	RunCancelled RunStatus = "cancelled"
)

// Live reports whether the Run still holds its lease.
func (r *Run) Live() bool {
	return r.Status == RunPreparing || r.Status == RunRunning || r.Status == RunClosing
}

// Brief is all that a Run was told. It is stored once and never loaded.
type Brief struct {
	Run  RunID
	Text string
}

// Label names what a Run is for.
func (r *Run) Label() string { return label(r.Action, r.Role) }

func label(action ActionID, role Role) string { return cmp.Or(string(action), string(role)) }
