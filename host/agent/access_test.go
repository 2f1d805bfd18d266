package agent

import (
	"slices"
	"strings"
	"testing"

	"muster/board"
)

func TestOwnModeUndoesOnlyAReaders(t *testing.T) {
	const (
		claudeReads = `{"permissionMode":"dontAsk"}`
		claudeEdits = `{"permissionMode":"acceptEdits"}`
		codexReads  = `{"payload":{"approval_policy":"never","sandbox_policy":{"type":"read-only"}}}`
		codexAsks   = `{"payload":{"approval_policy":"on-request","sandbox_policy":{"type":"read-only"}}}`
		piWrites    = `{"message":{"toolsAdded":[{"name":"read"},{"name":"edit"}]}}`
		piReads     = `{"message":{"toolsAdded":[{"name":"grep"}],"toolsRemoved":[{"name":"edit"}]}}`
	)
	for _, c := range []struct {
		agent       string
		args, modes []string
		want        string
	}{
		{"claude", nil, []string{claudeEdits, claudeReads}, "--permission-mode acceptEdits"},
		{"claude", nil, []string{claudeReads}, "--permission-mode default"},
		{"claude", nil, []string{`{"permissionMode":"bypassPermissions"}`, claudeReads}, "--permission-mode default"},
		{"claude", nil, []string{claudeReads, claudeEdits}, ""},
		{"claude", []string{"--permission-mode", "auto"}, []string{claudeEdits, claudeReads}, ""},
		{"codex", nil, []string{codexAsks, codexReads}, "--ask-for-approval on-request --sandbox read-only"},
		{"codex", nil, []string{codexReads}, "--ask-for-approval on-request --sandbox workspace-write"},
		{"codex", []string{"-s", "workspace-write"}, []string{codexAsks, codexReads}, "--ask-for-approval on-request"},
		{"codex", []string{"--yolo"}, []string{codexReads}, ""},
		{"codex", nil, []string{codexReads, codexAsks}, ""},
		{"pi", nil, []string{piWrites, piReads}, "--tools +read,+edit"},
		{"pi", nil, []string{piReads}, "--tools +read,+bash,+edit,+write"},
		{"pi", nil, []string{piReads, piWrites}, ""},
		{"pi", []string{"--tools", "read"}, []string{piWrites, piReads}, ""},
	} {
		l := launchOf(t, c.agent, c.args...)
		l.Conversation = store(t, l, "one", slices.Concat(histories[c.agent].lines, c.modes)...)
		_, plain := start(t, l)
		l.Program.Access = board.AccessOwn
		_, own := start(t, l)
		added := slices.DeleteFunc(own.Argv, func(arg string) bool { return slices.Contains(plain.Argv, arg) })
		if got := strings.Join(added, " "); got != c.want || len(own.Argv) != len(plain.Argv)+len(added) {
			t.Errorf("%s %q after %s: got %q, want %q", c.agent, c.args, c.modes, got, c.want)
		}
	}
}

func TestWriterKeepsAModeThatAllowsMore(t *testing.T) {
	for _, c := range []struct{ agent, file, settings, flag, want string }{
		{"claude", ".claude/settings.json", `{"permissions":{"defaultMode":"plan"}}`, "--permission-mode", "acceptEdits"},
		{"claude", ".claude/settings.json", `{"permissions":{"defaultMode":"auto"}}`, "--permission-mode", ""},
		{"codex", ".codex/config.toml", ``, "--sandbox", "workspace-write"},
		{"codex", ".codex/config.toml", `sandbox_mode = "danger-full-access"`, "--sandbox", ""},
	} {
		l := launchOf(t, c.agent)
		appendLines(t, inHome(l, c.file), c.settings)
		if _, command := start(t, l); valueOf(command, c.flag) != "" {
			t.Errorf("%s has its mode set unasked: %q", c.agent, command.Argv)
		}
		l.Program.Access = board.AccessWrite
		if _, command := start(t, l); valueOf(command, c.flag) != c.want {
			t.Errorf("%s with %s: %q", c.agent, c.settings, command.Argv)
		}
	}
}

func TestReaderLosesThePersonsBypass(t *testing.T) {
	for name, bypass := range map[string]string{"claude": "--dangerously-skip-permissions", "codex": "--yolo"} {
		l := launchOf(t, name, bypass)
		l.Program.Access = board.AccessRead
		if _, c := start(t, l); slices.Contains(c.Argv, bypass) {
			t.Errorf("%s reads as %q", name, c.Argv)
		}
	}
}

func TestSimpleCommands(t *testing.T) {
	program := board.Program{Allowed: []string{`make && test "a && b"`, `echo "a && rm b"`, `echo \" && rm b`, `(a && b)`}}
	if got := simpleCommands(program); got != nil {
		t.Errorf("%q is allowed to a program that is no writer", got)
	}
	program.Access = board.AccessWrite
	if got, want := simpleCommands(program), append(slices.Clone(program.Allowed), "make", `test "a && b"`); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
