package config

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"muster/board"
	"muster/host/agent"
	"muster/internal/home"
)

// Probe returns the way to ask a built-in agent's program what it is. Any other
// program is not asked.
func (c Config) Probe(h home.Home, program board.Program, dir string, env []string) (probe agent.Probe, ok bool) {
	builtin, ok := agent.Find(program.Agent)
	if !ok {
		return probe, false
	}
	command := c.Command(program.Agent, env)
	if n := len(command); n > len(program.Argv) || !slices.Equal(command, program.Argv[:n]) {
		// The configuration has changed since the view was made. A launcher, such as
		// bunx, would give its own version if it were asked alone.
		if command = program.Argv; filepath.Base(command[0]) == program.Agent {
			command = command[:1]
		}
	}
	return agent.Probe{Agent: builtin, Command: command, Dir: dir, Env: env, Answers: h.Programs()}, true
}

// CheckVersion returns an [agent.TooOldError] if the named agent is too old to be started.
func (c Config) CheckVersion(ctx context.Context, h home.Home, name, dir string, env []string) error {
	probe, builtin := c.Probe(h, board.Program{Agent: name, Argv: c.Command(name, env)}, dir, env)
	if !builtin {
		return nil
	}
	if _, err := probe.Admit(ctx); errors.As(err, new(agent.TooOldError)) {
		return err
	}
	return nil
}

// Offered is [Config.Installed], except that an agent that is too old does not
// come first, unless it is default_agent or the only one beside the shell.
func (c Config) Offered(ctx context.Context, h home.Home, env []string) []string {
	names := c.Installed(env)
	agents := names[:len(names)-1] // the shell is last, unless it is default_agent
	for i, name := range agents {
		if name == c.DefaultAgent || c.CheckVersion(ctx, h, name, ".", env) == nil {
			return slices.Concat(agents[i:], agents[:i], names[len(agents):])
		}
	}
	return names
}

// UsableStaff is [Config.Staff] without the agents that are too old. They stay in a role that
// has no other, so that its Run fails with the true reason. They also stay where the person has
// approved them, so that work never passes unseen to a less contained agent.
func (c Config) UsableStaff(ctx context.Context, h home.Home, approved board.Staff, dir string, env []string) board.Staff {
	staff, checks := c.Staff(dir, env), map[string]func() error{}
	var asking sync.WaitGroup
	doubted := func(role board.Role, p board.Program) bool {
		return len(staff[role]) > 1 && !slices.ContainsFunc(approved[role], func(a board.Program) bool { return a.Agent == p.Agent })
	}
	for role, programs := range staff {
		for _, p := range programs {
			if checks[p.Agent] == nil && doubted(role, p) {
				check := sync.OnceValue(func() error { return c.CheckVersion(ctx, h, p.Agent, dir, env) })
				checks[p.Agent] = check
				asking.Go(func() { _ = check() }) // all at once, since each may take its time
			}
		}
	}
	asking.Wait()
	for role, programs := range staff {
		usable := slices.DeleteFunc(slices.Clone(programs), func(p board.Program) bool { return doubted(role, p) && checks[p.Agent]() != nil })
		if len(usable) > 0 {
			staff[role] = usable
		}
	}
	return staff
}
