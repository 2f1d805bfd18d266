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
	// Size is that of those changes.
	Size ChangeSize `json:"size,omitzero"`
	// Failures identifies each command that has failed, with the files that it failed on.
	Failures []string `json:"failures,omitempty"`
	// Flaky are the commands that have then passed on those same files.
	Flaky []string `json:"flaky,omitempty"`
}

// note takes in the checks and warnings of a result.
func (in *Inspection) note(result JobResult) {
	in.Warnings, in.Size = result.Warnings, result.Size
	for _, c := range result.Checks {
		switch key := fingerprint(c.Command, result.Tree); {
		case result.Tree == "": // outside git, the files may be others
		case c.Failed() && !c.CannotStart():
			in.Failures = with(in.Failures[max(len(in.Failures)-keptFailures+1, 0):], key)
		case c.Passed() && slices.Contains(in.Failures, key) && !slices.Contains(in.Flaky, c.Command):
			in.Flaky = with(in.Flaky, c.Command)
		}
	}
}

func (tx *tx) verified(it *Item, a *Action, result JobResult) {
	if !tx.followed(it, a, result) {
		return
	}
	last, emptyBefore := firstNotPassed(a.Checks), it.Inspection.Empty != ""
	a.Status, a.Commit, a.Checks, a.Result = ActionSucceeded, result.Commit, result.Checks, summarizeChecks(result.Checks)
	failed, fault := firstNotPassed(result.Checks), cmp.Or(result.Fault, explainFlaws(flawsForPerson(result.Flaws), it.Place.Worktree), result.unstartable())
	if result.Commit != "" {
		it.Inspection.note(result)
		it.Inspection.Passed, it.Inspection.Empty = "", ""
	}
	if result.Empty {
		it.Inspection.Empty = result.Commit
	}
	switch {
	case result.Empty && len(result.Elsewhere) > 0:
		tx.nothingToMerge(it, result)
	case fault != "":
		a.Status, a.Result = ActionFailed, fault
	case result.HookRefusal != "":
		tx.reject(it, rejectionForHook(result))
	case len(result.Flaws) > 0:
		tx.reject(it, rejectionForFlaws(result, it.Place.Worktree))
	case result.Empty && (failed == nil || emptyBefore && len(failed.Changed) == 0):
		tx.nothingToMerge(it, result)
	case failed != nil:
		tx.checkFailed(it, result, last)
	default:
		it.Inspection.Passed = result.Commit
	}
}

// checkFailed sends the work back, given the check that failed the time before, if one did.
func (tx *tx) checkFailed(it *Item, result JobResult, last *Check) {
	c, r := firstNotPassed(result.Checks), rejectionForCheck(result)
	if len(c.Changed) > 0 {
		r.objective += "\nThose changes are now in your files, to be committed with your work. Look them over."
	}
	var before BaseResult
	if last != nil && last.Command == c.Command {
		before = last.Base.Result
	}
	if (before == BaseFails || before == BaseFailsAlike) && c.Base.Result == BasePasses {
		r.merges = result.Other // the base has been mended meanwhile
	}
	if before != BaseFailsAlike || c.Base.Result != BaseFailsAlike {
		tx.reject(it, r)
		return
	}
	tx.revise(it, r)
	tx.escalate(it, CauseBaseFails, "%s, and a revision has not changed that. Mend %s or the check and approve %s again, or overrule it.",
		c.Summary(), it.Beneath(), it.ID)
}

// nothingToMerge asks the person. The revision is where an approval takes up again.
func (tx *tx) nothingToMerge(it *Item, result JobResult) {
	r := rejection{why: "it has changed nothing", objective: "Nothing has been changed in the current directory, so there is nothing to merge. Do the work here."}
	question := "It has changed nothing, so there is nothing to merge."
	if len(result.Elsewhere) > 0 {
		where := " There is work in another worktree, made since it began: " + NameFiles(result.Elsewhere) + "."
		r.objective, question = r.objective+where, question+where
	}
	if c := firstNotPassed(result.Checks); c != nil {
		question += " " + c.Summary() + "."
	}
	tx.revise(it, r)
	tx.escalate(it, CauseNothingChanged, "%s Approve %s again to send it back, or mark it done.", question, it.ID)
}

// unstartable says why a check could not start, if that is the machine's fault
// and not the work's: it cannot on the base either, and names no file that the
// writer left out.
func (j JobResult) unstartable() string {
	c := firstNotPassed(j.Checks)
	if c == nil || !c.CannotStart() || j.OnBase != nil && !j.OnBase.CannotStart() {
		return ""
	}
	if slices.ContainsFunc(j.LeftOut, c.names) {
		return ""
	}
	return c.Summary() + j.leftOutNote(c)
}

// names reports whether a check's command or output names a file. A folder does not count.
func (c Check) names(file string) bool {
	words := strings.FieldsFunc(c.Command+" "+c.Output, func(r rune) bool { return strings.ContainsRune(" \t\n/:;,()'\"`", r) })
	return !strings.HasSuffix(file, "/") && slices.Contains(words, path.Base(file))
}

// leftOutNote tells of the files that a check may have missed, those that it names first.
func (j JobResult) leftOutNote(c *Check) string {
	if len(j.LeftOut) == 0 {
		return ""
	}
	var named, others []string
	for _, file := range j.LeftOut {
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
func (j JobResult) failure() string {
	c := firstNotPassed(j.Checks)
	text := c.Summary() + ".\n"
	if !blank(c.Output) {
		text += "\n<output>\n" + strings.TrimRight(c.Output, "\n") + "\n</output>"
	}
	if j.Patch != "" {
		text += "\n<diff>\n" + strings.TrimRight(j.Patch, "\n") + "\n</diff>"
	}
	return text + j.leftOutNote(c)
}

func rejectionForCheck(result JobResult) rejection {
	c := firstNotPassed(result.Checks)
	return rejection{why: c.Summary(), objective: "Make the checks pass: " + result.failure(), reasons: []string{c.Command}, tree: result.Tree}
}

func rejectionForHook(result JobResult) rejection {
	return rejection{
		why:       "the pre-commit hook refused its changes: " + Summarize(result.HookRefusal),
		objective: "Put right what the hook objects to: " + result.hookRefused(),
		reasons:   []string{"pre-commit"}, tree: result.Tree,
	}
}

func (j JobResult) hookRefused() string {
	return "the repository's pre-commit hook refused the changes, which are still in the worktree.\n\n<output>\n" + j.HookRefusal + "\n</output>"
}
