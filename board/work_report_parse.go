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

var errLongReport = Refuse(TooLarge, "the report is longer than the limit of %d KiB", MaxReportBytes>>10)

var (
	reportOpening = lazily("(?im)^[ \t]*`{3,}[ \t]*json\\b")
	reportClosing = lazily("(?m)`{3,}[ \t\r]*$")
)

// readReply reads the last fenced json block of a reply, if it has one.
func (it *Item) readReply(r *Run, reply string) (*Report, error) {
	openings := reportOpening().FindAllStringIndex(reply, -1)
	if len(openings) == 0 {
		if len(reply) > MaxReplyBytes-utf8.UTFMax && reportClosing().MatchString(reply) {
			return nil, errLongReport // its opening was in the part that is not kept
		}
		return nil, nil
	}
	block := reply[openings[len(openings)-1][1]:]
	if closing := reportClosing().FindStringIndex(block); closing != nil {
		block = block[:closing[0]]
	}
	return it.readReport(r, block)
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
		if len(all.Actions) == 0 && !blank(all.Question) {
			return &Report{Summary: all.Summary, Outcome: OutcomeBlocked, Question: all.Question}, nil
		}
		if len(all.Actions) == 0 {
			return nil, Refuse(Invalid, `"actions" must list 1 to %d actions, unless you have a "question"`, MaxPlanActions)
		}
		if len(all.Actions) <= MaxPlanActions {
			all.Actions = it.renamed(all.Actions)
		}
		return report, it.checkProposals(all.Actions)
	case RoleReview:
		return it.readReview(r, all)
	case RoleLead:
		report := &Report{Reply: all.Reply, Decision: all.Decision}
		return report, it.checkDecision(r.Turn, report)
	case RoleResearch, RoleImplement:
	}
	report := &Report{Summary: all.Summary, Outcome: all.Outcome, Evidence: all.Evidence}
	if r.Role == RoleImplement {
		report.Subject, report.Body, report.Disputes = all.Subject, all.Body, all.Disputes
	}
	switch {
	case len(report.Disputes) > MaxFindings:
		return nil, Refuse(TooLarge, "there are %d disputes, and the limit is %d", len(report.Disputes), MaxFindings)
	case slices.ContainsFunc(report.Disputes, func(d Dispute) bool { return blank(d.Finding) || blank(d.Reason) }):
		return nil, Refuse(Invalid, `a dispute needs the "finding" and your "reason"`)
	case !slices.Contains([]ReportOutcome{OutcomeSuccess, OutcomeFailure, OutcomeBlocked, OutcomeReplan}, all.Outcome):
		return nil, Refuse(Invalid, `"outcome" must be "success", "failure", "blocked" or "replan"`)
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
