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
	// Ranges are the releases that the adapter supports, oldest first.
	Ranges []Range
	// ReadsHelp is set if the adapter goes by the flags that the program lists.
	ReadsHelp bool
	// Source is the best source of state that the agent has.
	Source board.StateSource
	// SourceSince is the first version that has Source. Older ones go by their hooks.
	SourceSince Version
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
	{
		Name: "claude", New: func() Adapter { return &claude{} }, Source: board.FromStatus, SourceSince: "2.1.295",
		Ranges: []Range{{Least: "2.1.283", Tested: "2.1.358"}},
	},
	{
		Name: "codex", New: func() Adapter { return &codex{} }, Source: board.FromStatus, SourceSince: "0.163.0",
		Ranges: []Range{{Least: "0.155.0", Tested: "0.177.3"}}, ReadsHelp: true,
	},
	{
		Name: "pi", New: func() Adapter { return &pi{} }, Source: board.FromStatus,
		Ranges: []Range{{Least: "1.5.0", Tested: "1.11.0"}},
	},
	{
		Name: "gemini", New: func() Adapter { return &gemini{} }, Source: board.FromTitle, Setup: geminiSetup, NoEffort: true,
		Ranges: []Range{{Least: "0.61.0", Tested: "0.72.0"}},
	},
	{
		Name: "opencode", New: func() Adapter { return &opencode{} }, Source: board.FromHooks, ForksInPlace: true,
		Ranges: []Range{{Least: "1.18.33", Tested: "1.19.5"}, {Least: "2.1.2", Tested: "2.2.5"}}, ReadsHelp: true,
	},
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
