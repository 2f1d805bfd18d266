package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/host/protocol"
	"muster/host/viewer"
)

func (a *app) keysCommand() *cobra.Command {
	return &cobra.Command{
		Use: "keys VIEW KEY...", Short: "Press keys in a session",
		Long: `Press keys in a session at once, whatever it is doing. Keys are named as in tmux
(Enter, Escape, Up, BTab, C-c, M-x), and anything else is typed. To give an
agent a prompt, use send.`,
		Example: "  muster keys fix-login Down Enter\n  muster keys v3 \"make test\" Enter",
		Args:    asInUse, ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, args []string) error {
			id, err := a.viewID(ctx, args[0])
			if err != nil {
				return err
			}
			return a.press(ctx, id, args[1:])
		}),
	}
}

func (a *app) press(ctx context.Context, id board.ViewID, names []string) error {
	if err := a.client.Permit(ctx, board.PressKeys{View: id}); err != nil {
		return err
	}
	state, err := a.client.AwaitSettled(ctx, id)
	if err == nil && state.View(id).Session.Ending == board.EndParked {
		state, err = a.unpark(ctx, id)
	}
	if err != nil {
		return err
	}
	v, source := state.View(id), state.SourceFrom(a.client.Inside())
	keys := make([]protocol.Key, len(names))
	for i, name := range names {
		keys[i].Name = name
	}
	if err = a.viewer(v.SessionID()).Type(source, keys...); errors.Is(err, viewer.ErrEnded) {
		return board.Refuse(board.Invalid, "%s has no session to type into; resume it first", v.Name)
	} else if err != nil {
		return err
	}
	return a.emit(describeView(state, id), func() {})
}

// unpark resumes a session, and waits until it is ready for keys.
func (a *app) unpark(ctx context.Context, id board.ViewID) (*board.State, error) {
	if _, err := a.client.Do(ctx, board.Resume{View: id}); err != nil {
		return nil, err
	}
	return a.client.AwaitReadyForKeys(ctx, id)
}
