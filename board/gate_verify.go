package board

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Inspection is what muster has found out about an item's commits.
type Inspection struct {
	// Passed is the last commit on which every check passed in a clean checkout.
	Passed string `json:"passed,omitempty"`
	// Empty is the last commit that was found to change nothing.
	Empty string `json:"empty,omitempty"`
	// Warnings are those that the changes of the last commit raise.
	Warnings []Warning `json:"warnings,omitempty"`
	// Failures identifies each command that has failed, with the files that it failed on.
	Failures []string `json:"failures,omitempty"`
	// Flaky are the commands that have then passed on those same files.
	Flaky []string `json:"flaky,omitempty"`
}

// note takes in the checks and warnings of a yield.
func (in *Inspection) note(y Yield) {
	in.Warnings = y.Warnings
	for _, c := range y.Checks {
		switch key := fingerprint(c.Command, y.Tree); {
		case y.Tree == "": // outside git, the files may be others
		case c.Failed() && !c.CannotStart():
			in.Failures = with(in.Failures[max(len(in.Failures)-keptFailures+1, 0):], key)
		case c.Passed() && slices.Contains(in.Failures, key) && !slices.Contains(in.Flaky, c.Command):
			in.Flaky = with(in.Flaky, c.Command)
		}
	}
}

func (tx *tx) verified(it *Item, a *Action, y Yield) {
	last, emptyBefore := firstNotPassed(a.Checks), it.Inspection.Empty != ""
	it.Head = cmp.Or(y.Commit, it.Head)
	a.Status, a.Commit, a.Checks, a.Result = ActionSucceeded, y.Commit, y.Checks, summarizeChecks(y.Checks)
	failed, fault := firstNotPassed(y.Checks), cmp.Or(y.Fault, explainFlaws(flawsForPerson(y.Flaws), it.Place.Worktree), y.unstartable())
	if y.Commit != "" {
		it.Inspection.note(y)
		it.Inspection.Passed, it.Inspection.Empty = "", ""
	}
	if y.Empty {
		it.Inspection.Empty = y.Commit
	}
	switch {
	case y.Empty && len(y.Elsewhere) > 0:
		tx.nothingToMerge(it, y)
	case fault != "":
		a.Status, a.Result = ActionFailed, fault
	case y.HookRefusal != "":
		tx.reject(it, rejectionForHook(y))
	case len(y.Flaws) > 0:
		tx.reject(it, rejectionForFlaws(y, it.Place.Worktree))
	case y.Empty && (failed == nil || emptyBefore && len(failed.Changed) == 0):
		tx.nothingToMerge(it, y)
	case failed != nil:
		tx.checkFailed(it, y, last)
	default:
		it.Inspection.Passed = y.Commit
	}
}

// checkFailed sends the work back, given the check that failed the time before, if one did.
func (tx *tx) checkFailed(it *Item, y Yield, last *Check) {
	c, r := firstNotPassed(y.Checks), rejectionForCheck(y)
	if len(c.Changed) > 0 {
		r.objective += "\nThose changes are now in your files, to be committed with your work. Look them over."
	}
	var before BaseResult
	if last != nil && last.Command == c.Command {
		before = last.Base.Result
	}
	if (before == BaseFails || before == BaseFailsAlike) && c.Base.Result == BasePasses {
		r.merges = y.Other // the base has been mended meanwhile
	}
	if before != BaseFailsAlike || c.Base.Result != BaseFailsAlike {
		tx.reject(it, r)
		return
	}
	tx.revise(it, r)
	tx.escalate(it, CauseBaseFails, "%s, and a revision has not changed that. Mend %s or the check and approve %s again, or overrule it.",
		c.Summary(), it.Place.Base, it.ID)
}

// nothingToMerge asks the person. The revision is where an approval takes up again.
func (tx *tx) nothingToMerge(it *Item, y Yield) {
	r := rejection{why: "it has changed nothing", objective: "Nothing has been changed in the current directory, so there is nothing to merge. Do the work here."}
	question := "It has changed nothing, so there is nothing to merge."
	if len(y.Elsewhere) > 0 {
		where := " There is work in another worktree, made since it began: " + NameFiles(y.Elsewhere) + "."
		r.objective, question = r.objective+where, question+where
	}
	if c := firstNotPassed(y.Checks); c != nil {
		question += " " + c.Summary() + "."
	}
	tx.revise(it, r)
	tx.escalate(it, CauseNothingChanged, "%s Approve %s again to send it back, or mark it done.", question, it.ID)
}

// unstartable says why a check could not start, if that is the machine's fault
// and not the work's: it cannot on the base either, and names no file that the
// writer left out.
func (y Yield) unstartable() string {
	c := firstNotPassed(y.Checks)
	if c == nil || !c.CannotStart() || y.OnBase != nil && !y.OnBase.CannotStart() {
		return ""
	}
	if slices.ContainsFunc(y.LeftOut, c.names) {
		return ""
	}
	return c.Summary() + y.leftOutNote(c)
}

// names reports whether a check's command or output names a file. A folder does not count.
func (c Check) names(file string) bool {
	words := strings.FieldsFunc(c.Command+" "+c.Output, func(r rune) bool { return strings.ContainsRune(" \t\n/:;,()'\"`", r) })
	return !strings.HasSuffix(file, "/") && slices.Contains(words, path.Base(file))
}

// leftOutNote tells of the files that a check may have missed, those that it names first.
func (y Yield) leftOutNote(c *Check) string {
	if len(y.LeftOut) == 0 {
		return ""
	}
	var named, others []string
	for _, file := range y.LeftOut {
		if c.names(file) {
			named = append(named, file)
		} else {
			others = append(others, file)
		}
	}
	return "\nChecks run in a clean checkout of the commit, which lacks these ignored or uncommitted files of the worktree: " +
		NameFiles(append(named, others...)) + ". What a check needs must be committed, or be made by the check or by `setup` in .muster.toml."
}

// failure says all that is known of the check that did not pass.
func (y Yield) failure() string {
	c := firstNotPassed(y.Checks)
	text := c.Summary() + ".\n"
	if !blank(c.Output) {
		text += "\n<output>\n" + strings.TrimRight(c.Output, "\n") + "\n</output>"
	}
	if y.Patch != "" {
		text += "\n<diff>\n" + strings.TrimRight(y.Patch, "\n") + "\n</diff>"
	}
	return text + y.leftOutNote(c)
}

func rejectionForCheck(y Yield) rejection {
	c := firstNotPassed(y.Checks)
	return rejection{why: c.Summary(), objective: "Make the checks pass: " + y.failure(), reasons: []string{c.Command}, tree: y.Tree}
}

func rejectionForHook(y Yield) rejection {
	return rejection{
		why:       "the pre-commit hook refused its changes: " + Summarize(y.HookRefusal),
		objective: "Put right what the hook objects to: " + y.hookRefused(),
		reasons:   []string{"pre-commit"}, tree: y.Tree,
	}
}

func (y Yield) hookRefused() string {
	return "the repository's pre-commit hook refused the changes, which are still in the worktree.\n\n<output>\n" + y.HookRefusal + "\n</output>"
}
