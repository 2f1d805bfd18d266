package board

import "cmp"

// HandIn is `muster report`: the report of the Run whose session it comes from.
// It counts once that Run's turn has ended.
type HandIn struct {
	Text string `json:"text"`
}

// ReportRefused notes why a report was refused, for the correction to quote.
type ReportRefused struct {
	View    ViewID
	Problem string
}

func (HandIn) Kind() Kind        { return "report" }
func (ReportRefused) Kind() Kind { return "report_refused" }

// runningIn opens the Run whose lease a view holds.
func (tx *tx) runningIn(view ViewID) (*Item, *Run, error) {
	v := tx.state.anyView(view)
	if v == nil || v.Item == 0 {
		return nil, nil, Refuse(NotFound, "this is not the session of a Run, so there is nothing to report on")
	}
	it, err := tx.item(v.Item)
	if err != nil {
		return nil, nil, err
	}
	r := it.Run(v.Run)
	if r.Status != RunRunning {
		return nil, nil, Refuse(StaleRun, "%s is over (%s), so its report no longer counts", r.ID, cmp.Or(r.Ending, r.Status))
	}
	return it, r, nil
}

func (c HandIn) apply(tx *tx) error {
	it, r, err := tx.runningIn(tx.From)
	if err != nil {
		return err
	}
	report, err := it.readReport(r, c.Text)
	if err != nil || fingerprint(report) == fingerprint(r.Report) {
		return err
	}
	r.Report, r.Reported, r.Problem = report, tx.Now, ""
	tx.log(Event{Detail: r.ID.String()})
	return nil
}

func (c ReportRefused) apply(tx *tx) error {
	_, r, err := tx.runningIn(c.View)
	if err == nil {
		r.Problem = Summarize(c.Problem)
		tx.log(Event{Detail: r.ID.String() + ": " + r.Problem})
	}
	return err
}

// closeOnReport ends a Run that has a valid report, and says whether it had. The
// one that ends its reply is later than any that it handed in.
func (tx *tx) closeOnReport(it *Item, r *Run, v *View) bool {
	switch report, err := it.readReply(r, v.Reply); {
	case err != nil && r.Report == nil:
		r.Problem = Summarize(err.Error())
	case err == nil && report != nil:
		r.Report, r.Reported, r.Problem = report, tx.Now, ""
	}
	if r.Report != nil {
		tx.closeRun(it, r, r.Report.ending(), r.Report.gist())
	}
	return r.Report != nil
}

// takeReport ends a Run whose turn is over, or has it correct its report.
func (tx *tx) takeReport(it *Item, r *Run, v *View) {
	if tx.closeOnReport(it, r, v) {
		return
	}
	problem, allowed := cmp.Or(r.Problem, "there was no report"), MaxCorrections
	if r.Role == RoleLead {
		allowed = maxLeadCorrections
	}
	r.Account = cmp.Or(r.Account, Redact(Tail(v.Reply, keptAccountBytes)))
	if r.Corrections >= allowed {
		if tx.failOver(it, r, FailoverNoReport, never) {
			r.Note += ": " + Redact(problem)
			return
		}
		r.NoRetry = r.Role == RolePlan
		tx.closeRun(it, r, RunFailed, "it gave no valid report: "+problem)
		return
	}
	r.Corrections, r.Problem = r.Corrections+1, ""
	tx.enqueue(tx.open(v.ID), &Message{Author: SourceSystem, Purpose: PurposeCorrection, Text: correction(it, r, problem)})
	tx.note(it, "correction", "%s: %s", r.ID, problem)
}

func (r *Report) gist() string {
	if r.Outcome == OutcomeReplan {
		return "it proposes another plan: " + r.Summary
	}
	return cmp.Or(r.Question, r.Summary)
}

func (r *Report) ending() RunStatus {
	switch r.Outcome {
	case OutcomeFailure, OutcomeReplan:
		return RunFailed
	case OutcomeBlocked:
		return RunBlocked
	case OutcomeSuccess:
	}
	return RunSucceeded
}
