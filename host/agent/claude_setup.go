package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/internal/textutil"
)

// claudeSetup is what Claude Code would go by if muster told it nothing.
type claudeSetup struct {
	// mode is the one that counts. Unless ownMode, the repository has set it.
	mode             string
	ownMode, flagged bool
	// commands are the patterns of the person's own rules for Bash, and folders the others that they work in.
	commands, folders []string
	// ownSandbox is set if the person has turned the sandbox on, and forbidden if a policy has turned it off.
	ownSandbox, forbidden bool
	// excluded are the commands that some settings keep out of the sandbox.
	excluded []string
	// given is what --settings names.
	given []byte
}

// claudePolicies are the folders of an organisation's settings, which overrule all others.
var claudePolicies = []string{"/etc/claude-code", "/Library/Application Support/ClaudeCode"}

var claudeCommandRule = newPattern(`(?:^|[ ,])Bash(?:\((.*?)\))?(?:$|[ ,])`)

// readClaudeSetup reads the settings in the order in which they overrule each other.
func readClaudeSetup(l Launch) (s claudeSetup) {
	c := checkoutOf(l.Dir)
	s.take(settingsFile(claudeDir(l.Env), "settings.json"), true)
	for _, dir := range slices.Compact([]string{cmp.Or(c.top, l.Dir), l.Dir}) {
		s.take(settingsFile(dir, ".claude", "settings.json"), false)
		s.take(settingsFile(dir, ".claude", "settings.local.json"), false)
	}
	s.take(settingsFile(cmp.Or(c.main(), l.Dir), ".claude", "settings.local.json"), true)

	argv := l.Program.Argv
	if s.given = []byte(lastValue(argv, "--settings")); len(s.given) > 0 && !json.Valid(s.given) {
		s.given = settingsFile(from(l.Dir, string(s.given)))
	}
	s.take(s.given, true)
	s.folders = append(s.folders, flagValues(argv, "--add-dir")...)
	for _, rules := range flagValues(argv, "--allowedTools", "--allowed-tools") {
		spaced := strings.NewReplacer(") ", ")  ", "),", "),,").Replace(rules) // so that matches do not overlap
		for _, match := range claudeCommandRule().FindAllStringSubmatch(spaced, -1) {
			s.commands = append(s.commands, cmp.Or(match[1], "*"))
		}
	}
	if mode := lastValue(argv, "--permission-mode"); mode != "" {
		s.mode, s.ownMode, s.flagged = mode, true, true
	}
	if hasFlag(argv, claudeBypassFlag) {
		s.mode, s.ownMode, s.flagged = claudeBypass, true, true
	}

	policies := []string{filepath.Join(claudeDir(l.Env), "remote-settings.json")}
	for _, dir := range claudePolicies {
		parts, _ := filepath.Glob(filepath.Join(dir, "managed-settings.d", "*.json")) // the pattern is well formed
		policies = append(append(policies, filepath.Join(dir, "managed-settings.json")), parts...)
	}
	for _, path := range policies {
		policy := decode[claudeSettings](settingsFile(path)).Sandbox
		s.forbidden = s.forbidden || policy.Enabled != nil && !*policy.Enabled
		s.excluded = append(s.excluded, policy.Excluded...)
	}
	return s
}

func settingsFile(path ...string) []byte {
	data, _ := os.ReadFile(filepath.Join(path...)) // the agent will report one that it cannot read
	return bytes.TrimPrefix(data, []byte(textutil.BOM))
}

// take adds one file's settings. A repository's rules are not the person's own.
func (s *claudeSetup) take(file []byte, own bool) {
	settings := decode[claudeSettings](file)
	if mode := settings.Permissions.DefaultMode; mode != "" {
		s.mode, s.ownMode = mode, own
	}
	s.excluded = append(s.excluded, settings.Sandbox.Excluded...)
	if enabled := settings.Sandbox.Enabled; enabled != nil {
		s.ownSandbox = *enabled
	}
	if !own {
		return
	}
	s.folders = append(s.folders, settings.Permissions.Folders...)
	for _, rule := range settings.Permissions.Allow {
		if pattern, ok := strings.CutPrefix(rule, "Bash("); ok || rule == "Bash" {
			if !ok {
				pattern = "*)"
			}
			s.commands = append(s.commands, strings.NewReplacer(`\\`, `\`, `\(`, `(`, `\)`, `)`).Replace(strings.TrimSuffix(pattern, ")")))
		}
	}
}

// claudeFileCommands are kept to the working directory by Claude Code, whatever rule allows them.
var claudeFileCommands = []string{
	"awk", "cat", "cd", "chmod", "cp", "cut", "diff", "echo", "find", "grep", "head", "jq", "ln", "ls", "mkdir", "mv",
	"rg", "rm", "rmdir", "sed", "sort", "tail", "tee", "touch", "tr", "uniq", "wc",
}

// unsandboxed are the commands that the person lets reach anywhere, with no dialog.
func (s claudeSetup) unsandboxed() []string {
	return slices.DeleteFunc(slices.Clone(s.commands), func(pattern string) bool {
		program, _, _ := strings.Cut(strings.Replace(pattern, ":", " ", 1), " ")
		return s.ownSandbox || slices.Contains(claudeFileCommands, program)
	})
}

// footing supposes that the sandbox is wanted, and can start.
func (s claudeSetup) footing() Footing {
	switch {
	case s.ownMode && s.mode == claudeBypass, slices.Contains(s.unsandboxed(), "*"), slices.Contains(s.unsandboxed(), ":*"):
		return Footing{Containment: board.Uncontained}
	case s.ownMode && s.mode == "auto":
		return Footing{Containment: board.OwnMode}
	case s.forbidden, s.flagged && (s.mode == "manual" || s.mode == "default"):
		return Footing{Containment: board.Asks}
	}
	return Footing{Containment: board.Contained, Beyond: s.unsandboxed()}
}
