package coordinator

import (
	"slices"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
)

// program is what a new view will run. An agent that is too old is refused. If
// nobody has named it, it is passed over, but not for a shell.
func (c *coordinator) program(start api.Start, env []string) (board.Program, error) {
	settings, err := config.Load(c.home.Config)
	if err != nil {
		return board.Program{}, err
	}
	var defaults []string
	if settings.DefaultAgent == "" && start.Agent == "" {
		defaults = settings.Installed(env)
	}
	for {
		if len(defaults) > 0 {
			if err := c.read(func() error { settings.DefaultAgent = c.state.DefaultAgent(defaults); return nil }); err != nil {
				return board.Program{}, err
			}
		}
		program, err := settings.Program(start.Choice, start.Dir, env)
		probe, builtin := settings.Probe(c.home, program, start.Dir, env)
		if err != nil || !builtin {
			return program, err
		}
		if _, err = probe.Admit(c.life); err == nil {
			return program, nil
		}
		defaults = slices.DeleteFunc(defaults, func(name string) bool { return name == program.Agent || name == board.AgentShell })
		if len(defaults) == 0 {
			return program, board.Refuse(board.Invalid, "%s", err)
		}
	}
}
