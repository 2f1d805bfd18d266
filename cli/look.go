package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/human"
)

func (a *app) lsCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "ls [WORD]...", Short: "List the views", SuggestFor: []string{"list", "ps"},
		Long: `List the views. As in the board's filter, each WORD must occur in a view's id,
name, summary, directory, branch, agent or reference, and one that begins with
"state:" names states or groups, or the start of them.`,
		Example: "  muster ls state:needs\n  muster ls codex api state:idle,archived",
		Args:    asInUse, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(ctx context.Context, words []string) error {
			views, err := a.listViews(ctx, words, all)
			if err != nil {
				return err
			}
			return a.emit(list(views), func() {
				if len(words) > 0 && len(views) == 0 {
					a.hint("No view matches.")
					return
				}
				a.printViews(slices.DeleteFunc(views, func(v api.View) bool { return v.RunEnded && !all }))
			})
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "include archived views, and those of ended Runs")
	return cmd
}

func (o *output) printViews(views []api.View) {
	if len(views) == 0 {
		o.hint(`No views yet. Start one with: muster new "a task"`)
		return
	}
	var rows [][]string
	for _, v := range views {
		queued := ""
		if v.Queued > 0 {
			queued = strconv.Itoa(v.Queued)
		}
		rows = append(rows, []string{
			o.cell(faint, v.ID), o.cell(bold, v.Name), o.cell(plain, v.Agent), o.state(v),
			o.cell(faint, human.Age(time.Since(v.Since))), queued, o.summary(v),
		})
	}
	o.table("ID NAME AGENT STATE FOR QUEUED SUMMARY", rows)
}

// summary puts first what must not be cut off.
func (o *output) summary(v api.View) string {
	var words []string
	if v.Unread {
		words = append(words, o.paint(yellow, "[unread]"))
	}
	if v.Planning && v.Reason != board.ReasonPlan {
		words = append(words, o.paint(cyan, "[planning]"))
	}
	if short := board.ShortReference(v.Reference); short != "" {
		words = append(words, o.paint(faint, "["+short+"]"))
	}
	return strings.Join(append(words, board.Plain(v.Summary)), " ")
}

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

var stateSources = map[board.Evidence]string{
	board.EvidenceStatus: "the program's status reports (OSC 7501)",
	board.EvidenceHooks:  "the agent's hooks",
	board.EvidenceTitle:  "the window title",
	board.EvidenceOutput: "the foreground process and quiet output",
}

func (o *output) printView(v api.View) {
	name, plan, gate := o.cell(bold, v.Name), "", ""
	if v.Pinned {
		name += " (pinned)"
	}
	if v.Unread {
		name += " (unread)"
	}
	if v.Planning {
		plan = "not approved yet; follow-ups are changes to it"
	}
	if v.StateSource == board.EvidenceOutput {
		gate = "best effort: the program reports no state, so a follow-up could land in a dialog"
	}
	o.fields(
		field{"view", v.ID.String() + " " + name},
		field{"state", o.state(v) + " for " + human.Age(time.Since(v.Since))},
		field{"summary", board.Plain(v.Summary)},
		field{"plan", plan},
		field{"queue", queueText(v)},
		field{"agent", board.Plain(v.Agent + " " + v.Model + " " + v.Effort)},
		field{"command", commandLine(v.Command)},
		field{"directory", board.Plain(home.Abbreviate(v.Dir))},
		field{"branch", board.Plain(v.Branch)},
		field{"reference", board.Plain(v.Reference)},
		field{"conversation", board.Plain(v.Conversation)},
		field{"session", sessionText(v)},
		field{"state source", cmp.Or(stateSources[v.StateSource], "none yet")},
		field{"degraded", o.cell(yellow, v.Degraded)},
		field{"gate", gate},
	)
	if reply := strings.TrimSpace(board.Printable(v.Reply)); reply != "" && reply != v.Summary {
		o.println("\n" + reply)
	}
}

func queueText(v api.View) string {
	switch {
	case v.Queued == 0:
		return ""
	case v.Paused > 0:
		return fmt.Sprintf("%s, %d paused", human.Count(v.Queued, "message"), v.Paused)
	}
	return human.Count(v.Queued, "message")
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

// commandLine quotes the arguments whose ends would be unclear.
func commandLine(argv []string) string {
	words := slices.Clone(argv)
	for i, word := range words {
		if quoted := strconv.Quote(word); word == "" || strings.Contains(word, " ") || quoted != `"`+word+`"` {
			words[i] = quoted
		}
	}
	return strings.Join(words, " ")
}

func (a *app) waitCommand() *cobra.Command {
	var states []board.ViewState
	var limit time.Duration
	cmd := &cobra.Command{
		Use: "wait VIEW", Short: "Wait until a view is in a state",
		Long: `Wait until a view is in one of the states, and print which. A view counts as
idle only once no message is in flight or waiting, paused ones aside.`,
		Example: "  muster wait fix-login --state idle,needs_input,failed --timeout 10m",
		Args:    asInUse, ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, args []string) error { return a.wait(ctx, args[0], states, limit) }),
	}
	choiceFlag(cmd, &states, "state", board.ViewStates, "the `STATES` to wait for, with commas")
	timeoutFlag(cmd, &limit)
	cobra.CheckErr(cmd.MarkFlagRequired("state"))
	return cmd
}

func (a *app) wait(ctx context.Context, ref string, states []board.ViewState, limit time.Duration) error {
	id, err := a.viewID(ctx, ref)
	if err != nil {
		return err
	}
	state, err := a.await(ctx, id, limit, func(state *board.State, v *board.View) (bool, error) {
		row := state.Row(v)
		return slices.Contains(states, row.State) && (row.State != board.StateIdle || row.AtRest), nil
	}, func(state *board.State) string {
		v := describeView(state, id)
		return strings.TrimSuffix(v.Name+" is "+stateText(v)+": "+v.Summary, ": ")
	})
	if err != nil {
		return err
	}
	view := describeView(state, id)
	return a.emit(view, func() { a.println(view.State) })
}
