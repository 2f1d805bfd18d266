// Package api is the coordinator's socket protocol, and the client that speaks it.
//
// A client sends a [Request] and reads one [Response], any number of times. A
// request to subscribe or to follow events is answered for as long as the
// connection lasts.
//
// [Client] hides all of that. It connects by a [Route], which starts a coordinator
// when there is none. client_machine.go has its questions about files and agents,
// and wait*.go what it can wait for. Most changes are a [board.Command] given to [Client.Do], and
// commands.go lists those that a client may send. [View], [Message] and [Item] are
// what commands print; unlike the rows of package board, their fields are stable.
package api

import (
	"encoding/json"
	"errors"
	"time"

	"muster/board"
	"muster/internal/build"
	"muster/internal/config"
	"muster/internal/wire"
)

// Version rises only with a change that an older client could not ignore.
const Version = 1

// Hello returns this binary's opening frame.
func Hello() wire.Hello {
	stamp := build.Running()
	return wire.Hello{Protocol: "muster-coordinator", Version: Version, Release: stamp.Version, Built: stamp.Time, Strict: true}
}

// The protocol's frames.
const (
	FrameRequest  wire.Type = 1
	FrameResponse wire.Type = 2
	FrameRows     wire.Type = 3 // a page of the snapshot in the next response; see [SendPacked]
)

// Op is what a request asks for.
type Op string

// Each op uses the fields of [Request] that its comment names.
const (
	OpCommand   Op = "command"  // ID, From, RowVersion, Kind, Command; Env for those that may start a session
	OpStart     Op = "start"    // ID, From, Start, Env
	OpList      Op = "list"     // All; Ref, to have only the archived views whose name or id begins with it
	OpArchive   Op = "archive"  // the whole board, with the archived rows that a Live subscription leaves out
	OpPrunable  Op = "prunable" // OlderThan
	OpDigest    Op = "digest"   // Period
	OpHoldings  Op = "holdings"
	OpShow      Op = "show"      // Ref
	OpFind      Op = "find"      // Ref; only the view's id is wanted
	OpQueue     Op = "queue"     // Ref, All
	OpAddItem   Op = "add_item"  // ID, From, NewItem, Env
	OpImport    Op = "import"    // ID, From, Candidates, NewItem for what they share, Env
	OpItems     Op = "items"     // Item, or else All
	OpBrief     Op = "brief"     // Run
	OpSubscribe Op = "subscribe" // View or Item, or neither for the whole board; Live, Packed
	OpEvents    Op = "events"    // Ref, After, Follow
	OpStatus    Op = "status"
	OpHoldJobs  Op = "hold_jobs" // for as long as the connection lasts
	OpShutdown  Op = "shutdown"  // Replace, if a newer coordinator is about to start
)

// These look at the machine. Each has Env, and is the last request on its connection.
const (
	OpDiff           Op = "diff"            // View or Item
	OpRunCommand     Op = "run_command"     // View or Item
	OpActivity       Op = "activity"        // View
	OpAdoptable      Op = "adoptable"       // Agent, or none for all
	OpSurvey         Op = "survey"          // one of Dirs, Base
	OpSubdirectories Op = "subdirectories"  // one of Dirs
	OpIssues         Op = "issues"          // one of Dirs, Issues
	OpPullText       Op = "pull_text"       // View or Item
	OpPager          Op = "pager"           // one of Dirs
	OpFirstDirectory Op = "first_directory" // Dirs
)

// These look at the machine too, but go to [Route.Ask].
const (
	OpAgents  Op = "agents"
	OpExamine Op = "examine"
	OpSetUp   Op = "set_up" // Agent
)

// Request is one question or command.
type Request struct {
	Op         Op              `json:"op"`
	ID         board.CommandID `json:"id,omitempty"`
	From       board.ViewID    `json:"from,omitempty"`
	RowVersion int64           `json:"revision,omitempty"`
	Kind       board.Kind      `json:"kind,omitempty"`
	Command    json.RawMessage `json:"command,omitempty"`
	Start      Start           `json:"start,omitzero"`
	Env        Environment     `json:"env,omitempty"`
	Ref        string          `json:"ref,omitempty"`
	View       board.ViewID    `json:"view,omitempty"`
	Item       board.ItemID    `json:"item,omitempty"`
	Run        board.RunID     `json:"run,omitempty"`
	NewItem    NewItem         `json:"draft,omitzero"`
	All        bool            `json:"all,omitempty"`
	Dirs       []string        `json:"dirs,omitempty"`
	Base       string          `json:"base,omitempty"`
	Agent      string          `json:"agent,omitempty"`
	After      int64           `json:"after,omitempty"`
	Follow     bool            `json:"follow,omitempty"`
	Replace    bool            `json:"replace,omitempty"`
	Packed     bool            `json:"packed,omitempty"`
	// Live leaves the archive out of a snapshot of the whole board. An archived row is then sent
	// only if a live one depends on it, or before it changes.
	Live bool `json:"live,omitempty"`
	// OwnEnv has a relay fill in Env.
	OwnEnv bool `json:"own_env,omitempty"`
	// Strict has it refused if any of its fields is unknown.
	Strict bool `json:"strict,omitempty"`

	Issues     IssueQuery        `json:"issues,omitzero"`
	Candidates []board.Candidate `json:"candidates,omitempty"`

	OlderThan time.Duration `json:"older_than,omitempty"`
	Period    time.Duration `json:"period,omitempty"`
	Search    Search        `json:"search,omitzero"`
	Look      board.Look    `json:"look,omitzero"`
}

// Start asks for a new view.
type Start struct {
	config.Choice
	Name string `json:"name,omitempty"`
	// Dir is absolute by the time it is sent.
	Dir    string     `json:"dir"`
	Size   board.Size `json:"size,omitzero"`
	Prompt string     `json:"prompt,omitempty"`
	// Attach has the paths of files to go with the prompt.
	Attach []string `json:"attach,omitempty"`
	// Plan has the agent only plan what the prompt asks for.
	Plan bool `json:"plan,omitempty"`
	// Worktree gives it a branch and worktree of its own, from Base or else the
	// branch that is checked out.
	Worktree bool   `json:"worktree,omitempty"`
	Base     string `json:"base,omitempty"`
	// Fork is the view whose agent, directory and conversation it is to copy.
	Fork board.ViewID `json:"fork,omitempty"`
	// Adopt is a conversation of the chosen agent's that it is to carry on.
	Adopt board.Conversation `json:"adopt,omitzero"`
	// Topic is that conversation's title, after which the view is named by default.
	Topic string `json:"topic,omitempty"`
}

// NewItem asks for a new WorkItem. Its attachments name the files to copy in.
type NewItem struct {
	board.Contract
	board.Terms
	// Dir and the attachments are absolute by the time they are sent.
	Dir  string `json:"dir"`
	Base string `json:"base,omitempty"`
	// From is the view whose outcome and changes it takes over. That also gives the title, Dir and Base, if they are empty.
	From board.ViewID `json:"from,omitempty"`
	// Stated says which of these terms the person gave. The configuration gives the others.
	Stated struct{ Network, Sandbox bool } `json:"stated,omitzero"`
}

// Response answers a request.
type Response struct {
	board.Result
	// answered is set by the client once it knows what became of the request.
	answered bool

	Outlook Outlook `json:"outlook,omitzero"`
	// Error is a failure that is not a refusal, such as a full disk.
	Error    string        `json:"error,omitempty"`
	Views    []View        `json:"views,omitempty"`
	Messages []Message     `json:"messages,omitempty"`
	Items    []Item        `json:"items,omitempty"`
	Brief    string        `json:"brief,omitempty"`
	Update   Update        `json:"update,omitzero"`
	Events   []board.Event `json:"events,omitempty"`
	// More is set while further pages of events will follow.
	More   bool   `json:"more,omitempty"`
	Status Status `json:"status,omitzero"`

	// These answer the requests about the machine.
	Text          string         `json:"text,omitempty"`
	Names         []string       `json:"names,omitempty"`
	Survey        Survey         `json:"survey,omitzero"`
	Activity      Activity       `json:"activity,omitzero"`
	Conversations []Conversation `json:"conversations,omitempty"`
	Findings      []Finding      `json:"findings,omitempty"`

	Candidates []board.Candidate `json:"candidates,omitempty"`
	PullText   board.PullText    `json:"pull_text,omitzero"`

	Prunable Prunable      `json:"prunable,omitzero"`
	Holdings Holdings      `json:"holdings,omitzero"`
	Digest   *board.Digest `json:"digest,omitempty"`

	Hits    []Hit               `json:"hits,omitempty"`
	Passage *board.Passage      `json:"passage,omitempty"`
	Files   []board.ChangedFile `json:"files,omitempty"`
}

// partFor returns what to decode the answer to an op into. On first use
// encoding/json studies every type that a value can hold, and for a whole
// response that is a sixth of a short command's time.
func (r *Response) partFor(op Op) any {
	type outcome struct {
		*board.Result
		Error *string `json:"error"`
	}
	switch op {
	case OpCommand, OpFind:
		return &outcome{&r.Result, &r.Error}
	case OpList, OpShow:
		return &struct {
			outcome
			Views *[]View `json:"views"`
		}{outcome{&r.Result, &r.Error}, &r.Views}
	case OpSearch:
		return &struct {
			outcome
			Hits *[]Hit `json:"hits"`
		}{outcome{&r.Result, &r.Error}, &r.Hits}
	case OpSubscribe, OpEvents:
		return &struct {
			outcome
			Update *Update        `json:"update"`
			Events *[]board.Event `json:"events"`
			More   *bool          `json:"more"`
		}{outcome{&r.Result, &r.Error}, &r.Update, &r.Events, &r.More}
	default:
		return r
	}
}

// Failed is the response that carries an error.
func Failed(err error) Response {
	if refusal, ok := errors.AsType[*board.Refusal](err); ok {
		return Response{Result: board.Result{Refusal: refusal}}
	}
	return Response{Error: err.Error()}
}

// With returns the response with an error added, if there is one.
func (r Response) With(err error) Response {
	if err != nil {
		failed := Failed(err)
		r.Refusal, r.Error = failed.Refusal, failed.Error
	}
	return r
}

// Failure returns the response's error or refusal, if it has one.
func (r Response) Failure() error {
	if r.Error != "" {
		return errors.New(r.Error)
	}
	return r.Err()
}

// Update is one step of a subscription.
type Update struct {
	// Snapshot is set when the changes are the whole state: at the start, and
	// after the subscriber fell behind or was cut off.
	Snapshot bool          `json:"snapshot,omitempty"`
	Changes  board.Changes `json:"changes"`
	// Offline is set by the client, in an update of its own, when it has lost
	// the coordinator. A snapshot follows once there is one again.
	Offline error `json:"-"`
}

// Onto returns the state that the update makes of a subscriber's copy.
func (u Update) Onto(state *board.State) *board.State {
	if u.Snapshot || state == nil {
		return board.NewState(u.Changes)
	}
	state.Merge(u.Changes)
	return state
}

// Status describes the coordinator.
type Status struct {
	Version        string `json:"version"`
	CoordinatorPID int    `json:"coordinator_pid"`
	Database       string `json:"database"`
	Config         string `json:"config"`
	Views          int    `json:"views"`
	Sessions       int    `json:"sessions"`
	WorkPaused     bool   `json:"work_paused"`
	// LoggedOut holds the agents whose last login is known to have failed.
	LoggedOut []board.LoginFailure `json:"logged_out,omitempty"`
}
