package daily

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/rig"
	"muster/internal/rig/script"
)

func TestMain(m *testing.M) { rig.Main(m) }

type world struct{ *rig.Rig }

func newWorld(t *testing.T) world {
	t.Parallel()
	return world{rig.New(t)}
}

func inRepository(t *testing.T) world {
	w := newWorld(t)
	w.Need("git")
	w.InitRepository()
	w.Staff(rig.Generic)
	return w
}

func expect[T any](w world, what string, got, want T) {
	w.T.Helper()
	if !reflect.DeepEqual(got, want) {
		w.T.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

func (w world) expectIn(got string, parts ...string) {
	w.T.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			w.T.Fatalf("want %q in:\n%.4000s", part, got)
		}
	}
}

// fails returns what a command said on standard error.
func (w world) fails(exit int, args ...string) string {
	w.T.Helper()
	result := w.Run(args...)
	if result.Code != exit {
		w.T.Fatalf("muster %q: want exit %d, got %s", args, exit, result)
	}
	return result.Stderr
}

func (w world) refused(code board.Code, args ...string) string {
	w.T.Helper()
	said := w.fails(3, args...)
	w.expectIn(said, "("+string(code)+")")
	return said
}

// turn has an agent answer a prompt, and returns the view after that.
func (w world) turn(view, prompt string) api.View {
	w.T.Helper()
	w.Must("send", view, prompt)
	return w.AwaitState(view, board.StateIdle)
}

// install puts a shell script on the PATH.
func (w world) install(name, body string) {
	w.T.Helper()
	dir := filepath.Dir(w.WriteProgram(filepath.Join("bin", name), body))
	w.Setenv("PATH", dir+":"+filepath.Dir(rig.Binary())+":"+filepath.Dir(w.Need("sh")))
}

// noted returns a file under the rig's root. One that is not there is empty.
func (w world) noted(name string) string {
	data, _ := os.ReadFile(filepath.Join(w.Root, name))
	return string(data)
}

// readyItem returns an item that has written a file, and is ready to merge.
func (w world) readyItem(title string) string {
	w.T.Helper()
	w.Script(script.Turn{Role: board.RoleImplement, Run: "echo more >> limit.txt", Report: `{"outcome":"success","summary":"Wrote the limiter."}`})
	item := w.Must("work", "add", title, "--approve", "--risk", "low", "--workflow", "oneshot", "--check", "test -e limit.txt")
	w.AwaitPhase(item, board.PhaseAccepted)
	return item
}
