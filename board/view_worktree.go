package board

import (
	"cmp"
	"slices"
)

// giveWorktree moves a view that is about to be added into a worktree of its own.
func (tx *tx) giveWorktree(v *View, facts DirFacts) error {
	switch {
	case !facts.Place.Isolated():
		return Refuse(Invalid, "%s is not in a git repository, so it cannot have a worktree", v.Dir)
	case len(facts.RepoConfig.Setup) > 0 && !tx.state.controls.Accepts(facts.RepoConfig, facts.Place):
		return facts.RepoConfig.Unaccepted() // its checks can wait until a merge
	}
	v.Place, v.RepoConfig = facts.placeFor((tx.state.lastView+1).String(), v.Name), facts.RepoConfig
	v.Dir, v.Branch, v.Drift.Lag = v.Place.Workspace().Dir, v.Place.Branch, facts.Lag
	return nil
}

// preparing reports whether a session is waiting for its worktree.
func (v *View) preparing() bool {
	return v.Session.Life == Launching && v.Place.Isolated() && !v.Prepared
}

// ViewJobs lists those that a view is waiting for. A merge goes before a session
// that was resumed meanwhile.
func (s *State) ViewJobs(v *View) []Job {
	var task Task
	epoch, own := int(v.Session.Instance), v.Place.Workspace()
	own.RepoConfig = v.RepoConfig
	switch {
	case v.Pulling.UnderWay():
		return []Job{v.Pulling.job(JobKey{View: v.ID}, s.PlaceOf(v), v.Pull, v.PullText, "")}
	case v.Merging.UnderWay() && v.awaitsGitHub():
		return nil
	case v.Merging.UnderWay():
		task, epoch = v.mergeTask(own), v.Merging.Epoch
	case v.Updating.UnderWay:
		task, epoch = TakeInBase{Workspace: own, Leave: true}, v.Updating.Epoch
	case v.preparing():
		task = Prepare{Workspace: own}
	case v.Pull.Errand == ErrandFetchMerge:
		task, epoch = FetchMerge{Place: v.Place}, v.Pull.Number
	case v.Cleanup.Due && v.Session.Life == Over:
		task = Tidy{Workspaces: []Workspace{own}}
	default:
		return nil
	}
	return []Job{{Key: JobKey{View: v.ID, Kind: task.Kind(), Epoch: epoch}, Task: task, Environment: v.Environment, Port: v.Ports.First}}
}

func (tx *tx) finishForView(key JobKey, result JobResult) error {
	v, err := tx.view(key.View)
	if err != nil {
		return err
	}
	result = result.redacted(v.Place.Base)
	task, err := tx.wantedTask(tx.state.ViewJobs(v), key, result)
	v.Drift.note(result.Fetched)
	switch task.(type) {
	case Prepare:
		tx.viewPrepared(v, result)
	case Verify, StageMerge, Land, MergePull:
		tx.advanceMerge(v, result)
	case CommitForPull, PushAndOpen:
		tx.advanceViewPull(v, result)
	case TakeInBase:
		tx.viewUpdated(v, result)
	case FetchMerge: // if that failed, its branch is only kept for longer
		v.Pull.Errand = ""
	case Tidy:
		v.Cleanup, v.Prepared = result.cleanup(), false
	}
	return err
}

func (tx *tx) viewPrepared(v *View, result JobResult) {
	if result.Fault != "" {
		v.Session.Life, v.Session.Ending, v.Session.EndNote = Over, EndUnborn, Summarize(result.Fault)
		tx.pause(v, tx.Now, PausedByEnd)
		return
	}
	v.Prepared, v.Cleanup = true, Cleanup{SetAside: v.Cleanup.SetAside}
	tx.start(Follow{View: v})
}

// ItemAround returns the item that a view works for, or in whose worktree it runs, or nil.
func (s *State) ItemAround(v *View) *Item {
	return find(s.Items(), func(it *Item) bool { return it.ID == v.Item || it.Place.contains(v.Dir) })
}

// PlaceOf returns the place of the worktree of muster's that a view runs in: its
// own, its item's or, for a fork, another view's. Anywhere else it has only Dir.
func (s *State) PlaceOf(v *View) Place {
	if owner := find(s.Views(), func(owner *View) bool { return owner.Place.contains(v.Dir) }); owner != nil {
		return owner.Place
	}
	if it := s.ItemAround(v); it != nil {
		return it.Place
	}
	return Place{Dir: v.Dir}
}

// Undisturbed refuses while muster, a view or an agent beside it may be changing
// the view's files, so that half-done work is not committed.
func (s *State) Undisturbed(v *View) error {
	for _, other := range s.sharingFiles(v) {
		switch {
		case other.Merging.UnderWay():
			return Refuse(Busy, "%s is being merged; wait for that", other.Name)
		case other.Pulling.UnderWay():
			return Refuse(Busy, "%s is being pushed; wait for that", other.Name)
		case other.Updating.UnderWay:
			return Refuse(Busy, "%s is being updated; wait for that", other.Name)
		case other.preparing() || other.Cleanup.Due:
			return Refuse(Busy, "%s's worktree is being made or cleared up; wait for that", other.Name)
		}
	}
	return s.checkNoTurn(v)
}

// checkNoTurn refuses while a view, or an agent beside it, has a turn to finish.
func (s *State) checkNoTurn(v *View) error {
	for _, other := range s.sharingFiles(v) {
		if err := s.checkNotBusy(other); err != nil {
			return err
		}
		if head := s.head(other.ID); head != nil && head.Purpose == PurposeContinue {
			return Refuse(Busy, "%s is about to continue a turn that was cut off; wait, or interrupt it first", other.Name)
		}
	}
	return nil
}

// sharingFiles lists a view, and the agents that run in its worktree or directory.
func (s *State) sharingFiles(v *View) []*View {
	top := s.topOf(v)
	return slices.DeleteFunc(s.Views(), func(other *View) bool { return !sharesFiles(other, v, top) })
}

// topOf returns the worktree of muster's that a view runs in, or else its directory.
func (s *State) topOf(v *View) string { return cmp.Or(s.PlaceOf(v).Worktree, v.Dir) }

func sharesFiles(other, v *View, top string) bool {
	return other.ID == v.ID || !other.Program.Plain() && under(other.Dir, top)
}

// HasWorktree reports whether a view has a worktree of its own, or work that
// archiving kept.
func (v *View) HasWorktree() bool { return v.Prepared || v.Cleanup.Kept != "" && !v.preparing() }
