package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"muster/board"
)

const (
	claudeModeFlag   = "--permission-mode"
	claudeBypassFlag = "--dangerously-skip-permissions"
	claudeBypass     = "bypassPermissions"
	// claudeDenies is the mode in which what no rule allows is denied, with no dialog.
	claudeDenies = "dontAsk"
)

// claudeAccess adds the permission mode.
func claudeAccess(argv []string, l Launch) []string {
	switch l.Program.Access {
	case board.AccessRead:
		argv = withoutSwitches(withoutFlags(argv, claudeModeFlag), claudeBypassFlag)
		return append(argv, "--tools", "Read,Grep,Glob", "--strict-mcp-config", claudeModeFlag, claudeDenies)
	case board.AccessOwn:
		if !hasFlag(argv, claudeModeFlag, claudeBypassFlag) {
			return append(argv, claudeOwnMode(l)...)
		}
	case board.AccessWrite:
		if mode := claudeWriterMode(l); mode != "" {
			return append(withoutFlags(argv, claudeModeFlag), claudeModeFlag, mode)
		}
	}
	return argv
}

// claudeWriterMode is one in which a writer can edit, or "" if the person's own will do.
// It is never a repository's, and never wider than the person's refusal to be asked.
func claudeWriterMode(l Launch) string {
	switch s := readClaudeSetup(l); {
	case l.Program.Containment == board.Contained:
		return claudeDenies
	case s.mode == "", s.flagged && s.mode != "plan", s.ownMode && slices.Contains([]string{"acceptEdits", "auto", claudeBypass}, s.mode):
		return ""
	case s.mode == claudeDenies, claudeDefaultMode(l.Env) == claudeDenies:
		return claudeDenies
	}
	return "acceptEdits"
}

// claudeWriterSettings adds a writer's rules. They go on top of the settings that
// the person gave as a flag, since only the last --settings counts.
func claudeWriterSettings(settings claudeSettings, l Launch) ([]byte, error) {
	s := readClaudeSetup(l)
	if hasFlag(l.Program.Argv, "--settings") && !json.Valid(s.given) {
		return nil, errors.New("its --settings are neither JSON nor a file of JSON")
	}
	settings.Permissions.Allow = append([]string{"Edit(./**)"}, claudeMayRead(l)...)
	if l.Program.Containment == board.Contained {
		s.contain(&settings, l)
	}
	literal := strings.NewReplacer(`\`, `\\`, `(`, `\(`, `)`, `\)`)
	for _, command := range simpleCommands(l.Program) {
		settings.Permissions.Allow = append(settings.Permissions.Allow, "Bash("+literal.Replace(command)+")")
	}
	return overlay(s.given, encode(settings)), nil
}

// claudeOwnMode is the flag that undoes a reader's mode, if the conversation is in it.
func claudeOwnMode(l Launch) []string {
	own, reading := ownMode(l, claudeDenies, func(line []byte) string {
		return decode[struct{ PermissionMode string }](line).PermissionMode
	})
	if !reading {
		return nil
	}
	if own == claudeBypass || own == "plan" { // neither is for muster to turn on
		own = ""
	}
	return []string{claudeModeFlag, cmp.Or(own, claudeDefaultMode(l.Env), "default")}
}

// claudeDefaultMode is that of the person's settings, if they have one.
func claudeDefaultMode(env []string) string {
	return decode[claudeSettings](settingsFile(claudeDir(env), "settings.json")).Permissions.DefaultMode
}
