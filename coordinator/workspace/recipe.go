package workspace

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"muster/board"
	"muster/internal/config"
)

// RecipeFile is the name of a repository's recipe.
const RecipeFile = ".muster.toml"

type recipeFile struct {
	Setup  []string `toml:"setup"`
	Copy   []string `toml:"copy"`
	Checks []string `toml:"checks"`
}

// ReadRecipe reads the recipe at the top of a place's checkout or, outside git,
// in its directory. A missing file is an empty one. A mistake is refused with
// the file, the line and the key.
func ReadRecipe(place board.Place) (board.Recipe, error) {
	var file recipeFile
	if err := config.Decode(filepath.Join(cmp.Or(place.Repo, place.Dir), RecipeFile), &file, file.check); err != nil {
		return board.Recipe{}, board.Refuse(board.Invalid, "%s", err)
	}
	return board.Recipe{Setup: file.Setup, Copy: file.Copy, Checks: file.Checks}, nil
}

func (f *recipeFile) check() (key []string, problem string) {
	if problem := commandsProblem(f.Checks); problem != "" {
		return []string{"checks"}, problem
	}
	if problem := commandsProblem(f.Setup); problem != "" {
		return []string{"setup"}, problem
	}
	for _, entry := range f.Copy {
		if top, _, _ := strings.Cut(path.Clean(entry), "/"); !filepath.IsLocal(entry) || top == "." || top == ".git" || strings.ContainsRune(entry, 0) {
			return []string{"copy"}, fmt.Sprintf(`%q should be a path inside the checkout, such as ".env"`, entry)
		}
		if _, err := path.Match(entry, ""); err != nil {
			return []string{"copy"}, fmt.Sprintf("%q is not a valid pattern", entry)
		}
	}
	return nil, ""
}

func commandsProblem(commands []string) string {
	switch {
	case len(commands) > board.MaxChecks:
		return fmt.Sprintf("there can be at most %d commands", board.MaxChecks)
	case slices.ContainsFunc(commands, func(c string) bool { return strings.TrimSpace(c) == "" || strings.ContainsRune(c, 0) }):
		return "a command cannot be empty, or have a NUL in it"
	}
	return ""
}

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
func Suggest(dir string) board.Recipe {
	var recipe board.Recipe
	if exists(filepath.Join(dir, ".gitmodules")) {
		recipe.Setup = append(recipe.Setup, "git submodule update --init --recursive")
	}
	for _, toolchains := range ecosystems {
		i := slices.IndexFunc(toolchains, func(t toolchain) bool { return exists(filepath.Join(dir, t.file)) })
		if i < 0 {
			continue
		}
		if setup := toolchains[i].setup; setup != "" {
			recipe.Setup = append(recipe.Setup, setup)
		}
		node := slices.ContainsFunc(toolchains, func(t toolchain) bool { return t.file == "package.json" })
		if !node || hasTestScript(dir) {
			recipe.Checks = append(recipe.Checks, toolchains[i].check)
		}
	}
	// A project that says how it is tested knows best.
	makefile, _ := os.ReadFile(filepath.Join(dir, "Makefile")) // most have none
	if target := makeTarget().FindSubmatch(makefile); target != nil {
		recipe.Checks = []string{"make " + string(target[1])}
	}
	return recipe
}

func hasTestScript(dir string) bool {
	var manifest struct{ Scripts struct{ Test string } }
	data, _ := os.ReadFile(filepath.Join(dir, "package.json")) // then there is no script
	return json.Unmarshal(data, &manifest) == nil && manifest.Scripts.Test != "" && !strings.Contains(manifest.Scripts.Test, "no test specified")
}
