package config

import (
	"slices"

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
		command = program.Argv[:1] // the configuration has changed since the view was made
	}
	return agent.Probe{Agent: builtin, Command: command, Dir: dir, Env: env, Answers: h.Programs()}, true
}
