package faults

import (
	"os"
	"strings"
	"testing"

	"muster/internal/rig"
)

func TestMain(m *testing.M) {
	isolate()
	rig.Main(m)
}

// Short names for what most tests use of the rig.
var (
	parallelRig = rig.Parallel
	expectIn    = rig.ExpectIn
	converse    = (*rig.Rig).Converse
	drains      = (*rig.Rig).AwaitDrained
)

const failed, refused = rig.ExitFailed, rig.ExitRefused

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	rig.Expect(t, what, got, want)
}

// expectError wants one line that has all the words, and nothing acknowledged.
func expectError(t testing.TB, result rig.Result, code int, words ...string) {
	t.Helper()
	if result.Code != code || result.Stdout != "" || strings.Count(result.Stderr, "\n") != 1 {
		t.Fatalf("want exit %d and one line with %q, got %s", code, words, result)
	}
	expectIn(t, "the error", result.Stderr, words...)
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
