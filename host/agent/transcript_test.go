package agent

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
)

// transcripts has, for each agent, a line that holds the prompt TEXT, and lines
// that have the word without its being a prompt.
var transcripts = map[string]struct {
	prompt string
	others []string
}{
	"claude": {`{"type":"user","message":{"content":"TEXT"}}`, []string{
		`{"type":"queue-operation","content":"word"}`,
		`{"type":"assistant","message":{"content":[{"type":"text","text":"word"}]}}`,
		`{"type":"user","message":{"content":[{"type":"tool_result","content":"word"}]}}`,
		`{"type":"user","isMeta":true,"message":{"content":"word"}}`,
	}},
	"codex": {`{"payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"TEXT"}]}}`, []string{
		`{"payload":{"type":"message","role":"assistant","content":[{"text":"word"}]}}`,
		`{"payload":{"type":"message","role":"user","content":[{"text":"<environment_context>word"}]}}`,
	}},
	"pi": {`{"type":"message","message":{"role":"user","content":[{"type":"text","text":"TEXT"}]}}`, []string{
		`{"type":"message","message":{"role":"toolResult","content":[{"text":"word"}]}}`,
	}},
	"gemini": {`{"type":"user","content":[{"text":"TEXT"}]}`, []string{
		`{"type":"user","content":[{"text":"<session_context>word"}]}`,
		`{"type":"gemini","content":"word"}`,
	}},
}

func TestHolds(t *testing.T) {
	for name, lines := range transcripts {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "transcript")
			check := func(when string, offset int64, text string, want bool) {
				t.Helper()
				if got, err := New(name).Holds(path, offset, text); got != want || err != nil {
					t.Errorf("%s: got %v, %v", when, got, err)
				}
			}
			check("no file", 0, "word", false)
			appendLines(t, path, append(lines.others, `{"cut short`)...)
			check("no prompt", 0, "word", false)

			offset := fileSize(path)
			appendLines(t, path, strings.Replace(lines.prompt, "TEXT", strings.Repeat("long ", 5000)+`a\n    word`, 1))
			check("white space differs", offset, "a\r\n\tword ", true)
			check("the offset is inside an earlier line", offset-5, "word", true)
			check("the offset is past its start", offset+1, "word", false)
			check("another text", 0, "other", false)
		})
	}
}

func TestResumeNeedsAStoredPrompt(t *testing.T) {
	for name, lines := range transcripts {
		l := launchOf(t, name)
		l.Again = true
		l.Conversation = board.Conversation{ID: "old-id", Transcript: appendLines(t, inHome(l, "old-id.jsonl"), lines.others...)}
		if _, c := start(t, l); strings.Contains(strings.Join(c.Argv, " "), "old-id") {
			t.Errorf("%s resumes a conversation with no prompt: %q", name, c.Argv)
		}
		appendLines(t, l.Conversation.Transcript, lines.prompt)
		if _, c := start(t, l); !strings.Contains(strings.Join(c.Argv, " "), "old-id") {
			t.Errorf("%s starts afresh: %q", name, c.Argv)
		}
	}
}

func TestStoredWithNoTranscriptNamed(t *testing.T) {
	for name, want := range map[string]error{"codex": nil, "opencode": errors.ErrUnsupported} {
		if found, err := Stored(New(name), board.TranscriptMark{}, board.Conversation{}, "word"); found || !errors.Is(err, want) {
			t.Errorf("%s: got %v, %v", name, found, err)
		}
	}
}
