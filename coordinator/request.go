package coordinator

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/git"
	"muster/host/agent"
	"muster/internal/config"
)

// A client's request is made into a command here, off the loop, because that
// takes a look at files and programs which the rules cannot have.

func (c *coordinator) ask(request api.Request, command board.Command) (board.Result, error) {
	return c.do(board.Request{
		ID: request.ID, Source: board.SourceUser, From: request.From, Revision: request.Revision, Command: command,
	})
}

func (c *coordinator) command(request api.Request) (board.Result, error) {
	command, err := request.Decode()
	if err != nil {
		return board.Result{}, err
	}
	switch command := command.(type) {
	case board.Resume:
		if request.Env != nil {
			return c.askWithEnvironment(request, func(name string) board.Command { command.Environment = name; return command })
		}
	case board.Unarchive:
		return c.askWithEnvironment(request, func(name string) board.Command { command.Environment = name; return command })
	case board.Approve:
		return c.askWithMeans(request, command.Item, func(means board.Means) board.Command { command.Means = means; return command })
	case board.Say:
		return c.askWithMeans(request, command.Item, func(means board.Means) board.Command { command.Means = means; return command })
	case board.HandIn:
		return c.handIn(request, command)
	}
	return c.ask(request, command)
}

func (c *coordinator) start(request api.Request) (board.Result, error) {
	create, err := c.createFor(request.Start, request.Env)
	if err != nil {
		return board.Result{}, err
	}
	return c.askWithEnvironment(request, func(name string) board.Command { create.Environment = name; return create })
}

// createFor finds out what the rules need to know of a new view.
func (c *coordinator) createFor(start api.Start, env []string) (create board.Create, err error) {
	create = board.Create{Name: start.Name, Dir: start.Dir, Size: start.Size, Adopt: start.Adopt, Topic: start.Topic, Prompt: start.Prompt}
	if start.Fork != 0 {
		var original *board.View
		if err := c.read(func() (err error) { original, err = c.state.FindView(start.Fork); return err }); err != nil {
			return create, err
		}
		create.Dir, create.Fork = original.Dir, forkOf(original)
	}
	if err := checkDirectory(create.Dir); err != nil {
		return create, err
	}
	if create.Fork == nil {
		if create.Program, err = c.program(start, env); err != nil {
			return create, err
		}
	}
	if start.Worktree {
		site, err := c.survey(create.Dir, start.Base, env)
		if err != nil {
			return create, err
		}
		create.Site = &site
	}
	create.Branch = git.Repo{Dir: create.Dir, Env: env}.Branch(c.life)
	return create, nil
}

func forkOf(v *board.View) *board.Fork {
	builtin, _ := agent.Find(v.Program.Agent) // the rules refuse any other
	fork := &board.Fork{Of: v.ID, InPlace: builtin.ForksInPlace}
	if transcript := v.Conversation.Transcript; transcript != "" {
		_, err := os.Stat(transcript)
		fork.Unrecorded = errors.Is(err, fs.ErrNotExist)
	}
	return fork
}

func (c *coordinator) program(start api.Start, env []string) (board.Program, error) {
	settings, err := config.Load(c.home.Config)
	if err != nil {
		return board.Program{}, err
	}
	return settings.Program(start.Choice, start.Dir, env)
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

// askWithEnvironment stores the request's environment before the command that
// names it, and removes it again if the command did not take it up.
func (c *coordinator) askWithEnvironment(request api.Request, command func(name string) board.Command) (board.Result, error) {
	name, err := c.home.SaveEnvironment(request.Env)
	if err != nil {
		return board.Result{}, fmt.Errorf("cannot store the session's environment: %w", err)
	}
	result, err := c.ask(request, command(name))
	_ = c.read(func() error { // if this one is stopping, the next coordinator tidies up
		v, it := c.state.View(result.View), c.state.Item(result.Item)
		if (v == nil || v.Environment != name) && (it == nil || it.Environment != name) {
			c.carryOut(board.ForgetEnvironment{Name: name})
		}
		return nil
	})
	return result, err
}

// forgetUnusedEnvironments removes those that a crash left without an owner.
func (c *coordinator) forgetUnusedEnvironments() {
	used := map[string]bool{}
	for _, v := range c.state.Views() {
		used[v.Environment] = used[v.Environment] || v.Item == 0
	}
	for _, it := range c.state.Items() {
		used[it.Environment] = true
	}
	files, err := os.ReadDir(c.home.Environments())
	for _, file := range files {
		if !used[file.Name()] {
			err = errors.Join(err, c.home.RemoveEnvironment(file.Name()))
		}
	}
	if err != nil {
		slog.Warn("cannot remove unused environments", "error", err)
	}
}
