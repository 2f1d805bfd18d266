package teams

import (
	"testing"

	"muster/internal/testing/rig"
	"muster/internal/testing/rig/github"
)

func TestMain(m *testing.M) { github.Main(m) }

// A world is a clone of the team's repository.
type world struct {
	*rig.Rig
	hub *github.GitHub
}

func newWorld(t *testing.T) world {
	r := rig.Parallel(t)
	r.Need("git")
	r.InitRepository()
	r.Staff(rig.Generic)
	return world{r, github.Serve(r)}
}

func expect[T any](w world, what string, got, want T) {
	w.T.Helper()
	rig.Expect(w.T, what, got, want)
}

func (w world) expectIn(got string, parts ...string) {
	w.T.Helper()
	rig.ExpectIn(w.T, "the text", got, parts...)
}
