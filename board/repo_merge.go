package board

import "fmt"

// An item's merge is in work_merge.go and a view's in view_merge.go. This is what
// they share.

// Landing is how commits reach the base.
type Landing string

const (
	LandSquash Landing = "squash" // as one commit
	LandMerge  Landing = "merge"  // as they are
)

// Landings lists them all.
var Landings = []Landing{LandSquash, LandMerge}

// Merging is how far an accepted item, or a view's worktree, is on its way to the base.
type Merging struct {
	Step  MergeStep `json:"step,omitempty"`
	Epoch int       `json:"epoch,omitempty"`
	Tries int       `json:"tries,omitempty"`
	// Commit has passed the checks, and is to take the place of Base.
	Base   string `json:"base,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// MergeStep is a step of [Merging]. The zero value is no merge.
type MergeStep string

const (
	MergeQueued  MergeStep = "queued"  // an item waits for its turn; a view is being committed and checked
	MergeStaging MergeStep = "staging" // being put on the base as it is now, and checked there
	MergeLanding MergeStep = "landing" // the base is being moved, which nothing may interrupt
	MergeLanded  MergeStep = "landed"
)

// UnderWay reports whether a merge has been asked for and has not ended.
func (m Merging) UnderWay() bool { return m.Step != "" && m.Step != MergeLanded }

func keptMoving(base string) string {
	return fmt.Sprintf("%s moved %d times while the checks ran", base, MaxMergeTries)
}

func (j JobResult) conflictsWith(base string) string {
	return fmt.Sprintf("it conflicts with %s in %s", base, Summarize(commaList(j.Conflicts)))
}
