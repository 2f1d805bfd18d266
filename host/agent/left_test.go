package agent

import (
	"errors"
	"os"
	"strings"
	"testing"

	"muster/board"
)

func TestOnlyAConversationThatWasStoredCanBeGone(t *testing.T) {
	for _, c := range []struct {
		name, stored, suffix, content string
		gone                          bool
	}{
		{name: "deleted", stored: "abc", suffix: ".moved", gone: true},
		{name: "emptied", stored: "abc", gone: true},
		{name: "there", stored: "abc", content: `{"payload":{"type":"message","role":"user","content":"hi"}}`},
		{name: "compressed", stored: "abc", suffix: ".zst"},
		{name: "new since a clear", stored: "earlier", suffix: ".moved"},
	} {
		l := launchOf(t, "codex")
		l.Conversation, l.Left.Stored = board.Conversation{ID: "abc", Transcript: inHome(l, "abc.jsonl")}, c.stored
		appendLines(t, l.Conversation.Transcript+c.suffix, c.content)
		command, err := Resume(New("codex"), l)
		if errors.Is(err, ErrGone) != c.gone || !c.gone && (valueOf(command, "resume") == "abc") != (c.stored == "abc") {
			t.Errorf("%s: %.3q, %v", c.name, command.Argv, err)
		}
	}
}

func TestAResumeIsNeverWiderThanWhatWasLeft(t *testing.T) {
	const (
		readOnly  = "sandbox=read-only approval=on-request reviewer=user network=restricted"
		workspace = "sandbox=workspace-write approval=on-request reviewer=user network=restricted"
	)
	for _, c := range []struct {
		launch       string
		access       board.Access
		mode         string
		want, wantNo string
	}{
		{"claude --dangerously-skip-permissions", "", "default", "--permission-mode default", " --dangerously"},
		{"claude --permission-mode=acceptEdits", "", "plan", "--permission-mode plan", "acceptEdits"},
		{"claude --permission-mode plan", "", "bypassPermissions", "--permission-mode plan", "bypass"},
		{"claude", board.AccessRead, "acceptEdits", "--permission-mode dontAsk", "acceptEdits"},
		{"claude", board.AccessWrite, "auto", "", "--permission-mode auto"},
		{"claude", board.AccessWrite, "plan", "--permission-mode plan", "acceptEdits"},
		{"codex --yolo", "", readOnly, "--sandbox read-only --ask-for-approval on-request", "--yolo"},
		{"codex -s danger-full-access -a never", "", workspace, "network_access=false", "danger"},
		{"codex --approve-for-me", "", workspace, `approvals_reviewer="user"`, "--approve-for-me"},
		{"codex --yolo", "", "sandbox= approval=never", "--ask-for-approval never", "--yolo"},
		{"codex -s read-only", "", "sandbox=danger-full-access approval=never", "-s read-only", "danger"},
		{"codex", board.AccessRead, workspace, "--sandbox read-only", "workspace-write"},
		{"codex", board.AccessWrite, readOnly, "--sandbox read-only", "--sandbox workspace-write"},
	} {
		words := strings.Fields(c.launch)
		l := launchOf(t, words[0], words[1:]...)
		l.Program.Access, l.Left.Mode = c.access, c.mode
		_, command := start(t, l)
		if got := strings.Join(command.Argv, " "); !strings.Contains(got, c.want) || strings.Contains(got, c.wantNo) {
			t.Errorf("%s as %q, left in %q: %.200s", c.launch, c.access, c.mode, got)
		}
	}
}

func TestClaudeTellsWhatThePersonChose(t *testing.T) {
	l := launchOf(t, "claude")
	adapter, _ := start(t, l)
	transcript := inHome(l, "abc.jsonl")
	hook := func(fields string) {
		adapter.Hook([]byte(`{"session_id":"abc","transcript_path":"` + transcript + `","hook_event_name":` + fields + `}`))
	}
	printed := func(text string) {
		appendLines(t, transcript, `{"type":"user","message":{"content":"<local-command-stdout>`+text+`"}}`)
	}
	want := func(footer string, want board.Left) {
		t.Helper()
		screen := screenOf("⏵⏵ auto mode on, says the agent", "────", "❯ ▮", "────", "  "+footer)
		if got := adapter.(Keeper).Left(screen); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	hook(`"SessionStart"`)
	hook(`"PostModelSwitch","source":"auto","requested_model":"haiku"`)
	want("", board.Left{})
	printed("Set model to `Fable 5.2` with `high` effort")
	appendLines(t, transcript, `{"type":"assistant","requestedModel":"claude-fable-5-2"}`)
	want("⏵⏵ don't ask on", board.Left{Model: "claude-fable-5-2", Effort: "high", Mode: "dontAsk"})
	hook(`"PostModelSwitch","source":"picker","requested_model":null`)
	printed("Effort level set to auto")
	want("⏸ manual mode on · ? for shortcuts", board.Left{Model: "default", Effort: board.OwnDefault, Mode: "default"})
}

func TestAFollowerWaitsForTheEndOfALine(t *testing.T) {
	path := appendLines(t, inHome(launchOf(t, "pi"), "transcript"), "old")
	f := followFrom(path)
	var got []string
	for _, content := range []string{"old\none\ntw", "old\none\ntwo\n", "old\none\ntwo\n"} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		f.read(path, func(line []byte) { got = append(got, string(line)) })
	}
	if strings.Join(got, " ") != "one two" {
		t.Errorf("it read %q", got)
	}
}
