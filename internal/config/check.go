package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"muster/board"
	"muster/host/agent"
)

const (
	needsProgram = `a program is needed, such as ["my-agent", "--tui"]`
	notNegative  = "it cannot be negative"
)

// check names the first mistake that is well-formed TOML. It trims the settings
// that are single words.
func (c *Config) check() (key []string, problem string) {
	for _, check := range []func() ([]string, string){c.checkAgents, c.checkSettings, c.checkRoles, c.checkMachines} {
		key, problem = check()
		if problem != "" {
			return key, problem
		}
	}
	return nil, ""
}

func (c *Config) checkAgents() (key []string, problem string) {
	for _, name := range c.configuredAgents() {
		switch a, table := c.Agents[name], []string{"agents", name}; {
		case name == board.AgentCommand:
			return table, "that name is reserved"
		case name == "" || name != board.Plain(name) || strings.Contains(name, modelMark):
			return table, "a name cannot be empty, or have a colon or stray white space"
		case !hasProgram(a.Command) && (a.Command != nil || !isBuiltin(name)):
			return append(table, "command"), needsProgram
		case len(a.Resume) > 0 && isBuiltin(name):
			return append(table, "resume"), "only a custom agent takes a resume command"
		case len(a.Resume) > 0 && !hasProgram(a.Resume):
			return append(table, "resume"), needsProgram
		case a.MaxRuns < 0:
			return append(table, "max_runs"), notNegative
		}
	}
	return nil, ""
}

func hasProgram(argv []string) bool { return len(argv) > 0 && strings.TrimSpace(argv[0]) != "" }

func (c *Config) checkSettings() (key []string, problem string) {
	trim(&c.DefaultAgent)
	trim(&c.Board.Theme)
	trim(&c.Notify.Terminal)
	trim(&c.Work.Landing)
	trim(&c.Work.Permissions)
	for i, login := range c.GitHub.Trusted {
		c.GitHub.Trusted[i] = strings.TrimPrefix(strings.TrimSpace(login), "@")
	}
	switch {
	case c.DefaultAgent != "" && !c.knows(c.DefaultAgent):
		return []string{"default_agent"}, c.noSuchAgent(c.DefaultAgent)
	case c.Sessions.MaxIdle < 0:
		return []string{"sessions", "max_idle"}, notNegative
	case !slices.Contains(themes, c.Board.Theme):
		return []string{"board", "theme"}, notAmong(c.Board.Theme, themes)
	case !slices.Contains(rings, c.Notify.Terminal):
		return []string{"notify", "terminal"}, notAmong(c.Notify.Terminal, rings)
	case len(c.Notify.Command) > 0 && !hasProgram(c.Notify.Command):
		return []string{"notify", "command"}, "it must begin with a program"
	case !slices.Contains(board.Landings, c.Work.Landing):
		return []string{"work", "landing"}, notAmong(c.Work.Landing, board.Landings)
	case !slices.Contains(board.AllPermissions, c.Work.Permissions):
		return []string{"work", "permissions"}, notAmong(c.Work.Permissions, board.AllPermissions)
	case c.Work.MaxRuns < 1:
		return []string{"work", "max_runs"}, "it must be at least 1; `muster work pause` stops new Runs"
	case c.Work.RunBudget < 1:
		return []string{"work", "run_budget"}, "it must be at least 1"
	case c.Work.MaxRevisions < 0:
		return []string{"work", "max_revisions"}, notNegative
	}
	return nil, ""
}

func trim[T ~string](word *T) { *word = T(strings.TrimSpace(string(*word))) }

func notAmong[T ~string](word T, choices []T) string {
	return fmt.Sprintf("%q is not one of %q", word, choices)
}

func (c *Config) checkRoles() (key []string, problem string) {
	for _, role := range board.Roles {
		for _, entry := range c.Work.Roles.of(role) {
			if problem := c.unfit(splitModel(entry)); problem != "" {
				return []string{"work", "roles", string(role)}, problem
			}
		}
		for _, name := range slices.Sorted(maps.Keys(c.Work.Args.of(role))) {
			if problem := c.unfit(name, ""); problem != "" {
				return []string{"work", "args", string(role), name}, problem
			}
		}
	}
	return nil, ""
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
