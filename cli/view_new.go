package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"muster/coordinator/api"
)

func (a *app) newCommand() *cobra.Command {
	var start startFlags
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
			if start.Plan && len(args) == 0 {
				return errors.New("--plan needs a PROMPT to plan")
			}
			return start.check()
		},
		RunE: a.run(func(ctx context.Context, args []string) (err error) {
			if len(args) > len(start.Args) {
				if start.Prompt, err = readMessage(args[:1], start.Attach); err != nil {
					return err
				}
			}
			return a.start(ctx, start)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&start.Agent, "agent", "", "the `AGENT`: a built-in or configured one, or shell")
	flags.StringVar(&start.Model, "model", "", "the `MODEL`, as the agent names it")
	flags.StringVar(&start.Effort, "effort", "", "the reasoning `EFFORT`, as the agent names it")
	flags.BoolVar(&start.Plan, "plan", false, "ask only for a plan, as the command plan does")
	fileFlag(cmd, &start.Attach)
	baseFlag(cmd, &start.Base)
	dirFlag(cmd, &start.Dir, "run in")
	start.addFlags(cmd, "the prompt")
	start.addWorktreeFlags(cmd)
	sizeFlag(cmd, &start.Size)
	completeFlag(cmd, "agent", a.completeAgents)
	return cmd
}

// startFlags are those of new, fork and adopt.
type startFlags struct {
	api.Start
	attach, accept bool
}

func (f *startFlags) addFlags(cmd *cobra.Command, namedAfter string) {
	cmd.Flags().StringVar(&f.Name, "name", "", "the view's `NAME` (default: from "+namedAfter+")")
	cmd.Flags().BoolVar(&f.attach, "attach", false, "attach this terminal to the session")
}

func (f *startFlags) addWorktreeFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.Worktree, "worktree", false, "run on a new branch, in a git worktree of its own")
	acceptFlag(cmd, &f.accept)
}

func (f *startFlags) check() error {
	switch {
	case !f.Worktree && f.Base != "":
		return errors.New("--base needs --worktree")
	case !f.Worktree && f.accept:
		return errors.New("--accept needs --worktree")
	}
	return nil
}

// start makes a view, and prints its id before it waits for the session.
func (a *app) start(ctx context.Context, start startFlags) error {
	if start.attach {
		if err := a.checkAttach(); err != nil {
			return err
		}
		if start.Size.Cols == 0 {
			start.Size = terminal().Size()
		}
	}
	if start.Worktree {
		if err := a.acceptForView(ctx, start.Start, start.accept); err != nil {
			return err
		}
	}
	result, err := a.client.Start(ctx, start.Start)
	if err != nil {
		return err
	}
	if err := a.printID(result.View); err != nil {
		return err
	}
	if start.Worktree {
		if err := a.client.AwaitWorktree(ctx, result.View); err != nil {
			return err
		}
	}
	state, err := a.client.AwaitStarted(ctx, result.View)
	if err != nil {
		return err
	}
	view := describeView(state, result.View)
	warnOfBase(view.BaseFacts)
	if err := a.emit(view, func() {}); err != nil || !start.attach {
		return err
	}
	return a.attach(view.SessionID())
}
