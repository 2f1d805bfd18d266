package board

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Assessment is a review's word on one criterion.
type Assessment struct {
	Criterion string           `json:"criterion"`
	Result    AssessmentResult `json:"result"`
	Evidence  string           `json:"evidence"`
}

// AssessmentResult says whether a criterion is met.
type AssessmentResult string

const (
	Met        AssessmentResult = "met"
	NotMet     AssessmentResult = "not_met"
	Unverified AssessmentResult = "unverified"
)

// Dispute is a writer's case against a finding.
type Dispute struct {
	Finding string `json:"finding"`
	Reason  string `json:"reason"`
}

// Ruling is a review's answer to a dispute, which it names by its number in the brief.
type Ruling struct {
	Dispute int    `json:"dispute"`
	Stands  *bool  `json:"stands"`
	Reason  string `json:"reason"`
}

// Argument is a dispute, the Run that raised it, and what the next review made of it.
type Argument struct {
	Dispute
	Run     RunID           `json:"run"`
	Outcome ArgumentOutcome `json:"outcome"`
	Review  RunID           `json:"review,omitempty"`
	Answer  string          `json:"answer,omitempty"`
}

// ArgumentOutcome says what has become of a disputed finding.
type ArgumentOutcome string

const (
	ArgumentOpen       ArgumentOutcome = "open" // no review has seen it yet
	ArgumentStands     ArgumentOutcome = "stands"
	ArgumentWithdrawn  ArgumentOutcome = "withdrawn"
	ArgumentUnanswered ArgumentOutcome = "unanswered" // a custom agent's review passed over it
)

// lastReview returns the latest review that came to a result, or nil.
func (it *Item) lastReview() *Run {
	for _, r := range slices.Backward(it.Runs) {
		if r.Role == RoleReview && r.Status == RunSucceeded && r.Report != nil {
			return r
		}
	}
	return nil
}

// Assessments gives the last review's word on each criterion. Before a review there are none.
func (it *Item) Assessments() (all []Assessment) {
	review := it.lastReview()
	if review == nil {
		return nil
	}
	for _, criterion := range it.Criteria {
		given := Assessment{Criterion: criterion, Result: Unverified}
		for _, a := range review.Report.Assessments {
			if a.Criterion == criterion && given.Result != NotMet {
				given = a
			}
		}
		all = append(all, given)
	}
	return all
}

// openFindings are the blocking findings of the last review, and the person's own since.
func (it *Item) openFindings() (open []Finding) {
	last := cmp.Or(it.lastReview(), &Run{})
	for _, f := range it.Findings {
		if f.Run != 0 && f.Run != last.ID {
			open = nil
		} else if f.Severity == Blocking {
			open = append(open, f)
		}
	}
	return open
}

// Arguments lists every dispute, oldest first.
func (it *Item) Arguments() (all []Argument) {
	settled := 0
	for _, r := range it.Runs {
		if r.Status != RunSucceeded || r.Report == nil {
			continue
		}
		for _, d := range r.Report.Disputes {
			all = append(all, Argument{Dispute: d, Run: r.ID, Outcome: ArgumentOpen})
		}
		if r.Role == RoleReview {
			for i := range all[settled:] {
				all[settled+i].Review = r.ID
				all[settled+i].settle(r.Report.ruling(i + 1))
			}
			settled = len(all)
		}
	}
	return all
}

func (a *Argument) settle(ruling *Ruling) {
	switch {
	case ruling == nil:
		a.Outcome = ArgumentUnanswered
	case *ruling.Stands:
		a.Outcome, a.Answer = ArgumentStands, ruling.Reason
	default:
		a.Outcome, a.Answer = ArgumentWithdrawn, ruling.Reason
	}
}

func (it *Item) openArguments() []Argument {
	return slices.DeleteFunc(it.Arguments(), func(a Argument) bool { return a.Outcome != ArgumentOpen })
}

func (r *Report) ruling(dispute int) *Ruling {
	if i := slices.IndexFunc(r.Rulings, func(ruling Ruling) bool { return ruling.Dispute == dispute }); i >= 0 {
		return &r.Rulings[i]
	}
	return nil
}

// findingsOf lists a finished review's findings. A criterion that is not met is a
// blocking one, and so is a disputed finding that stands, unless the review has said as much.
func (it *Item) findingsOf(review *Run) []Finding {
	findings := slices.Clone(review.Report.Findings)
	blocks := func(f Finding) bool { return f.Severity == Blocking }
	if !slices.ContainsFunc(findings, blocks) {
		for _, a := range it.Arguments() {
			if a.Outcome == ArgumentStands && a.Review == review.ID {
				findings = append(findings, Finding{Severity: Blocking, Note: a.Finding + " (disputed, but it stands: " + a.Answer + ")"})
			}
		}
	}
	for _, a := range review.Report.Assessments {
		said := slices.ContainsFunc(findings, func(f Finding) bool { return blocks(f) && sameWords(f.Criterion, a.Criterion) })
		if a.Result == NotMet && !said {
			findings = append(findings, Finding{Criterion: a.Criterion, Severity: Blocking, Note: strings.TrimSuffix("not met: "+a.Evidence, ": ")})
		}
	}
	for i := range findings {
		findings[i].Run = review.ID
	}
	return findings
}

func sameWords(a, b string) bool {
	return strings.EqualFold(strings.TrimRight(Plain(a), "."), strings.TrimRight(Plain(b), "."))
}

// criterionOf returns the criterion that the nth of a review's assessments is about. A
// reviewer may quote it, give its number, or keep to the order in other words.
func (it *Item) criterionOf(all []Assessment, n int) string {
	quotes := func(a Assessment, criterion string) bool { return sameWords(a.Criterion, criterion) }
	if i := slices.IndexFunc(it.Criteria, func(criterion string) bool { return quotes(all[n], criterion) }); i >= 0 {
		return it.Criteria[i]
	}
	if number, err := strconv.Atoi(strings.Trim(all[n].Criterion, "#. ")); err == nil && number >= 1 && number <= len(it.Criteria) {
		return it.Criteria[number-1]
	}
	if len(all) == len(it.Criteria) && !slices.ContainsFunc(all, func(a Assessment) bool { return quotes(a, it.Criteria[n]) }) {
		return it.Criteria[n]
	}
	return all[n].Criterion
}

// readReview validates a review's report. Only a built-in agent must assess and
// rule, because the reports of custom agents were valid without that.
func (it *Item) readReview(r *Run, all Report) (*Report, error) {
	report := &Report{Summary: all.Summary, Findings: all.Findings, Rulings: all.Rulings}
	for n, a := range all.Assessments {
		a.Criterion = it.criterionOf(all.Assessments, n)
		a.Result = AssessmentResult(strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(Plain(string(a.Result)))))
		switch {
		case a.Result != Met && a.Result != NotMet && a.Result != Unverified:
			return nil, Refuse(Invalid, `assessment %d needs a "result" of "met", "not_met" or "unverified"`, n+1)
		case blank(a.Evidence) && r.Program.Builtin():
			return nil, Refuse(Invalid, `assessment %d needs its "evidence"`, n+1)
		}
		report.Assessments = append(report.Assessments, a)
	}
	open := len(it.openArguments())
	for _, ruling := range report.Rulings {
		if ruling.Dispute < 1 || ruling.Dispute > open || ruling.Stands == nil || blank(ruling.Reason) {
			return nil, Refuse(Invalid, `a ruling needs the number of a "dispute" in the brief, whether the finding "stands", and a "reason"`)
		}
	}
	if err := checkFindings(report.Findings); err != nil || !r.Program.Builtin() {
		return report, err
	}
	for _, criterion := range it.Criteria {
		if !slices.ContainsFunc(report.Assessments, func(a Assessment) bool { return a.Criterion == criterion }) {
			return nil, Refuse(Invalid, `"assessments" must have one for each criterion, and has none for %.80q`, criterion)
		}
	}
	for n := range open {
		if report.ruling(n+1) == nil {
			return nil, Refuse(Invalid, `"rulings" must answer each dispute, and has none for number %d`, n+1)
		}
	}
	return report, nil
}
