package board

import (
	"cmp"
	"time"
)

// DigestEntry is a view or an item in a [Digest].
type DigestEntry struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Summary is one line. Where the person is needed, it has the whole of Question.
	Summary string `json:"summary"`
	// Question is what the person is asked, exactly as it was put.
	Question string `json:"question,omitempty"`
	// Cause is an item's, and Reason a view's.
	Cause  ItemCause `json:"cause,omitempty"`
	Reason Reason    `json:"reason,omitempty"`
	// Waits is set on an item that is approved, and has nothing under way.
	Waits bool `json:"waits,omitempty"`
	// At is when it came to stand so.
	At       time.Time `json:"at"`
	Dir      string    `json:"dir"`
	Archived bool      `json:"archived,omitempty"`

	// Outcome is what the writer last said of the work.
	Outcome string `json:"outcome,omitempty"`
	Base    string `json:"base,omitempty"`
	// On is the item that it builds on, while that has yet to merge.
	On          ItemID       `json:"on,omitempty"`
	Commit      string       `json:"commit,omitempty"`
	Size        ChangeSize   `json:"size,omitzero"`
	Checks      []CheckRow   `json:"checks,omitempty"`
	Reviewer    string       `json:"reviewer,omitempty"`
	Assessments []Assessment `json:"assessments,omitempty"`
	Warnings    []Warning    `json:"warnings,omitempty"`
	Denied      []Reach      `json:"denied,omitempty"`
	// Overruled are the objections despite which the person has accepted it.
	Overruled []string `json:"overruled,omitempty"`

	Pull PullStatus `json:"pull,omitzero"`

	// These are over its whole life. Seconds is the time of an item's Runs together.
	Usage   Usage `json:"usage"`
	Seconds int64 `json:"seconds,omitempty"`
}

// ChangeSize is how much an item's work changes. A binary file has no lines.
type ChangeSize struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

func (s *State) itemEntry(it *Item, now time.Time) DigestEntry {
	row := s.ItemRow(it)
	e := DigestEntry{
		ID: it.ID.String(), Title: Plain(it.Title), Summary: row.Summary, Cause: row.Cause, Waits: row.Standing == StandingWaiting,
		At: it.Since, Dir: it.Place.Dir, Archived: it.Archived, Base: it.Place.Base, Usage: s.UsageOf(it), Pull: it.ShownPull(),
	}
	for _, r := range it.Runs {
		e.Seconds += wholeSeconds(r.overlap(r.Started, now))
		if r.Role == RoleImplement && r.Status == RunSucceeded {
			e.Outcome = SummarizeMarkdown(r.Note)
		}
	}
	if row.Standing == StandingNeedsYou && row.Cause != CauseReady {
		e.Question, e.Summary = row.Reason, Plain(row.Reason)
	}
	if below := s.items[it.On]; below != nil && !below.Phase.Over() {
		e.On = it.On
	}
	if blocked := s.views[row.Blocked]; blocked != nil {
		e.At = blocked.Since
	}
	if verify := it.gateAction(ActionVerify); it.Phase == PhaseAccepted || it.Phase.Over() || e.Question != "" && verify != nil && verify.Commit != "" {
		e.Commit, e.Size, e.Checks = it.Commit(), it.Inspection.Size, it.CheckRows()
		e.Assessments, e.Warnings, e.Overruled = it.Assessments(), it.Warnings(), it.Overruling.Objections
		if review := it.lastReview(); review != nil {
			e.Reviewer = review.Program.Identity().String()
		}
		e.Denied = it.Denied()
		for i := range e.Checks {
			e.Checks[i].Output = "" // the item itself has that
		}
	}
	return e
}

func (v *View) entry(row Row) DigestEntry {
	e := DigestEntry{
		ID: v.ID.String(), Title: v.Name, Summary: cmp.Or(row.Summary, string(row.State)), Reason: row.Reason,
		At: v.Since, Dir: v.Dir, Archived: v.Archived, Usage: v.Usage, Pull: v.ShownPull(),
	}
	switch {
	case row.Group == GroupNeedsYou:
		e.Question = e.Summary
	case row.Group == GroupWorking:
	case row.Reason == ReasonAsked && !v.Archived:
		e.At, e.Question = v.TurnEnded, v.question()
	default:
		e.At, e.Summary = v.TurnEnded, cmp.Or(v.replySummary(), e.Summary)
	}
	return e
}

func (v *View) mergedEntry() DigestEntry {
	e := DigestEntry{
		ID: v.ID.String(), Title: v.Name, Summary: "merged into " + v.Place.Base, Outcome: v.replySummary(),
		At: v.MergedAt, Dir: v.Dir, Archived: v.Archived, Base: v.Place.Base, Usage: v.Usage, Pull: v.ShownPull(),
	}
	if v.Pull.State == PullMerged {
		e.Summary, e.Commit = "merged as "+v.Pull.Short(), v.Pull.Facts.Merge
	}
	if v.Merging.Step == MergeLanded {
		e.Commit = v.Merging.Commit
	}
	return e
}

// Limited is the last time that a view met its agent's usage limit.
type Limited struct {
	At time.Time `json:"at"`
	// Until is when it was to lift, if the agent said.
	Until time.Time `json:"until,omitzero"`
}

// noteTurnEnd keeps what a digest says of a turn. A limit that is met again is the same one.
func (v *View) noteTurnEnd(now time.Time) {
	v.TurnEnded = now
	if v.Failure.Kind == FailureLimit {
		if v.Limited.Until = v.Failure.Until; v.Recovery.LimitWaits <= 1 {
			v.Limited.At = now
		}
	}
}

func (v *View) limitSetback() Setback {
	summary := v.Program.Agent + " met its usage limit"
	if !v.Limited.Until.IsZero() {
		summary += ", until " + endOfWait(v.Limited.At, v.Limited.Until)
	}
	return Setback{ID: v.ID.String(), Title: v.Name, At: v.Limited.At, Kind: SetbackLimit, Agent: v.Program.Agent, Summary: summary}
}

func (it *Item) setbacks() (all []Setback) {
	for _, f := range it.Failovers {
		all = append(all, Setback{it.ID.String(), Plain(it.Title), f.At, SetbackFailover, f.From.Agent, f.Summary()})
	}
	for _, w := range it.LimitWaits {
		all = append(all, Setback{it.ID.String(), Plain(it.Title), w.At, SetbackLimit, w.Agent.Agent, w.Summary()})
	}
	return all
}
