package board

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
)

// Desk is what holds for all work at once.
type Desk struct {
	Paused bool `json:"paused,omitempty"`
	// Accepted holds the [Recipe.Seal] of each recipe that the person has seen.
	Accepted []string `json:"accepted,omitempty"`
}

// KeptRecipes is how many accepted recipes are remembered.
const KeptRecipes = 500

// PauseWork stops new claims. What is running goes on.
type PauseWork struct{}

// ResumeWork undoes [PauseWork].
type ResumeWork struct{}

// AcceptRecipe says that the person has seen a repository's commands.
type AcceptRecipe struct {
	Seal string `json:"seal"`
}

// Reconsider looks for new claims, as is due after a start or a change of policy.
type Reconsider struct{}

func (PauseWork) Kind() Kind    { return "work_pause" }
func (ResumeWork) Kind() Kind   { return "work_resume" }
func (AcceptRecipe) Kind() Kind { return "accept_recipe" }
func (Reconsider) Kind() Kind   { return "reconsider" }

func (PauseWork) apply(tx *tx) error {
	return tx.atDesk("pause work", func(d *Desk) { d.Paused = true })
}

func (ResumeWork) apply(tx *tx) error {
	return tx.atDesk("resume work", func(d *Desk) { d.Paused = false })
}

func (c AcceptRecipe) apply(tx *tx) error {
	if len(c.Seal) != hex.EncodedLen(sha256.Size) {
		return Refuse(Invalid, "that is not a recipe's seal")
	}
	return tx.atDesk("accept a repository's commands", func(d *Desk) {
		d.Accepted = with(d.Accepted[max(len(d.Accepted)-KeptRecipes+1, 0):], c.Seal)
	})
}

func (Reconsider) apply(tx *tx) error {
	tx.reschedule = true
	return nil
}

func (tx *tx) atDesk(what string, change func(*Desk)) error {
	if tx.Source != SourceUser {
		return Refuse(Forbidden, "only the person can %s, and not from inside an agent's session", what)
	}
	tx.log(Event{Subject: "work"})
	tx.changeDesk(change)
	return nil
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

// fingerprint identifies plain data.
func fingerprint(parts ...any) string {
	data, _ := json.Marshal(parts) // plain data cannot fail
	return digest(string(data))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
