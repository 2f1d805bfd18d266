package agent

import (
	"slices"
	"strings"
	"testing"

	"muster/board"
)

func TestResumeReplacesThePersonsOwnChoice(t *testing.T) {
	for name, args := range map[string][]string{
		"claude":   {"--resume", "theirs", "--verbose", "--fork-session"},
		"codex":    {"--verbose", "resume", "theirs"},
		"pi":       {"--session=theirs", "--verbose"},
		"gemini":   {"-r", "theirs", "--verbose"},
		"opencode": {"--verbose", "-s", "theirs"},
	} {
		l := launchOf(t, name, args...)
		if _, c := start(t, l); !slices.Equal(c.Argv[:len(args)+1], l.Program.Argv) || slices.Contains(c.Argv, "--session-id") {
			t.Errorf("%s starts as %q", name, c.Argv)
		}
		l.Conversation = board.Conversation{ID: "ours", Transcript: appendLines(t, inHome(l, "ours"), transcripts[name].prompt)}
		_, c := start(t, l)
		if line := strings.Join(c.Argv, " "); strings.Contains(line, "theirs") || !strings.Contains(line, "ours") || c.Argv[1] != "--verbose" {
			t.Errorf("%s resumes as %q", name, c.Argv)
		}
		if !slices.Equal(l.Program.Argv[1:], args) {
			t.Errorf("%s has changed the program to %q", name, l.Program.Argv)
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

func TestASwitchIsRemovedWithoutTheWordAfterIt(t *testing.T) {
	l := launchOf(t, "codex", "--yolo")
	l.Program.Access, l.Conversation = board.AccessRead, store(t, l, "ours", histories["codex"].lines...)
	if _, c := start(t, l); valueOf(c, "resume") != "ours" {
		t.Errorf("codex resumes as a reader with %q", c.Argv[:4])
	}
	l = launchOf(t, "opencode", "--continue", "packages/web")
	l.Conversation.ID = "ours"
	if _, c := start(t, l); c.Argv[1] != "packages/web" {
		t.Errorf("opencode resumes as %q", c.Argv)
	}
}

func TestResumeDropsTheShortFormsOfContinue(t *testing.T) {
	for name, flags := range map[string][]string{"claude": {"-c", "-r"}, "pi": {"-c", "-r"}, "opencode": {"-c"}} {
		l := launchOf(t, name, flags...)
		l.Conversation = board.Conversation{ID: "ours", Transcript: appendLines(t, inHome(l, "ours"), transcripts[name].prompt)}
		if _, c := start(t, l); hasFlag(c.Argv, flags...) {
			t.Errorf("%s resumes as %q", name, c.Argv)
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
