package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"muster/board"
)

func (a *app) planCommand() *cobra.Command {
	return a.onView(&cobra.Command{
		Use: "plan VIEW TASK", Short: "Ask for a plan before any change",
		Long: `Ask for a plan before any change. A built-in agent is restarted in its read-only
mode, in the same conversation. When the plan is there the view needs you: send
changes any number of times, then approve. During a turn, the request waits in
the queue like a follow-up. A TASK of "-" is read from standard input.`,
		Example: `  muster plan v7 "Move sessions from cookies to tokens"
  muster wait v7 --state needs_input && muster show v7
  muster approve v7`,
	}, func(ctx context.Context, id board.ViewID, rest []string) error {
		task, err := readText(rest[0])
		if err != nil {
			return err
		}
		if _, err := a.client.Do(ctx, board.AskApproach{View: id, Task: task}); err != nil {
			return err
		}
		view, err := a.client.Show(ctx, id.String())
		if err != nil {
			return err
		}
		doing := "is planning"
		if !view.AwaitsApproach {
			doing = "will plan once its turn is over"
		}
		return a.emitView(ctx, id, doing, fmt.Sprintf("Read the plan with muster show %s, then: muster approve %[1]s", id))
	})
}

func (a *app) approveCommand() *cobra.Command {
	return a.onView(&cobra.Command{
		Use: "approve VIEW", Short: "Have an agent carry out its plan",
		Long: "Have an agent carry out its plan. It leaves read-only mode, and goes back to the\nmode that it had before.",
	}, func(ctx context.Context, id board.ViewID, _ []string) error {
		if _, err := a.client.Do(ctx, board.ApproveApproach{View: id}); err != nil {
			return err
		}
		return a.emitView(ctx, id, "is carrying out its plan", "")
	})
}
