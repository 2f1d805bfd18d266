package board

import (
	"fmt"
	"slices"
)

// LandsByPull reports whether it is GitHub that merges an item.
func (it *Item) LandsByPull() bool { return it.Place.Isolated() && (it.PR || it.Place.Remote != "") }

// SeesThrough reports whether the person has asked for an item's pull request to
// be opened, revised and answered with nobody there.
func (it *Item) SeesThrough() bool { return it.LandsByPull() && (it.PR || it.AutoMerge) }

// LacksPull reports whether an item cannot land until the person opens a pull request.
func (it *Item) LacksPull() bool {
	return it.LandsByPull() && !it.SeesThrough() && it.Pull.State != PullOpen
}

// tendsPull reports whether muster may push an item unasked. A merge that is queued takes that too.
func (it *Item) tendsPull() bool {
	return it.SeesThrough() || it.LandsByPull() && it.Merging.UnderWay() && it.Pull.State == PullOpen
}

// askMerge has the request looked at afresh, or refuses if there is none to merge.
func (it *Item) askMerge() error {
	if !it.LandsByPull() {
		return nil
	}
	if it.LacksPull() {
		return it.Place.needsPull(it.ID.String(), "work pr "+it.ID.String())
	}
	it.Pull.MergeAsked = true
	it.Pull.askMerge()
	return nil
}

// excuseClosing takes an approval as the answer to the question about a closed request.
func (it *Item) excuseClosing() {
	if it.Escalation == CausePullClosed || it.Pull.Excused {
		it.Pull.Excused, it.Pull.Look = true, it.Pull.Look+1
	}
}

// followPull takes the steps that follow from the request alone, in any phase.
func (tx *tx) followPull(it *Item) {
	p := &it.Pull
	p.MergeAsked = p.MergeAsked && it.Merging.UnderWay()
	switch {
	case it.Phase.Over():
		if p.Errand = ""; it.Pulling.Automatic {
			p.CutOff = it.Pulling.Step == PullPushing
			it.Pulling = Pulling{Epoch: it.Pulling.Epoch}
			_ = tx.releaseGuests(it) // there is no push left to refuse
		}
	case it.Escalation == CausePullClosed && p.State == PullOpen:
		tx.enter(it, PhaseReady) // the person has opened another
	case it.Escalation == CauseMergeHeld && it.passed() && it.held() == "":
		tx.enter(it, PhaseReady) // it is no longer to be pushed by itself
	case p.State == PullClosed && !p.Excused && p.Errand == "":
		next := "go on without it"
		if it.SeesThrough() {
			next = "push it again, to that request if you have reopened it, or else to a new one"
		}
		tx.escalate(it, CausePullClosed, "Its pull request %s was closed without a merge. Cancel %s, or approve it again to %s?", p.URL, it.ID, next)
	}
}

// claimPull is the next step of an accepted item that lands by pull request.
func (tx *tx) claimPull(it *Item) (claim, wait) {
	errand := func(e Errand) (claim, wait) { return func(it *Item) { tx.beginErrand(it, e) }, wait{} }
	p, order := it.Pull, tx.state.mergeOrder(it)
	switch {
	case !it.tendsPull() || it.Pulling.UnderWay():
		return nil, wait{}
	case order != (wait{}):
		return nil, order
	case tx.state.controls.Paused:
		return nil, whilePaused
	case p.followed() && !p.current():
		return tx.refuseIfAsked(it, p.Looked == p.Look && p.Trouble.Kind != TroubleRateLimit && !p.MergeSent, p.Trouble.String())
	case tx.state.busyGuest(it) != nil:
		return nil, wait{CauseInUse, tx.state.busyGuest(it).Name + " is at work in its worktree"}
	case p.CaughtUp != it.remoteKey():
		return func(it *Item) {
			it.Pull.CaughtUp = it.remoteKey()
			tx.beginErrand(it, ErrandCatchUp)
		}, wait{}
	case p.State != PullOpen || p.Pushed != it.Head:
		return tx.pushByItself, wait{}
	case len(it.replies()) > 0:
		return errand(ErrandReply)
	case p.Facts.Head != p.Pushed:
		return nil, wait{} // GitHub has yet to notice the push
	case p.Queued && p.MergeSent:
		return nil, wait{} // its branch would take no revision
	case it.SeesThrough() && p.Checks == ChecksFailed && !it.Overruled() && !p.MergeAsked:
		return errand(ErrandReadLogs)
	case it.SeesThrough() && slices.ContainsFunc(p.Comments, PullComment.waiting) && (!p.MergeAsked || p.awaitsReviewers()):
		return tx.reviseForComments, wait{}
	case it.Merging.Step != MergeQueued || p.MergeSent:
		return nil, wait{}
	}
	if hold, needsPerson := it.pullHold(); hold != (wait{}) {
		return tx.refuseIfAsked(it, needsPerson, hold.text)
	}
	return errand(ErrandMerge)
}

// refuseIfAsked answers a person who waits for a merge. One that is automatic stays queued.
func (tx *tx) refuseIfAsked(it *Item, refused bool, why string) (claim, wait) {
	if !refused || !it.Pull.MergeAsked || !it.Merging.UnderWay() {
		return nil, wait{}
	}
	return func(it *Item) {
		tx.refuseMerge(it, why)
		it.Pull.MergeAsked = false
	}, wait{}
}

// remoteKey changes whenever the remote may have something that the item must take in.
func (it *Item) remoteKey() string {
	p := it.Pull
	theirs := p.Facts.Head
	if theirs == p.Pushed {
		theirs = ""
	}
	return fingerprint([]string{theirs, p.Facts.Base, fmt.Sprint(it.needsBase(), p.MergeAsked)}, p.URL)
}

// needsBase reports whether GitHub will not merge the request until that has the base.
func (it *Item) needsBase() bool {
	p := it.Pull
	return p.State == PullOpen && (p.Conflicts || p.Facts.Behind && it.Merging.UnderWay())
}
