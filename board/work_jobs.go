package board

import "slices"

// actionBranchMark joins an item's branch and the id of an Action that has its own.
const actionBranchMark = "--"

// Jobs lists those that an item is waiting for.
func (s *State) Jobs(it *Item) (jobs []Job) {
	add := func(epoch int, task Task) {
		jobs = append(jobs, Job{Key: JobKey{Item: it.ID, Kind: task.Kind(), Epoch: epoch}, Task: task, Environment: it.Environment, Port: it.Ports.First})
		if job := &jobs[len(jobs)-1]; it.Sandbox && task.Kind() != (Tidy{}).Kind() && task.Kind() != (Land{}).Kind() { // which run nothing of an agent's
			job.Confined, job.Writable = true, whatOf(it.Granted, ReachWrite)
		}
	}
	addFor := func(r *Run, task Task) {
		add(r.Epoch, task)
		jobs[len(jobs)-1].Port = r.Port
		if r.Role != RoleImplement {
			jobs[len(jobs)-1].Reader = r.ID
		}
	}
	for _, r := range it.Runs {
		switch v := s.views[r.View]; {
		case r.Status == RunPreparing:
			addFor(r, Prepare{
				Workspace: it.workspace(r), Merges: with(it.inherited(), it.merges(r)...), Attachments: it.Attachments,
				Whole: it.wholeTask(r), Run: r.ID, Diff: r.Role != RoleImplement, Resumed: len(it.runsBefore(r)) > 0, Needs: s.needs(it),
			})
		case r.Status == RunClosing && (v == nil || v.Session.Life == Over):
			addFor(r, Collect{Workspace: it.workspace(r), Run: r.ID, Message: it.runMessage(r), Contained: r.Program.Sandboxed()})
		}
	}
	for _, a := range it.Actions {
		switch {
		case a.Status != ActionRunning:
		case a.Kind == ActionIntegrate:
			add(a.Epoch, Integrate{Workspace: it.ownWorkspace(), Commits: with(it.inherited(), it.commitsBeside(func(*Action) bool { return true })...)})
		case a.Kind == ActionVerify:
			add(a.Epoch, Verify{Workspace: it.ownWorkspace(), Checks: it.Checks, Inspect: true, Restack: s.restackTask(it)})
		}
	}
	switch m := it.Merging; m.Step {
	case MergeStaging:
		add(m.Epoch, it.stageTask())
	case MergeLanding:
		if it.Pull.Errand == "" {
			add(m.Epoch, Land{Place: it.Place, Base: m.Base, Commit: m.Commit})
		}
	case MergeQueued, MergeLanded:
	}
	if task := it.errandTask(); task != nil {
		add(it.Pull.Epoch, task)
	}
	if it.Pull.Errand == ErrandCatchUp {
		return jobs // a push or an update needs the commit that it yields
	}
	if it.Pulling.UnderWay() {
		jobs = append(jobs, it.pushJob(it.Pulling.job(JobKey{Item: it.ID}, it.Place, it.Pull, it.PullText, it.Head)))
	}
	if it.Updating.UnderWay {
		add(it.Updating.Epoch, TakeInBase{Workspace: it.ownWorkspace(), Accepted: it.Head})
	}
	if it.ClosesIssue() {
		add(0, it.closeIssueTask())
	}
	if it.Cleanup.Due && len(jobs) == 0 && !it.hasLiveRun() {
		add(it.Epoch, Tidy{Workspaces: it.workspaces(), Ref: it.Origin.Ref})
	}
	return jobs
}

// ownWorkspace returns the item's own worktree.
func (it *Item) ownWorkspace() Workspace {
	w := it.Place.Workspace()
	w.On, w.RepoConfig, w.Landing = it.Stack.Commit, it.RepoConfig, it.Landing
	return w
}

// beside returns another worktree of the item, which starts at its last commit.
func (it *Item) beside(name, branch string) Workspace {
	w := it.Place.beside(name, branch)
	w.From, w.On, w.RepoConfig, w.Landing = it.Head, it.Stack.Commit, it.RepoConfig, it.Landing
	return w
}

// workspace returns where a Run works.
func (it *Item) workspace(r *Run) Workspace {
	switch {
	case r.Role != RoleImplement:
		w := it.beside(r.ID.String(), "")
		w.RepoConfig = RepoConfig{}
		return w
	case r.OwnWorktree:
		return it.beside("action-"+string(r.Action), it.Place.Branch+actionBranchMark+string(r.Action))
	}
	return it.ownWorkspace()
}

// workspaces lists all that may be left of an item. Readers clear up their own.
func (it *Item) workspaces() (all []Workspace) {
	for _, r := range it.Runs {
		if w := it.workspace(r); r.OwnWorktree && !slices.ContainsFunc(all, func(other Workspace) bool { return other.Path == w.Path }) {
			all = append(all, w)
		}
	}
	return append(all, it.ownWorkspace())
}

// merges lists the commits that a writer builds on and may not have yet.
func (it *Item) merges(r *Run) []string {
	a := it.Action(r.Action)
	switch {
	case r.Role != RoleImplement:
		return nil
	case a.Merges != "":
		return []string{a.Merges}
	}
	graph := dependencies{}
	for _, a := range it.Actions {
		graph[a.ID] = a.DependsOn
	}
	before := graph.before(a.ID)
	return it.commitsBeside(func(other *Action) bool { return before[other.ID] })
}

func (it *Item) commitsBeside(wanted func(*Action) bool) (commits []string) {
	for _, a := range it.Actions {
		if a.OwnWorktree && a.Status == ActionSucceeded && wanted(a) {
			commits = append(commits, a.Commit)
		}
	}
	return commits
}
