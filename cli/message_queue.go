package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

func (a *app) queueCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "queue VIEW", Short: "List or change a view's messages",
		Long: "List a view's messages in order, each with the reason that it waits. With\n--json their texts are whole.",
		Args: asInUse, ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, args []string) error {
			messages, err := a.client.Queue(ctx, args[0], all)
			if err != nil {
				return err
			}
			return a.emit(list(messages), func() { a.printMessages(messages) })
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "include finished messages")
	cmd.AddCommand(
		a.editCommand(), a.moveCommand(),
		a.settleCommand("drop", "Give up a queued or unknown message",
			func(id board.MessageID) board.Command { return board.Drop{Message: id} }),
		a.settleCommand("resend", "Queue an unknown message again, at the risk of a second copy",
			func(id board.MessageID) board.Command { return board.Resend{Message: id} }),
		a.verbCommand(verb{
			name: "release", past: "released", short: "Unpause a view's messages, and treat its input box as empty",
			do: a.sends(func(id board.ViewID) board.Command { return board.Release{View: id} }),
		}),
	)
	return cmd
}

var stageStyles = map[board.Stage]style{
	board.Accepted: cyan, board.Applied: cyan, board.Confirmed: green, board.Unknown: yellow, board.Dropped: faint,
}

func (o *output) printMessages(messages []api.Message) {
	if len(messages) == 0 {
		o.hint("Nothing is queued.")
		return
	}
	var rows [][]string
	for _, m := range messages {
		rows = append(rows, []string{
			o.cell(faint, m.ID), o.cell(stageStyles[m.Stage], m.Stage), o.cell(plain, m.Author),
			ansi.Truncate(board.Summarize(board.WithFileNames(m.Text, m.Files)), maxTextColumn, "…"), o.cell(faint, o.sentence(m.Reason)),
		})
	}
	o.table("ID STAGE AUTHOR TEXT REASON", rows)
}

func (a *app) editCommand() *cobra.Command {
	return &cobra.Command{
		Use: "edit MESSAGE TEXT", Short: "Replace the text of a queued message",
		Long: `Replace the text of a queued message. A TEXT of "-" is read from standard input.
It may be empty if the message has files.`,
		Args: asInUse, ValidArgsFunction: a.completeMessages,
		RunE: a.run(func(ctx context.Context, args []string) error {
			text, err := textOrInput(args[1])
			if err != nil {
				return err
			}
			return a.changeOne(ctx, args[0], func(id board.MessageID) board.Command { return board.Edit{Message: id, Text: text} })
		}),
	}
}

func (a *app) moveCommand() *cobra.Command {
	var position int
	return &cobra.Command{
		Use: "move MESSAGE POSITION", Short: "Move a queued message; position 1 is the front",
		Args: cobra.MatchAll(asInUse, func(_ *cobra.Command, args []string) (err error) {
			if position, err = strconv.Atoi(args[1]); err != nil {
				return fmt.Errorf("the position %q is not a number", args[1])
			}
			return nil
		}),
		ValidArgsFunction: a.completeMessages,
		RunE: a.run(func(ctx context.Context, args []string) error {
			return a.changeOne(ctx, args[0], func(id board.MessageID) board.Command { return board.Move{Message: id, Position: position} })
		}),
	}
}

func (a *app) settleCommand(name, short string, command func(board.MessageID) board.Command) *cobra.Command {
	return &cobra.Command{
		Use: name + " MESSAGE...", Short: short, Args: asInUse, ValidArgsFunction: a.completeMessages,
		RunE: a.run(func(ctx context.Context, args []string) error {
			messages, failed := eachRow(ctx, a, args, func(ref string) (api.Message, error) { return a.change(ctx, ref, command) })
			return emitEach(a, messages, failed, a.printStanding)
		}),
	}
}

func (a *app) changeOne(ctx context.Context, ref string, command func(board.MessageID) board.Command) error {
	message, err := a.change(ctx, ref, command)
	if err != nil {
		return err
	}
	return a.emit(message, func() { a.printStanding(message) })
}

func (a *app) change(ctx context.Context, ref string, command func(board.MessageID) board.Command) (api.Message, error) {
	id, err := messageID(ref)
	if err != nil {
		return api.Message{}, err
	}
	result, err := a.client.Do(ctx, command(id))
	if err != nil {
		return api.Message{}, err
	}
	return a.client.AwaitMessage(ctx, result, "", nil)
}

func (o *output) printStanding(m api.Message) { o.println(o.sentence(m.Stands())) }
