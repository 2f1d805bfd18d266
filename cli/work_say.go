package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

func (a *app) workSayCommand() *cobra.Command {
	var wait bool
	limit := new(api.Limit)
	cmd := a.onItem(&cobra.Command{
		Use: "say ITEM TEXT", Short: "Talk to an item's lead",
		Long: `Talk to an item's lead, which answers, guides the agents, replans or asks you
something. The command returns once the message is stored. A TEXT of "-" is read
from standard input.`,
		Example: `  muster work say w4 "Leave the CLI alone, only do the library" --wait`,
	}, func(ctx context.Context, id board.ItemID, args []string) error {
		text, err := readProse(args[0])
		if err != nil {
			return err
		}
		if _, err := a.client.Do(ctx, board.Say{Item: id, Text: text}); err != nil {
			return err
		}
		if wait {
			return a.printReply(ctx, id, text, limit)
		}
		return a.emitItem(ctx, id)
	})
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for the reply, and print it")
	a.timeoutFlag(cmd, limit)
	return cmd
}

// printReply waits for the turn that answers the last remark with a text.
func (a *app) printReply(ctx context.Context, id board.ItemID, text string, limit *api.Limit) error {
	said := -1
	state, err := a.client.AwaitItem(ctx, id, limit, func(_ *board.State, it *board.Item) (bool, error) {
		if said < 0 {
			said = lastIndex(it.Conversation, func(r board.Remark) bool { return r.Author == board.SpeakerUser && r.Text == text })
		}
		return said >= 0 && !it.Conversation[said].Unanswered, nil
	})
	if err != nil {
		return err
	}
	reply, err := replyTo(state.Item(id), said)
	if err != nil {
		return err
	}
	return a.emit(describeItem(state, id), func() { a.println(remarkText(reply)) })
}

// replyTo returns the lead's reply to a remark, or muster's word on why there is none.
func replyTo(it *board.Item, said int) (board.Remark, error) {
	later := it.Conversation[said+1:]
	for _, r := range it.Runs {
		i := slices.IndexFunc(later, func(reply board.Remark) bool { return reply.Author == board.SpeakerLead && reply.At.Equal(r.Ended) })
		if i >= 0 && r.Turn.Remark == said+1 && r.Status == board.RunSucceeded {
			return later[i], nil
		}
	}
	if i := lastIndex(later, func(r board.Remark) bool { return r.Author == board.SpeakerMuster }); i >= 0 {
		return board.Remark{}, errors.New(later[i].Text)
	}
	return board.Remark{}, errors.New("the lead did not answer")
}

func lastIndex[T any](values []T, matches func(T) bool) int {
	for i, value := range slices.Backward(values) {
		if matches(value) {
			return i
		}
	}
	return -1
}
