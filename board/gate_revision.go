package board

import (
	"fmt"
	"slices"
	"strings"
)

// rejection is the gate's refusal of a tree.
type rejection struct {
	why, objective string
	// reasons and tree tell whether it is the same as the last.
	reasons []string
	tree    string
	// merges is a commit that the revision must first merge.
	merges string
	// outside is set if it comes from the pull request, for which a new plan is no cure.
	outside bool
}

// rejectionForFindings reports false if none of them is blocking.
func rejectionForFindings(who string, findings []Finding, tree string) (r rejection, blocking bool) {
	var notes []string
	for _, f := range findings {
		if f.Severity == Blocking {
			notes = append(notes, f.line())
		}
	}
	r.objective = "Put right these blocking findings of " + who + ":\n- " + strings.Join(notes, "\n- ")
	slices.Sort(notes)
	r.why, r.reasons, r.tree = who+" found: "+Summarize(strings.Join(notes, "; ")), notes, tree
	return r, len(notes) > 0
}

func (f Finding) line() string {
	if f.Criterion == "" {
		return f.Note
	}
	return f.Criterion + ": " + f.Note
}

// reject sends the work back for a revision, unless that has stopped helping.
// The revision is added either way: it is where an approval takes up again.
func (tx *tx) reject(it *Item, r rejection) {
	tx.revise(it, r)
	this, last := fingerprint(r.reasons, r.tree), it.Counters.Rejection
	it.Counters.Rejection = this
	var why string
	switch {
	case this == last && r.tree != "":
		why = "a revision changed nothing, and again " + r.why
	case it.Counters.Revisions >= tx.Policy.MaxRevisions:
		why = fmt.Sprintf("after %s, %s", revisions(it.Counters.Revisions), r.why)
	default:
		it.Counters.Revisions++
		return
	}
	if r.outside || !tx.promote(it, why) {
		tx.escalate(it, CauseNotConverging, "It is not converging on work that passes: %s. How should it go on?", why)
	}
}

// revise adds the Action that answers a rejection.
func (tx *tx) revise(it *Item, r rejection) {
	it.addRevision("revise", r.objective).Merges = r.merges
	tx.resetGate(it)
	tx.note(it, "rejected", "%s", r.why)
	if it.Phase.Active() {
		tx.enter(it, PhaseRevising)
	}
}

func revisions(n int) string {
	if n == 1 {
		return "1 revision"
	}
	return fmt.Sprint(n, " revisions")
}
