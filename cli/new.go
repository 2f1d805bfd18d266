package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"muster/coordinator/api"
)

func (a *app) newCommand() *cobra.Command {
	var start api.Start
	var attach, accept bool
	cmd := &cobra.Command{
		Use:   "new [PROMPT] [-- ARGV...]",
		Short: "Start a session, and print its view's id",
		Long: `Start a session, and print its view's id. The session gets this command's
environment. PROMPT is its first message, and "-" reads that from standard
input. ARGV is the command to host or, with --agent, extra arguments for the
agent. Without either, the default agent runs.`,
		Example: `  muster new "Fix the login bug"
  muster new --agent codex --dir ~/api --attach
  muster new --name server -- npm run dev`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dashes := cmd.ArgsLenAtDash(); dashes >= 0 {
				args, start.Args = args[:dashes], args[dashes:]
			}
			if len(args) > 1 {
				return tooMany(args[1])
			}
			if !start.Worktree && (start.Base != "" || accept) {
				return errors.New("--base and --accept need --worktree")
			}
			return nil
		},
		RunE: a.run(func(ctx context.Context, args []string) (err error) {
			if len(args) > len(start.Args) {
				if start.Prompt, err = readText(args[0]); err != nil {
					return err
				}
			}
			if start.Worktree {
				if err := a.acceptForView(ctx, start, accept); err != nil {
					return err
				}
			}
			return a.start(ctx, start, attach)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&start.Agent, "agent", "", "the `AGENT`: a built-in or configured one, or shell")
	flags.StringVar(&start.Dir, "dir", "", "the `DIRECTORY` to run in (default: this one)")
	flags.StringVar(&start.Name, "name", "", "the view's `NAME` (default: from the prompt)")
	flags.StringVar(&start.Model, "model", "", "the `MODEL`, as the agent names it")
	flags.StringVar(&start.Effort, "effort", "", "the reasoning `EFFORT`, as the agent names it")
	flags.BoolVar(&start.Worktree, "worktree", false, "run on a new branch, in a git worktree of its own")
	baseFlag(cmd, &start.Base)
	acceptFlag(cmd, &accept)
	sizeFlag(cmd, &start.Size)
	flags.BoolVar(&attach, "attach", false, "attach this terminal to the session")
	completeFlag(cmd, "agent", a.completeAgents)
	completeFlag(cmd, "dir", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	return cmd
}

func (a *app) start(ctx context.Context, start api.Start, attach bool) error {
	if attach {
		if err := checkTerminal(); err != nil {
			return err
		}
		if start.Size.Cols == 0 {
			start.Size = terminal().Size()
		}
	}
	result, err := a.client.Start(ctx, start)
	if err != nil {
		return err
	}
	if err := a.printID(result.View); err != nil {
		return err
	}
	if start.Worktree {
		if err := a.awaitWorktree(ctx, result.View); err != nil {
			return err
		}
	}
	state, err := a.awaitStarted(ctx, result.View)
	if err != nil {
		return err
	}
	view := describeView(state, result.View)
	if err := a.emit(view, func() {}); err != nil || !attach {
		return err
	}
	return a.attach(view.SessionID())
}
