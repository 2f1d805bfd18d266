package board

import (
	"slices"
	"strings"
)

// Squash has an item's unpublished commits made one, before they are pushed. That is
// then yielded as Commit, with Edited if its files are not those of Judged.
type Squash struct {
	Judged string
	// Known, if set, is what the remote's branch must still have, so that nothing is put back there unasked.
	// If it has not, the job is refused, and yields SetBack as [CatchUp] does.
	Known string
	// First is its message if it is the first to be pushed. Otherwise it has the first of Later that the hooks allow.
	First string
	Later []string
}

// pushByItself begins the push of what has passed the gate.
func (tx *tx) pushByItself(it *Item) {
	it.Pulling = Pulling{Step: PullCommitting, Epoch: it.Pulling.Epoch + 1, Automatic: true}
	tx.note(it, "claim", "push of %.12s", it.Head)
}

// pushJob is the next step of an item's [Pulling].
func (it *Item) pushJob(job Job) Job {
	var known string
	if it.Pulling.Automatic || it.Phase.Active() { // of any other, nothing can be asked, and the person's command is the answer
		known = it.Pull.known()
	}
	switch task := job.Task.(type) {
	case CommitForPull:
		task.Squash.Judged, task.Squash.Known = it.Head, known
		task.Squash.First, task.Squash.Later = it.pushMessages()
		job.Task = task
	case PushAndOpen:
		if task.Automatic, task.Known = it.Pulling.Automatic, known; it.Pull.Excused {
			task.GivenUp = it.Pull.URL
		} else if task.Automatic {
			task.Request.URL = it.Pull.URL // even if it has just been closed or merged, it is to get no successor
		}
		job.Task = task
	}
	if it.Pulling.Automatic {
		job.Environment = it.Environment
	}
	if job.Confined = it.Sandbox; job.Confined {
		job.Writable = whatOf(it.Granted, ReachWrite)
	}
	return job
}

// squashed takes in the commit that is to be pushed. It reports false if an automatic push is not to go on with that.
func (tx *tx) squashed(it *Item, result JobResult) bool {
	if result.Fault != "" {
		return true
	}
	if integrate := it.gateAction(ActionIntegrate); integrate != nil && integrate.Status == ActionSucceeded {
		for _, a := range it.Actions {
			if a.OwnWorktree && a.Status == ActionSucceeded {
				a.Commit = result.Commit // merging its own again would undo the revisions since
			}
		}
	}
	if !result.Edited {
		it.renameHead(result.Commit)
	} else if it.Pulling.Automatic {
		tx.resetGate(it)
	}
	return !it.Pulling.Automatic || it.Phase == PhaseAccepted && it.tendsPull() && it.Pull.State != PullMerged && !tx.state.controls.Paused
}

// renameHead has all that is known of an item's last commit hold for another with the same files.
func (it *Item) renameHead(commit string) {
	old := it.Head
	if it.passed() && commit != old && !slices.Contains(it.Stack.Earlier, old) {
		it.Stack.Earlier = with(it.Stack.Earlier, old)
	}
	known := []*string{&it.Head, &it.Inspection.Passed}
	if verify := it.gateAction(ActionVerify); verify != nil {
		known = append(known, &verify.Commit)
	}
	for _, name := range known {
		if *name == old {
			*name = commit
		}
	}
}

// pushMessages are for the commit that is pushed: that of the latest revision, and
// then, should a hook refuse that, that of the whole work.
func (it *Item) pushMessages() (first string, later []string) {
	first = it.LandingMessage() + "\n\n" + it.trailers() + "\n"
	for _, r := range slices.Backward(it.Runs) {
		if r.Role == RoleImplement && r.Status == RunSucceeded && r.Ended.After(it.Pull.PushedAt) && !blank(r.Note) {
			const subjectLength = 72
			note := strings.TrimSpace(Redact(Printable(r.Note)))
			line, _, _ := strings.Cut(note, "\n")
			if subject := shorten(line, subjectLength, "…"); subject != note {
				note = subject + "\n\n" + note
			}
			return first, []string{strings.TrimSuffix(note, ".") + "\n", first}
		}
	}
	return first, []string{"Bring the branch up to date\n", first}
}
