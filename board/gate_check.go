package board

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Check is the result of one check command.
type Check struct {
	Command  string        `json:"command"`
	Exit     int           `json:"exit"`
	TimedOut bool          `json:"timed_out,omitempty"`
	Took     time.Duration `json:"took"`
	Output   string        `json:"output,omitempty"`
	// Changed are the tracked files that it changed.
	Changed []string `json:"changed,omitempty"`
	// Base is set if it failed, and could be tried on the base branch too.
	Base BaseCheck `json:"base,omitzero"`
}

// BaseCheck is what a check that failed does on the base branch.
type BaseCheck struct {
	Branch string     `json:"branch"`
	Result BaseResult `json:"result"`
}

// BaseResult compares a check on the base with its failure on the work.
type BaseResult string

const (
	BasePasses     BaseResult = "passes"
	BaseFails      BaseResult = "fails"
	BaseFailsAlike BaseResult = "fails_alike"
)

// Passed reports whether the command exited 0 on the commit as it is.
func (c Check) Passed() bool { return !c.Failed() && len(c.Changed) == 0 }

// Failed reports whether the command itself said no, or said nothing in time.
func (c Check) Failed() bool { return c.Exit != 0 || c.TimedOut }

// CannotStart reports whether the shell could not run the command at all.
func (c Check) CannotStart() bool { return !c.TimedOut && (c.Exit == 126 || c.Exit == 127) }

// Summary says in a few words how a check ended.
func (c Check) Summary() string {
	var facts []string
	switch {
	case c.TimedOut:
		facts = append(facts, "timed out after "+c.Took.Round(time.Second).String())
	case c.CannotStart():
		facts = append(facts, fmt.Sprintf("could not start (exit %d): %s", c.Exit, Summarize(lastLine(c.Output))))
	case c.Exit != 0:
		facts = append(facts, fmt.Sprint("failed with exit ", c.Exit))
	case c.Passed():
		facts = append(facts, "passed")
	}
	if len(c.Changed) > 0 {
		facts = append(facts, "changed "+NameFiles(c.Changed)+", which a check must not do")
	}
	return quoted(c.Command) + " " + strings.Join(facts, " and ") + c.Base.aside()
}

func quoted(command string) string { return "`" + Summarize(command) + "`" }

func (b BaseCheck) aside() string {
	if b.Result == "" {
		return ""
	}
	return " (" + b.String() + ")"
}

func (b BaseCheck) String() string {
	switch b.Result {
	case BasePasses:
		return "it succeeds on " + b.Branch
	case BaseFails:
		return "it fails on " + b.Branch + " too"
	case BaseFailsAlike:
		return "it fails in the same way on " + b.Branch
	}
	return ""
}

// comparedWith says how the same command's result on the base relates to a
// failure. Two failures that print nothing may have nothing in common.
func (c Check) comparedWith(base Check) BaseResult {
	switch {
	case !base.Failed():
		return BasePasses
	case c.Exit == base.Exit && c.TimedOut == base.TimedOut && !blank(c.Output) && masked(c.Output) == masked(base.Output):
		return BaseFailsAlike
	}
	return BaseFails
}

// incidental matches what differs between two runs that failed for one reason.
var incidental = lazily(`(?im)` + strings.Join([]string{
	`\d{4}[-/]\d\d[-/]\d\d(?:[T _][\d:._]+(?:Z|[+-]\d\d:?\d\d)?)?`,                       // a date
	`\b\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?|\.\d+)`,                                          // a time of day, or minutes and seconds
	`\b1\d{9}(?:\d{3}|\d{6}|\d{9}|\.\d+)?\b`,                                             // a time since 1970
	`\b(?:\d+(?:[.,]\d+)? ?(?:[nuµm]?s|m|h|mins?|minutes?|secs?|(?:milli)?seconds?))+\b`, // a duration
	`\b(?:duration|elapsed|took|time)\w*\W{1,3}\d[\d.]*`,                                 // one without a unit
	`\(cached\)`,                            // what go test prints in the place of one
	`\bat 0x[\da-f]{8,}|\b0xc0[\da-f]{8}\b`, // an address in memory, in Python and Go
	`(?:^|[\s"'(=\[:])/[^\s"':)\]]+`,        // an absolute path
}, "|"))

func masked(output string) string { return incidental().ReplaceAllString(output, "…") }

// firstNotPassed returns the check that ended a list of them, or nil.
func firstNotPassed(checks []Check) *Check {
	if i := slices.IndexFunc(checks, func(c Check) bool { return !c.Passed() }); i >= 0 {
		return &checks[i]
	}
	return nil
}

// summarizeChecks never says of no checks that they passed.
func summarizeChecks(checks []Check) string {
	switch n := len(checks); {
	case n == 0:
		return "unchecked"
	case n == 1 || !checks[n-1].Passed():
		return checks[n-1].Summary()
	default:
		return fmt.Sprintf("%d checks passed", n)
	}
}
