package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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

func TestReadRecipe(t *testing.T) {
	f := newFixture(t)
	read := func(text string) (board.Recipe, error) {
		f.write(f.repo, RecipeFile, text)
		return ReadRecipe(f.ws.Place)
	}
	recipe, err := ReadRecipe(f.ws.Place)
	f.must(err)
	f.equal(recipe, board.Recipe{})
	recipe, err = read("\ufeffchecks = ['a']\r\nsetup = ['b']\r\ncopy = ['.env*']\r\n")
	f.must(err)
	f.equal(recipe, board.Recipe{Checks: []string{"a"}, Setup: []string{"b"}, Copy: []string{".env*"}})
	for text, want := range map[string]string{
		"\ncheks = []":            `:2: cheks: unknown key; did you mean "checks"?`,
		"setup = 'make'":          ":1: setup: it should be a list",
		"checks = [' ']":          ":1: checks: a command cannot be empty",
		"\ncopy = [\n'../.env']":  `:2: copy: "../.env" should be a path inside`,
		"copy = ['/tmp/outside']": ":1: copy:",
		"copy = ['.git/config']":  ":1: copy:",
		"copy = ['[']":            "not a valid pattern",
	} {
		_, err := read(text)
		f.has(fmt.Sprint(err), RecipeFile, want)
	}
}

func TestSuggest(t *testing.T) {
	const tested = `{"scripts": {"test": "vitest"}}`
	for _, c := range []struct {
		files         map[string]string
		setup, checks string
	}{
		{nil, "", ""},
		{map[string]string{"go.mod": "", "Cargo.toml": ""}, "", "go test ./...;cargo test"},
		{map[string]string{"package.json": tested, "pnpm-lock.yaml": ""}, "pnpm install --frozen-lockfile", "pnpm test"},
		{map[string]string{"package.json": "{}", "package-lock.json": ""}, "npm ci", ""},
		{map[string]string{"pyproject.toml": "", "uv.lock": ""}, "uv sync --locked", "uv run pytest"},
		{map[string]string{"go.mod": "", "Makefile": "check := 1\ntest: build\n"}, "", "make test"},
	} {
		dir := t.TempDir()
		for name, content := range c.files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if got := Suggest(dir); strings.Join(got.Setup, ";") != c.setup || strings.Join(got.Checks, ";") != c.checks {
			t.Errorf("%v: got %+v, want %q and %q", c.files, got, c.setup, c.checks)
		}
	}
}

func TestDiff(t *testing.T) {
	f := newFixture(t)
	changed := func(place board.Place) string {
		t.Helper()
		diff, err := Diff(t.Context(), place, f.ws.Path, f.env)
		f.must(err)
		var files []string
		for line := range strings.Lines(diff) {
			if file, ok := strings.CutPrefix(line, "+++ b/"); ok {
				files = append(files, strings.TrimSpace(file))
			}
		}
		return strings.Join(files, ",")
	}
	_, err := Diff(t.Context(), f.ws.Place, f.ws.Path, f.env)
	f.equal(board.CodeOf(err), board.NotFound)

	f.ws.Recipe.Setup = []string{"echo secret > .env"}
	f.work(f.ws, "echo work > c.txt")
	f.commit(f.repo, "echo later > later.txt; git config color.diff always; git config diff.external false; git config diff.noprefix true")
	f.sh(f.ws.Path, "echo x | tee b.txt '新 file' x.log; git init -q nested")
	const index = `cksum "$(git rev-parse --git-dir)/index"`
	before := f.sh(f.ws.Path, index)
	f.equal(changed(f.ws.Place), "b.txt,c.txt,新 file")
	f.equal(changed(board.Place{Repo: f.repo}), "b.txt,新 file")
	f.prints(f.ws.Path, index, before)

	for _, half := range []string{"big", "big too"} { // one alone would count as binary
		f.write(f.ws.Path, half, strings.Repeat("日本語\n", MaxDiffBytes/16))
	}
	diff, err := Diff(t.Context(), f.ws.Place, f.ws.Path, f.env)
	f.must(err)
	f.equal(len(diff) <= MaxDiffBytes && strings.HasSuffix(diff, "bytes left out]\n"), true)

	f.must(os.RemoveAll(f.ws.Path))
	f.equal(changed(f.ws.Place), "c.txt")
}

func TestDiffOfAnItemThatTheBaseHadAlready(t *testing.T) {
	f := newFixture(t)
	head := f.work(f.ws, "echo work > c.txt")
	base := f.commit(f.repo, "git merge -q "+head+"; echo later > later.txt")
	it := &board.Item{Place: f.ws.Place, Merging: board.Merging{Step: board.MergeLanded, Base: base, Commit: head}}
	diff, err := DiffOfItem(t.Context(), it, f.env)
	f.must(err)
	f.equal(diff, "")
}
