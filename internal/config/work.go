package config

import (
	"maps"
	"slices"
	"strings"

	"muster/board"
	"muster/host/agent"
)

// Work holds the settings for WorkItems.
type Work struct {
	MaxRuns      int    `toml:"max_runs"`
	MaxRevisions int    `toml:"max_revisions"`
	RunBudget    int    `toml:"run_budget"`
	Promote      bool   `toml:"promote"`
	CheckTimeout Period `toml:"check_timeout"`
	// Roles list agents, as "name" or "name:model", best first. A role that is
	// left out has every installed agent.
	Roles ByRole[[]string] `toml:"roles"`
	// Args are extra arguments, by agent.
	Args ByRole[map[string][]string] `toml:"args"`
}

// ByRole is a setting for each role. Research has the plan role's.
type ByRole[T any] struct {
	Plan      T `toml:"plan"`
	Implement T `toml:"implement"`
	Review    T `toml:"review"`
	Lead      T `toml:"lead"`
}

func (b ByRole[T]) of(role board.Role) T {
	switch role {
	case board.RoleImplement:
		return b.Implement
	case board.RoleReview:
		return b.Review
	case board.RoleLead:
		return b.Lead
	}
	return b.Plan
}

// Staff returns the programs that can fill each role in dir with env.
func (c Config) Staff(dir string, env []string) board.Staff {
	staff := board.Staff{}
	for _, role := range board.Roles {
		names := c.Work.Roles.of(role)
		if names == nil {
			names = slices.DeleteFunc(c.Names(), func(name string) bool { return name == board.AgentShell })
		}
		for _, entry := range names {
			name, model := splitModel(entry)
			if program, err := c.Program(Choice{Agent: name, Model: model, Args: c.Work.Args.of(role)[name]}, dir, env); err == nil {
				staff[role] = append(staff[role], program)
			}
		}
	}
	return staff
}

func splitModel(entry string) (name, model string) {
	name, model, _ = strings.Cut(entry, ":")
	return strings.TrimSpace(name), strings.TrimSpace(model)
}

func (c Config) maxRunsOf() (limits map[string]int) {
	for name, agent := range c.Agents {
		if agent.MaxRuns > 0 {
			if limits == nil {
				limits = map[string]int{}
			}
			limits[name] = agent.MaxRuns
		}
	}
	return limits
}

func (c Config) checkWork() *mistake {
	switch w := c.Work; {
	case w.MaxRuns < 1:
		return &mistake{key: []string{"work", "max_runs"}, problem: "it must be at least 1; `muster work pause` stops new Runs"}
	case w.RunBudget < 1:
		return &mistake{key: []string{"work", "run_budget"}, problem: "it must be at least 1"}
	case w.MaxRevisions < 0:
		return &mistake{key: []string{"work", "max_revisions"}, problem: "it cannot be negative"}
	}
	for _, role := range board.Roles {
		for _, entry := range c.Work.Roles.of(role) {
			if problem := c.unfit(splitModel(entry)); problem != "" {
				return &mistake{key: []string{"work", "roles", string(role)}, problem: problem}
			}
		}
		for _, name := range slices.Sorted(maps.Keys(c.Work.Args.of(role))) {
			if problem := c.unfit(name, ""); problem != "" {
				return &mistake{key: []string{"work", "args", string(role), name}, problem: problem}
			}
		}
	}
	return nil
}

// unfit says why an agent could never fill a role.
func (c Config) unfit(name, model string) string {
	switch _, builtin := agent.Find(name); {
	case name == board.AgentShell:
		return "a shell cannot fill a role"
	case !c.knows(name):
		return c.noSuchAgent(name)
	case model != "" && !builtin:
		return "only built-in agents take a model"
	}
	return ""
}
