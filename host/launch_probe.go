package host

import (
	"context"

	"muster/board"
	"muster/host/agent"
	"muster/internal/config"
)

// identify finds out what a built-in agent's program is, and refuses one that is too old.
func (s *session) identify(env []string) (agent.Installed, error) {
	settings, _ := config.Load(s.home.Config) // a mistake in it leaves the defaults
	probe, builtin := settings.Probe(s.home, s.launch.Program, s.launch.Dir, env)
	if !builtin {
		return agent.Installed{}, nil
	}
	s.probe = &probe
	return probe.Admit(context.Background())
}

// doubtProgram has the next start ask again what the program is, if this one
// crashed before it was ready: it may have been given another version's flags.
func (s *session) doubtProgram(ending board.Ending) {
	if s.probe != nil && ending == board.EndCrashed && s.machine.Status().Activity == board.ActivityStarting {
		s.probe.Forget()
	}
}
