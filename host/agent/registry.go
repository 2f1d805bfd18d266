package agent

import (
	"slices"

	"muster/board"
)

// Builtin is an agent that has an adapter of its own. All of them can resume.
type Builtin struct {
	// Name is the agent's name in muster, and the name of its program.
	Name string
	New  func() Adapter
	// Tested is the version that the adapter was last checked against.
	Tested string
	// Source is the best source of state that the agent has.
	Source board.StateSource
	// Setup is nil if the agent needs none.
	Setup *Setup
	// NoEffort is set if the agent cannot be given a reasoning effort at launch.
	NoEffort bool
	// ForksInPlace is set if a copy of a conversation keeps the original's directory.
	ForksInPlace bool
}

// Setup is a one-time step, without which an agent works at a lower level. It
// changes the agent's own files, so it is taken only when the person asks.
// Each function is given the environment that the agent would run in.
type Setup struct {
	// Missing says what muster lacks without the step.
	Missing string
	// Describe says what Perform would change.
	Describe func(env []string) string
	Done     func(env []string) bool
	Perform  func(env []string) error
}

// Builtins lists the built-in agents in order of preference.
var Builtins = []Builtin{
	{Name: "claude", New: func() Adapter { return &claude{} }, Tested: "2.1.358", Source: board.FromStatus},
	{Name: "codex", New: func() Adapter { return &codex{} }, Tested: "0.177.3", Source: board.FromStatus},
	{Name: "pi", New: func() Adapter { return &pi{} }, Tested: "1.10.0", Source: board.FromStatus},
	{Name: "gemini", New: func() Adapter { return &gemini{} }, Tested: "0.72.0", Source: board.FromTitle, Setup: geminiSetup, NoEffort: true},
	{Name: "opencode", New: func() Adapter { return &opencode{} }, Tested: "1.19.5", Source: board.FromHooks, ForksInPlace: true},
}

// Find returns the built-in agent of that name.
func Find(name string) (Builtin, bool) {
	i := slices.IndexFunc(Builtins, func(b Builtin) bool { return b.Name == name })
	if i < 0 {
		return Builtin{}, false
	}
	return Builtins[i], true
}

// New returns a fresh adapter for the named agent, or the one for any command.
func New(name string) Adapter {
	if builtin, ok := Find(name); ok {
		return builtin.New()
	}
	return &anyCommand{}
}
