package api

import (
	"fmt"
	"time"

	"muster/board"
)

// Item is a WorkItem as commands print it. Scripts depend on these names.
type Item struct {
	ID          board.ItemID     `json:"id"`
	Machine     string           `json:"machine" far:"machine"`
	Title       string           `json:"title"`
	Goal        string           `json:"goal"`
	Criteria    []string         `json:"criteria"`
	Checks      []string         `json:"checks"`
	Attachments []string         `json:"attachments"`
	Phase       board.Phase      `json:"phase"`
	Standing    board.Standing   `json:"standing"`
	Cause       board.ItemCause  `json:"cause"`
	Detail      string           `json:"detail"`
	Reason      string           `json:"reason"`
	Summary     string           `json:"summary"`
	Workflow    board.Workflow   `json:"workflow"`
	Risk        board.Risk       `json:"risk"`
	Agent       string           `json:"agent"`
	Reviewer    string           `json:"reviewer"`
	Priority    int              `json:"priority"`
	After       []board.ItemID   `json:"after"`
	On          board.ItemID     `json:"on"`
	From        board.ViewID     `json:"from,omitempty"`
	Issue       board.Issue      `json:"issue,omitzero"`
	Merge       bool             `json:"merge"`
	PR          bool             `json:"pr"`
	Dir         string           `json:"dir"`
	Isolated    bool             `json:"isolated"`
	Base        string           `json:"base"`
	Branch      string           `json:"branch"`
	Worktree    string           `json:"worktree"`
	Port        int              `json:"port"`
	Address     string           `json:"address,omitempty"`
	Commit      string           `json:"commit"`
	Message     string           `json:"message"`
	Kept        string           `json:"kept,omitempty"`
	Reference   string           `json:"reference,omitempty"`
	Pull        board.PullStatus `json:"pull,omitzero"`
	Usage       board.Usage      `json:"usage"`
	MaxTokens   int64            `json:"max_tokens"`
	Size        board.ChangeSize `json:"size,omitzero"`
	Thinking    bool             `json:"thinking"`
	Archived    bool             `json:"archived"`
	RowVersion  int64            `json:"revision"`
	Created     time.Time        `json:"created"`
	Since       time.Time        `json:"since"`

	BaseFacts

	Permissions board.Permissions `json:"permissions"`
	Network     bool              `json:"network"`
	Sandbox     bool              `json:"sandbox"`
	Denied      []board.Reach     `json:"denied"`
	Granted     []board.Reach     `json:"granted"`

	Actions      []Action           `json:"actions"`
	Runs         []Run              `json:"runs"`
	Findings     []board.Finding    `json:"findings"`
	CheckResults []board.CheckRow   `json:"check_results"`
	Warnings     []board.Warning    `json:"warnings"`
	Assessments  []board.Assessment `json:"assessments"`
	Disputes     []board.Argument   `json:"disputes"`
	Overruled    []string           `json:"overruled"`
	Conversation []board.Remark     `json:"conversation"`
	PlanChanges  []board.PlanChange `json:"plans"`
	Failovers    []board.Failover   `json:"failovers"`
	LimitWaits   []board.LimitWait  `json:"limit_waits"`
}

// Action is an Action as commands print it.
type Action struct {
	ID         board.ActionID     `json:"id"`
	Kind       board.ActionKind   `json:"kind"`
	Status     board.ActionStatus `json:"status"`
	Generation int                `json:"generation"`
	DependsOn  []board.ActionID   `json:"depends_on"`
	Objective  string             `json:"objective"`
	Summary    string             `json:"summary"`
	Detail     string             `json:"detail,omitempty"`
	Guidance   []string           `json:"guidance,omitempty"`
	Result     string             `json:"result,omitempty"`
	Question   string             `json:"question,omitempty"`
	Commit     string             `json:"commit,omitempty"`
	Checks     []board.Check      `json:"checks,omitempty"`
}

// Run is a Run as commands print it.
type Run struct {
	ID         board.RunID     `json:"id"`
	Action     board.ActionID  `json:"action"`
	View       board.ViewID    `json:"view"`
	Agent      string          `json:"agent"`
	Model      string          `json:"model,omitempty"`
	Role       board.Role      `json:"role"`
	Epoch      int             `json:"epoch"`
	Generation int             `json:"generation"`
	Status     board.RunStatus `json:"status"`
	Note       string          `json:"note,omitempty"`
	BriefSHA   string          `json:"brief_sha256,omitempty"`
	Report     *board.Report   `json:"report,omitempty"`
	Started    time.Time       `json:"started"`
	Ended      time.Time       `json:"ended,omitzero"`

	Containment board.Containment `json:"containment,omitempty"`
	Denied      []board.Reach     `json:"denied,omitempty"`
}

// ItemOf describes a WorkItem. Its lists are never null.
func ItemOf(state *board.State, it *board.Item) Item {
	row := state.ItemRow(it)
	item := Item{
		ID: it.ID, Title: it.Title, Goal: it.Goal, Criteria: list(it.Criteria), Checks: list(it.Checks),
		Attachments: list(it.Attachments), Phase: it.Phase, Standing: row.Standing, Reason: row.Reason, Summary: row.Summary,
		Workflow: it.Workflow, Risk: it.Risk, Priority: it.Priority, After: list(it.After), On: it.On, From: it.Origin.View, Merge: it.AutoMerge, PR: it.PR,
		Dir: it.Place.Dir, Isolated: it.Place.Isolated(), Base: it.Place.Base, Branch: it.Place.Branch,
		Worktree: it.Place.Worktree, Commit: it.Commit(), Reference: it.Reference, Thinking: it.Thinking() != nil,
		Agent: it.Writer, Reviewer: it.ReviewedBy, Issue: it.Issue, Pull: it.ShownPull(),
		Archived: it.Archived, RowVersion: it.RowVersion, Created: it.Created, Since: it.Since,
		Actions: []Action{}, Runs: []Run{}, Findings: list(it.Findings), Conversation: list(it.Conversation), PlanChanges: list(it.PlanChanges),
		Warnings: list(it.Warnings()), Assessments: list(it.Assessments()), Disputes: list(it.Arguments()),
		Overruled: list(it.Overruling.Objections), Message: it.LandingMessage(), Kept: it.Cleanup.Note(),
		Failovers: list(it.Failovers), LimitWaits: list(it.LimitWaits),
		Permissions: it.Permissions, Network: it.Network, Sandbox: it.Sandbox, Denied: list(it.Denied()), Granted: list(it.Granted),
		BaseFacts: baseFactsOf(it.Place, it.Drift, it.Behind()),
		Cause:     row.Cause, Detail: row.Detail, CheckResults: list(it.CheckRows()),
		Port: it.Ports.First, Address: it.Ports.Address(),
		Usage: state.UsageOf(it), MaxTokens: it.MaxTokens, Size: it.Inspection.Size,
	}
	for _, a := range it.Actions {
		item.Actions = append(item.Actions, Action{
			ID: a.ID, Kind: a.Kind, Status: a.Status, Generation: a.Generation, DependsOn: list(a.DependsOn), Objective: a.Objective,
			Summary: state.ActionSummary(it, a), Detail: state.ActionDetail(it, a),
			Guidance: a.Guidance, Result: a.Result, Question: a.Asked(), Commit: a.Commit, Checks: a.Checks,
		})
	}
	for _, r := range it.Runs {
		item.Runs = append(item.Runs, Run{
			ID: r.ID, Action: r.Action, View: r.View, Agent: r.Program.Agent, Model: r.Program.Model, Role: r.Role,
			Epoch: r.Epoch, Generation: r.Generation, Status: r.Status, Note: r.Note, BriefSHA: r.BriefSHA,
			Report: r.Report, Started: r.Started, Ended: r.Ended, Containment: r.Program.Containment, Denied: r.Denied,
		})
	}
	return item
}

func list[T any](values []T) []T {
	if values == nil {
		return []T{}
	}
	return values
}

// Stands says where an item stands, and why.
func (it Item) Stands() string {
	standing := fmt.Sprintf("%s is %s", it.ID, it.Phase)
	if it.Detail != "" {
		standing += ": " + it.Detail
	}
	return standing
}
