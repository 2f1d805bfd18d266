package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

func (a *app) sendCommand() *cobra.Command {
	var send board.Send
	var stage board.Stage
	limit := new(api.Limit)
	var also []string
	cmd := &cobra.Command{
		Use: "send VIEW [TEXT]", Short: "Queue a follow-up, and print its id",
		Long: `Queue a follow-up of up to 1 MiB, and print its id once it is stored. A TEXT of
"-" is read from standard input. The follow-up is typed when no turn, dialog or
draft is in the way, and it reopens a view that was done or held.

With --file, a copy of the file is stored with the message, and TEXT may be left
out. A picture reaches the model as one, if the agent can take it.

With --wait, the command fails if the message is dropped, or becomes unknown
(muster cannot tell whether it arrived). For a program that never confirms a
message, applied (typed into the session) counts as confirmed.`,
		Example: `  muster send fix-login "Then update the changelog"
  git diff | muster send v7 - --id review-1 --wait confirmed --timeout 5m
  muster send v7 "Why is the header cut off?" --file shot.png
  muster send v7 --command /compact
  muster send v7 "Rebase on main" --also v8 --also v9`,
		Args: textOrFiles(&send.Attach), ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, args []string) (err error) {
			if send.Text, err = readMessage(args[1:], send.Attach); err != nil {
				return err
			}
			if len(also) > 0 {
				return a.sendToEach(ctx, send, append(args[:1:1], also...), stage, limit)
			}
			if send.View, err = a.viewID(ctx, args[0]); err != nil {
				return err
			}
			return a.send(ctx, send, stage, limit)
		}),
	}
	fileFlag(cmd, &send.Attach)
	flags := cmd.Flags()
	flags.StringVar(&send.Key, "id", "", "your own `KEY`; the same KEY is never queued twice")
	flags.BoolVar(&send.Now, "now", false, "go first, and interrupt the running turn")
	flags.BoolVar(&send.Command, "command", false, "let a leading / or ! act as the agent's command")
	flags.StringArrayVar(&also, "also", nil, "send it to this `VIEW` too; --json is then a list")
	completeFlag(cmd, "also", func(cmd *cobra.Command, _ []string, begun string) ([]string, cobra.ShellCompDirective) {
		return a.completeViews(cmd, nil, begun)
	})
	choiceFlag(cmd, &stage, "wait", []board.Stage{board.Queued, board.Accepted, board.Applied, board.Confirmed}, "wait for this `STAGE`")
	a.timeoutFlag(cmd, limit)
	return cmd
}

// enqueue warns of a key that has already been used for another text.
func (a *app) enqueue(ctx context.Context, send board.Send) (board.Result, error) {
	sent, err := a.client.Do(ctx, send)
	if sent.OtherText {
		fmt.Fprintf(os.Stderr, "muster: warning: this text was not sent, because the id %q already belongs to %s, which has another text or other files\n", send.Key, a.id(sent.Message))
	}
	return sent, err
}

func (a *app) send(ctx context.Context, send board.Send, stage board.Stage, limit *api.Limit) error {
	sent, err := a.enqueue(ctx, send)
	if err != nil {
		return err
	}
	if err := a.printID(sent.Message); err != nil || stage == "" && !a.json && !a.watched() {
		return err
	}
	message, err := a.client.AwaitMessage(ctx, sent, stage, limit)
	if err != nil {
		return err
	}
	return a.emit(message, func() {
		if message.Stage == board.Queued && message.Reason != "" {
			a.hint("waits: " + message.Reason)
		}
	})
}

// sendToEach queues one text for several views, and only then waits for any.
func (a *app) sendToEach(ctx context.Context, send board.Send, refs []string, stage board.Stage, limit *api.Limit) error {
	named := map[placed[board.ViewID]]bool{}
	sent, refused := eachRow(ctx, a, refs, func(ref string) (none board.Result, err error) {
		if send.View, err = a.viewID(ctx, ref); err != nil {
			return none, err
		}
		view := placed[board.ViewID]{a.on, send.View}
		if named[view] {
			return none, nil
		}
		named[view] = true
		return a.enqueue(ctx, send)
	})
	sent = slices.DeleteFunc(sent, func(result placed[board.Result]) bool { return result.value.Message == 0 })
	sent, unprinted := eachPlaced(a, sent, func(result board.Result) (board.Result, error) { return result, a.printID(result.Message) })
	messages, unsettled := eachPlaced(a, sent, func(result board.Result) (api.Message, error) {
		return a.client.AwaitMessage(ctx, result, stage, limit)
	})
	return emitEach(a, messages, slices.Concat(refused, unprinted, unsettled), func(api.Message) {})
}
