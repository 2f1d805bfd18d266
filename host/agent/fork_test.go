package agent

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"muster/board"
)

func forkOf(t *testing.T, name string) Launch {
	t.Helper()
	l := launchOf(t, name)
	l.Conversation, l.Fork = store(t, l, "original", histories[name].lines...), true
	return l
}

func TestForkOfWhatWasNeverStoredFails(t *testing.T) {
	for name, c := range histories {
		l := launchOf(t, name)
		l.Conversation, l.Fork = store(t, l, "original", c.lines[0]), true
		if _, err := New(name).Start(l); err == nil || !strings.Contains(err.Error(), "nothing to fork") {
			t.Errorf("%s: %v", name, err)
		}
	}
	l := launchOf(t, "opencode")
	l.Fork = true
	if _, err := New("opencode").Start(l); err == nil {
		t.Error("opencode forks with no conversation")
	}
}

func TestForkIsNamedOnlyOnceItIsStored(t *testing.T) {
	for name, word := range map[string]string{"claude": "--fork-session", "codex": "fork"} {
		l := forkOf(t, name)
		adapter, command := start(t, l)
		if !slices.Contains(command.Argv, word) {
			t.Errorf("%s forks as %q", name, command.Argv)
		}
		fork := store(t, l, "fork", histories[name].lines[0])
		hook := encode(hookPayload{Event: hookSessionStart, Session: fork.ID, Transcript: fork.Transcript})
		wantSignals(t, adapter.Hook(hook), Conversation(l.Conversation))
		appendLines(t, fork.Transcript, histories[name].lines...)
		wantSignals(t, adapter.Hook(hook), Conversation(fork))
	}
}

func TestClaudesForkIsFoundWithoutHooks(t *testing.T) {
	l := forkOf(t, "claude")
	adapter, command := start(t, l)
	fork := store(t, l, valueOf(command, "--session-id"), histories["claude"].lines...)
	wantSignals(t, adapter.Status(Report{State: ReportedClear}), Assigned(fork))
}

func TestGeminisForkIsToldFromAnother(t *testing.T) {
	l := forkOf(t, "gemini")
	var adapters []Adapter
	var forks []board.Conversation
	for _, id := range []string{"one", "two"} {
		adapter, command := start(t, l)
		link := valueOf(command, "--session-file")
		if readFile(t, link) != readFile(t, l.Conversation.Transcript) {
			t.Errorf("%s is not the original", link)
		}
		path := appendLines(t, inHome(l, ".gemini/tmp/project/chats/session-1700000000000-"+id+".jsonl"),
			fmt.Sprintf(`{"sessionId":%q}`, id), fmt.Sprintf(`{"type":"info","content":"Imported session from %s"}`, link))
		adapters, forks = append(adapters, adapter), append(forks, board.Conversation{ID: id, Transcript: path})
	}
	for i, adapter := range adapters {
		wantSignals(t, adapter.Title("◇  Ready")[:1], Assigned(forks[i]))
	}
}

func TestOpencodesForkTakesNoPromptAtHome(t *testing.T) {
	l := launchOf(t, "opencode")
	l.Conversation.ID, l.Fork = "original", true
	adapter, command := start(t, l)
	home, copied := screenOf("┃", "┃  ▮Ask anything…", "┃", "┃  Build"), screenOf("┃", "┃  ▮", "┃", "┃  Build")
	if !slices.Contains(command.Argv, "--fork") || adapter.Box(home) != BoxHidden || adapter.Box(copied) != BoxEmpty {
		t.Errorf("%q has the box %v at home, and %v in the copy", command.Argv, adapter.Box(home), adapter.Box(copied))
	}
	adapter.Hook(encode(hookPayload{Event: hookPrompt, Session: "copy"}))
	if box := adapter.Box(home); box != BoxEmpty {
		t.Errorf("after /new the box is %v", box)
	}
}

func TestCodexsForkIsResumedWithNoPromptOfItsOwn(t *testing.T) {
	l := launchOf(t, "codex")
	l.Conversation = store(t, l, "copy", `{"payload":{"history_base":{"thread_id":"original"}}}`)
	if _, command := start(t, l); valueOf(command, "resume") != "copy" {
		t.Errorf("it starts as %q", command.Argv)
	}
}
