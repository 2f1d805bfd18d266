package agent

import (
	"embed"
	"errors"
	"path/filepath"
)

// scripts run inside the agents that have plugins instead of command hooks.
//
//go:embed scripts
var scripts embed.FS

// writeScript puts a script into the launch's Scratch with all that it needs,
// and returns its path.
func writeScript(l Launch, name string) (string, error) {
	dir := filepath.Join(l.Scratch, "muster")
	err := writeFile(filepath.Join(dir, "launch.json"), encode(struct {
		Hook    []string `json:"hook"`
		Socket  string   `json:"socket"`
		Effort  string   `json:"effort,omitempty"`
		Allowed []string `json:"allowed,omitempty"`
	}{l.Hook, l.Socket, l.Program.Effort, simpleCommands(l.Program)}))
	for _, file := range []string{"report.mjs", name} {
		source, readErr := scripts.ReadFile("scripts/" + file)
		err = errors.Join(err, readErr, writeFile(filepath.Join(dir, file), source))
	}
	return filepath.Join(dir, name), err
}
