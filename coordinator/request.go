package coordinator

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/git"
	"muster/coordinator/workspace"
)

// A client's request is made into a command here, off the loop, because that
// takes a look at files and programs which the rules cannot have.

// ask gives the loop a client's command.
func (c *coordinator) ask(request api.Request, command board.Command) (board.Result, error) {
	return c.do(board.Request{
		ID: request.ID, Source: board.SourceUser, From: request.From, RowVersion: request.RowVersion, Command: command,
	})
}

// command decodes a request's command, and fills in its environment and agents.
func (c *coordinator) command(request api.Request) (board.Result, error) {
	command, err := request.Decode()
	if err != nil {
		return board.Result{}, err
	}
	switch command := command.(type) {
	case board.Send:
		return c.askWithFiles(command.Attach, func(files []board.File) (board.Result, error) { command.Files = files; return c.ask(request, command) })
	case board.Resume:
		if request.Env != nil {
			return c.askWithEnvironment(request, func(name string) board.Command { command.Environment = name; return command })
		}
	case board.Unarchive:
		return c.askWithEnvironment(request, func(name string) board.Command { command.Environment = name; return command })
	case board.OpenPull:
		return c.askWithEnvironment(request, func(name string) board.Command { command.Environment = name; return command })
	case board.Approve:
		return c.askWithResources(request, command.Item, func(resources board.RunResources) board.Command { command.RunResources = resources; return command })
	case board.Say:
		return c.askWithResources(request, command.Item, func(resources board.RunResources) board.Command { command.RunResources = resources; return command })
	case board.EditItem:
		if err := checkConfinable(command.Sandbox != nil && *command.Sandbox, request.Env); err != nil {
			return board.Result{}, err
		}
		return c.editItem(request, command)
	case board.OpenSidecar:
		return c.openSidecar(request, command)
	case board.Prune:
		return c.prune(request, command)
	case board.Relocate:
		return c.relocate(request, command)
	case board.HandIn:
		return c.handIn(request, command)
	}
	return c.ask(request, command)
}

func checkDirectory(dir string) error {
	switch info, err := os.Stat(dir); {
	case !filepath.IsAbs(dir):
		return board.Refuse(board.Invalid, "%q is not an absolute path", dir)
	case errors.Is(err, fs.ErrNotExist):
		return board.Refuse(board.Invalid, "the directory %q does not exist", dir)
	case err != nil:
		return board.Refuse(board.Invalid, "%s", err)
	case !info.IsDir():
		return board.Refuse(board.Invalid, "%q is not a directory", dir)
	}
	return nil
}

// survey finds out what the rules need to know of a directory.
func (c *coordinator) survey(dir, base string, env []string) (facts board.DirFacts, err error) {
	facts.Root = c.home.Worktrees()
	if facts.Place, err = workspace.Locate(c.life, dir, base, env); err != nil {
		return facts, err
	}
	if err := workspace.EnsureBase(c.life, facts.Place, env); err != nil {
		return facts, err
	}
	facts.Lag = workspace.LagOf(c.life, facts.Place, env)
	if facts.RepoConfig, err = workspace.ReadRepoConfig(facts.Place); err == nil && facts.Place.Isolated() {
		facts.Branches, err = git.Repo{Dir: facts.Place.Repo, Env: env}.Branches(c.life, board.BranchPrefix)
	}
	return facts, err
}
