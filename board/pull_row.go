package board

func (it *Item) pullHold() (hold wait, needsPerson bool) { return it.Pull.hold(it.Pull.MergeAsked) }

// hold says what keeps an open request from a merge, which the person may have asked for by hand.
func (p Pull) hold(asked bool) (hold wait, needsPerson bool) {
	var names []string
	for _, c := range p.Facts.Failed {
		names = append(names, c.Name)
	}
	switch {
	case p.Checks == ChecksFailed:
		return wait{CausePullChecks, "CI failed: " + commaList(names)}, true
	case p.Checks == ChecksCancelled:
		return wait{CausePullChecks, "CI was cancelled: " + commaList(names) + "; run it again on GitHub"}, true
	case p.Dropped != "":
		return wait{CausePullReview, p.droppedText() + "; merge it again, or send it back with a comment"}, true
	case p.Checks == ChecksMissing && !asked:
		return wait{CausePullChecks, "no checks have appeared, so merging it is up to you"}, true
	case p.Checks == ChecksPending:
		return wait{CausePullChecks, "waiting for CI"}, false
	case p.Checks == ChecksNone && (p.HadChecks || !asked):
		return wait{CausePullChecks, "waiting for checks to appear"}, false
	case p.Conflicts:
		return wait{CausePullReview, "it conflicts with its base"}, true
	case p.Draft:
		return wait{CausePullReview, "it is a draft; mark it ready on GitHub"}, true
	case p.Review == ReviewChangesRequested:
		return wait{CausePullReview, "changes were requested; waiting for another review"}, false
	case p.Review == ReviewRequired:
		return wait{CausePullReview, "waiting for a review"}, false
	case p.Facts.Blocked:
		return wait{CausePullReview, "the repository's rules do not allow its merge yet"}, false
	}
	return wait{}, false
}

// awaitsReviewers reports whether a merge that was asked for is up to people on GitHub, who may first want an answer.
func (p Pull) awaitsReviewers() bool {
	hold, needsPerson := p.hold(true)
	return hold.cause == CausePullReview && !needsPerson
}

// pullRow is that of an accepted item with a pull request, unless it has nothing more to say than any other.
func (it *Item) pullRow() (row ItemRow, special bool) {
	p := it.Pull
	working := func(what string) (ItemRow, bool) { return ItemRow{Standing: StandingWorking, Detail: what}, true }
	hold, needsPerson := it.pullHold()
	switch {
	case it.Pulling.UnderWay():
		return working("pushing its branch")
	case p.Errand != "" && !it.onlyLooksAtBase():
		return working(p.errandText())
	case !it.LandsByPull() || !p.followed() || it.Waiting != "" || it.Question != "":
		return row, false
	case p.Trouble.Kind == TroubleRateLimit || p.Trouble.Kind != "" && p.Looked == p.Look:
		hold, needsPerson = wait{CausePullUnseen, p.Trouble.String()}, p.Trouble.Kind == TroubleLogin
	case !p.current() || it.tendsPull() && p.Facts.Head != p.Pushed:
		hold, needsPerson = wait{CausePullChecks, "waiting for GitHub"}, false
	case p.Queued:
		hold, needsPerson = wait{CausePullChecks, "in the merge queue"}, false
	case p.MergeSent && !needsPerson:
		hold, needsPerson = wait{CausePullChecks, "waiting for GitHub to merge it"}, false
	case hold == wait{}:
		return row, false
	}
	row = ItemRow{Standing: StandingWaiting, Cause: hold.cause, Reason: p.Short() + ": " + hold.text}
	if needsPerson {
		row.Standing = StandingNeedsYou
	}
	return row, true
}

func (p Pull) errandText() string {
	return map[Errand]string{
		ErrandCatchUp: "fetching its branches", ErrandReadLogs: "reading the logs of CI", ErrandReply: "replying on " + p.Short(),
		ErrandMerge: "merging " + p.Short(), ErrandFetchMerge: p.Short() + " has been merged",
	}[p.Errand]
}

// behindErrand is the wait of an item that has been given other work during one.
func (it *Item) behindErrand() wait {
	if it.Phase == PhaseAccepted {
		return wait{}
	}
	return wait{CauseInUse, it.Pull.errandText()}
}

// onlyLooksAtBase reports the errand that follows each move of the base. It seldom finds
// anything, so the row stays as it is, and a request is not announced as ready again.
func (it *Item) onlyLooksAtBase() bool {
	p := it.Pull
	return p.Errand == ErrandCatchUp && p.State == PullOpen && p.Pushed == it.Head && p.Facts.Head == it.Head && !it.needsBase()
}

// MergeAwaitsOthers reports whether a queued merge of a pull request may take hours.
func (it *Item) MergeAwaitsOthers(cause ItemCause) bool {
	_, needsPerson := it.pullHold()
	return cause == CausePullUnseen || cause == CausePullReview && !needsPerson || it.Pull.MergeSent && it.Pull.current() && it.Pull.State == PullOpen
}
