package daily

import (
	"path/filepath"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestMain(m *testing.M) { rig.Main(m) }

type world struct{ *rig.Rig }

func newWorld(t *testing.T) world { return world{rig.Parallel(t)} }

func inRepository(t *testing.T) world {
	w := newWorld(t)
	w.Need("git")
	w.InitRepository()
	w.Staff(rig.Generic)
	return w
}

func expect[T any](w world, what string, got, want T) {
	w.T.Helper()
	rig.Expect(w.T, what, got, want)
}

func (w world) expectIn(got string, parts ...string) {
	w.T.Helper()
	rig.ExpectIn(w.T, "the text", got, parts...)
}

func (w world) fails(exit int, args ...string) string {
	w.T.Helper()
	return w.ExpectExit(exit, args...)
}

func (w world) refused(code board.Code, args ...string) string {
	w.T.Helper()
	return w.ExpectRefusal(code, args...)
}

func (w world) turn(view, prompt string) api.View {
	w.T.Helper()
	return w.Converse(view, prompt)
}

func (w world) noted(name string) string { return w.ReadRoot(name) }

// install puts a shell script on the PATH.
func (w world) install(name, body string) {
	w.T.Helper()
	dir := filepath.Dir(w.WriteProgram(filepath.Join("bin", name), body))
	w.Setenv("PATH", dir+":"+filepath.Dir(rig.Binary())+":"+filepath.Dir(w.Need("sh")))
}

// readyItem returns an item that has written a file, and is ready to merge.
func (w world) readyItem(title string) string {
	w.T.Helper()
	w.Script(script.Turn{Role: board.RoleImplement, Run: "echo more >> limit.txt", Report: `{"outcome":"success","summary":"Wrote the limiter."}`})
	item := w.Must("work", "add", title, "--approve", "--risk", "low", "--workflow", "oneshot", "--check", "test -e limit.txt")
	w.AwaitPhase(item, board.PhaseAccepted)
	return item
}
