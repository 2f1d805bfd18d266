package coordinator

import (
	"cmp"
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
	start := request.Start
	create := board.Create{Name: start.Name, Dir: start.Dir, Size: start.Size, Conversation: start.Adopt, Topic: start.Topic, Prompt: start.Prompt}
	var err error
	if start.Fork != 0 {
		if err = c.read(func() error { return create.ForkOf(c.state, start.Fork) }); err == nil {
			err = cmp.Or(checkDirectory(create.Dir), checkBegun(create.Conversation))
		}
		if builtin, _ := agent.Find(create.Program.Agent); err == nil && start.Worktree && builtin.ForksInPlace {
			err = board.Refuse(board.Invalid, "%s keeps a fork in the original's directory, so it cannot have a worktree", builtin.Name)
		}
	} else if err = checkDirectory(start.Dir); err == nil {
		create.Program, err = c.program(start, request.Env)
	}
	if err == nil && start.Worktree {
		create.Site, err = c.survey(create.Dir, start.Base, request.Env)
		if err == nil && !create.Site.Place.Isolated() {
			err = board.Refuse(board.Invalid, "%s is not in a git repository, so it cannot have a worktree", create.Dir)
		}
	}
	if err != nil {
		return board.Result{}, err
	}
	create.Branch = git.Repo{Dir: create.Dir, Env: request.Env}.Branch(c.life)
	return c.askWithEnvironment(request, func(name string) board.Command { create.Environment = name; return create })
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

// checkBegun refuses a conversation that has been named, but not yet written to.
func checkBegun(conversation board.Conversation) error {
	if _, err := os.Stat(conversation.Transcript); conversation.Transcript != "" && errors.Is(err, fs.ErrNotExist) {
		return board.Refuse(board.Invalid, "there is no conversation to fork: the agent has no record of one")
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
