// Package demo is `muster demo`: the real board, coordinator, hosts and git, in
// a throwaway home, with scripted agents in place of models.
//
// The agents, and the janitor that clears up, are further runs of this binary.
// sandbox.go makes the home and the repository, and populate.go the first views
// and items. agent.go and screen.go are the agents' terminal program, turn.go is
// what it can do, and scripts.go and runs.go say what it does for each prompt.
package demo

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"muster/coordinator/api"
	"muster/coordinator/git"
	"muster/internal/home"
)

// DefaultPace is the time of a scripted step at which a person can follow.
const DefaultPace = 2 * time.Second

// The words after which the binary is one of the demo's own processes.
const (
	agentRole   = "demo-agent"
	janitorRole = "demo-janitor"
)

// The scripted agents, as the board names them.
const (
	coder    = "demo-coder"
	reviewer = "demo-reviewer"
)

// Role returns the process that the demo starts with these arguments, or nil.
func Role(args []string) func() error {
	switch {
	case len(args) == 2 && args[0] == agentRole:
		return func() error { return runAgent(args[1]) }
	case len(args) == 1 && args[0] == janitorRole:
		return runJanitor
	}
	return nil
}

// Run shows the board on a demo until the person quits, and then removes it all.
// It replaces this process's environment and directory with the demo's.
func Run(ctx context.Context, pace time.Duration, showBoard func(context.Context, home.Home) error) (err error) {
	if _, err := exec.LookPath("git"); err != nil {
		return git.ErrNotInstalled
	}
	s, clearAway, err := startJanitor()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, clearAway()) }()
	if err := s.build(pace); err != nil {
		return fmt.Errorf("cannot set up the demo: %w", err)
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	client := api.NewClient(api.Local{Home: s.home()})
	defer client.Close()
	if err := populate(ctx, client); err != nil {
		return fmt.Errorf("cannot start the demo: %w", err)
	}
	return showBoard(ctx, s.home())
}
