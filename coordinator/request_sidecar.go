package coordinator

import (
	"cmp"
	"context"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/workspace"
	"muster/internal/config"
)

func (c *coordinator) siteOf(row board.Owner) (site board.Site, err error) {
	err = c.read(func() (err error) { site, err = c.state.SiteOf(row); return err })
	return site, err
}

func (c *coordinator) openSidecar(request api.Request, open board.OpenSidecar) (board.Result, error) {
	site, err := c.siteOf(open.Owner)
	if err != nil {
		return board.Result{}, err
	}
	open.Owner = site.Owner
	if open.Sidecar == board.SidecarServer {
		open.Place, open.RepoConfig, err = workspace.FindRunCommand(c.life, site.Place, request.Env)
		open.Dir = cmp.Or(open.Place.Worktree, open.Place.Repo, open.Place.Dir)
	} else if open.Dir = workspace.FirstDirectory(site.Dirs); open.Dir == "" {
		err = board.Refuse(board.Invalid, "the directory of %s cannot be entered: %s is gone", site.Owner, site.Dirs[0])
	} else {
		open.Program, err = c.program(api.Start{Choice: config.Choice{Agent: board.AgentShell}, Dir: open.Dir}, request.Env)
	}
	if err != nil {
		return board.Result{}, err
	}
	return c.askWithEnvironment(request, func(name string) board.Command { open.Environment = name; return open })
}

func (c *coordinator) runCommand(ctx context.Context, request api.Request) (response api.Response, err error) {
	site, err := c.siteOf(board.Owner{View: request.View, Item: request.Item})
	if err == nil {
		response.Survey.Place, response.Survey.RepoConfig, err = workspace.FindRunCommand(ctx, site.Place, request.Env)
	}
	return response, err
}
