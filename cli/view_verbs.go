package cli

import (
	"context"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/textutil"
)

// verb is a command that does one thing to each of several views.
type verb struct {
	name, past, short, long string
	suggestFor              []string

	do func(context.Context, board.ViewID) (board.Result, error)
	// settle, if set, waits for what do began.
	settle func(*api.Client, context.Context, board.ViewID) (*board.State, error)
	// flags, if set, adds those of the command.
	flags func(*cobra.Command)
}

func (a *app) verbCommands() (commands []*cobra.Command) {
	var fresh bool
	for _, v := range []verb{{
		name: "interrupt", past: "interrupted", short: "End the running turn, and pause the queue",
		do: a.sends(func(id board.ViewID) board.Command { return board.Interrupt{View: id} }),
	}, {
		name: "done", past: "done", short: "Mark views done",
		long: "They stay done until you reopen them, send a follow-up or\nsubmit a prompt while attached. The command is refused during a turn or a\ndialog, and while a follow-up is being delivered.",
		do:   a.sends(func(id board.ViewID) board.Command { return board.Done{View: id} }),
	}, {
		name: "hold", past: "held", short: "Set views aside for later",
		long: "As with done, they stay held until you reopen them,\nsend a follow-up or submit a prompt while attached.",
		do:   a.sends(func(id board.ViewID) board.Command { return board.Hold{View: id} }),
	}, {
		name: "reopen", past: "reopened", short: "Undo done or hold",
		long: "Paused messages stay paused.",
		do:   a.sends(func(id board.ViewID) board.Command { return board.Reopen{View: id} }),
	}, {
		name: "stop", past: "stopped", short: "End sessions, and pause their queues", suggestFor: []string{"kill"},
		long: "The command returns once the agents and\ntheir tools have ended. The views and their conversations stay.",
		do:   a.sends(stop), settle: (*api.Client).AwaitSettled,
	}, {
		name: "resume", past: "resumed", short: "Start ended sessions again",
		long: "An agent carries on its conversation, and a plain\ncommand is run afresh. The new session gets this command's environment.",
		do: func(ctx context.Context, id board.ViewID) (board.Result, error) {
			return a.client.Resume(ctx, board.Resume{View: id, Fresh: fresh})
		}, settle: (*api.Client).AwaitStarted,
		flags: func(cmd *cobra.Command) {
			cmd.Flags().BoolVar(&fresh, "fresh", false, "begin a new conversation in the place of one that is gone")
		},
	}, {
		name: "archive", past: "archived", short: "Stop views, and take them off the board", suggestFor: []string{"rm", "delete"},
		long: "A view's own worktree and branch are\nremoved only if nothing in them would be lost; otherwise the command says so.",
		do:   a.sends(func(id board.ViewID) board.Command { return board.Archive{View: id} }), settle: (*api.Client).AwaitArchived,
	}, {
		name: "unarchive", past: "unarchived", short: "Put archived views back on the board",
		do: a.sends(func(id board.ViewID) board.Command { return board.Unarchive{View: id} }),
	}, {
		name: "pin", past: "pinned", short: "Keep views first in their group, and never park them",
		do: a.sends(func(id board.ViewID) board.Command { return board.Pin{View: id} }),
	}, {
		name: "unpin", past: "unpinned", short: "Undo pin",
		do: a.sends(func(id board.ViewID) board.Command { return board.Unpin{View: id} }),
	}, {
		name: "seen", past: "read", short: "Clear the unread mark",
		long: "A view gets it when a turn ends with nobody attached.",
		do:   a.sends(func(id board.ViewID) board.Command { return board.Seen{View: id} }),
	}} {
		commands = append(commands, a.verbCommand(v))
	}
	return commands
}

func stop(id board.ViewID) board.Command { return board.Stop{View: id} }

// sends is the do of a verb that is one of the board's commands.
func (a *app) sends(command func(board.ViewID) board.Command) func(context.Context, board.ViewID) (board.Result, error) {
	return func(ctx context.Context, id board.ViewID) (board.Result, error) { return a.client.Do(ctx, command(id)) }
}

func (a *app) verbCommand(v verb) *cobra.Command {
	cmd := &cobra.Command{
		Use: v.name + " VIEW...", Short: v.short, SuggestFor: v.suggestFor,
		Args: asInUse, ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, refs []string) error {
			views, failed := a.apply(ctx, v, refs)
			return emitEach(a, views, failed, func(view api.View) { a.printDone(view, v.past) })
		}),
	}
	if v.flags != nil {
		v.flags(cmd)
	}
	if v.long != "" {
		cmd.Long = v.short + ". " + v.long
	}
	return cmd
}

// apply begins with every view before it waits for any.
func (a *app) apply(ctx context.Context, v verb, refs []string) ([]placed[api.View], failures) {
	begun, refused := eachRow(ctx, a, refs, func(ref string) (board.ViewID, error) {
		id, err := a.viewID(ctx, ref)
		if err == nil {
			_, err = v.do(ctx, id)
		}
		return id, err
	})
	views, unsettled := eachPlaced(a, begun, func(id board.ViewID) (api.View, error) {
		if v.settle != nil {
			if _, err := v.settle(a.client, ctx, id); err != nil {
				return api.View{}, err
			}
		}
		return a.client.Show(ctx, id.String())
	})
	return views, append(refused, unsettled...)
}

func (o *output) printDone(v api.View, past string) {
	if v.Paused > 0 {
		past += "; " + textutil.Count(v.Paused, "message") + " paused"
	}
	if v.Pull.LeftOpen {
		past += "; " + board.Plain(v.Pull.LeftNote())
	}
	if v.Archived && v.Kept != "" {
		past += "; " + board.Plain(v.Kept)
	}
	o.println(o.cell(faint, v.ID), o.cell(bold, v.Name), past)
	if v.Paused > 0 && !v.Archived && v.State != board.StateDone && v.State != board.StateHeld {
		o.hint("To deliver what is paused: muster queue release " + v.ID.String())
	}
}

func (a *app) renameCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rename VIEW NAME", Short: "Give a view another name", Args: asInUse, ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, args []string) error {
			rename := a.sends(func(id board.ViewID) board.Command { return board.Rename{View: id, Name: args[1]} })
			views, failed := a.apply(ctx, verb{do: rename}, args[:1])
			if len(failed) > 0 {
				return failed
			}
			view := views[0].value
			return a.emit(view, func() { a.println(view.ID, "is now", a.cell(bold, view.Name)) })
		}),
	}
}

// emitView prints what a command has done to a view.
func (a *app) emitView(ctx context.Context, id board.ViewID, past, hint string) error {
	view, err := a.client.Show(ctx, id.String())
	if err != nil {
		return err
	}
	return a.emit(view, func() {
		a.printDone(view, past)
		if hint != "" {
			a.hint(hint)
		}
	})
}
