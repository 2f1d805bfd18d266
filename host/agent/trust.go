package agent

import (
	"cmp"
	"path/filepath"
	"strings"

	"muster/board"
	"muster/internal/home"
)

// Untrusted returns the folder that an agent would ask the person to trust before it worked
// in dir, or in a worktree of it. It is "" if the agent is not known to ask.
func Untrusted(p board.Program, dir string, env []string) string {
	c := checkoutOf(dir)
	folder := cmp.Or(c.main(), dir)
	var trusted func(folder string) bool
	switch p.Agent {
	case "claude":
		file := settingsFile(cmp.Or(home.Getenv(env, "CLAUDE_CONFIG_DIR"), home.Getenv(env, "HOME")), ".claude.json")
		if len(file) == 0 && filepath.Base(p.Argv[0]) != p.Agent {
			return "" // a wrapper may keep the file elsewhere
		}
		state := decode[struct {
			Projects map[string]struct{ HasTrustDialogAccepted bool }
		}](file)
		trusted = func(folder string) bool { return state.Projects[folder].HasTrustDialogAccepted }
	case "codex":
		if c.top == "" || len(settingsFile(codexDir(env), "config.toml")) == 0 && filepath.Base(p.Argv[0]) != p.Agent {
			return ""
		}
		projects := readCodexSetup(Launch{Program: p, Dir: dir, Env: env}).Projects
		trusted = func(folder string) bool { return projects[folder].Trust != "" || projects[folder+"/"].Trust != "" }
	default:
		return ""
	}
	// Trust in a folder covers those inside it, but not a repository.
	for parent := folder; !trusted(parent); parent = filepath.Dir(parent) {
		if c.top != "" || strings.Trim(parent, "/.") == "" {
			return folder
		}
	}
	return ""
}
