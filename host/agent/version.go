package agent

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/mod/semver"

	"muster/board"
)

// Version is a release's number, such as 2.1.283. It is empty if it is not known.
type Version string

func (v Version) before(other Version) bool {
	return semver.Compare("v"+string(v), "v"+string(other)) < 0
}

func (v Version) major() string { return semver.Major("v" + string(v)) }

var versionNumber = newPattern(`\d+\.\d+\.\d+(-[0-9a-z][0-9a-z.-]*)?`)

// versionIn reads an agent's answer to --version. A wrapper may speak before it, and a notice
// of an update after. So the last line counts that has only a number and perhaps the agent's
// name, or else the last of stdout with any number. A build from source calls itself 0.0.0.
func versionIn(name, stdout, stderr string) Version {
	own := newPattern(`^(` + name + `(-cli)? )?v?\d[\w.+-]*( \(` + name + `.*\))?$`)
	last := func(answer string, form pattern) (v Version) {
		for line := range strings.Lines(ansi.Strip(answer)) {
			if number := versionNumber().FindString(line); semver.IsValid("v"+number) && form().MatchString(strings.TrimSpace(line)) {
				v = Version(number)
			}
		}
		return v
	}
	v := cmp.Or(last(stdout, own), last(stderr, own), last(stdout, versionNumber))
	if strings.HasPrefix(string(v), "0.0.0") {
		return ""
	}
	return v
}

// Range is the releases that an adapter supports, in one major version of its program.
type Range struct {
	// Least is the oldest that is started, and Tested the newest that the
	// conformance suite has passed on.
	Least, Tested Version
}

// Fit is how a version stands to what is supported.
type Fit int

const (
	FitUnknown Fit = iota // the program gave no version
	FitTooOld
	FitSupported
	FitNewer // than any that was tested
)

// Judge says how a version fits, and the range by which it was judged.
func (b Builtin) Judge(v Version) (Fit, Range) {
	judge := b.Ranges[0]
	for _, r := range b.Ranges[1:] {
		if v == "" || v.major() == r.Least.major() || r.Least.before(v) {
			judge = r
		}
	}
	switch {
	case v == "":
		return FitUnknown, judge
	case v.before(judge.Least):
		return FitTooOld, judge
	case judge.Tested.before(v):
		return FitNewer, judge
	}
	return FitSupported, judge
}

// TooOldError refuses a program that is older than its adapter supports.
type TooOldError struct {
	Agent          string
	Version, Least Version
}

func (e TooOldError) Error() string {
	return fmt.Sprintf("%s %s is too old: muster needs %s or newer", e.Agent, e.Version, e.Least)
}

// Admit refuses a version that is too old. Any other is worth a try.
func (b Builtin) Admit(v Version) error {
	if fit, r := b.Judge(v); fit == FitTooOld {
		return TooOldError{Agent: b.Name, Version: v, Least: r.Least}
	}
	return nil
}

// SourceOf is the best source of state that a version has.
func (b Builtin) SourceOf(v Version) board.StateSource {
	if v != "" && v.before(b.SourceSince) {
		return board.FromHooks
	}
	return b.Source
}
