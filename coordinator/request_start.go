package coordinator

import (
	"errors"
	"io/fs"
	"os"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/git"
	"muster/host/agent"
)

func (c *coordinator) start(request api.Request) (board.Result, error) {
	create, err := c.createFor(request.Start, request.Env)
	if err != nil {
		return board.Result{}, err
	}
	return c.askWithFiles(request.Start.Attach, func(files []board.File) (board.Result, error) {
		return c.askWithEnvironment(request, func(name string) board.Command { create.Environment, create.Files = name, files; return create })
	})
}

// createFor finds out what the rules need to know of a new view.
func (c *coordinator) createFor(start api.Start, env []string) (create board.Create, err error) {
	create = board.Create{Name: start.Name, Dir: start.Dir, Size: start.Size, Adopt: start.Adopt, Topic: start.Topic, Prompt: start.Prompt, Plan: start.Plan}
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
		facts, err := c.survey(create.Dir, start.Base, env)
		if err != nil {
			return create, err
		}
		create.Worktree = &facts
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
