package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
)

func TestReadRepoConfig(t *testing.T) {
	f := newFixture(t)
	read := func(text string) (board.RepoConfig, error) {
		f.write(f.repo, board.RepoConfigFile, text)
		return ReadRepoConfig(f.ws.Place)
	}
	repoConfig, err := ReadRepoConfig(f.ws.Place)
	f.must(err)
	f.equal(repoConfig, board.RepoConfig{})
	repoConfig, err = read("\ufeffchecks = ['a']\r\nsetup = ['b']\r\ncopy = ['.env*']\r\nrun = '''\r\ncd web\r\nmake\r\n'''\r\n")
	f.must(err)
	f.equal(repoConfig, board.RepoConfig{Checks: []string{"a"}, Setup: []string{"b"}, Copy: []string{".env*"}, Run: "cd web\nmake"})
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
		f.has(fmt.Sprint(err), board.RepoConfigFile, want)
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
