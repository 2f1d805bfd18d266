package coordinator

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/workspace"
	"muster/internal/crash"
	"muster/internal/home"
)

// jobs keeps the running jobs equal to those that the state calls for.
type jobs struct {
	runner  *workspace.Runner
	running map[owner]map[board.JobKey]*runningJob
	// working holds the items that are at work.
	working   map[board.ItemID]bool
	inhibitor inhibitor
	// standby is called once, as soon as there is work that nobody need be present for.
	standby sync.Once
	// holds counts the clients for whose sake no job may run.
	holds int
}

// owner is an item, or else a view.
type owner struct {
	item board.ItemID
	view board.ViewID
}

// runningJob is compared by pointer, to tell one start of a job from the next.
type runningJob struct{ cancel context.CancelFunc }

func newJobs(h home.Home) jobs {
	return jobs{runner: workspace.NewRunner(h), running: map[owner]map[board.JobKey]*runningJob{}, working: map[board.ItemID]bool{}}
}

// reconcileJobs starts and cancels the jobs of the rows that have changed.
func (c *coordinator) reconcileJobs(changes board.Changes) {
	for _, v := range changes.Views {
		if v.Item != 0 {
			survive(func() { c.reconcile(owner{item: v.Item}) })
		} else if v.Place.Isolated() || v.Pulling.Epoch != 0 {
			survive(func() { c.reconcile(owner{view: v.ID}) })
		}
	}
	for _, it := range changes.Items {
		delete(c.jobs.working, it.ID)
		if it.Phase.Active() {
			c.jobs.standby.Do(c.callStandby)
		}
		survive(func() {
			c.reconcile(owner{item: it.ID})
			if c.state.ItemRow(it).Standing == board.StandingWorking {
				c.jobs.working[it.ID] = true
			}
		})
	}
	c.jobs.inhibitor.hold(len(c.jobs.working) > 0)
	survive(func() { c.reconcileWatches(changes) })
}

func (c *coordinator) callStandby() {
	if err := api.CallStandby(c.home); err != nil {
		slog.Warn("cannot start a standby", "error", err)
	}
}

// holdJobs adds to the holds. Every Run begins with a job, so while there is a
// hold, none takes the place of one that is stopped.
func (c *coordinator) holdJobs(n int) error {
	return c.read(func() error {
		c.jobs.holds += n
		c.reconcileJobs(board.Changes{Views: c.state.Views(), Items: c.state.Items()})
		return nil
	})
}

func (c *coordinator) reconcile(o owner) {
	var wanted []board.Job
	switch v, it := c.state.View(o.view), c.state.Item(o.item); { // one that is of the past has no jobs
	case c.jobs.holds > 0:
	case it != nil:
		wanted = c.state.Jobs(it)
	case v != nil:
		wanted = c.state.ViewJobs(v)
	}
	was, now := c.jobs.running[o], map[board.JobKey]*runningJob{}
	for _, job := range wanted {
		now[job.Key] = was[job.Key]
		if now[job.Key] == nil {
			now[job.Key] = c.startJob(o, job)
		}
	}
	for key, w := range was {
		if now[key] == nil {
			w.cancel()
		}
	}
	c.jobs.running[o] = now
	if len(now) == 0 {
		delete(c.jobs.running, o)
	}
}

func (c *coordinator) startJob(o owner, job board.Job) *runningJob {
	ctx, cancel := context.WithCancel(c.life)
	w, timeout := &runningJob{cancel}, c.settings.config.Work.CheckTimeout.Duration
	// Read now, before a later approval can replace it. Clearing up after
	// something archived has none, and needs only git.
	env, err := os.Environ(), error(nil)
	if job.Environment != "" {
		env, err = c.home.LoadEnvironment(job.Environment)
	}
	c.work(func() {
		defer cancel()
		result := board.JobResult{Fault: "the stored environment cannot be read; approve it again"}
		panicked := contain(func() {
			crash.PanicAt(crash.InJob)
			if err == nil {
				result = withoutSecrets(c.jobs.runner.Run(ctx, job, env, timeout), env)
			}
		})
		if panicked != nil {
			result = board.JobResult{Fault: panicked.Error()}
		}
		if ctx.Err() != nil {
			return
		}
		// It is refused if it is no longer wanted. A result that cannot be stored fails the job.
		if err := c.tell(board.JobFinished{Key: job.Key, Result: result}); errors.Is(err, errFault) {
			c.insist(board.JobFinished{Key: job.Key, Result: board.JobResult{Fault: err.Error()}})
		}
		_ = c.read(func() error { // the same job may be wanted once more
			if c.jobs.running[o][job.Key] == w {
				delete(c.jobs.running[o], job.Key)
				c.reconcile(o)
			}
			return nil
		})
	})
	return w
}

// withoutSecrets removes the values of the environment's credentials, which no
// pattern could know, from what commands have printed.
func withoutSecrets(result board.JobResult, env []string) board.JobResult {
	const shortestSecret = 8
	var pairs []string
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		secret := slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD"}, func(word string) bool {
			return strings.Contains(strings.ToUpper(name), word)
		})
		if secret && len(value) >= shortestSecret && !strings.HasPrefix(value, "/") {
			pairs = append(pairs, value, "[removed]")
		}
	}
	return result.MapOutput(strings.NewReplacer(pairs...).Replace)
}
