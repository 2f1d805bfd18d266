package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/digest"
	"muster/internal/home"
	"muster/internal/textutil"
)

var stateStyles = map[board.ViewState]style{
	board.StateStarting: cyan, board.StateWorking: cyan, board.StateNeedsInput: yellow,
	board.StateFailed: red, board.StateStopped: faint, board.StateHeld: faint, board.StateDone: green,
}

func (o *output) state(v api.View) string { return o.cell(stateStyles[v.State], stateText(v)) }

func stateText(v api.View) string {
	switch {
	case v.Archived:
		return string(v.State) + " (archived)"
	case v.Reason != "":
		return fmt.Sprintf("%s (%s)", v.State, v.Reason)
	}
	return string(v.State)
}

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show VIEW", Short: "Describe a view",
		Long: "Describe a view: its state and how muster knows it, its processes and the\nagent's last reply.",
		Args: asInUse, ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, args []string) error {
			view, err := a.client.Show(ctx, args[0])
			if err != nil {
				return err
			}
			return a.emit(view, func() { a.printView(view) })
		}),
	}
}

func (o *output) printView(v api.View) {
	name, approach, delivery := o.cell(bold, v.Name), "", ""
	if v.Pinned {
		name += " (pinned)"
	}
	if v.Unread {
		name += " (unread)"
	}
	if v.AwaitsApproach {
		approach = "not approved yet; follow-ups are changes to it"
	}
	if v.StateSource == board.FromOutput {
		delivery = "best effort: the program reports no state, so a follow-up could land in a dialog"
	}
	parent := field{"started by", o.id(v.Parent)}
	if v.Sidecar != "" {
		parent = field{string(v.Sidecar) + " of", board.Plain(v.SidecarOf)}
	}
	o.fields(
		field{"view", o.id(v.ID) + " " + name},
		field{"state", o.state(v) + " for " + textutil.Age(time.Since(v.Since))},
		field{"summary", board.Plain(v.Summary)},
		field{"background", board.Plain(v.Background)},
		field{"plan", approach},
		field{"queue", queueText(v)},
		parent,
		field{"agent", board.Plain(v.Agent + " " + v.Model + " " + v.Effort)},
		field{"command", textutil.CommandLine(v.Command)},
		field{"directory", board.Plain(home.Abbreviate(v.Dir))},
		field{"ports", portsText(v.Port, v.Address)},
		field{"branch", board.Plain(v.Branch)},
		field{"behind", behindText(v.BaseFacts, v.Base)},
		field{"base", o.cell(yellow, v.BaseWarning)},
		field{"tokens", exactTokens(v.Usage)},
		field{"allowance", digest.Windows(v.Windows, time.Now())},
		field{"kept", board.Plain(v.Kept)},
		field{"reference", otherReference(v)},
		field{"request", pullText(v.Pull)},
		field{"mode", board.Plain(v.Mode)},
		field{"conversation", board.Plain(v.Conversation)},
		field{"session", sessionText(v)},
		field{"state source", cmp.Or(api.StateSources[v.StateSource], "none yet")},
		field{"degraded", o.cell(yellow, v.Degraded)},
		field{"gate", delivery},
	)
	if v.Dialog != nil {
		o.printDialog(*v.Dialog)
	}
	if reply := strings.TrimSpace(board.Printable(v.Reply)); reply != "" && reply != v.Summary {
		o.println("\n" + reply)
	}
}

func queueText(v api.View) string {
	switch {
	case v.Queued == 0:
		return ""
	case v.Paused > 0:
		return fmt.Sprintf("%s, %d paused", textutil.Count(v.Queued, "message"), v.Paused)
	}
	return textutil.Count(v.Queued, "message")
}

func sessionText(v api.View) string {
	switch {
	case v.AgentPID != 0:
		return fmt.Sprintf("pid %d, under host %d", v.AgentPID, v.HostPID)
	case v.Parked:
		return "parked; it resumes when you attach or send"
	}
	return "none"
}

// otherReference leaves out a pull request that has a line of its own.
func otherReference(v api.View) string {
	if v.Reference == v.Pull.URL {
		return ""
	}
	return board.Plain(v.Reference)
}
