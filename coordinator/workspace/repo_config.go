package workspace

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/internal/config"
)

type repoConfigFile struct {
	Base   string   `toml:"base"`
	Setup  []string `toml:"setup"`
	Copy   []string `toml:"copy"`
	Keep   []string `toml:"keep"`
	Checks []string `toml:"checks"`
	Run    string   `toml:"run"`
}

// ReadRepoConfig reads the repo config at the top of a place's checkout or, outside git,
// in its directory. A missing file is an empty one. A mistake is refused with
// the file, the line and the key.
func ReadRepoConfig(place board.Place) (board.RepoConfig, error) {
	file, err := readRepoConfigFile(place)
	return board.RepoConfig{Setup: file.Setup, Copy: file.Copy, Keep: file.Keep, Checks: file.Checks, Run: strings.TrimSpace(file.Run)}, err
}

func readRepoConfigFile(place board.Place) (file repoConfigFile, err error) {
	if err := config.Decode(filepath.Join(cmp.Or(place.Repo, place.Dir), board.RepoConfigFile), &file, file.check); err != nil {
		return repoConfigFile{}, board.Refuse(board.Invalid, "%s", err)
	}
	file.Base = strings.TrimSpace(file.Base)
	return file, nil
}

func (f *repoConfigFile) check() (key []string, problem string) {
	if problem := commandsProblem(f.Checks); problem != "" {
		return []string{"checks"}, problem
	}
	if problem := commandsProblem(f.Setup); problem != "" {
		return []string{"setup"}, problem
	}
	if strings.ContainsRune(f.Run, 0) {
		return []string{"run"}, "a command cannot have a NUL in it"
	}
	if problem := pathsProblem(f.Copy, ".env"); problem != "" {
		return []string{"copy"}, problem
	}
	return []string{"keep"}, pathsProblem(f.Keep, "target")
}

func pathsProblem(patterns []string, example string) string {
	for _, entry := range patterns {
		if top, _, _ := strings.Cut(path.Clean(entry), "/"); !filepath.IsLocal(entry) || top == "." || top == ".git" || strings.ContainsRune(entry, 0) {
			return fmt.Sprintf("%q should be a path inside the checkout, such as %q", entry, example)
		}
		if _, err := path.Match(entry, ""); err != nil {
			return fmt.Sprintf("%q is not a valid pattern", entry)
		}
	}
	return ""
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
