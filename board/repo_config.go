package board

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// RepoConfig is what a repository's .muster.toml says about new worktrees.
type RepoConfig struct {
	Setup []string `json:"setup,omitempty"`
	// Copy names ignored files, relative to the repository, to copy in.
	Copy []string `json:"copy,omitempty"`
	// Keep names ignored paths that are caches.
	Keep []string `json:"keep,omitempty"`
	// Checks are the default for an item that names none.
	Checks []string `json:"checks,omitempty"`
	// Run starts the project. It is read anew each time.
	Run string `json:"run,omitempty"`
}

// KeptRepoConfigs is how many accepted repo configs are remembered.
const KeptRepoConfigs = 500

// AcceptRepoConfig says that the person has seen a repository's commands.
type AcceptRepoConfig struct {
	Fingerprint string `json:"seal"`
}

func (AcceptRepoConfig) Kind() Kind { return "accept_recipe" }

func (c AcceptRepoConfig) apply(tx *tx) error {
	if len(c.Fingerprint) != hex.EncodedLen(sha256.Size) {
		return Refuse(Invalid, "that does not identify a version of .muster.toml")
	}
	return tx.setControls(func(d *WorkControls) { d.accept(c.Fingerprint) })
}

func (d *WorkControls) accept(fingerprint string) {
	d.Accepted = with(d.Accepted[max(len(d.Accepted)-KeptRepoConfigs+1, 0):], fingerprint)
}

// Commands lists all that a repo config would run unasked.
func (r RepoConfig) Commands() []string { return slices.Concat(r.Setup, r.Checks) }

// Fingerprint identifies a repo config's commands in one repository.
func (r RepoConfig) Fingerprint(place Place) string {
	if place.Isolated() {
		return fingerprint(place.Git, r.Setup, r.Checks)
	}
	return fingerprint(place.Dir, r.Setup, r.Checks)
}

// Accepts reports whether a repo config's commands may run.
func (d *WorkControls) Accepts(r RepoConfig, place Place) bool {
	return len(r.Commands()) == 0 || slices.Contains(d.Accepted, r.Fingerprint(place))
}

// Unaccepted is the refusal of a repo config that the person has yet to see.
func (r RepoConfig) Unaccepted() error {
	return Refuse(Forbidden, "the repository's .muster.toml has commands that you have not accepted (use --accept): %s",
		Plain(strings.Join(r.Commands(), "; ")))
}

// RepoConfigFile is the name of the file that holds a [RepoConfig].
const RepoConfigFile = ".muster.toml"
