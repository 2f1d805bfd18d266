package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Standing is who an item is waiting for.
type Standing string

const (
	StandingNeedsYou Standing = "needs_you"
	StandingWorking  Standing = "working"
	StandingWaiting  Standing = "waiting" // a draft, or approved and not able to start
	StandingOver     Standing = "over"
)

// ItemRow is what an item shows, derived from its facts.
type ItemRow struct {
	Standing Standing
	Group    Group
	// Cause and Reason say why the item waits, or how it ended. Reason may have
	// several lines.
	Cause  ItemCause
	Reason string
	// Summary is one line, free of control characters.
	Summary string
	// Detail is all that those two add to the phase, for showing beside it.
	Detail string
	// Blocked is the session that needs the person, if one does.
	Blocked ViewID
}

// ItemRow derives what an item shows.
func (s *State) ItemRow(it *Item) ItemRow {
	row := s.itemRow(it)
	row.Summary = Summarize(cmp.Or(row.Summary, row.Detail, row.Reason, string(it.Phase)))
	if row.Detail != "" && row.Reason != "" {
		row.Detail += "; "
	}
	row.Detail += row.Reason
	if row.Group = row.Standing.group(); it.Archived {
		row.Group = GroupArchived
	}
	return row
}

// itemRow leaves the reason out of Detail, and sets Summary only if that is not Detail or Reason.
func (s *State) itemRow(it *Item) ItemRow {
	for _, r := range it.Runs {
		if need := s.NeedsPerson(r); need != "" && (it.Phase != PhaseEscalated || r.Role == RoleLead) {
			return ItemRow{Standing: StandingNeedsYou, Cause: CauseSession, Reason: r.Label() + ": " + need, Blocked: r.View}
		}
	}
	switch {
	case it.Phase.Over():
		notes := slices.DeleteFunc([]string{it.leftNote(), it.Cleanup.Note()}, blank)
		return ItemRow{Standing: StandingOver, Reason: strings.Join(notes, "; "), Detail: it.ending(), Summary: cmp.Or(it.ending(), string(it.Phase))}
	case it.Thinking() != nil:
		return ItemRow{Standing: StandingWorking, Cause: it.Escalation, Reason: it.Question, Detail: "the lead is thinking"}
	case it.Updating.UnderWay:
		return ItemRow{Standing: StandingWorking, Detail: "bringing in " + it.Place.Base}
	case it.Phase == PhaseEscalated:
		return ItemRow{Standing: StandingNeedsYou, Cause: it.Escalation, Reason: it.Question}
	case it.Phase == PhaseUnapproved:
		return ItemRow{Standing: StandingWaiting, Cause: CauseUnapproved, Detail: "approve it to start", Summary: "draft: approve it to start"}
	case it.Phase == PhaseAccepted:
		return s.acceptedRow(it)
	case it.AskingAction() != nil:
		asked := it.withDenials(it.questions())
		return ItemRow{Standing: StandingNeedsYou, Cause: it.AskingAction().Question.Cause, Reason: asked, Summary: asked, Detail: "its other Actions go on"}
	case it.running():
		row := it.workingRow()
		for _, r := range it.Runs {
			if try := s.tryAfterLimit(r); try != nil {
				row.Cause, row.Reason = CauseUsageLimit, r.Program.Agent+" is at its usage limit, until "+endOfWait(try.Created, try.NotBefore)
				row.Summary = row.Reason
			}
		}
		return row
	}
	if stuck := s.stuck(it); stuck != (wait{}) {
		return ItemRow{Standing: StandingNeedsYou, Cause: stuck.cause, Reason: stuck.text}
	}
	return ItemRow{Standing: StandingWaiting, Cause: it.WaitsFor, Reason: it.Waiting}
}

// ending says what the phase of an item that is over does not.
func (it *Item) ending() string {
	var notes []string
	if it.Merging.Step == MergeLanded && it.Place.Isolated() {
		notes = append(notes, "merged into "+it.Place.Base)
	}
	if it.Pull.State == PullMerged {
		notes = append(notes, "as "+it.Pull.Short())
	}
	if it.Overruled() && it.Phase == PhaseDone {
		notes = append(notes, it.acceptedByYou())
	}
	if note := it.Issue.note(); note != "" {
		notes = append(notes, note)
	}
	return strings.Join(notes, ", ")
}

func (s *State) acceptedRow(it *Item) ItemRow {
	if row, special := it.pullRow(); special {
		return row
	}
	switch {
	case it.WaitsFor == CauseAfterCancelled:
		return ItemRow{Standing: StandingNeedsYou, Cause: it.WaitsFor, Reason: it.Waiting}
	case it.WaitsFor == CauseAfter || it.WaitsFor == CauseOn:
		return ItemRow{Standing: StandingWaiting, Cause: it.WaitsFor, Reason: it.Waiting}
	case it.Merging.Step != "" && it.Waiting != "":
		return ItemRow{Standing: StandingWorking, Cause: it.WaitsFor, Reason: it.Waiting}
	case it.Waiting != "":
		return ItemRow{Standing: StandingWaiting, Cause: it.WaitsFor, Reason: it.Waiting}
	case it.Merging.Step != "":
		return ItemRow{Standing: StandingWorking, Detail: "merging into " + it.Place.Base}
	case it.Question != "":
		return ItemRow{Standing: StandingNeedsYou, Cause: CauseMergeRefused, Reason: "not merged: " + it.Question}
	}
	notes := []string{"ready to merge"}
	if !it.Place.Isolated() {
		notes = []string{"ready", "not isolated"}
	} else if it.LacksPull() {
		notes = []string{"ready for a pull request"}
	}
	if it.Pull.State == PullOpen {
		notes = append(notes, it.Pull.Short()+" "+it.Pull.Summary())
	}
	if order := s.mergeOrder(it); order != (wait{}) {
		notes = append(notes, strings.TrimPrefix(order.text, "merges "))
	}
	if len(it.Checks) == 0 {
		notes = append(notes, summarizeChecks(nil))
	}
	if warnings := it.Warnings(); it.Overruled() {
		notes = append(notes, it.acceptedByYou())
	} else if len(warnings) > 0 {
		notes = append(notes, "with a warning: "+joinWarnings(warnings))
	}
	return ItemRow{Standing: StandingNeedsYou, Cause: CauseReady, Reason: strings.Join(notes, ", ")}
}

func (it *Item) workingRow() ItemRow {
	row := ItemRow{Standing: StandingWorking, Cause: it.WaitsFor, Reason: it.Waiting, Summary: string(it.Phase)}
	work := slices.DeleteFunc(it.work(), func(a *Action) bool { return a.Kind == ActionPlan || a.Revises })
	all := len(work)
	switch done := len(slices.DeleteFunc(work, func(a *Action) bool { return !a.Finished() })); {
	case it.Phase == PhaseImplementing && all > 1:
		row.Summary = fmt.Sprintf("implementing %d/%d", min(done+1, all), all)
		row.Detail = row.Summary
	case it.Stack.Following && it.Phase == PhaseVerifying:
		row.Detail = "following " + it.Beneath()
		row.Summary += ", " + row.Detail
	case it.Phase == PhaseRevising && it.Counters.Revisions > 1:
		row.Detail = fmt.Sprint("round ", it.Counters.Revisions)
		row.Summary += ", " + row.Detail
	}
	return row
}

// ActionSummary says in one line where an Action stands.
func (s *State) ActionSummary(it *Item, a *Action) string {
	if a.Status != ActionPending {
		return cmp.Or(s.ActionDetail(it, a), string(a.Status))
	}
	if unmet := it.unmet(a); len(unmet) > 0 {
		return "after " + commaList(unmet)
	}
	return s.ActionDetail(it, a)
}

// ActionDetail is what an Action's status and dependencies do not say of it, if anything.
func (s *State) ActionDetail(it *Item, a *Action) string {
	switch r := it.LastRun(a.ID); {
	case a.Status == ActionRunning && r != nil:
		step := string(r.Status)
		if v := s.views[r.View]; v != nil && r.Status == RunRunning {
			step = cmp.Or(s.NeedsPerson(r), s.Row(v).Summary)
		}
		return strings.TrimSuffix(r.Program.Identity().String()+": "+step, ": ")
	case a.Status == ActionPending && len(it.unmet(a)) == 0:
		return Summarize(it.Waiting)
	case a.askedByLead():
		return SummarizeMarkdown(a.Question.Text)
	case r != nil && (a.Status == ActionSucceeded || a.Status == ActionBlocked): // an agent's words
		return SummarizeMarkdown(a.Result)
	case a.Status == ActionSucceeded || a.Stuck():
		return Summarize(a.Result)
	}
	return ""
}

// unmet lists the Actions that one still waits for.
func (it *Item) unmet(a *Action) []ActionID {
	return slices.DeleteFunc(slices.Clone(a.DependsOn), func(id ActionID) bool { return it.Action(id).Status == ActionSucceeded })
}

// CheckRow is where one of the contract's checks stands.
type CheckRow struct {
	State CheckState `json:"state"`
	// Summary says how it last ended, without ever calling overruled work passed.
	Summary string `json:"summary"`
	// Commit is the one that it last ran on.
	Commit string `json:"commit,omitempty"`
	Check
}

// CheckState says what a check's last result is worth.
type CheckState string

const (
	CheckNotRun    CheckState = "not_run"
	CheckPassed    CheckState = "passed"
	CheckFailed    CheckState = "failed"
	CheckOutdated  CheckState = "outdated"  // it passed, but the work has changed since
	CheckSucceeded CheckState = "succeeded" // it exited 0 on work that the person has accepted despite the gate
)

// CheckRows derives one for each check of the contract.
func (it *Item) CheckRows() (rows []CheckRow) {
	verify := cmp.Or(it.gateAction(ActionVerify), &Action{})
	for _, command := range it.Checks {
		i := slices.IndexFunc(verify.Checks, func(c Check) bool { return c.Command == command })
		if i < 0 {
			rows = append(rows, CheckRow{State: CheckNotRun, Summary: quoted(command) + " has not run", Check: Check{Command: command}})
			continue
		}
		row := CheckRow{State: CheckPassed, Summary: verify.Checks[i].Summary(), Commit: verify.Commit, Check: verify.Checks[i]}
		switch {
		case !row.Passed():
			row.State = CheckFailed
		case it.Overruled():
			row.State, row.Summary = CheckSucceeded, quoted(command)+" exited 0"
		case verify.Status != ActionSucceeded:
			row.State = CheckOutdated
		}
		rows = append(rows, row)
	}
	return rows
}

// Overtaken reports whether a finding is of work that has been revised and judged again since.
func (it *Item) Overtaken(f Finding) bool {
	if f.Run != 0 {
		return slices.ContainsFunc(it.Runs, func(r *Run) bool { return r.Role == RoleReview && r.Status == RunSucceeded && r.ID > f.Run })
	}
	return !it.Overruled() && (it.Phase == PhaseAccepted || it.Phase.Over())
}
