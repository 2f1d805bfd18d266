package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"muster/board"
)

// claudeAccess adds the permission mode. A writer keeps one that allows more.
func claudeAccess(argv []string, l Launch) []string {
	const mode, bypass = "--permission-mode", "--dangerously-skip-permissions"
	switch l.Program.Access {
	case board.AccessRead:
		argv = withoutSwitches(withoutFlags(argv, mode), bypass)
		return append(argv, "--tools", "Read,Grep,Glob", "--strict-mcp-config", mode, claudeReaderMode)
	case board.AccessOwn:
		if !hasFlag(argv, mode, bypass) {
			return append(argv, claudeOwnMode(l)...)
		}
	case board.AccessWrite:
		stricter := slices.Contains([]string{"default", "manual", "plan", "dontAsk"}, claudeDefaultMode(l.Env))
		if stricter && !hasFlag(argv, mode, bypass) {
			return append(argv, mode, "acceptEdits")
		}
	}
	return argv
}

const claudeReaderMode = "dontAsk"

// claudeOwnMode is the flag that undoes a reader's mode, if the conversation is in it.
func claudeOwnMode(l Launch) []string {
	own, reading := ownMode(l, claudeReaderMode, func(line []byte) string {
		return decode[struct{ PermissionMode string }](line).PermissionMode
	})
	if !reading {
		return nil
	}
	if own == "bypassPermissions" || own == "plan" { // neither is for muster to turn on
		own = ""
	}
	return []string{"--permission-mode", cmp.Or(own, claudeDefaultMode(l.Env), "default")}
}

// claudeDefaultMode is that of the person's settings, if they have one.
func claudeDefaultMode(env []string) string {
	settings, _ := os.ReadFile(filepath.Join(claudeDir(env), "settings.json"))
	return decode[claudeSettings](settings).Permissions.DefaultMode
}
