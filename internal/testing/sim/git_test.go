package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"muster/board"
)

const baseBranch = "main"

// git is one repository. It outlives any coordinator, and so do the effects of
// a job that is cut off.
type git struct {
	*world
	branches map[string]string
	// history holds, for each commit, itself and all before it.
	history map[string]map[string]bool
	broken  map[string]bool
	// dirty holds the directories in which an agent has changed something.
	dirty map[string]bool
	// passed holds each check that has been seen to pass on a commit.
	passed map[[2]string]bool
	// contents describes the commits of items' branches.
	contents map[string]content
	// sound makes broken commits rare and leaves no item empty, so that more work gets to the end.
	sound bool
}

func newGit(w *world) git {
	return git{
		world: w, branches: map[string]string{baseBranch: "c0"}, history: map[string]map[string]bool{"c0": {"c0": true}},
		broken: map[string]bool{}, dirty: map[string]bool{}, passed: map[[2]string]bool{}, contents: map[string]content{},
	}
}

func (g *git) commit(parents ...string) string {
	id := fmt.Sprint("c", len(g.history))
	g.history[id], g.broken[id] = map[string]bool{id: true}, g.chance(25) && (!g.sound || g.chance(20))
	for _, parent := range parents {
		maps.Copy(g.history[id], g.history[parent])
	}
	return id
}

func (g *git) contains(commit, other string) bool { return g.history[commit][other] }

// open returns the commit that a workspace is at, making it if need be.
func (g *git) open(w board.Workspace) string {
	head := cmp.Or(g.branches[w.Branch], w.From, g.branches[w.Place.Branch], w.On, g.branches[baseBranch])
	if w.Branch != "" {
		g.branches[w.Branch] = head
	}
	return head
}

func (g *git) advance(w board.Workspace, merged ...string) {
	c := g.contentOf(w, g.open(w))
	c.own = g.commit(append(merged, g.open(w))...)
	g.branches[w.Branch], g.contents[c.own] = c.own, c
}

func (g *git) do(job board.Job) board.JobResult {
	if g.faults.disk && g.chance(1) && job.Key.Kind != "land" {
		return board.JobResult{Fault: "no space left on device"}
	}
	switch task := job.Task.(type) {
	case board.Prepare:
		return g.merge(task.Workspace, task.Merges, 0)
	case board.Collect:
		if task.Branch != "" {
			g.judge.aloneIn(task.Dir, "its work was committed")
		}
		if g.dirty[task.Dir] && task.Branch != "" {
			g.advance(task.Workspace)
		}
		delete(g.dirty, task.Dir)
		return board.JobResult{Commit: g.open(task.Workspace)}
	case board.Integrate:
		return g.merge(task.Workspace, task.Commits, 30)
	case board.Verify:
		g.judge.aloneIn(task.Dir, "it was checked")
		if result, stops := g.restack(g.judge.items[job.Key.Item], task); stops {
			return result
		}
		return g.check(g.open(task.Workspace), task.Checks)
	case board.StageMerge:
		return g.stage(task)
	case board.Land:
		return g.land(job.Key.Item, task)
	}
	return board.JobResult{}
}

func (g *git) merge(w board.Workspace, commits []string, conflicts int) board.JobResult {
	for _, commit := range commits {
		switch {
		case g.contains(g.open(w), commit):
		case g.chance(conflicts):
			return board.JobResult{Commit: g.open(w), Other: commit, Conflicts: []string{"a.go"}}
		default:
			g.advance(w, commit)
		}
	}
	return board.JobResult{Commit: g.open(w), Tree: g.open(w)}
}

func (g *git) check(commit string, checks []string) board.JobResult {
	result := board.JobResult{Commit: commit, Tree: commit}
	for _, command := range checks {
		if g.broken[commit] {
			result.Checks = append(result.Checks, board.Check{Command: command, Exit: 1})
			break
		}
		result.Checks, g.passed[[2]string{commit, command}] = append(result.Checks, board.Check{Command: command}), true
	}
	return result
}

func (g *git) stage(task board.StageMerge) (result board.JobResult) {
	base := g.branches[baseBranch]
	switch {
	case g.contains(task.Head, base):
		result = board.JobResult{Commit: task.Head, Tree: task.Head}
	case g.chance(20):
		result = board.JobResult{Conflicts: []string{"a.go"}}
	default:
		result = g.check(g.commit(base, task.Head), task.Checks)
	}
	result.Other = base
	return result
}

func (g *git) land(item board.ItemID, task board.Land) board.JobResult {
	switch base := g.branches[baseBranch]; {
	case g.contains(base, task.Commit):
	case base != task.Base:
		return board.JobResult{Other: base}
	case g.faults.disk && g.chance(10):
		return board.JobResult{Fault: "local changes are in the way"}
	default:
		g.judge.landingInStack(g.judge.items[item])
		g.judge.landing(g.judge.items[item], task.Commit)
		g.branches[baseBranch] = task.Commit
	}
	return board.JobResult{Commit: task.Commit}
}

// runJobs runs exactly the jobs that the state calls for. One that is no longer
// wanted is cut off, but may already have done its work and still report it.
func (c *coordinator) runJobs() {
	var wanted []board.Job
	for _, it := range c.state.Items() {
		wanted = append(wanted, c.state.Jobs(it)...)
	}
	maps.DeleteFunc(c.jobs, func(key board.JobKey, _ *board.Job) bool {
		return !slices.ContainsFunc(wanted, func(job board.Job) bool { return job.Key == key })
	})
	for _, job := range wanted {
		if c.jobs[job.Key] == nil {
			c.jobs[job.Key] = &job
			c.later(c.upTo(4*time.Second), func() { c.runJob(&job) })
		}
	}
}

func (c *coordinator) runJob(job *board.Job) {
	if c.jobs[job.Key] != job {
		return
	}
	result := c.git.do(*job)
	c.log("job %v yields %+v", job.Key, result)
	c.later(c.upTo(2*time.Second), func() { c.tell(board.JobFinished{Key: job.Key, Result: result}, nil) })
}
