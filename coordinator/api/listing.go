package api

import (
	"time"

	"muster/board"
)

// View is a view as commands print it. Scripts depend on these names.
type View struct {
	ID             board.ViewID        `json:"id"`
	Machine        string              `json:"machine" far:"machine"`
	Name           string              `json:"name"`
	Agent          string              `json:"agent"`
	Dir            string              `json:"dir"`
	Branch         string              `json:"branch"`
	State          board.ViewState     `json:"state"`
	Group          board.Group         `json:"group"`
	Reason         board.Reason        `json:"reason"`
	Summary        string              `json:"summary"`
	Queued         int                 `json:"queued"`
	Paused         int                 `json:"paused"`
	Conversation   string              `json:"conversation"`
	HostPID        int                 `json:"host_pid"`
	AgentPID       int                 `json:"agent_pid"`
	WorkItem       string              `json:"work_item" far:"id"`
	Pinned         bool                `json:"pinned"`
	Archived       bool                `json:"archived"`
	RowVersion     int64               `json:"revision"`
	Instance       board.Instance      `json:"instance"`
	Created        time.Time           `json:"created"`
	Since          time.Time           `json:"since"`
	StateSource    board.StateSource   `json:"state_source"`
	Degraded       string              `json:"degraded,omitempty"`
	Background     string              `json:"background,omitempty"`
	Parked         bool                `json:"parked,omitempty"`
	Unread         bool                `json:"unread"`
	AwaitsApproach bool                `json:"planning,omitempty"`
	Reference      string              `json:"reference,omitempty"`
	Model          string              `json:"model,omitempty"`
	Effort         string              `json:"effort,omitempty"`
	Mode           string              `json:"mode,omitempty"`
	Usage          board.Usage         `json:"usage"`
	Windows        []board.UsageWindow `json:"windows,omitempty"`

	// Base is set if it has a worktree of its own.
	Base string `json:"base,omitempty"`
	BaseFacts

	Pull board.PullStatus `json:"pull,omitzero"`

	// Parent is the view whose agent started it, or whose sidecar it is.
	Parent board.ViewID `json:"parent"`
	// Sidecar is set on the shell, or the running project, of the row that SidecarOf names.
	Sidecar   board.SidecarKind `json:"sidecar,omitempty"`
	SidecarOf string            `json:"sidecar_of,omitempty" far:"id"`
	Port      int               `json:"port"`
	Address   string            `json:"address,omitempty"`
	// Dialog is the open one, if any.
	Dialog *Dialog `json:"dialog,omitempty"`
	// RunEnded is set on the view of a Run that is over, which takes no more input.
	RunEnded bool `json:"run_ended,omitempty"`
	// Kept says what archiving left of its worktree or set aside, because it would have been lost.
	Kept string `json:"kept,omitempty"`

	// Only show gives these.
	Command []string `json:"command,omitempty"`
	Reply   string   `json:"reply,omitempty"`
}

// SessionID names the view's latest session.
func (v View) SessionID() board.SessionID { return board.SessionID{View: v.ID, Instance: v.Instance} }

// ViewOf describes a view.
func ViewOf(state *board.State, v *board.View) View {
	program := v.Left.Resumed(v.Program)
	row, session, run := state.Row(v), v.Session, state.RunOf(v)
	return View{
		ID: v.ID, Name: v.Name, Agent: v.Program.Agent, Dir: v.Dir, Branch: v.Branch,
		State: row.State, Group: row.Group, Reason: row.Reason, Summary: row.Summary, Queued: row.Queued, Paused: row.Paused,
		Conversation: v.Conversation.ID, HostPID: session.HostPID, AgentPID: session.AgentPID,
		Sidecar: v.Sidecar.Kind, SidecarOf: v.Owner().String(), Port: v.Ports.First, Address: v.Ports.Address(),
		Parent: v.Parent, WorkItem: v.Item.String(), RunEnded: run != nil && !run.Live(), Kept: v.Cleanup.Note(),
		Unread: v.Unread, Reference: v.Reference, Pull: v.ShownPull(), AwaitsApproach: v.Approach != "",
		Pinned: v.Pinned, Archived: v.Archived, RowVersion: v.RowVersion, Instance: session.Instance,
		Created: v.Created, Since: v.Since, Dialog: dialogOf(session),
		StateSource: session.Status.Source, Degraded: session.Status.Degraded, Background: session.Background(),
		Base: v.Place.Base, BaseFacts: baseFactsOf(v.Place, v.Drift, v.Behind()),
		Parked: session.Ending == board.EndParked,
		Model:  program.Model, Effort: program.Effort, Mode: v.Left.Mode, Usage: v.Usage, Windows: v.Windows,
	}
}

// Message is a message as commands print it. Scripts depend on these names.
type Message struct {
	ID      board.MessageID    `json:"id"`
	View    board.ViewID       `json:"view"`
	Text    string             `json:"text"`
	Files   []board.File       `json:"files"`
	Author  board.Source       `json:"author"`
	Stage   board.Stage        `json:"stage"`
	Reason  string             `json:"reason"`
	Cause   board.MessageCause `json:"cause,omitempty"`
	Paused  bool               `json:"paused"`
	Command bool               `json:"command"`
	Attempt int                `json:"attempt"`
	Created time.Time          `json:"created"`
}

// MessageOf describes a message.
func MessageOf(state *board.State, m *board.Message) Message {
	return Message{
		ID: m.ID, View: m.View, Text: m.Text, Files: append([]board.File{}, m.Files...), Author: m.Author, Stage: m.Stage, Reason: state.Why(m),
		Cause: m.Cause, Paused: m.Paused, Command: m.Command, Attempt: m.Attempt, Created: m.Created,
	}
}
