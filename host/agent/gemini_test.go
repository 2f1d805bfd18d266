package agent

import (
	"os/exec"
	"strings"
	"testing"

	"muster/board"
)

func TestGeminiTurnsEndAsTheTranscriptSays(t *testing.T) {
	const prompt, working, ready = `{"type":"user","content":[{"text":"go"}]}`, "✦  Working… (x)", "◇  Ready (x)  "
	titled := func(phase Phase) State { return State{Source: board.FromTitle, Phase: phase} }
	failed := titled(Failed)
	failed.Failure = board.Failure{Kind: board.FailureAuth, Message: "[API Error: 401]"}

	l := launchOf(t, "gemini")
	adapter, c := start(t, l)
	wantSignals(t, adapter.Title(ready), titled(Ready))
	wantSignals(t, adapter.Title("a tool's title"))
	id := valueOf(c, "--session-id")
	transcript := appendLines(t, inHome(l, ".gemini/tmp/x/chats/session-2026-"+id[:8]+".jsonl"))
	wantSignals(t, adapter.Title(working), Assigned{ID: id, Transcript: transcript}, titled(Working))

	for _, turn := range []struct {
		lines []string
		want  []Signal
	}{
		{[]string{prompt, `{"type":"gemini","content":"Looking.","toolCalls":[{}]}`, `{"type":"gemini","content":"Fixed."}`, `{"$set":{}}`},
			[]Signal{Reply{"Fixed."}, titled(Done)}},
		{[]string{prompt, `{"type":"error","content":"[API Error: 401]"}`, `{"type":"info","content":"Press F12"}`}, []Signal{failed}},
		{[]string{prompt, `{"type":"gemini","content":"Half"}`, `{"type":"info","content":"Request cancelled."}`}, []Signal{titled(Ready)}},
		{[]string{`{"type":"error","content":"Unknown command: /x"}`, prompt, `{"type":"gemini","content":"Fixed."}`},
			[]Signal{Reply{"Fixed."}, titled(Done)}},
		{[]string{prompt}, []Signal{titled(Ready)}},
		{nil, []Signal{titled(Done)}},
	} {
		adapter.Title(working)
		appendLines(t, transcript, turn.lines...)
		wantSignals(t, adapter.Title(ready), turn.want...)
	}
}

func TestGeminiSetup(t *testing.T) {
	l := launchOf(t, "gemini")
	if adapter, _ := start(t, l); geminiSetup.Done(l.Env) || adapter.Traits().Hooks {
		t.Error("a launch has hooks before the setup")
	}
	if err := geminiSetup.Perform(l.Env); err != nil {
		t.Fatal(err)
	}
	l.Hook = []string{"echo", "it's heard"}
	adapter, c := start(t, l)
	if !adapter.Traits().Hooks || !strings.Contains(geminiSetup.Describe(l.Env), inHome(l, ".gemini/extensions/muster")) {
		t.Errorf("no hooks after: %s", geminiSetup.Describe(l.Env))
	}

	for _, run := range []struct {
		env  []string
		want string
	}{{c.Env, "it's heard\n"}, {nil, ""}, {[]string{c.Env[0], "GEMINI_CLI=1"}, ""}} {
		hook := exec.Command("sh", "-c", geminiHookCommand)
		hook.Env = append([]string{"PATH=/usr/bin:/bin"}, run.env...)
		if got, err := hook.Output(); err != nil || string(got) != run.want {
			t.Errorf("with %q the hook says %q, %v", run.env, got, err)
		}
	}
}

func TestGeminiReceiptsUndoTheEscapeOfAt(t *testing.T) {
	const text = `ask me@host about \@this`
	var k typed
	if err := New("gemini").Submit(&k, Input{Text: text}); err != nil || k.String() != `[ask me\@host about \\@this ]` {
		t.Fatalf("typed %q, %v", k.String(), err)
	}
	prompt := encode(strings.Trim(k.String(), "[ ]"))
	wantSignals(t, New("gemini").Hook([]byte(`{"hook_event_name":"BeforeAgent","session_id":"s","prompt":`+string(prompt)+`}`)),
		Conversation{ID: "s"}, Receipt{text})
}

func TestGeminiHasNoBoxUntilItsConversationIsBack(t *testing.T) {
	l := launchOf(t, "gemini")
	const loaded = `{"$set":{"sessionId":"s"}}`
	l.Conversation = board.Conversation{ID: "s", Transcript: appendLines(t, inHome(l, "chat"), transcripts["gemini"].prompt, loaded)}
	adapter, _ := start(t, l)
	for _, step := range []struct {
		line string
		want Box
	}{{`{"$set":{"summary":"x"}}`, BoxHidden}, {loaded, BoxEmpty}} {
		appendLines(t, l.Conversation.Transcript, step.line)
		if got := adapter.Box(screenOf(" > ▯  Type your message")); got != step.want {
			t.Errorf("after %s the box is %d, want %d", step.line, got, step.want)
		}
	}
}

func TestGeminiTellsOfARefusalInATurnThatGoesOn(t *testing.T) {
	const call = `{"type":"gemini","toolCalls":[{"result":[{"functionResponse":{"response":{"error":"[Operation Cancelled] Reason: %s"}}}]}]}`
	for reason, want := range map[string]bool{"User denied execution.": true, "User cancelled tool execution.": false} {
		a := &gemini{}
		a.hooks.current.Transcript = appendLines(t, inHome(launchOf(t, "gemini"), "chat.jsonl"),
			strings.Replace(call, "%s", reason, 1), `{"type":"gemini","content":"I did the rest."}`)
		if signals := a.endOfTurn(); (signals[0] == Refusal{}) != want {
			t.Errorf("%q gave %+v", reason, signals)
		}
	}
}
