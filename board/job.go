package board

import (
	"slices"
)

// Job is work with git or the shell that an item or a view is waiting for.
//
// No command starts one. [State.Jobs] and [State.ViewJobs] list those that the
// state calls for, and the coordinator runs exactly these. So a job may be cut off
// at any point, by a crash or because it is no longer wanted, and must then be
// safe to run again.
type Job struct {
	Key  JobKey
	Task Task
	// Environment names the stored environment in which git and commands run.
	Environment string
	// Reader is the Run whose workspace this makes or clears, if that Run only
	// reads. Such a job touches nothing else of the item's, and may run beside its others.
	Reader RunID
}

// JobKey tells a job from every other, past and future.
type JobKey struct {
	// Item or View is whose it is.
	Item  ItemID
	View  ViewID
	Kind  Kind
	Epoch int
}

// Task is what a job is to do. Its comment says which parts of [Yield] it fills.
type Task interface{ Kind() Kind }

// Workspace is a worktree of muster's own or, outside git, the place itself.
type Workspace struct {
	Place Place
	// Path is the worktree, and Dir the directory in it that matches the place's.
	Path, Dir string
	// Branch is made with it. Without one it is detached, and thrown away after use.
	Branch string
	// From is the commit at which a new one starts. Without one that is the
	// item's branch, or else the base.
	From string
	// Recipe's setup runs before a writer or a check does, unless it has already
	// run on the same lockfiles.
	Recipe Recipe
}

// Prepare makes a Run's workspace. It yields Commit, Tree, Attachments, the
// Conflicts that it left for the Run to resolve, and Diff if asked.
type Prepare struct {
	Workspace
	// Merges are commits to merge in. Those that merge cleanly go first, and the
	// first that does not is left unfinished.
	Merges      []string
	Attachments []string
	Diff        bool
}

// Collect commits what a writer has left, or throws a reader's worktree away.
// It yields Commit, or the Conflicts that are still unresolved.
type Collect struct {
	Workspace
	Message string
}

// Integrate merges commits into the item's branch. It yields Commit and, if one
// of them does not merge cleanly, that as Other with its Conflicts.
type Integrate struct {
	Workspace
	Commits []string
}

// Verify commits anything that the person has changed by hand, and runs the
// checks in order until one fails. It yields Commit, Tree and Checks.
type Verify struct {
	Workspace
	// Message, if any, is that commit's.
	Message string
	Checks  []string
}

// StageMerge merges Head onto the base as it is now, in a scratch worktree. It yields
// the base's commit as Other, and Conflicts or else Commit, Tree and Checks.
// If the base has not moved, Commit is Head and the checks are not run again.
type StageMerge struct {
	Workspace
	Head, Message string
	Checks        []string
}

// Land moves the base branch from Base to Commit, and its checkout with it. It
// yields Commit once the base contains that, or else the base's commit as Other
// if it has moved. A checkout whose changes are in the way is a Fault.
type Land struct {
	Place        Place
	Base, Commit string
}

// Tidy removes the workspaces in which nothing would be lost, and yields as
// Kept a sentence about the others.
type Tidy struct{ Workspaces []Workspace }

func (Prepare) Kind() Kind    { return "prepare" }
func (Collect) Kind() Kind    { return "collect" }
func (Integrate) Kind() Kind  { return "integrate" }
func (Verify) Kind() Kind     { return "verify" }
func (StageMerge) Kind() Kind { return "stage" }
func (Land) Kind() Kind       { return "land" }
func (Tidy) Kind() Kind       { return "tidy" }

// Yield is what came of a task.
type Yield struct {
	// Fault is set if the environment, not the work, made the task fail. It
	// names the cause for the person.
	Fault string

	Commit, Tree, Other string
	Conflicts           []string
	Checks              []Check
	// Diff is the start of the item's changes against the base, behind their summary.
	Diff string
	// Attachments are where the Run finds them.
	Attachments []string
	Kept        string
}

// failedCheck returns the check that did not pass, or nil.
func (y Yield) failedCheck() *Check {
	if i := slices.IndexFunc(y.Checks, func(c Check) bool { return !c.Passed() }); i >= 0 {
		return &y.Checks[i]
	}
	return nil
}
