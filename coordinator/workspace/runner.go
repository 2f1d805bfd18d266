package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"muster/board"
	"muster/coordinator/git"
	"muster/coordinator/github"
	"muster/coordinator/tracker"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/sandbox"
)

// The variables that mark a job's processes, so that they can be found.
const (
	envGit     = "MUSTER_GIT_OF"     // git and its hooks, with the home
	envCommand = "MUSTER_COMMAND_OF" // setup and checks, with the home
	envFamily  = "MUSTER_COMMAND"    // all that one command has started
)

const (
	// stopGrace is the time between asking a process to stop and killing it.
	stopGrace = 2 * time.Second
	// orphanPatience is how long a dead coordinator's git may go on.
	orphanPatience = 10 * time.Second
)

// Runner does the jobs of one home. It is safe for concurrent use.
type Runner struct {
	// Limits are GitHub's, to which all who ask it keep.
	Limits github.Limits

	home     home.Home
	patience time.Duration
	// swept is closed once nothing that a dead coordinator started is running.
	swept chan struct{}
	sweep sync.Once

	owners       locks[owner]
	repositories locks[string] // for what a repository's worktrees share
	checks       locks[string]
	notebooks    locks[string]
	fetching     locks[remoteBase]
	// fetched has the [lastFetch] of each [remoteBase].
	fetched sync.Map
}

// owner has one job running at a time.
type owner struct {
	item   board.ItemID
	view   board.ViewID
	reader board.RunID
}

// NewRunner returns the runner of a home. Only that home's coordinator may
// have one, because it ends the processes of any other.
func NewRunner(h home.Home) *Runner {
	return &Runner{home: h, patience: orphanPatience, swept: make(chan struct{})}
}

// Run does a job in a person's environment. Cancelling ctx kills a command but
// lets git finish, and what is then yielded means nothing.
func (r *Runner) Run(ctx context.Context, job board.Job, env []string, checkTimeout time.Duration) board.JobResult {
	r.sweep.Do(func() { go r.endOrphans() })
	select {
	case <-r.swept:
	case <-ctx.Done():
		return board.JobResult{Fault: ctx.Err().Error()}
	}
	env = home.Unsetenv(git.Environ(env),
		home.EnvView, home.EnvInstance, home.EnvSocket, home.EnvRole, envGit, envCommand, envFamily)
	if task, ok := job.Task.(board.CloseIssue); ok { // with no mark, since a server that bd starts is the person's
		if err := tracker.Close(ctx, env, task); err != nil {
			return board.JobResult{Fault: err.Error()}
		}
		return board.JobResult{}
	}
	env = withPort(env, job)
	w := &worker{
		Runner: r,
		owner:  cmp.Or(job.Key.Item.String(), job.Key.View.String()),
		git:    git.Repo{Env: slices.Concat(env, []string{r.marker(envGit)})},
		shell:  shell{env: slices.Concat(env, []string{r.marker(envCommand)}), timeout: checkTimeout},
	}
	if job.Confined {
		confiner, err := sandbox.NewConfiner(r.home, env, job.Writable)
		if err != nil {
			return board.JobResult{Fault: "setup and checks cannot be confined: " + err.Error()}
		}
		w.git.Confiner, w.shell.confiner = confiner, confiner
	}
	var result board.JobResult
	fetched := w.fetchFor(ctx, job.Task)
	err := r.owners.hold(ctx, owner{job.Key.Item, job.Key.View, job.Reader}, func() (err error) {
		result, err = w.do(ctx, job.Task)
		return err
	})
	if err != nil {
		result = board.JobResult{Fault: err.Error(), Refused: board.CodeOf(err)}
	}
	result.Fetched = cmp.Or(result.Fetched, fetched)
	return result
}

func (r *Runner) marker(variable string) string { return variable + "=" + r.home.Dir }

func (r *Runner) endOrphans() {
	defer close(r.swept)
	proc.End(r.marker(envCommand), board.Process{}, stopGrace)
	proc.AwaitExit(r.patience, proc.Family(r.marker(envGit), board.Process{})...)
	proc.End(r.marker(envGit), board.Process{}, stopGrace)
}

// worker does one job.
type worker struct {
	*Runner
	// owner is the id of the job's item or view.
	owner string
	git   git.Repo
	shell shell
}

func (w *worker) do(ctx context.Context, task board.Task) (board.JobResult, error) {
	if sited, ok := task.(interface{ Where() board.Place }); ok {
		if err := checkInPlace(sited.Where()); err != nil {
			return board.JobResult{}, err
		}
	}
	switch task := task.(type) {
	case board.Prepare:
		return w.prepare(ctx, task)
	case board.Collect:
		return w.collect(ctx, task)
	case board.Integrate:
		return w.integrate(ctx, task)
	case board.Verify:
		return w.verify(ctx, task)
	case board.StageMerge:
		return w.stage(ctx, task)
	case board.Land:
		return w.land(ctx, task)
	case board.CommitForPull:
		return w.commitForPull(ctx, task)
	case board.PushAndOpen:
		return w.pushAndOpen(ctx, task)
	case board.TakeInBase:
		return w.takeInBase(ctx, task)
	case board.CatchUp:
		return w.catchUp(ctx, task)
	case board.ReadLogs, board.Reply, board.MergePull:
		return w.askGitHub(ctx, task)
	case board.FetchMerge:
		return w.fetchMerge(ctx, task)
	case board.Tidy:
		return w.tidy(ctx, task), nil
	}
	return board.JobResult{}, fmt.Errorf("there is no such task as %T", task)
}

// repositoryOf is what the jobs of a place take turns on.
func repositoryOf(place board.Place) string { return cmp.Or(place.Git, place.Dir) }
