package agent

import (
	"strings"
	"testing"
	"time"

	"muster/board"
)

func TestClaudeHooks(t *testing.T) {
	transcript := inHome(launchOf(t, "claude"), "transcript")
	conversation := Conversation{ID: "s", Transcript: transcript}
	dialog := func(reason board.Reason, detail string) State {
		return State{Source: board.FromHooks, Phase: Blocked, Dialog: reason, Detail: detail}
	}
	adapter := New("claude")
	for _, c := range []struct {
		fields string
		want   []Signal
	}{
		{`"SessionStart"`, nil},
		{`"UserPromptSubmit","prompt":"hi"`, []Signal{Receipt{"hi"}, hooked(Working)}},
		{`"PreToolUse","tool_name":"Edit","tool_input":{"file_path":"a.go"}`, []Signal{Progress{"Edit: a.go"}}},
		{`"PreToolUse","tool_name":"Odd","tool_input":{"command":["a list"]}`, []Signal{Progress{"Odd"}}},
		{`"PermissionRequest","tool_name":"Bash","tool_input":{"command":"rm\n-r"}`, []Signal{dialog(board.ReasonPermission, "approve Bash: rm -r")}},
		{`"PermissionRequest","tool_input":{"questions":[{"question":"Well?"}]}`, []Signal{dialog(board.ReasonQuestion, "Well?")}},
		{`"Stop","agent_id":"sub","last_assistant_message":"not the reply"`, []Signal{Progress{}}},
		{`"Stop","last_assistant_message":"a\nb"`, []Signal{Reply{"a\nb"}, hooked(Done)}},
		{`"StopFailure","error":"rate_limit"`, []Signal{State{
			Source: board.FromHooks, Phase: Failed, Failure: board.Failure{Kind: board.FailureTransient, Message: "rate_limit"},
		}}},
	} {
		got := adapter.Hook([]byte(`{"session_id":"s","transcript_path":"` + transcript + `","hook_event_name":` + c.fields + `}`))
		appendLines(t, transcript, `{"type":"user","message":{"content":"hi"}}`)
		wantSignals(t, got, append([]Signal{conversation}, c.want...)...)
	}
	wantSignals(t, adapter.Hook([]byte(`{"session_id":`)))
}

func TestClaudeKeepsItsTranscriptOnResume(t *testing.T) {
	l := launchOf(t, "claude")
	l.Conversation = board.Conversation{ID: "s", Transcript: appendLines(t, inHome(l, "real"), transcripts["claude"].prompt)}
	adapter, _ := start(t, l)
	wantSignals(t, adapter.Hook([]byte(`{"hook_event_name":"SessionStart","session_id":"s","transcript_path":"/wrong"}`)),
		Conversation(l.Conversation))
	wantSignals(t, adapter.Hook([]byte(`{"hook_event_name":"SessionStart","session_id":"cleared","transcript_path":"/new"}`)),
		Conversation{ID: "cleared", Transcript: "/new"})
}

func TestClaudeFindsItsConversationWithoutHooks(t *testing.T) {
	l := launchOf(t, "claude")
	adapter, c := start(t, l)
	id, done := valueOf(c, "--session-id"), State{Source: board.FromStatus, Phase: Done}
	wantSignals(t, adapter.Status(Report{State: ReportedDone}), done)
	path := appendLines(t, inHome(l, ".claude/projects/-project/"+id+".jsonl"))
	wantSignals(t, adapter.Status(Report{State: ReportedDone}), Assigned{ID: id, Transcript: path}, done)
}

func TestClaudesTurnEndsOnlyOnceItsPromptIsStored(t *testing.T) {
	for _, ending := range []string{"Stop", "StopFailure", "done", "error"} {
		l := forkOf(t, "claude")
		adapter, c := start(t, l)
		id := valueOf(c, "--session-id")
		fork := board.Conversation{ID: id, Transcript: inHome(l, ".claude/projects/-new-folder/"+id+".jsonl")}
		hook := func(event hookEvent) []Signal {
			return adapter.Hook(encode(hookPayload{Event: event, Session: id, Transcript: fork.Transcript, Prompt: "TEXT"}))
		}
		hook(hookPrompt)
		written := make(chan error)
		time.AfterFunc(5*writeRecheck, func() { written <- writeFile(fork.Transcript, []byte(transcripts["claude"].prompt)) })
		if strings.HasPrefix(ending, "Stop") {
			wantSignals(t, hook(hookEvent(ending))[:1], Conversation(fork))
		} else {
			wantSignals(t, adapter.Status(Report{State: ReportedState(ending)})[:1], Assigned(fork))
		}
		if err := <-written; err != nil {
			t.Fatal(err)
		}
	}
}

func TestClaudeSettings(t *testing.T) {
	l := launchOf(t, "claude")
	l.Program.Access, l.Program.Allowed = board.AccessWrite, []string{"go test -run '(A)'"}
	_, c := start(t, l)
	settings := decode[claudeSettings]([]byte(readFile(t, valueOf(c, "--settings"))))
	if got := settings.Hooks[hookStop][0].Hooks[0].Command; got != `'/it'\''s/muster' 'hook'` {
		t.Errorf("the hook is %s", got)
	}
	if got := strings.Join(settings.Permissions.Allow, " "); got != `Edit(./**) Bash(go test -run '\(A\)')` {
		t.Errorf("it allows %s", got)
	}
}
