package faults

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/rig"
)

func TestMain(m *testing.M) {
	isolate()
	rig.Main(m)
}

func parallelRig(t *testing.T) *rig.Rig {
	t.Parallel()
	return rig.New(t)
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

func expectIn(t testing.TB, what, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Fatalf("%s: got %q, want %q in it", what, got, part)
	}
}

// The exit codes of a command that failed, and of one that was refused.
const (
	failed  = 1
	refused = 3
)

// expectError wants one line that has all the words, and nothing acknowledged.
func expectError(t testing.TB, result rig.Result, code int, words ...string) {
	t.Helper()
	if result.Code != code || result.Stdout != "" || strings.Count(result.Stderr, "\n") != 1 {
		t.Fatalf("want exit %d and one line with %q, got %s", code, words, result)
	}
	for _, word := range words {
		expectIn(t, "the error", result.Stderr, word)
	}
}

// converse sends a message, and waits for its turn to end.
func converse(r *rig.Rig, view, text string) {
	r.T.Helper()
	r.Must("send", view, text, "--wait", "confirmed")
	r.AwaitState(view, board.StateIdle)
}

// drains waits for the queue to empty, when the agent must have had exactly these prompts.
func drains(r *rig.Rig, view string, prompts ...string) {
	r.T.Helper()
	r.AwaitPrompts(view, prompts...)
	r.AwaitState(view, board.StateIdle)
	r.AwaitPrompts(view, prompts...)
}

func textsOf(r *rig.Rig, view string) (texts []string) {
	r.T.Helper()
	for _, m := range r.Queue(view) {
		texts = append(texts, m.Text)
	}
	return texts
}

func contents(r *rig.Rig, path string) []byte {
	r.T.Helper()
	data, err := os.ReadFile(path)
	r.Check(err)
	return data
}
