package agent

import (
	"embed"
	"errors"
	"path/filepath"

	"muster/board"
)

// scripts run inside the agents that have plugins instead of command hooks.
//
//go:embed scripts
var scripts embed.FS

// scriptLaunch is what a script is told of its launch.
type scriptLaunch struct {
	Hook         []string `json:"hook"`
	Socket       string   `json:"socket"`
	Conversation string   `json:"conversation,omitempty"`
	Fork         bool     `json:"fork,omitempty"`
	Model        string   `json:"model,omitempty"`
	Effort       string   `json:"effort,omitempty"`
	// Agent is opencode's, as the person left it.
	Agent string `json:"agent,omitempty"`
	// Reading is set for a reader, and Writing for a writer, which may run Allowed.
	Reading []opencodeRule `json:"reading,omitempty"`
	Writing bool           `json:"writing,omitempty"`
	Allowed []string       `json:"allowed,omitempty"`
}

// writeScript puts a script into the launch's Scratch with all that it needs,
// and returns its path.
func writeScript(l Launch, name string, companions ...string) (string, error) {
	p := l.Program
	told := scriptLaunch{
		Hook: l.Hook, Socket: l.Socket, Conversation: l.Conversation.ID, Fork: l.Fork, Model: p.Model, Effort: p.Effort,
		Writing: p.Access == board.AccessWrite, Allowed: simpleCommands(p),
	}
	told.Agent, _ = opencodeAgent(l)
	if p.Access == board.AccessRead {
		told.Reading = opencode2ReaderRules
	}
	dir := filepath.Join(l.Scratch, "muster")
	err := writeFile(filepath.Join(dir, "launch.json"), encode(told))
	for _, file := range append([]string{"report.mjs", name}, companions...) {
		source, readErr := scripts.ReadFile("scripts/" + file)
		err = errors.Join(err, readErr, writeFile(filepath.Join(dir, file), source))
	}
	return filepath.Join(dir, name), err
}
