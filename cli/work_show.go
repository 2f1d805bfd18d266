package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/textutil"
)

func (a *app) workShowCommand() *cobra.Command {
	return a.onItem(&cobra.Command{
		Use: "show ITEM", Short: "Describe an item",
		Long: "Describe an item: its contract, Actions, checks, findings, conversation and Runs,\nand every change to its plan.",
	}, func(ctx context.Context, id board.ItemID, _ []string) error {
		item, err := a.client.Item(ctx, id)
		if err != nil {
			return err
		}
		if !a.json && item.Worktree != "" { // a person is told of it only while there is one to go to
			if item.Worktree, err = a.client.FirstDirectory(ctx, item.Worktree); err != nil {
				return err
			}
		}
		return a.emit(item, func() { a.printItem(item) })
	})
}

func (o *output) printItem(it api.Item) {
	place := home.Abbreviate(it.Dir)
	if !it.Isolated {
		place += " (not isolated: it is not in git, so agents write there)"
	}
	o.fields(
		field{"item", o.id(it.ID) + " " + o.cell(bold, it.Title)},
		field{"phase", o.phase(it) + " for " + textutil.Age(time.Since(it.Since))},
		field{"reason", o.sentence(it.Detail)},
		field{"terms", o.termsText(it)},
		field{"from", o.id(it.From)},
		field{"issue", it.Issue.String()},
		field{"denied", board.Plain(board.NameReaches(it.Denied))},
		field{"allowed", board.Plain(board.NameReaches(it.Granted))},
		field{"directory", board.Plain(place)},
		field{"branch", board.Plain(strings.TrimSuffix(it.Branch+" from "+it.Base, " from "))},
		field{"behind", behindText(it.BaseFacts, it.Base)},
		field{"base", o.cell(yellow, it.BaseWarning)},
		field{"request", pullText(it.Pull)},
		field{"worktree", board.Plain(home.Abbreviate(it.Worktree))},
		field{"ports", portsText(it.Port, it.Address)},
		field{"tokens", exactTokens(it.Usage)},
		field{"revision", fmt.Sprint(it.RowVersion)},
	)
	o.section("Goal", o.paragraph(it.Goal, 0))
	o.section("Overruled", o.bullets(it.Overruled))
	o.section("Warnings", o.warningLines(it.Warnings))
	o.section("Criteria", o.criterionLines(it))
	o.section("Attachments", o.bullets(it.Attachments))
	o.section("Actions", o.actionLines(it.Actions))
	o.section("Checks", o.checkLines(it))
	o.section("Findings", o.findingLines(it.Findings))
	o.section("Disputes", o.disputeLines(it.Disputes))
	if it.Isolated && it.Message != board.Plain(it.Title) {
		o.section("Commit message", o.paragraph(it.Message, 0))
	}
	o.section("Conversation", o.conversationLines(it))
	o.section("Runs", o.runLines(it.Runs))
	o.section("Failovers and limits", o.delayLines(it))
	o.section("Plan revisions", o.planLines(it.PlanChanges))
}

func (o *output) termsText(it api.Item) string {
	terms := []string{string(it.Workflow), string(it.Risk) + " risk"}
	if it.Agent != "" {
		terms = append(terms, "written by "+board.Plain(it.Agent))
	}
	if it.Reviewer != "" {
		terms = append(terms, "reviewed by "+board.Plain(it.Reviewer))
	}
	if it.Priority != 0 {
		terms = append(terms, fmt.Sprint("priority ", it.Priority))
	}
	for _, id := range it.After {
		terms = append(terms, "after "+o.id(id))
	}
	if it.On != 0 {
		terms = append(terms, "on "+o.id(it.On))
	}
	if it.MaxTokens != 0 {
		terms = append(terms, fmt.Sprintf("at most %d tokens", it.MaxTokens))
	}
	if it.Network {
		terms = append(terms, "with the network")
	}
	if it.Sandbox {
		terms = append(terms, "confined checks")
	}
	if it.PR {
		terms = append(terms, "sees its pull request through")
	}
	if it.Merge {
		terms = append(terms, "merges by itself")
	}
	return strings.Join(terms, ", ")
}

var actionStyles = map[board.ActionStatus]style{
	board.ActionRunning: cyan, board.ActionSucceeded: green, board.ActionFailed: red, board.ActionBlocked: yellow,
	board.ActionReplaced: faint, board.ActionCancelled: faint,
}

func (o *output) actionLines(actions []api.Action) (lines []string) {
	var rows [][]string
	for _, a := range actions {
		after := ""
		if len(a.DependsOn) > 0 {
			after = "after " + strings.Join(asStrings(a.DependsOn), ", ")
		}
		rows = append(rows, []string{
			o.cell(bold, a.ID), o.cell(actionStyles[a.Status], a.Status), o.cell(faint, ansi.Truncate(after, maxTextColumn, "…")), a.Detail,
		})
	}
	for i, line := range align(rows) {
		lines = append(lines, line)
		if actions[i].Objective != "" {
			firstParagraph, _, _ := strings.Cut(actions[i].Objective, "\n\n")
			lines = append(lines, sectionIndent+o.cell(faint, board.Summarize(firstParagraph)))
		}
		for _, guidance := range actions[i].Guidance {
			lines = append(lines, sectionIndent+o.cell(faint, "guidance: "+board.Summarize(guidance)))
		}
	}
	return lines
}

var speakers = map[board.Speaker]string{board.SpeakerUser: "you   ", board.SpeakerLead: "lead  ", board.SpeakerMuster: "muster"}

func (o *output) conversationLines(it api.Item) (lines []string) {
	for _, r := range it.Conversation {
		lines = append(lines, o.labelled(o.paint(faint, speakers[r.Author]), remarkText(r))...)
	}
	if it.Thinking {
		lines = append(lines, o.labelled(o.paint(faint, speakers[board.SpeakerLead]), "is thinking…")...)
	}
	return lines
}

func remarkText(r board.Remark) string {
	text := strings.TrimSpace(board.Printable(r.Text))
	if r.Effect != "" {
		text += "\n→ " + board.Plain(r.Effect)
	}
	return text
}

var runStyles = map[board.RunStatus]style{
	board.RunPreparing: cyan, board.RunRunning: cyan, board.RunClosing: cyan, board.RunSucceeded: green,
	board.RunFailed: red, board.RunBlocked: yellow, board.RunReplaced: faint, board.RunCancelled: faint,
}

func (o *output) runLines(runs []api.Run) []string {
	var rows [][]string
	for _, r := range runs {
		rows = append(rows, []string{
			o.cell(faint, r.ID), o.cell(plain, cmp.Or(string(r.Action), string(r.Role))), o.cell(faint, r.View),
			o.cell(plain, board.Identity{Agent: r.Agent, Model: r.Model}), o.cell(runStyles[r.Status], r.Status),
			o.cell(faint, textutil.Age(cmp.Or(r.Ended, time.Now()).Sub(r.Started))), board.Summarize(r.Note),
		})
	}
	return align(rows)
}

func (o *output) planLines(plans []board.PlanChange) (lines []string) {
	for i, p := range plans {
		label := o.paint(faint, strings.TrimSpace(fmt.Sprintf("%d. %s %s", i+1, p.At.Local().Format(time.DateTime), o.id(p.Run))))
		lines = append(lines, o.labelled(label, remarkText(board.Remark{Text: p.Reason, Effect: strings.Join(p.Changes, ", ")}))...)
	}
	return lines
}

func (o *output) delayLines(it api.Item) (lines []string) {
	for _, s := range board.Delays(it.Failovers, it.LimitWaits) {
		lines = append(lines, o.labelled(o.paint(faint, s.At.Local().Format(time.DateTime)), s.Summary)...)
	}
	return lines
}
