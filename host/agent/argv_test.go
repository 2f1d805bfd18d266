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

func TestCodexKeepsTheFlagsAfterThePersonsOwnResume(t *testing.T) {
	for given, kept := range map[string]string{
		"resume theirs --sandbox read-only":       "--sandbox read-only",
		"fork -c a=b theirs go-on --search":       "-c a=b --search",
		"resume --all -p resume -- --prompt":      "-p resume",
		"resume --yolo theirs":                    "--yolo",
		"resume --profile=mine theirs":            "--profile=mine",
		"resume --last --cd elsewhere -m a go-on": "-m a",
	} {
		l := launchOf(t, "codex", strings.Fields(given)...)
		l.Conversation = store(t, l, "ours", histories["codex"].lines...)
		_, c := start(t, l)
		got, _, _ := strings.Cut(strings.Join(c.Argv, " "), " --no-daemon")
		if want := "codex resume ours " + kept + " --cd /project"; got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}
