package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/viewer"
	"muster/internal/config"
)

func terminal() viewer.Terminal { return viewer.Terminal{In: os.Stdin, Out: os.Stdout} }

// checkAttach finds what would stop an attach, before a session is started for it.
func (a *app) checkAttach() error {
	if err := terminal().Check(); err != nil {
		return fmt.Errorf("%w; a script can use peek, keys and send", err)
	}
	_, err := viewer.DetachKeys(a.home.Config)
	return err
}

func (a *app) viewer(session board.SessionID) viewer.Viewer {
	return viewer.Viewer{Hosts: a.hosts, Session: session}
}

func (a *app) attachCommand() *cobra.Command {
	return &cobra.Command{
		Use: "attach VIEW", Short: "Give this terminal to a session",
		Long: `Give this terminal to a session, until you detach with ctrl+q or ctrl+\, or
with the keys that keys.attached.detach in the configuration names. An agent
that is parked or stopped is resumed first. Several terminals can be attached
at once.`,
		Args: asInUse, ValidArgsFunction: a.completeViews,
		RunE: a.run(func(ctx context.Context, args []string) error {
			view, err := a.client.Show(ctx, args[0])
			if err != nil {
				return err
			}
			session := view.SessionID()
			if a.client.Inside() != view.ID { // which the viewer refuses
				if err := a.checkAttach(); err != nil {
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

func (a *app) attach(session board.SessionID) (err error) {
	v := a.viewer(session)
	if v.Leaving, err = viewer.DetachKeys(a.home.Config); err != nil {
		return err
	}
	if a.on != nil {
		defer a.on.Hold()()
	}
	farewell := "[detached from %s]"
	tty := terminal()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	tty.News = a.newsBeside(ctx, session.View)
	if err := v.Attach(tty); errors.Is(err, viewer.ErrEnded) {
		farewell = "[%s has ended]"
	} else if err != nil {
		return err
	}
	a.hint(fmt.Sprintf(farewell, a.id(session.View)))
	return a.stdout.Flush()
}

// newsBeside follows the other rows of the session's machine, and those of this one.
func (a *app) newsBeside(ctx context.Context, attached board.ViewID) *viewer.News {
	settings, _ := config.Load(a.home.Config) // a mistake in it leaves the defaults
	news := viewer.NewNews(settings.Notify.Terminal)
	follow := func(client *api.Client, machine string, attached board.ViewID) {
		var state *board.State
		for update := range client.Subscribe(ctx, 0) {
			if update.Offline == nil {
				state = update.Onto(state)
				news.See(machine, state.Needing(attached))
			}
		}
	}
	go follow(a.client, a.machine, attached)
	if a.on != nil {
		go follow(a.here, "", 0)
	}
	return news
}
