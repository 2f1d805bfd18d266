package workspace

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"muster/board"
)

// toolchain is how projects that have a certain file are set up and checked.
type toolchain struct{ file, setup, check string }

// ecosystems lists the toolchains of each language. The first that fits is taken.
var ecosystems = [][]toolchain{
	{{"go.mod", "", "go test ./..."}},
	{{"Cargo.toml", "", "cargo test"}},
	{
		{"pnpm-lock.yaml", "pnpm install --frozen-lockfile", "pnpm test"},
		{".yarnrc.yml", "yarn install --immutable", "yarn test"},
		{"yarn.lock", "yarn install --frozen-lockfile", "yarn test"},
		{"bun.lock", "bun install --frozen-lockfile", "bun run test"},
		{"bun.lockb", "bun install --frozen-lockfile", "bun run test"},
		{"package-lock.json", "npm ci", "npm test"},
		{"package.json", "npm install --no-package-lock", "npm test"},
	},
	{
		{"uv.lock", "uv sync --locked", "uv run pytest"},
		{"poetry.lock", "poetry install", "poetry run pytest"},
		{"pyproject.toml", "", "python3 -m pytest"},
		{"pytest.ini", "", "python3 -m pytest"},
	},
	{{"Gemfile", "bundle install", "bundle exec rake"}},
	{{"mix.exs", "mix deps.get", "mix test"}},
	{{"gradlew", "", "./gradlew test"}, {"mvnw", "", "./mvnw test"}, {"pom.xml", "", "mvn test"}},
}

var makeTarget = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(test|check) *:([^=]|$)`) })

// Suggest guesses setup and check commands from the files in a directory.
func Suggest(dir string) board.RepoConfig {
	var repoConfig board.RepoConfig
	for _, toolchains := range ecosystems {
		i := slices.IndexFunc(toolchains, func(t toolchain) bool { return exists(filepath.Join(dir, t.file)) })
		if i < 0 {
			continue
		}
		if setup := toolchains[i].setup; setup != "" {
			repoConfig.Setup = append(repoConfig.Setup, setup)
		}
		node := slices.ContainsFunc(toolchains, func(t toolchain) bool { return t.file == "package.json" })
		if !node || hasTestScript(dir) {
			repoConfig.Checks = append(repoConfig.Checks, toolchains[i].check)
		}
	}
	// A project that says how it is tested knows best.
	makefile, _ := os.ReadFile(filepath.Join(dir, "Makefile")) // most have none
	if target := makeTarget().FindSubmatch(makefile); target != nil {
		repoConfig.Checks = []string{"make " + string(target[1])}
	}
	return repoConfig
}

func hasTestScript(dir string) bool {
	var manifest struct{ Scripts struct{ Test string } }
	data, _ := os.ReadFile(filepath.Join(dir, "package.json")) // then there is no script
	return json.Unmarshal(data, &manifest) == nil && manifest.Scripts.Test != "" && !strings.Contains(manifest.Scripts.Test, "no test specified")
}
