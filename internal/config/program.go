package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"muster/board"
	"muster/host/agent"
	"muster/internal/home"
	"muster/internal/proc"
)

// Choice is how someone asked for a program.
type Choice struct {
	// Agent is a built-in or configured agent, or "shell". Without one, Args is
	// the command to run; without either, the default agent runs.
	Agent  string   `json:"agent,omitempty"`
	Args   []string `json:"args,omitempty"`
	Model  string   `json:"model,omitempty"`
	Effort string   `json:"effort,omitempty"`
}

// Program returns what a choice would run in dir with env, or refuses it.
func (c Config) Program(choice Choice, dir string, env []string) (board.Program, error) {
	program := board.Program{Agent: choice.Agent, Model: choice.Model, Effort: choice.Effort}
	switch {
	case choice.Agent == "" && len(choice.Args) > 0:
		program.Agent = board.AgentCommand
	case choice.Agent == "":
		program.Agent = cmp.Or(c.DefaultAgent, c.Installed(env)[0])
	case !c.knows(choice.Agent):
		return program, board.Refuse(board.Invalid, "%s", c.noSuchAgent(choice.Agent))
	}
	program.Argv = slices.Concat(c.Command(program.Agent, env), choice.Args)
	if resume := c.Agents[program.Agent].Resume; len(resume) > 0 {
		program.ResumeArgv = slices.Concat(expand(resume), choice.Args)
	}
	known, builtin := agent.Find(program.Agent)
	program.Resumes = builtin || program.ResumeArgv != nil
	if !builtin && choice.Model+choice.Effort != "" {
		return program, board.Refuse(board.Invalid, "only built-in agents take a model or effort; pass your program's own flags after --")
	}
	if known.NoEffort && choice.Effort != "" {
		return program, board.Refuse(board.Invalid, "%s takes no effort at launch; set it in its own settings", known.Name)
	}
	if _, err := proc.LookPath(program.Argv[0], dir, home.Getenv(env, "PATH")); err != nil {
		return program, board.Refuse(board.Invalid, "%s", err)
	}
	return program, nil
}

// Command returns the argv that starts an agent.
func (c Config) Command(name string, env []string) []string {
	switch configured := c.Agents[name].Command; {
	case len(configured) > 0:
		return expand(configured)
	case name == board.AgentShell:
		return []string{cmp.Or(home.Getenv(env, "SHELL"), "/bin/sh")}
	case name == board.AgentCommand:
		return nil
	}
	return []string{name}
}

func expand(argv []string) []string {
	return slices.Concat([]string{home.ExpandTilde(strings.TrimSpace(argv[0]))}, argv[1:])
}

// Names lists every agent: the default, built-in ones, custom ones, and the shell.
func (c Config) Names() []string {
	var names []string
	add := func(name string) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	add(c.DefaultAgent)
	for _, builtin := range agent.Builtins {
		add(builtin.Name)
	}
	for _, name := range c.configuredAgents() {
		if name != board.AgentShell {
			add(name)
		}
	}
	add(board.AgentShell)
	return names
}

// Installed lists the agents whose programs can be found. The shell always is.
func (c Config) Installed(env []string) []string {
	return slices.DeleteFunc(c.Names(), func(name string) bool {
		_, err := proc.LookPath(c.Command(name, env)[0], ".", home.Getenv(env, "PATH"))
		return err != nil && name != board.AgentShell
	})
}

func (c Config) configuredAgents() []string { return slices.Sorted(maps.Keys(c.Agents)) }

func (c Config) knows(name string) bool {
	_, configured := c.Agents[name]
	return configured || isBuiltin(name)
}

func isBuiltin(name string) bool {
	_, builtin := agent.Find(name)
	return builtin || name == board.AgentShell
}

func (c Config) noSuchAgent(name string) string {
	c.DefaultAgent = ""
	return fmt.Sprintf("there is no agent %q; the agents are %s", name, strings.Join(c.Names(), ", "))
}

// AgentsWithSetup lists the built-in agents that have a one-time step to take.
func AgentsWithSetup() (names []string) {
	for _, builtin := range agent.Builtins {
		if builtin.Setup != nil {
			names = append(names, builtin.Name)
		}
	}
	return names
}
