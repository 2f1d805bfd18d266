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
	// Port is the first of its worktree's, if that has any.
	Port int
	// Reader is the Run whose workspace this makes or clears, if that Run only
	// reads. Such a job touches nothing else of the item's, and may run beside its others.
	Reader RunID
	// Confined keeps its commands and hooks to their checkout, the caches, and Writable.
	Confined bool
	Writable []string
}

// JobKey tells a job from every other, past and future.
type JobKey struct {
	// Item or View is whose it is.
	Item  ItemID
	View  ViewID
	Kind  Kind
	Epoch int
}

// Task is what a job is to do. Its comment says which parts of [JobResult] it fills.
type Task interface{ Kind() Kind }

// Workspace is a worktree of muster's own or, outside git, the place itself.
type Workspace struct {
	Place Place
	// Path is the worktree, and Dir the directory in it that matches the place's.
	Path, Dir string
	// Branch is made with it. Without one it is detached, and thrown away after use.
	Branch string
	// From is the commit at which a new one starts. Without one that is the
	// item's branch, or else On, or else the base.
	From string
	// On is the commit of another item that the work builds on, in place of the base.
	On string
	// RepoConfig's setup runs before a writer or a check does, unless it has already
	// run on the same inputs.
	RepoConfig RepoConfig
	// Landing is how its commits are to reach the base. The zero value keeps them.
	Landing Landing
}

// Where returns the place that a task works on.
func (w Workspace) Where() Place { return w.Place }

// Prepare makes a Run's workspace. It yields Commit, Tree, Attachments, the
// Conflicts that it left for the Run to resolve, and Diff and DiffFile if asked, or else Subjects.
type Prepare struct {
	Workspace
	// Merges are commits to merge in. Those that merge cleanly go first, and the
	// first that does not is left unfinished.
	Merges      []string
	Attachments []string
	Diff        bool
	// Resumed is set if the writer takes up what an earlier Run has left.
	Resumed bool
	// Whole, if set, is a text to put where the Run can read it. That place is yielded as WholeFile.
	Whole string
	Run   RunID
	// Needs is what the base must have, or else it is a Fault.
	Needs []Need
}

// Collect commits what a writer has left, or throws a reader's worktree away.
// It yields Commit, or else the Conflicts that are still unresolved, or a
// HookRefusal and the Tree that was refused. Flaws name what the commit could not hold.
type Collect struct {
	Workspace
	Run     RunID
	Message string
	// Contained is set if a writer's sandbox may have left files there.
	Contained bool
}

// Integrate merges commits into the item's branch. It yields Commit and, if one
// of them does not merge cleanly, that as Other with its Conflicts.
type Integrate struct {
	Workspace
	Commits []string
}

// Verify commits anything that the person has changed by hand, and runs the checks
// on that commit in a clean checkout, in order until one does not pass. It
// yields Commit, Tree, and a HookRefusal, Flaws or else Checks.
//
// After a failure it also yields OnBase, LeftOut, and as Other the commit that brings
// in the base. What a check has changed is put into the worktree, and yielded as Patch.
type Verify struct {
	Workspace
	// Message, if any, is that commit's.
	Message string
	Checks  []string
	// Inspect asks for Warnings, Empty and Elsewhere too.
	Inspect bool
	Restack Restack
}

// Restack is what a [Verify] of an item in a stack does before its checks. They do not
// run if it yields Missing, Edited, or Conflicts with the commit to merge as Other.
type Restack struct {
	// Name, if set, has the branch's own changes put on the workspace's On, or else on the base. It is what that is called.
	Name string
	// Needs is a commit whose work the base must have for that, or else it is Missing.
	Needs string
	// Accepted, if set, is the commit from which the branch may differ only by following, or else it is Edited.
	Accepted string
}

// StageMerge makes the commit that puts Head's own changes on the base as it is
// now, and checks it as [Verify] would. It yields Commit, Tree, Checks, and the base's commit
// as Other. With Conflicts or a check that does not pass, Other is the commit that
// brings in the base. A HookRefusal is of the message.
type StageMerge struct {
	Workspace
	Head, Message string
	Checks        []string
	// Passed is a commit on which the checks have passed. They do not run on the same files again.
	Passed string
	// Inspect asks for Warnings and Empty too.
	Inspect bool
}

// Land moves the base branch from Base to Commit, and its checkout with it. It
// yields Commit once the base contains that, or else the base's commit as Other
// if it has moved. A checkout whose changes are in the way is a Fault.
type Land struct {
	Place        Place
	Base, Commit string
}

// Where returns the place that the task works on.
func (l Land) Where() Place { return l.Place }

// Tidy removes the workspaces in which nothing would be lost, and yields as
// Kept a sentence about the others, and as SetAside one about the files that it moved out.
type Tidy struct {
	Workspaces []Workspace
	// Ref, if set, is deleted too: it kept a copy of a view's changes.
	Ref string
}

// CommitForPull commits what is uncommitted in a worktree that muster made, and
// nothing in the person's own checkout. It yields Commit, Source, and Pull with its branch and base.
type CommitForPull struct {
	Place         Place
	Base, Message string
	// Merged is the commit at which its last pull request was merged, if it was. Without a Base, that gets no other.
	Merged string
	// Squash is an item's.
	Squash Squash
}

// PushAndOpen pushes a branch that is still at Commit, never by force, and opens
// its pull request unless it has one. It yields Pull.
type PushAndOpen struct {
	Place               Place
	Request             PullRequest
	Commit, Title, Body string
	Draft               bool
	// Automatic is set if no command waits for it. GivenUp is then the closed request that the person wants replaced.
	Automatic bool
	GivenUp   string
	// Known is as in [Squash].
	Known string
}

func (CommitForPull) Kind() Kind { return "commit" }
func (PushAndOpen) Kind() Kind   { return "push" }
func (Prepare) Kind() Kind       { return "prepare" }
func (Collect) Kind() Kind       { return "collect" }
func (Integrate) Kind() Kind     { return "integrate" }
func (Verify) Kind() Kind        { return "verify" }
func (StageMerge) Kind() Kind    { return "stage" }
func (Land) Kind() Kind          { return "land" }
func (Tidy) Kind() Kind          { return "tidy" }

// JobResult is what came of a task.
type JobResult struct {
	// Fault is set if the environment, not the work, made the task fail. It
	// names the cause for the person.
	Fault string
	// Refused is the Fault's code, if the task was refused.
	Refused Code
	// HookRefusal is what a commit hook said as it refused.
	HookRefusal string

	Commit, Tree, Other string
	Conflicts           []string
	Flaws               []Flaw
	Warnings            []Warning
	Size                ChangeSize
	// Empty is set if the work has changed nothing, and Elsewhere then lists
	// worktrees in which it may have been done instead.
	Empty     bool
	Elsewhere []string
	// Missing and Edited answer a [Restack].
	Missing, Edited bool

	Checks []Check
	// OnBase is the result, on the base, of the check that failed.
	OnBase *Check
	// Patch is the start of what a check changed.
	Patch string
	// LeftOut is what the worktree holds and its commit lacks. A folder ends in a slash.
	LeftOut []string

	// Diff is the start of the item's changes against the base, behind their
	// summary, and DiffFile is where the Run finds all of them.
	Diff, DiffFile string
	// Changed are the files that the work has changed so far, if it is resumed, or that the base has.
	Changed []string
	// Subjects are those of the base's latest commits.
	Subjects []string
	// Attachments and WholeFile are where the Run finds those.
	Attachments []string
	WholeFile   string

	Kept, SetAside string

	// Fetched is set by any task that has fetched a remote base first.
	Fetched Fetched
	Behind  int
	Lag     Lag

	Pull   PullRequest
	Source PullSource
	Logs   []RemoteCheck
	// SetBack and Published are explained at [CatchUp].
	SetBack, Published string
}

// MapOutput returns a copy in which all that programs have printed has passed through f.
func (j JobResult) MapOutput(f func(string) string) JobResult {
	j.Fault, j.HookRefusal, j.Patch = f(j.Fault), f(j.HookRefusal), f(j.Patch)
	j.Fetched.Failure = f(j.Fetched.Failure)
	j.Checks, j.Flaws = slices.Clone(j.Checks), slices.Clone(j.Flaws)
	for i := range j.Checks {
		j.Checks[i].Output = f(j.Checks[i].Output)
	}
	for i := range j.Flaws {
		j.Flaws[i].Detail = f(j.Flaws[i].Detail)
	}
	j.Logs = slices.Clone(j.Logs)
	for i := range j.Logs {
		j.Logs[i].Output = f(j.Logs[i].Output)
	}
	if j.OnBase != nil {
		onBase := *j.OnBase
		onBase.Output, j.OnBase = f(onBase.Output), &onBase
	}
	return j
}
