package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/viewer"
)

func (a *app) answerCommand() *cobra.Command {
	var dialog string
	cmd := &cobra.Command{
		Use: "answer VIEW allow|deny|OPTION [TEXT]", Short: "Answer the dialog that a view waits at",
		Long: `Answer the dialog that a view waits at, which show prints. "allow" says yes for
this once, and "deny" says no and pauses the queue. OPTION is an option's label
or number. TEXT is your own answer where the option asks for one. Otherwise it
follows as a message, so it can give the reason for a denial. A TEXT of "-" is
read from standard input. An answer never reaches a later dialog.`,
		Example: `  muster answer v1 allow
  muster answer v2 deny "Use the staging database"`,
	}
	cmd.Flags().StringVar(&dialog, "dialog", "", "answer only the dialog with this `ID`, and refuse any other")
	return a.onView(cmd, func(ctx context.Context, id board.ViewID, rest []string) (err error) {
		if cmd.Flags().Changed("dialog") && dialog == "" { // a script's variable was empty
			return board.Refuse(board.Invalid, "--dialog needs the id of a dialog")
		}
		var text string
		if len(rest) > 1 && rest[1] != "" {
			if text, err = readText(rest[1]); err != nil {
				return err
			}
		}
		return a.answer(ctx, id, dialog, rest[0], text)
	})
}

func (a *app) answer(ctx context.Context, id board.ViewID, dialogID, word, text string) error {
	if err := a.client.Permit(ctx, board.AnswerDialog{View: id}); err != nil {
		return err
	}
	state, err := a.client.AwaitView(ctx, id, nil, func(*board.State, *board.View) (bool, error) { return true, nil }, nil)
	if err != nil {
		return err
	}
	v := state.View(id)
	dialog, err := v.Answerable(dialogID)
	if err != nil {
		return err
	}
	choice, err := dialog.Choose(word, text)
	if err != nil {
		return err
	}
	if err = a.viewer(v.SessionID()).Choose(state.SourceFrom(a.client.Inside()), choice); errors.Is(err, viewer.ErrEnded) {
		return board.ErrDialogGone
	} else if err != nil {
		return err
	}
	if err := a.client.AwaitAnswered(ctx, id, dialog.ID); err != nil {
		return err
	}
	return a.emitView(ctx, id, "was answered: "+board.Summarize(dialog.Chosen(choice).Label), "")
}

func (o *output) printDialog(d api.Dialog) {
	o.println("\n" + o.cell(yellow, board.Plain("dialog "+d.ID)))
	o.println(board.Visible(d.Text))
	if d.Partial {
		o.println(o.cell(faint, "(muster sees only this much of it)"))
	}
	for i, label := range d.Options {
		line := fmt.Sprintf("  %s  %s", o.cell(bold, strconv.Itoa(i+1)), board.Plain(label))
		if i < len(d.Descriptions) && d.Descriptions[i] != "" {
			line += "  " + o.cell(faint, board.Plain(d.Descriptions[i]))
		}
		o.println(line)
	}
}
