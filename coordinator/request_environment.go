package coordinator

import (
	"errors"
	"fmt"
	"log/slog"
	"os"

	"muster/board"
	"muster/coordinator/api"
)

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
		if (v == nil || v.Environment != name && v.Pulling.Environment != name) && (it == nil || it.Environment != name && it.Pulling.Environment != name) {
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
		used[v.Pulling.Environment] = true
	}
	for _, it := range c.state.Items() {
		used[it.Environment], used[it.Pulling.Environment] = true, true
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
