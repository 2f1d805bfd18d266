package machines

import (
	"maps"
	"os"
	"slices"

	"muster/coordinator/api"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/sandbox"
)

// Set is the configured machines.
type Set struct {
	machines []*Machine
	// barred is set in a session, from which no other machine may be reached.
	barred bool
}

// Open returns the machines of a configuration. It connects nothing.
func Open(h home.Home, settings config.Config) *Set {
	s := &Set{barred: len(settings.Machines) > 0 && inSession(h)}
	for _, name := range slices.Sorted(maps.Keys(settings.Machines)) {
		m := &Machine{
			Name: name, home: h, entry: settings.Machines[name], barred: s.barred,
			turn: make(chan struct{}, 1), retry: make(chan struct{}, 1),
		}
		m.client = api.NewClient(m)
		s.machines = append(s.machines, m)
	}
	return s
}

// inSession goes by the environment, which covers any home's sessions, and by who started this process, since that can be cleared.
func inSession(h home.Home) bool {
	return os.Getenv(home.EnvInstance) != "" || os.Getenv(home.EnvView) != "" || sandbox.StartedByMuster(h)
}

// All returns the machines in the order of their names. In a session there are none.
func (s *Set) All() []*Machine {
	if s.barred {
		return nil
	}
	return s.machines
}

// Barred returns the refusal that every call gets in a session, or nil.
func (s *Set) Barred() error {
	if s.barred {
		return errBarred
	}
	return nil
}

// Named returns a machine, or nil. In a session, its calls are refused.
func (s *Set) Named(name string) *Machine {
	if i := slices.IndexFunc(s.machines, func(m *Machine) bool { return m.Name == name }); i >= 0 {
		return s.machines[i]
	}
	return nil
}

// Close ends every link. It waits for no machine.
func (s *Set) Close() {
	for _, m := range s.machines {
		m.close()
	}
}
