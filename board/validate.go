package board

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// HandIn is `muster report`: the report of the Run whose session it comes from.
// It counts once that Run's turn has ended.
type HandIn struct {
	Text string `json:"text"`
}

// Misreport notes why a report was refused, for the correction to quote.
type Misreport struct {
	View    ViewID
	Problem string
}

func (HandIn) Kind() Kind    { return "report" }
func (Misreport) Kind() Kind { return "report_refused" }

// runningIn opens the Run whose lease a view holds.
func (tx *tx) runningIn(view ViewID) (*Item, *Run, error) {
	v := tx.state.views[view]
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

func (c Misreport) apply(tx *tx) error {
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
		tx.close(it, r, r.Report.ending(), cmp.Or(r.Report.Question, r.Report.Summary))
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
		allowed = 1
	}
	if r.Corrections >= allowed {
		r.Hopeless = r.Role == RolePlan
		tx.close(it, r, RunFailed, "it gave no valid report: "+problem)
		return
	}
	r.Corrections, r.Problem = r.Corrections+1, ""
	tx.enqueue(tx.open(v.ID), &Message{Author: SourceSystem, Purpose: PurposeCorrection, Text: correction(r, problem)})
	tx.note(it, "correction", "%s: %s", r.ID, problem)
}

func (r *Report) ending() RunStatus {
	switch r.Outcome {
	case OutcomeFailure:
		return RunFailed
	case OutcomeBlocked:
		return RunBlocked
	}
	return RunSucceeded
}

var errLongReport = Refuse(TooLarge, "the report is longer than the limit of %d KiB", MaxReportBytes>>10)

// readReply reads the fenced json block with which a reply ends, if it has one.
func (it *Item) readReply(r *Run, reply string) (*Report, error) {
	const opening, closing = "\n```json", "```"
	body, closed := strings.CutSuffix("\n"+strings.TrimSpace(reply), closing)
	switch start := strings.LastIndex(body, opening); {
	case closed && start >= 0:
		return it.readReport(r, body[start+len(opening):])
	case closed && len(reply) > MaxReplyBytes-utf8.UTFMax:
		return nil, errLongReport // its opening was in the part that is not kept
	}
	return nil, nil
}

// readReport keeps only the fields of the Run's role, so that no other can count.
func (it *Item) readReport(r *Run, text string) (*Report, error) {
	if len(text) > MaxReportBytes {
		return nil, errLongReport
	}
	var all Report
	if err := json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &all); err != nil {
		return nil, Refuse(Invalid, "the report is not the JSON object that was asked for: %s", jsonProblem(err))
	}
	switch r.Role {
	case RolePlan:
		report := &Report{Summary: all.Summary, Actions: all.Actions}
		if len(all.Actions) == 0 {
			return nil, Refuse(Invalid, `"actions" must list 1 to %d actions`, MaxPlanActions)
		}
		if len(all.Actions) <= MaxPlanActions {
			all.Actions = it.renamed(all.Actions)
		}
		return report, it.checkProposals(all.Actions)
	case RoleReview:
		return &Report{Summary: all.Summary, Findings: all.Findings}, checkFindings(all.Findings)
	case RoleLead:
		report := &Report{Reply: all.Reply, Decision: all.Decision}
		return report, it.checkDecision(r.Turn, report)
	}
	report := &Report{Summary: all.Summary, Outcome: all.Outcome, Evidence: all.Evidence}
	switch {
	case !slices.Contains([]ReportOutcome{OutcomeSuccess, OutcomeFailure, OutcomeBlocked}, all.Outcome):
		return nil, Refuse(Invalid, `"outcome" must be "success", "failure" or "blocked"`)
	case all.Outcome == OutcomeBlocked && blank(all.Question):
		return nil, Refuse(Invalid, `a blocked outcome needs a "question"`)
	case all.Outcome == OutcomeBlocked:
		report.Question = all.Question
	case blank(all.Summary):
		return nil, Refuse(Invalid, `"summary" is empty`)
	}
	return report, nil
}

func jsonProblem(err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("%q cannot be a %s", cmp.Or(wrong.Field, "the report"), wrong.Value)
	}
	return strings.TrimPrefix(err.Error(), "json: ")
}

func checkFindings(findings []Finding) error {
	switch {
	case findings == nil:
		return Refuse(Invalid, `"findings" is missing; give [] if there are none`)
	case len(findings) > MaxFindings:
		return Refuse(TooLarge, "there are %d findings, and the limit is %d", len(findings), MaxFindings)
	}
	for i, f := range findings {
		if f.Severity != Blocking && f.Severity != Advisory || blank(f.Note) {
			return Refuse(Invalid, `finding %d needs a "note", and a "severity" of "blocking" or "advisory"`, i+1)
		}
	}
	return nil
}

// UnmarshalJSON refuses the rest of a contract, rather than let a lead believe
// that it has changed the checks or the risk.
func (a *Amendment) UnmarshalJSON(data []byte) error {
	type plain Amendment
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*plain)(a)); err != nil {
		return fmt.Errorf("a contract has only a title, a goal and criteria: %s", jsonProblem(err))
	}
	return nil
}
