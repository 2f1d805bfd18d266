package config

import (
	"context"
	"slices"
	"strings"

	"muster/board"
	"muster/host/agent"
	"muster/internal/home"
)

// Work holds the settings for WorkItems.
type Work struct {
	MaxRuns      int           `toml:"max_runs"`
	MaxRevisions int           `toml:"max_revisions"`
	RunBudget    int           `toml:"run_budget"`
	Promote      bool          `toml:"promote"`
	CheckTimeout Period        `toml:"check_timeout"`
	Landing      board.Landing `toml:"landing"`

	Permissions board.Permissions `toml:"permissions"`
	// Network and Sandbox are the terms of a new item that does not state its own.
	Network bool `toml:"network"`
	Sandbox bool `toml:"sandbox"`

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
	default:
		return b.Plan
	}
}

// ForItem returns the settings with an item's own agents in the place of their roles'.
func (c Config) ForItem(terms board.Terms) Config {
	if terms.Writer != "" {
		c.Work.Roles.Implement = []string{terms.Writer}
	}
	if terms.ReviewedBy != "" {
		c.Work.Roles.Review = []string{terms.ReviewedBy}
	}
	return c
}

// CheckEntry refuses an item's own agent that could not be started in dir with env. An empty entry names none.
func (c Config) CheckEntry(ctx context.Context, h home.Home, entry, dir string, env []string) error {
	if entry == "" {
		return nil
	}
	name, model := splitModel(entry)
	if problem := c.unfit(name, model); problem != "" {
		return board.Refuse(board.Invalid, "%s", problem)
	}
	if err := c.CheckVersion(ctx, h, name, dir, env); err != nil {
		return board.Refuse(board.Invalid, "%s", err)
	}
	_, err := c.Program(Choice{Agent: name, Model: model}, dir, env)
	return err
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
				program.ByDefault = c.Work.Roles.of(role) == nil
				program.Containment = c.containment(program, role, dir, env)
				staff[role] = append(staff[role], program)
			}
		}
	}
	return staff
}

func (c Config) containment(p board.Program, role board.Role, dir string, env []string) board.Containment {
	if _, builtin := agent.Find(p.Agent); builtin && role != board.RoleImplement {
		return board.Contained
	}
	return agent.WriterFooting(p, dir, env, c.Work.Permissions).Containment
}

// modelMark parts an agent from its model, as in "claude:opus".
const modelMark = ":"

func splitModel(entry string) (name, model string) {
	name, model, _ = strings.Cut(entry, modelMark)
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
