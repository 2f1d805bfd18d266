package workspace

import (
	"path/filepath"
	"testing"

	"muster/board"
)

func TestLocate(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `mkdir sub ../plain; ln -s "$PWD/sub" ../link; git tag main; git worktree add -q ../linked -b side
		git worktree add -q --detach ../detached; git init -q ../empty; git init -q --bare ../bare`)
	at := func(name string) string { return filepath.Join(f.root, name) }
	shared := filepath.Join(f.repo, ".git")
	for _, c := range []struct {
		dir, base string
		want      board.Place
	}{
		{"link", "", board.Place{Dir: f.repo + "/sub", Repo: f.repo, Git: shared, Base: "main"}},
		{"linked", "", board.Place{Dir: at("linked"), Repo: at("linked"), Git: shared, Base: "side"}},
		{"detached", "side", board.Place{Dir: at("detached"), Repo: at("detached"), Git: shared, Base: "side"}},
		{"plain", "", board.Place{Dir: at("plain")}},
	} {
		place, err := Locate(t.Context(), at(c.dir), c.base, f.env)
		f.must(err)
		f.equal(place, c.want)
	}
	for _, c := range []struct{ dir, base, want string }{
		{"detached", "", "detached HEAD"},
		{"empty", "", "no commits"},
		{"bare", "", "bare repository"},
		{"absent", "", "no directory"},
		{"link", "nope", `no local branch "nope"`},
		{"link", "main~0", "no local branch"},
		{"link", "ma*", "no local branch"},
		{"link", "--all", "no local branch"},
	} {
		_, err := Locate(t.Context(), at(c.dir), c.base, f.env)
		f.equal(board.CodeOf(err), board.Invalid)
		f.has(err.Error(), c.want)
	}
	place, err := Locate(t.Context(), f.repo, "", []string{"PATH=" + at("plain")})
	f.must(err)
	f.equal(place, board.Place{Dir: f.repo})
}
