package board

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// launchRun freezes a Run's brief and starts its session.
func (tx *tx) launchRun(it *Item, r *Run, prepared JobResult) {
	w := it.workspace(r)
	r.Status, r.Commit, r.Tree = RunRunning, prepared.Commit, prepared.Tree
	if r.Role == RoleLead {
		r.Turn.Saw = it.stateForLead()
	}
	v := &View{
		Name: tx.state.freeName(it.ID.String() + "-" + r.Label()), Dir: w.Dir, Branch: w.Branch, Program: r.Program, Size: DefaultSize,
		Environment: it.Environment, Item: it.ID, Run: r.ID, Role: r.Role,
	}
	if last := tx.conversationFor(it, r, w); last != nil {
		v.Conversation, v.Continues, v.Meter = last.Conversation, true, last.Meter
	}
	earlier := tx.earlierViews(it, r.Action)
	text := tx.state.brief(it, r, prepared)
	tx.addView(v)
	m := &Message{Author: SourceSystem, Purpose: PurposeBrief, Text: text}
	tx.enqueue(v, m)
	r.View, r.Brief, r.BriefSHA = v.ID, m.ID, digest(text)
	tx.Changes.Briefs = append(tx.Changes.Briefs, Brief{Run: r.ID, Text: text})
	for _, old := range earlier {
		tx.carryFollowUps(tx.open(old.ID), v)
	}
}

// conversationFor returns the view whose conversation a revision carries on.
func (tx *tx) conversationFor(it *Item, r *Run, w Workspace) *View {
	if a := it.Action(r.Action); a == nil || !a.Revises || a.Attempts > 0 || !r.Program.Resumes {
		return nil
	}
	for _, last := range slices.Backward(it.Runs) {
		if v := tx.state.views[last.View]; v != nil && last.Role == RoleImplement && v.Dir == w.Dir {
			if last.Program.Identity() == r.Program.Identity() {
				return v
			}
			break
		}
	}
	return nil
}

// earlierViews lists the sessions that an Action has had.
func (tx *tx) earlierViews(it *Item, id ActionID) (views []*View) {
	for _, r := range it.Runs {
		if id != "" && r.Action == id && r.View != 0 {
			views = append(views, tx.state.views[r.View])
		}
	}
	return views
}

// carryFollowUps moves what an earlier Run was never given to the next. One
// that may have arrived is in the brief, like those that did.
func (tx *tx) carryFollowUps(from, to *View) {
	for _, m := range tx.state.Queue(from.ID) {
		if !m.Waiting() {
			tx.dropFor(m, DroppedIntoBrief)
			continue
		}
		moved := &Message{Author: m.Author, Text: m.Text, Files: m.Files, Command: m.Command}
		if !m.Cause.endsWithTheSession() {
			moved.Paused, moved.Cause, moved.Note = m.Paused, m.Cause, m.Note
		}
		tx.enqueue(to, moved)
		tx.drop(m, fmt.Sprintf("its Run ended; it was moved to %s as %s", to.ID, moved.ID))
	}
}

// dropFollowUps gives up, visibly, those of an Action that will not run again.
func (tx *tx) dropFollowUps(it *Item, a *Action, why string) {
	for _, v := range tx.earlierViews(it, a.ID) {
		tx.dropQueue(v.ID, why, func(*Message) bool { return true })
	}
}

func (tx *tx) dropQueue(view ViewID, why string, which func(*Message) bool) {
	for _, m := range tx.state.Queue(view) {
		if !m.InFlight() && which(m) {
			tx.open(view)
			tx.drop(m, why)
		}
	}
}

// voidReport takes back a report from before the person said something more.
func (tx *tx) voidReport(v *View, moment time.Time) {
	if r := tx.state.RunOf(v); r != nil && r.Status == RunRunning && !Later(r.Reported, moment, tx.Now) {
		r = tx.openItem(v.Item).Run(r.ID)
		r.Report, r.Reported, r.Problem = nil, never, ""
		v.Reply = "" // which may end in one
	}
}

// closeRun begins the end of a Run: its session is stopped, and only when that is
// known to be dead is its work collected. A later reason to close overrules an
// earlier one only if it takes the Run's lease away.
func (tx *tx) closeRun(it *Item, r *Run, ending RunStatus, note string) {
	if !r.Live() || r.Status == RunClosing && ending != RunReplaced && ending != RunCancelled || r.Ending == RunCancelled {
		return
	}
	r.Status, r.Ending, r.Note = RunClosing, ending, Redact(note)
	tx.note(it, "run_closing", "%s %s: %s", r.ID, ending, r.Note)
	if r.View == 0 {
		return
	}
	v := tx.open(r.View)
	if v.Session.Life != Over || v.Session.Again {
		tx.stop(v, PausedByRunEnd) // even one that is dying, or it would be resumed
	} else {
		tx.pause(v, tx.Now, PausedByRunEnd)
	}
}

// advanceRun ends or corrects a running Run, by what its session has done.
func (tx *tx) advanceRun(it *Item, r *Run) {
	v := tx.state.views[r.View]
	s, queue, head := v.Session, tx.state.Queue(v.ID), tx.state.head(v.ID)
	own := find(queue, func(m *Message) bool { return m.Purpose != "" && m.Stage == Unknown })
	brief := tx.state.anyMessage(r.Brief)
	switch {
	case s.Life == Stopping || s.Life == Sweeping:
	case s.Ending == EndStopped:
		tx.closeRun(it, r, RunFailed, "its session was stopped")
	case own != nil:
		tx.closeRun(it, r, RunFailed, fmt.Sprintf("its %s may not have arrived: %s", own.Purpose, own.Note))
	case brief != nil && brief.Stage == Dropped:
		tx.closeRun(it, r, RunFailed, "its brief was dropped")
	case s.Life == Over && (head == nil || !v.Program.Resumes):
		tx.sessionLost(it, r, v)
	case tx.state.tryAfterLimit(r) != nil:
		tx.atLimit(it, r, v, head.NotBefore)
	case head != nil || !s.atRest() || s.Interrupted:
	case tx.failOverFor(it, r, v.Failure):
	case v.Failure.Kind != "":
		r.NoRetry = v.Failure.Kind != FailureTransient && v.Failure.Kind != FailureOther
		tx.closeRun(it, r, RunFailed, v.Program.Agent+" failed: "+v.Failure.advice("approve the item"))
	case len(queue) == 0:
		tx.takeReport(it, r, v)
	}
}

// atRest reports whether a turn is over, and nobody is typing the next.
func (s Session) atRest() bool {
	gate := s.Status.Input
	return s.Life == Live && s.Prompt == 0 && (gate == InputOpen || (gate == InputDraft || gate == InputMenu) && !s.Status.Attached)
}

// sessionLost ends a Run whose program is gone for good. A missing process is
// no result, but a report that it gave before it went still is.
func (tx *tx) sessionLost(it *Item, r *Run, v *View) {
	s := v.Session
	// A program that exits has no more use for a brief that it did not wait for.
	owed := find(tx.state.Queue(v.ID), func(m *Message) bool { return m.Purpose == "" || s.Ending != EndExited })
	if owed == nil && (s.Ending == EndExited || !s.InTurn()) && tx.closeOnReport(it, r, v) {
		return
	}
	// One that has exited cannot be asked to correct anything.
	if tx.failOverFor(it, r, v.Failure) || s.Ending == EndExited && v.Failure.Kind == "" && tx.failOver(it, r, FailoverNoReport, never) {
		return
	}
	r.NoRetry = s.Ending == EndUnborn
	why := "its session ended before its work did: "
	if brief := tx.state.messages[r.Brief]; brief != nil && brief.Stage == Queued {
		why = "its session ended before it was given its brief: "
	}
	why += cmp.Or(s.EndNote, string(s.Ending))
	if s.Ending == EndCrashed {
		why += "; see `muster peek " + v.ID.String() + "`"
	}
	if r.Problem != "" {
		why += "; its report was refused: " + r.Problem
	}
	tx.closeRun(it, r, RunFailed, why)
}

// NeedsPerson says what a Run is waiting for the person to do, if anything.
func (s *State) NeedsPerson(r *Run) string {
	v := s.views[r.View]
	if v == nil || r.Status != RunRunning {
		return ""
	}
	switch row := s.Row(v); {
	case row.State == StateNeedsInput:
		return row.Summary
	case !row.AtRest || !v.Session.atRest():
	case row.Paused > 0:
		return "its queue is " + s.Why(s.Queue(v.ID)[0])
	case v.Session.Interrupted:
		return "it was interrupted; send it a follow-up, or stop it"
	}
	return ""
}
