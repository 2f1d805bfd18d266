package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Errand is a job that an item does for its pull request. Nothing else of the item's starts meanwhile.
type Errand string

const (
	ErrandCatchUp    Errand = "catch_up"
	ErrandReadLogs   Errand = "read_logs"
	ErrandReply      Errand = "reply"
	ErrandMerge      Errand = "merge_pull"
	ErrandFetchMerge Errand = "fetch_merge"
)

// CatchUp merges into the item's branch what others have pushed to it. It brings in the base too
// if that was rewritten, or if Base is set. It yields Commit and Tree, and perhaps Conflicts with the commit to merge as Other.
type CatchUp struct {
	Workspace
	Base bool
	// Known is what muster last put on the remote's branch, or took from it. Until there is any, one of its name is somebody
	// else's. If the branch has lost some of that, its commit is yielded as SetBack, with the lost one as Other, and otherwise as Published.
	Known string
	// Head is the item's last commit, as far as the item knows.
	Head string
}

// ReadLogs yields the failed checks as Logs, each with the useful part of its log.
type ReadLogs struct {
	URL    string
	Failed []RemoteCheck
}

// Reply posts the replies that a pull request does not have yet.
type Reply struct {
	URL     string
	Replies []PullReply
}

// MergePull has GitHub merge a pull request, only if that is still at Commit.
type MergePull struct {
	URL, Commit string
	Method      MergeMethod
}

// FetchMerge fetches the base that a pull request was merged into. A local base follows, if it can go straight forward.
type FetchMerge struct{ Place Place }

// Where returns the place that the task works on.
func (f FetchMerge) Where() Place { return f.Place }

func (CatchUp) Kind() Kind    { return Kind(ErrandCatchUp) }
func (ReadLogs) Kind() Kind   { return Kind(ErrandReadLogs) }
func (Reply) Kind() Kind      { return Kind(ErrandReply) }
func (MergePull) Kind() Kind  { return Kind(ErrandMerge) }
func (FetchMerge) Kind() Kind { return Kind(ErrandFetchMerge) }

func (tx *tx) beginErrand(it *Item, errand Errand) {
	it.Epoch++
	it.Pull.Errand, it.Pull.Epoch = errand, it.Epoch
	if errand == ErrandMerge {
		it.Merging.Step = MergeLanding
	}
	tx.note(it, "claim", "%s, epoch %d", errand, it.Epoch)
}

// errandTask returns nil if there is none.
func (it *Item) errandTask() Task {
	switch p := it.Pull; p.Errand {
	case ErrandCatchUp:
		return CatchUp{Workspace: it.ownWorkspace(), Base: it.needsBase(), Known: p.known(), Head: it.Head}
	case ErrandReadLogs:
		return ReadLogs{URL: p.URL, Failed: p.Facts.Failed}
	case ErrandReply:
		return Reply{URL: p.URL, Replies: it.replies()}
	case ErrandMerge:
		return MergePull{URL: p.URL, Commit: p.Pushed, Method: p.method(it.Landing)}
	case ErrandFetchMerge:
		return FetchMerge{Place: it.Place}
	}
	return nil
}

// method is the one for a way of landing, unless the repository forbids that.
func (p Pull) method(landing Landing) MergeMethod {
	wanted := []MergeMethod{BySquash, ByMerge, ByRebase}
	if landing == LandMerge {
		wanted = []MergeMethod{ByMerge, ByRebase, BySquash}
	}
	return wanted[max(slices.IndexFunc(wanted, func(m MergeMethod) bool { return slices.Contains(p.Facts.Methods, m) }), 0)]
}

func (tx *tx) errandEnded(it *Item, result JobResult) {
	p, errand := &it.Pull, it.Pull.Errand
	p.Errand = ""
	switch {
	case errand == ErrandFetchMerge: // if that failed, an item after it finds that its base lacks the work
		it.Merging = Merging{Commit: p.Facts.Merge}
		tx.merged(it)
	case errand == ErrandMerge && result.Fault != "":
		tx.mergeFault(it, result.Fault)
	case errand == ErrandMerge:
		p.Look, p.Faults, p.MergeSent, it.Merging.Step = p.Look+1, 0, true, MergeQueued
	case result.Fault != "":
		tx.pullFault(it, result.Fault)
	case errand == ErrandReply:
		p.Faults = 0
		p.markAnswered()
	case errand == ErrandCatchUp:
		tx.caughtUp(it, result)
	case it.Phase == PhaseAccepted && p.Checks == ChecksFailed && len(result.Logs) > 0:
		tx.reject(it, rejectionForCI(result.Logs, it.Head))
	}
}

// mergeFault tells a person who waits. With nobody there it tries again, once GitHub has said how the request stands.
func (tx *tx) mergeFault(it *Item, fault string) {
	p := &it.Pull
	p.Faults, p.Look, it.Merging.Step = p.Faults+1, p.Look+1, MergeQueued
	if p.MergeAsked || p.Faults >= MaxPullTries {
		p.Faults = 0
		tx.refuseMerge(it, fault)
	}
}

// pullFault has the request looked at before the next try, which so waits until GitHub answers.
func (tx *tx) pullFault(it *Item, fault string) {
	p := &it.Pull
	p.Faults, p.Look, p.CaughtUp = p.Faults+1, p.Look+1, ""
	if p.State != PullOpen || p.Faults >= MaxPullTries {
		p.Faults = 0
		tx.escalate(it, CausePullFailed, "Its pull request cannot go on: %s\nApprove %s again once that is put right.", fault, it.ID)
	}
}

func (tx *tx) caughtUp(it *Item, result JobResult) {
	moved := result.Commit != it.Head
	it.Head = result.Commit
	if putOff := it.Phase != PhaseAccepted && result.Other == result.Published; result.Published != "" && !putOff {
		it.Pull.Taken = result.Published
	}
	switch {
	case result.SetBack != "" && it.Phase.Active():
		tx.askAboutSetBack(it, result)
	case result.SetBack != "":
		it.Pull.CaughtUp = "" // another question comes first
	case it.Phase != PhaseAccepted && len(result.Conflicts) > 0:
		it.Pull.CaughtUp = "" // other work comes first
	case len(result.Conflicts) > 0:
		why := "it conflicts with what others have pushed, in " + Summarize(commaList(result.Conflicts))
		it.Pull.CaughtUp = ""
		tx.reject(it, rejection{
			why: why, objective: "Its pull request cannot be merged: " + why + ". Resolve the conflicts so that the intent of both sides is kept.",
			reasons: []string{result.Other}, tree: result.Tree, merges: result.Other, outside: true,
		})
		return
	}
	if moved {
		tx.note(it, "caught_up", "%.12s", it.Head)
		tx.resetGate(it)
	}
}

// askAboutSetBack takes the branch as it now is, so that an approval pushes whatever the item then has.
func (tx *tx) askAboutSetBack(it *Item, result JobResult) {
	p := &it.Pull
	tx.escalate(it, CausePullFailed, "Somebody has taken commits off its branch (%.12s..%.12s), and %s still has their changes. Approve it to push those again? "+
		"To go on without them, first revert them in %s.", result.SetBack, result.Other, it.ID, it.Place.Worktree)
	p.Pushed, p.Taken, p.CaughtUp = result.SetBack, "", ""
}

func rejectionForCI(failed []RemoteCheck, commit string) rejection {
	r := rejection{objective: "Make the pull request's CI pass. It failed on the commit that you start from.", tree: commit, outside: true}
	for _, c := range failed {
		r.reasons = append(r.reasons, c.Name)
		r.objective += "\n\n" + strings.TrimSpace(fmt.Sprintf("The job %q failed. %s", c.Name, c.URL)) + "\n" + blockQuote(cmp.Or(c.Output, "(no log could be had)"))
	}
	r.why, r.objective = "CI failed: "+Summarize(commaList(r.reasons)), r.objective+"\n\n"+quotedData
	return r
}

// Need is the commit by which an earlier item was merged, where that need not have moved the base.
type Need struct {
	Item   ItemID
	Commit string
	// Place is the earlier item's. Only git knows whether its base is the same branch under another name.
	Place Place
}

// needs lists what the base must have before an item's work begins.
func (s *State) needs(it *Item) (all []Need) {
	for _, id := range it.Before() {
		switch earlier := s.items[id]; {
		case it.Head != "" || earlier == nil || earlier.Place.Git != it.Place.Git:
		case earlier.Pull.Facts.Merge != "":
			all = append(all, Need{id, earlier.Pull.Facts.Merge, earlier.Place})
		case earlier.Merging.Step == MergeLanded && it.Place.Remote != "":
			all = append(all, Need{id, earlier.Commit(), earlier.Place})
		}
	}
	return all
}
