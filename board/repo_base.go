package board

import (
	"strings"
	"time"
)

// BaseRef is the full name of the base's ref.
func (p Place) BaseRef() string {
	if p.Remote != "" {
		return "refs/remotes/" + p.Base
	}
	return "refs/heads/" + p.Base
}

// BaseBranch is the base's name without its remote's, as a pull request has it.
func (p Place) BaseBranch() string {
	if p.Remote == "" {
		return p.Base
	}
	return strings.TrimPrefix(p.Base, p.Remote+"/")
}

// needsPull refuses to merge into a remote's branch. The command is the one that opens the request.
func (p Place) needsPull(name, command string) error {
	return Refuse(Invalid, "%s is based on %s, and muster never pushes to a base; open a pull request: muster %s", name, p.Base, command)
}

// Drift is how far the base has moved away from a view or an item, and how well that is known.
type Drift struct {
	// Behind counts the commits of the base that its branch lacks.
	Behind int `json:"behind,omitempty"`
	// Lag is as it was when the work was asked for, and until it is updated.
	Lag   Lag     `json:"lag,omitzero"`
	Fetch Fetched `json:"fetch,omitzero"`
}

// Lag is how far a local base is behind its upstream, as last fetched. The zero value is not at all.
type Lag struct {
	Upstream string `json:"upstream,omitempty"`
	Commits  int    `json:"commits,omitempty"`
}

// Fetched is how the fetch of a remote base went. The zero value is that none was tried.
type Fetched struct {
	At time.Time `json:"at,omitzero"`
	// Failure says why it failed, if it did.
	Failure string `json:"failure,omitempty"`
	// AsOf is when the base was last known to be the remote's.
	AsOf time.Time `json:"as_of,omitzero"`
}

// note takes in a job's fetch, if it tried one.
func (d *Drift) note(f Fetched) {
	if !f.At.IsZero() {
		d.Fetch = Fetched{At: f.At.UTC(), Failure: Summarize(f.Failure), AsOf: latest(f.AsOf, d.Fetch.AsOf).UTC()}
	}
}

// Measured says how many commits of its base a view or an item lacks.
type Measured struct {
	View   ViewID
	Item   ItemID
	Behind int
}

func (Measured) Kind() Kind { return "measured" }

func (c Measured) apply(tx *tx) error {
	if c.Item != 0 {
		it, err := tx.item(c.Item)
		if err == nil {
			it.Drift.Behind = c.Behind
		}
		return err
	}
	v, err := tx.view(c.View)
	if err == nil {
		v.Drift.Behind = c.Behind
	}
	return err
}

// Behind is [Drift.Behind] while the view has a worktree to bring them into.
func (v *View) Behind() int {
	if !v.Drifts() {
		return 0
	}
	return v.Drift.Behind
}

// Behind is [Drift.Behind] while they can be brought in.
func (it *Item) Behind() int {
	if !it.Drifts() {
		return 0
	}
	return it.Drift.Behind
}

// Drifts reports whether it matters how far a view is behind its base.
func (v *View) Drifts() bool { return v.Prepared && !v.Archived }

// Drifts is [View.Drifts] for an item. One in a stack follows the item below.
func (it *Item) Drifts() bool {
	return it.Place.Isolated() && it.Head != "" && !it.Phase.Over() && it.Stack.Commit == ""
}
