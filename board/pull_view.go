package board

// A view with a remote base is merged by GitHub. muster looks at the request, runs the
// repository's checks on what was pushed, gives the order, and looks again.

// awaitsGitHub reports whether a view's merge is waiting for one of those looks.
func (v *View) awaitsGitHub() bool { return v.Place.Remote != "" && v.Pull.Looked != v.Pull.Look }

// askMerge has the request looked at afresh. Follow-ups wait for a merge, so none begins during a rate limit.
func (v *View) askMerge() error {
	switch p := &v.Pull; {
	case v.Place.Remote == "":
	case p.Trouble.Kind == TroubleRateLimit:
		return Refuse(Busy, "%s", p.Trouble)
	default:
		p.askMerge()
	}
	return nil
}

// followViewPull takes the steps that follow from a look.
func (tx *tx) followViewPull(v *View) {
	p := v.Pull
	if p.State == PullMerged {
		if v.MergedAt = tx.Now; v.Place.Remote != "" {
			v.Pull.Errand = ErrandFetchMerge // so that its work is known to be in the base
		}
	}
	if p.Dropped != "" && v.MergeRefused != "" { // which said that GitHub would merge it
		v.MergeRefused = p.Short() + ": " + p.droppedText()
	}
	if v.Place.Remote == "" || !v.Merging.UnderWay() {
		return
	}
	switch hold, _ := p.hold(true); {
	case p.State == PullMerged:
		v.Merging.Step, v.Merging.Commit = MergeLanded, p.Facts.Merge
		tx.log(Event{Kind: "merged", Detail: p.Facts.Merge})
	case v.Merging.Step == MergeLanding && !p.MergeSent:
		return // the order is on its way
	case p.Trouble.Kind != "":
		tx.refuseViewMerge(v, p.Trouble.String())
	case p.State == PullClosed:
		tx.refuseViewMerge(v, p.Short()+" has been closed")
	case p.MergeSent:
		tx.refuseViewMerge(v, "GitHub has queued "+p.Short()+", and will merge it by itself")
	case p.Facts.Head != p.Pushed:
		tx.refuseViewMerge(v, p.Short()+" is not at the commit that was pushed from here; pull its branch, and run: muster pr "+v.ID.String())
	case hold != wait{}:
		tx.refuseViewMerge(v, p.Short()+": "+hold.text)
	}
	tx.releaseWorktree(v)
}

// advancePullMerge goes on from checks that have passed, or from an order that GitHub has taken.
func (tx *tx) advancePullMerge(v *View, result JobResult) {
	switch p := &v.Pull; {
	case v.Merging.Step == MergeLanding:
		p.Look, p.MergeSent = p.Look+1, true
	case result.Commit != p.Pushed:
		tx.refuseViewMerge(v, "it has work that "+p.Short()+" lacks; push that first: muster pr "+v.ID.String())
	default:
		v.Merging.Step = MergeLanding
	}
}
