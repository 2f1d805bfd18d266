package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/host/protocol"
	"muster/host/viewer"
)

func terminal() viewer.Terminal { return viewer.Terminal{In: os.Stdin, Out: os.Stdout} }

func checkTerminal() error {
	if err := terminal().Check(); err != nil {
		return fmt.Errorf("%w; a script can use peek, keys and send", err)
	}
	return nil
}

func (a *app) viewer(session board.SessionID) viewer.Viewer {
	return viewer.Viewer{Home: a.home, Session: session}
}

func (a *app) peekCommand() *cobra.Command {
	var styled, history bool
	cmd := &cobra.Command{
		Use: "peek VIEW", Short: "Print a session's screen",
		Long: "Print a session's screen, a line for each row. After the session has ended, this\nis its last screen.",
		Args: asInUse, ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, args []string) error {
			view, err := a.client.Show(ctx, args[0])
			if err != nil {
				return err
			}
			screen, err := a.viewer(view.SessionID()).Peek(history)
			if err != nil {
				return err
			}
			if screen.Rows = list(screen.Rows); !styled {
				unstyle(screen.Rows)
				unstyle(screen.History)
			}
			return a.emit(screen, func() { a.printRows(slices.Concat(screen.History, screen.Rows)) })
		}),
	}
	cmd.Flags().BoolVar(&styled, "ansi", false, "keep colours and styles")
	cmd.Flags().BoolVar(&history, "history", false, "begin with the rows that have scrolled away")
	return cmd
}

func unstyle(rows []string) {
	for i, row := range rows {
		rows[i] = strings.TrimRight(board.Printable(row), " ")
	}
}

// printRows spares a person the blank rows that would scroll the rest away.
func (o *output) printRows(rows []string) {
	for o.watched() && len(rows) > 0 && rows[len(rows)-1] == "" {
		rows = rows[:len(rows)-1]
	}
	for _, row := range rows {
		o.println(row)
	}
}

func (a *app) attachCommand() *cobra.Command {
	return &cobra.Command{
		Use: "attach VIEW", Short: "Give this terminal to a session",
		Long: `Give this terminal to a session, until you detach with ctrl+q or ctrl+\. An
agent that is parked or stopped is resumed first. Several terminals can be
attached at once.`,
		Args: asInUse, ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, args []string) error {
			view, err := a.client.Show(ctx, args[0])
			if err != nil {
				return err
			}
			session := view.SessionID()
			if a.home.Inside() != view.ID { // which the viewer refuses
				if err := checkTerminal(); err != nil {
					return err
				}
				if session, err = a.client.Wake(ctx, view.ID); err != nil {
					return err
				}
			}
			return a.attach(session)
		}),
	}
}

func (a *app) attach(session board.SessionID) error {
	farewell := "[detached from %s]"
	if err := a.viewer(session).Attach(terminal()); errors.Is(err, viewer.ErrEnded) {
		farewell = "[%s has ended]"
	} else if err != nil {
		return err
	}
	a.hint(fmt.Sprintf(farewell, session.View))
	return a.stdout.Flush()
}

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
	state, err := a.awaitSettled(ctx, id)
	if err == nil && state.View(id).Session.Ending == board.EndParked {
		state, err = a.unpark(ctx, id)
	}
	if err != nil {
		return err
	}
	v, source := state.View(id), state.SourceFrom(a.home.Inside())
	if err := v.Fence(source); err != nil {
		return err
	}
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
	return a.await(ctx, id, settleTimeout, func(_ *board.State, v *board.View) (bool, error) {
		return !v.Session.Running() || v.Session.Status.Gate != board.GateStarting, nil
	}, func(*board.State) string { return "the agent is still starting" })
}
