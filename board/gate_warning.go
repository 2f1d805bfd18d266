package board

import (
	"slices"
	"strings"
)

// Warning is a reason for the person to look at an item before it merges. Code
// finds it, not a model.
type Warning struct {
	Kind WarningKind `json:"kind"`
	// Text is one line, which names the files.
	Text string `json:"text"`
}

// WarningKind says what a [Warning] is about.
type WarningKind string

const (
	WarnChecksChanged WarningKind = "checks_changed" // the work changes how its own checks run
	WarnSensitiveFile WarningKind = "sensitive_file" // it adds a private key, a copied file or a very large one
	WarnTestsRemoved  WarningKind = "tests_removed"  // it deletes or skips tests
	WarnFlakyCheck    WarningKind = "flaky_check"
	WarnFinding       WarningKind = "blocking_finding" // at low risk, where that forces no revision
	WarnSelfReview    WarningKind = "self_review"      // another agent would have reviewed it, but could not
)

// Holds reports whether the warning stops an automatic merge.
func (w Warning) Holds() bool { return w.Kind == WarnChecksChanged || w.Kind == WarnSensitiveFile }

// Warnings lists all of an item's.
func (it *Item) Warnings() []Warning {
	all := slices.Clone(it.Inspection.Warnings)
	for _, command := range it.Inspection.Flaky {
		if slices.Contains(it.Checks, command) {
			all = append(all, Warning{WarnFlakyCheck, quoted(command) + " is flaky: it failed, and then succeeded on the same files"})
		}
	}
	if review := it.gateAction(ActionReview); review != nil && review.Status == ActionSucceeded && it.Risk == RiskLow {
		for _, f := range it.openFindings() {
			if f.Run != 0 {
				all = append(all, Warning{WarnFinding, "the review has a blocking finding: " + Summarize(f.line())})
			}
		}
	}
	if reviewer, itself := it.selfReview(); itself {
		all = append(all, Warning{WarnSelfReview, reviewer.String() + " both wrote and reviewed it, because no other agent could"})
	}
	return all
}

// held says what keeps an item from being merged or pushed by itself, if anything does.
func (it *Item) held() string {
	if !it.AutoMerge && !it.SeesThrough() || it.Overruled() {
		return ""
	}
	return joinWarnings(slices.DeleteFunc(it.Warnings(), func(w Warning) bool { return !w.Holds() }))
}

func joinWarnings(warnings []Warning) string {
	texts := make([]string, len(warnings))
	for i, w := range warnings {
		texts[i] = w.Text
	}
	return strings.Join(texts, "; ")
}
