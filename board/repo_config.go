package board

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Recipe is what a repository's .muster.toml says about new worktrees.
type Recipe struct {
	Setup []string `json:"setup,omitempty"`
	// Copy names ignored files, relative to the repository, to copy in.
	Copy []string `json:"copy,omitempty"`
	// Keep names ignored paths that are caches.
	Keep []string `json:"keep,omitempty"`
	// Checks are the default for an item that names none.
	Checks []string `json:"checks,omitempty"`
}

// KeptRecipes is how many accepted recipes are remembered.
const KeptRecipes = 500

// AcceptRecipe says that the person has seen a repository's commands.
type AcceptRecipe struct {
	Seal string `json:"seal"`
}

func (AcceptRecipe) Kind() Kind { return "accept_recipe" }

func (c AcceptRecipe) apply(tx *tx) error {
	if len(c.Seal) != hex.EncodedLen(sha256.Size) {
		return Refuse(Invalid, "that does not identify a version of .muster.toml")
	}
	return tx.atDesk(func(d *Desk) {
		d.Accepted = with(d.Accepted[max(len(d.Accepted)-KeptRecipes+1, 0):], c.Seal)
	})
}

// Commands lists all that a recipe would run.
func (r Recipe) Commands() []string { return slices.Concat(r.Setup, r.Checks) }

// Seal identifies a recipe's commands in one repository.
func (r Recipe) Seal(place Place) string {
	if place.Isolated() {
		return fingerprint(place.Git, r.Setup, r.Checks)
	}
	return fingerprint(place.Dir, r.Setup, r.Checks)
}

// Accepts reports whether a recipe's commands may run.
func (d *Desk) Accepts(r Recipe, place Place) bool {
	return len(r.Commands()) == 0 || slices.Contains(d.Accepted, r.Seal(place))
}

// Unaccepted is the refusal of a recipe that the person has yet to see.
func (r Recipe) Unaccepted() error {
	return Refuse(Forbidden, "the repository's .muster.toml has commands that you have not accepted (use --accept): %s",
		Plain(strings.Join(r.Commands(), "; ")))
}

// RecipeFile is the name of a repository's recipe.
const RecipeFile = ".muster.toml"
