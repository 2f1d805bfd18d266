package faults

import (
	"os"
	"strings"
	"testing"

	"muster/board"
	"muster/host/journal"
	"muster/internal/home"
	"muster/internal/testing/rig"
)

func TestMain(m *testing.M) {
	rig.Isolate()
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

func namesIn(r *rig.Rig, dir string) (names []string) {
	r.T.Helper()
	entries, err := os.ReadDir(dir)
	r.Check(err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func journalOf(r *rig.Rig, session home.Session) []board.Record {
	r.T.Helper()
	records, err := journal.Read(session.Journal())
	r.Check(err)
	return records
}
