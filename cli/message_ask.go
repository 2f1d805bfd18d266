package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
)

// exchange is what ask prints.
type exchange struct {
	View    board.ViewID    `json:"view"`
	Message board.MessageID `json:"message"`
	Reply   string          `json:"reply"`
}

func (a *app) askCommand() *cobra.Command {
	var send board.Send
	limit := new(api.Limit)
	cmd := a.onView(&cobra.Command{
		Use: "ask VIEW [TEXT]", Short: "Queue a follow-up, and print the reply to it",
		Long: `Queue a follow-up as send does, wait for the turn that it starts, and print that
turn's reply, whatever else is queued. A TEXT of "-" is read from standard
input. The wait goes on through dialogs, and through the retries that muster
makes. The command fails if the follow-up is dropped or becomes unknown, or if
its turn fails, is interrupted or loses its session.

A timeout leaves the follow-up as it is. Give an --id, and the same command
again waits for the same reply.`,
		Example: `  muster ask fix-login "Which tests still fail?" --timeout 10m`,
	}, func(ctx context.Context, id board.ViewID, rest []string) (err error) {
		if send.Text, err = readMessage(rest, send.Attach); err != nil {
			return err
		}
		if send.View = id; id == a.client.Inside() {
			return board.Refuse(board.Invalid, "%s is this very session, so it would wait for itself; use send", id)
		}
		return a.askFor(ctx, send, limit)
	})
	cmd.Flags().StringVar(&send.Key, "id", "", "your own `KEY`; the same KEY is never queued twice")
	cmd.Args = textOrFiles(&send.Attach)
	fileFlag(cmd, &send.Attach)
	a.timeoutFlag(cmd, limit)
	return cmd
}

func (a *app) askFor(ctx context.Context, send board.Send, limit *api.Limit) error {
	sent, err := a.client.Do(ctx, send)
	if err != nil {
		return err
	}
	if sent.OtherText {
		return board.Refuse(board.Invalid, "%s already has the id %q, and another text or other files", sent.Message, send.Key)
	}
	reply, err := a.client.AwaitReply(ctx, sent, limit)
	if err != nil {
		return err
	}
	return a.emit(exchange{sent.View, sent.Message, reply}, func() {
		if reply == "" {
			fmt.Fprintf(os.Stderr, "muster: the turn is over, but the program reported no reply; muster peek %s shows its screen\n", a.id(sent.View))
		} else {
			a.println(strings.TrimRight(board.Printable(reply), "\n"))
		}
	})
}
