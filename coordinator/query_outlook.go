package coordinator

import (
	"context"
	"slices"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/agent"
	"muster/internal/config"
	"muster/internal/sandbox"
)

// outlook goes by the environment and permissions that an item was approved with or, for a draft, would be.
func (c *coordinator) outlook(ctx context.Context, request api.Request) (response api.Response, err error) {
	var it *board.Item
	var logins []board.LoginFailure
	err = c.read(func() (err error) {
		it, err = c.state.FindItem(request.Item)
		logins = c.state.Controls().LoggedOut
		if err == nil {
			response.Outlook.Obstacles = awaitedMerge(c.state, it)
		}
		return err
	})
	if err != nil {
		return response, err
	}
	settings, err := config.Load(c.home.Config)
	env, want := request.Env, settings.Work.Permissions
	if it.Phase != board.PhaseUnapproved && it.Environment != "" && err == nil {
		if env, err = c.home.LoadEnvironment(it.Environment); it.Permissions != board.PermitContained {
			want = board.PermitAsk
		}
	}
	if err != nil {
		return response, err
	}
	o := &response.Outlook
	warn := func(kind api.ObstacleKind, p board.Program, detail string) {
		if obstacle := (api.Obstacle{Kind: kind, Agent: p.Agent, Detail: detail}); !slices.Contains(o.Obstacles, obstacle) {
			o.Obstacles = append(o.Obstacles, obstacle)
		}
	}
	staff := settings.ForItem(it.Terms).UsableStaff(ctx, c.home, it.Staff, it.Place.Dir, env)
	if lack := it.Lacks(staff); lack != "" {
		warn(api.NoAgent, board.Program{}, lack)
	}
	for _, role := range board.Roles {
		for _, p := range staff[role] {
			if role == board.RoleImplement {
				footing := agent.WriterFooting(p, it.Place.Dir, env, want)
				o.Writers = append(o.Writers, api.Writer{Identity: p.Identity(), Containment: footing.Containment, Beyond: footing.Beyond})
				if footing.NoSandbox != nil {
					warn(api.NoSandbox, p, footing.NoSandbox.Error())
				}
			} else if !slices.Contains(o.Readers, p.Identity()) {
				o.Readers = append(o.Readers, p.Identity())
			}
			if !it.Expects(role) {
				continue
			}
			if folder := agent.Untrusted(p, it.Place.Dir, env); folder != "" {
				warn(api.Untrusted, p, folder)
			}
			if slices.ContainsFunc(logins, func(f board.LoginFailure) bool { return f.Agent == p.Agent }) {
				warn(api.LoggedOut, p, "")
			}
		}
	}
	return response, nil
}

func awaitedMerge(state *board.State, it *board.Item) []api.Obstacle {
	awaited, by := state.AwaitedMerge(it)
	if awaited == nil {
		return nil
	}
	obstacle := api.Obstacle{Kind: api.AwaitsMerge, Item: by.ID, Awaited: awaited.ID}
	obstacle.Stackable = by.On == 0 && slices.Equal(by.After, []board.ItemID{awaited.ID}) &&
		by.Place.Isolated() && by.Place.Git == awaited.Place.Git && by.Place.Base == awaited.Place.Base
	return []api.Obstacle{obstacle}
}

// checkConfinable refuses an item whose setup and checks are to be confined, where they cannot be.
func checkConfinable(wanted bool, env []string) error {
	if !wanted {
		return nil
	}
	if _, err := sandbox.Bubblewrap(env); err != nil {
		return board.Refuse(board.Invalid, "setup and checks cannot be confined: %s; install bubblewrap on Linux, or give --sandbox=false", err)
	}
	return nil
}
