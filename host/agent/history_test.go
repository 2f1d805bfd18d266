package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"muster/board"
)

// histories has, in each agent's words, one conversation that /project has had.
var histories = map[string]struct {
	// path is in the person's home, with %s for the id, as in the first line.
	path  string
	lines []string
	// subagent is the lines of a transcript that is not the person's.
	subagent []string
}{
	"claude": {
		path: ".claude/projects/-project/%s.jsonl",
		lines: []string{
			`{"type":"mode","sessionId":"%s"}`,
			`{"type":"user","isMeta":true,"cwd":"/project","message":{"content":"Caveat"}}`,
			`{"type":"user","timestamp":"2026-01-02T03:04:05Z","message":{"content":"<pasted_content id=\"a\">\nfix\nit\n</pasted_content id=\"a\">"}}`,
			`{"type":"assistant","message":{"id":"1","content":[{"type":"tool_use","id":"e","name":"Edit","input":{"file_path":"/project/a.go"}}],"usage":{"output_tokens":1}}}`,
			`{"type":"assistant","message":{"id":"1","content":[{"type":"tool_use","id":"c","name":"Bash","input":{"command":"make"}}],` +
				`"usage":{"input_tokens":60,"cache_creation_input_tokens":10,"cache_read_input_tokens":30,"output_tokens":5}}}`,
			`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c","is_error":true,"content":"Exit code 2\nno rule"}]}}`,
			`{"type":"user","cwd":"/project/sub","message":{"content":[{"type":"tool_result","tool_use_id":"e","content":"Updated"}]}}`,
			`{"type":"assistant","isSidechain":true,"message":{"id":"9","content":[{"type":"text","text":"Aside."}],"usage":{"output_tokens":99}}}`,
			`{"type":"assistant","message":{"id":"2","content":[{"type":"text","text":"Not yet."}],"usage":{"output_tokens":2}}}`,
			`{"type":"assistant","message":{"model":"<synthetic>","content":[{"type":"text","text":"No response requested."}]}}`,
		},
		subagent: []string{`{"type":"user","isSidechain":true,"sessionId":"%s","cwd":"/project","message":{"content":"look"}}`},
	},
	"codex": {
		path: ".codex/sessions/2026/01/02/rollout-2026-%s.jsonl",
		lines: []string{
			`{"type":"session_meta","payload":{"id":"%s","cwd":"/project","source":"cli"}}`,
			`{"payload":{"type":"message","role":"user","content":[{"text":"<environment_context>"}]}}`,
			`{"timestamp":"2026-01-02T03:04:05Z","payload":{"type":"message","role":"user","content":[{"text":"fix\nit"}]}}`,
			`{"payload":{"type":"function_call","name":"exec_command","call_id":"e","arguments":"{\"cmd\":\"apply_patch\"}"}}`,
			`{"payload":{"type":"item_completed","item":{"type":"FileChange","id":"e","changes":{"/project/a.go":{"type":"add"}},"status":"completed"}}}`,
			`{"payload":{"type":"function_call_output","call_id":"e","output":"Success."}}`,
			`{"payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"c","command":["/bin/bash","-lc","make"],"status":"failed","exit_code":2}}}`,
			`{"type":"token_usage_record","payload":{"response_id":"1","usage":{"input_tokens":100,"cached_input_tokens":30,"output_tokens":5}}}`,
			`{"payload":{"type":"item_completed","item":{"type":"AgentMessage","content":[{"text":"Not yet."}]}}}`,
			`{"payload":{"type":"message","role":"assistant","content":[{"text":"Not yet."}]}}`,
			`{"type":"token_usage_record","payload":{"response_id":"2","usage":{"output_tokens":2}}}`,
		},
		subagent: []string{
			`{"type":"session_meta","payload":{"id":"%s","cwd":"/project","source":{"subagent":"review"}}}`,
			`{"payload":{"type":"message","role":"user","content":[{"text":"look"}]}}`,
		},
	},
	"pi": {
		path: ".pi/agent/sessions/--project--/2026_%s.jsonl",
		lines: []string{
			`{"type":"session","id":"%s","cwd":"/project"}`,
			`{"timestamp":"2026-01-02T03:04:05Z","message":{"role":"user","content":[{"type":"text","text":"fix\nit"}]}}`,
			`{"id":"1","message":{"role":"assistant","content":[{"type":"thinking","thinking":"Hm."},{"id":"e","name":"edit","arguments":{"path":"a.go"}},` +
				`{"id":"c","name":"bash","arguments":{"command":"make"}}],"usage":{"input":60,"cacheWrite":10,"cacheRead":30,"output":5}}}`,
			`{"message":{"role":"toolResult","toolCallId":"e"}}`,
			`{"message":{"role":"toolResult","toolCallId":"c","isError":true,"content":[{"text":"no rule\n\nCommand exited with code 2"}]}}`,
			`{"id":"2","message":{"role":"assistant","content":[{"type":"text","text":"Not yet."}],"usage":{"output":2}}}`,
		},
	},
	"gemini": {
		path: ".gemini/tmp/project/chats/session-2026-%s.jsonl",
		lines: []string{
			`{"sessionId":"%s","kind":"main"}`,
			`{"id":"0","type":"user","content":[{"text":"<session_context>"}]}`,
			`{"id":"p","type":"user","timestamp":"2026-01-02T03:04:05Z","content":[{"text":"fix\nit"}]}`,
			`{"id":"1","type":"gemini","tokens":{"input":100,"cached":30,"output":4,"thoughts":1}}`,
			`{"id":"1","type":"gemini","tokens":{"input":100,"cached":30,"output":4,"thoughts":1},"toolCalls":[` +
				`{"id":"e","name":"replace","status":"success","args":{"file_path":"/project/a.go"},"result":[{}]},` +
				`{"id":"c","name":"run_shell_command","status":"success","args":{"command":"make"},"result":[{"functionResponse":{"response":{"output":"Output: no rule\nExit Code: 2"}}}]}]}`,
			`{"id":"2","type":"gemini","content":"Not yet."}`,
			`{"id":"2","type":"gemini","content":"Not yet.","tokens":{"output":2}}`,
		},
		subagent: []string{`{"sessionId":"%s","kind":"subagent"}`, `{"id":"p","type":"user","content":"look"}`},
	},
}

// store writes a transcript where the launch's agent would.
func store(t *testing.T, l Launch, id string, lines ...string) board.Conversation {
	t.Helper()
	path := inHome(l, fmt.Sprintf(histories[l.Program.Agent].path, id))
	if err := writeFile(inHome(l, ".gemini/tmp/project/.project_root"), []byte("/project")); err != nil {
		t.Fatal(err)
	}
	return board.Conversation{ID: id, Transcript: appendLines(t, path, append([]string{strings.Replace(lines[0], "%s", id, 1)}, lines[1:]...)...)}
}

func historyOf(t *testing.T, name string, c board.Conversation) (h History, lines []string) {
	t.Helper()
	h, err := New(name).(Historian).History(c)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range h.Entries {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(e.Kind, " ", e.Text, " ", e.Ending, " ", e.Detail)))
	}
	return h, lines
}

var wantHistory = []string{"prompt fix\nit", "edit /project/a.go ok", "command make failed exit 2", "reply Not yet."}

func TestHistory(t *testing.T) {
	for name, c := range histories {
		conversation := store(t, launchOf(t, name), "one", append(slices.Clone(c.lines), `[1]`, `{"timestamp":7}`, `{"type":"user","message":{"cont`)...)
		h, got := historyOf(t, name, conversation)
		if !slices.Equal(got, wantHistory) || h.Usage != (board.Usage{Input: 70, Cached: 30, Output: 7}) || h.Partial {
			t.Fatalf("%s has %q, with %+v", name, got, h.Usage)
		}
		if at := h.Entries[0].At; !at.Equal(time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)) {
			t.Errorf("%s was asked at %v", name, at)
		}
		if _, err := New(name).(Historian).History(board.Conversation{ID: "unstored"}); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s, with no transcript: %v", name, err)
		}
	}
}

func TestHistoryOfAHugeTranscriptIsItsEnd(t *testing.T) {
	lines := histories["pi"].lines
	conversation := store(t, launchOf(t, "pi"), "one", slices.Insert(slices.Clone(lines), 2, strings.Repeat("x", MaxHistoryBytes))...)
	if h, got := historyOf(t, "pi", conversation); !h.Partial || !slices.Equal(got, wantHistory[1:]) {
		t.Errorf("got %q, partial: %v", got, h.Partial)
	}
}

func TestHistoryOfACodexForkBeginsWithWhatItWasForkedFrom(t *testing.T) {
	const prompt = `{"payload":{"type":"message","role":"user","content":%q}}`
	l := launchOf(t, "codex")
	original := store(t, l, "original", histories["codex"].lines...)
	fork := store(t, l, "fork", fmt.Sprintf(`{"payload":{"history_base":{"thread_id":"original","end_byte_offset":%d}}}`, fileSize(original.Transcript)), fmt.Sprintf(prompt, "mine"))
	appendLines(t, original.Transcript, fmt.Sprintf(prompt, "theirs"))
	if _, got := historyOf(t, "codex", fork); !slices.Equal(got, append(slices.Clone(wantHistory), "prompt mine")) {
		t.Errorf("got %q", got)
	}
}

func TestHistoryOfCodexCommandsThatHaveNoItem(t *testing.T) {
	var lines []string
	for i, output := range []string{"rejected by user", "Process running with session ID 1", "Process exited with code 0"} {
		lines = append(lines,
			fmt.Sprintf(`{"payload":{"type":"function_call","name":"exec_command","call_id":"%d","arguments":"{\"cmd\":\"make\"}"}}`, i),
			fmt.Sprintf(`{"payload":{"type":"function_call_output","call_id":"%d","output":%q}}`, i, output))
	}
	_, got := historyOf(t, "codex", store(t, launchOf(t, "codex"), "one", lines...))
	if !slices.Equal(got, []string{"command make failed rejected by user", "command make", "command make ok"}) {
		t.Errorf("got %q", got)
	}
}

func recentOf(l Launch) []Past { return New(l.Program.Agent).(Historian).Recent(l.Env) }

func TestRecentListsThePersonsNewestConversations(t *testing.T) {
	for name, c := range histories {
		l := launchOf(t, name)
		if recent := recentOf(l); len(recent) != 0 {
			t.Errorf("%s has %v in an empty home", name, recent)
		}
		var newest Past
		for i := range MaxRecent + 2 {
			newest = Past{Agent: name, Conversation: store(t, l, fmt.Sprint("id", i), c.lines...), Dir: "/project", Title: "fix it", At: time.Unix(int64(i), 0)}
			if err := os.Chtimes(newest.Transcript, newest.At, newest.At); err != nil {
				t.Fatal(err)
			}
		}
		store(t, l, "empty", c.lines[0])
		if c.subagent != nil {
			store(t, l, "subagent", c.subagent...)
		}
		recent := recentOf(l)
		if len(recent) != MaxRecent || recent[0] != newest || recent[MaxRecent-1].ID != "id2" {
			t.Fatalf("%s has %d, want the first to be %+v: %+v", name, len(recent), newest, recent)
		}
		l.Conversation = newest.Conversation
		if _, command := start(t, l); !strings.Contains(strings.Join(command.Argv, " "), newest.ID) {
			t.Errorf("%s adopts it as %q", name, command.Argv)
		}
	}
}

func TestClaudesCommandsAreNoTitle(t *testing.T) {
	const clear = `{"type":"user","cwd":"/project","message":{"content":"<command-name>/clear</command-name>\n<command-args></command-args>"}}`
	l := launchOf(t, "claude")
	store(t, l, "unused", clear)
	used := store(t, l, "used", clear, `{"type":"user","message":{"content":"fix it"}}`)
	if recent := recentOf(l); len(recent) != 1 || recent[0].Title != "fix it" {
		t.Errorf("got %+v", recent)
	}
	if _, got := historyOf(t, "claude", used); !slices.Equal(got, []string{"prompt /clear", "prompt fix it"}) {
		t.Errorf("got %q", got)
	}
}

func TestClaudesCommandIsTheTitleIfTheModelAnswersIt(t *testing.T) {
	l := launchOf(t, "claude")
	store(t, l, "one", `{"type":"user","cwd":"/project","message":{"content":"<command-name>/clear</command-name>"}}`,
		`{"type":"user","message":{"content":"<command-name>/review</command-name>\n<command-args>12</command-args>"}}`,
		`{"type":"assistant","message":{"id":"1","content":[{"type":"text","text":"It looks fine."}]}}`)
	if recent := recentOf(l); len(recent) != 1 || recent[0].Title != "/review 12" {
		t.Errorf("got %+v", recent)
	}
}

func BenchmarkRecentAmong5000(b *testing.B) {
	root, c := b.TempDir(), histories["claude"]
	for i := range 5000 {
		if err := writeFile(filepath.Join(root, fmt.Sprintf(c.path, fmt.Sprint(i))), []byte(strings.Join(c.lines, "\n"))); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if recent := (&claude{}).Recent([]string{"HOME=" + root}); len(recent) != MaxRecent {
			b.Fatalf("got %d", len(recent))
		}
	}
}
