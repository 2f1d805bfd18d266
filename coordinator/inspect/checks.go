package inspect

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// tracer follows the checks through the base's scripts and recipes, and compares
// each part that it meets with the work's.
type tracer struct {
	*work
	edited, changed, seen set
	commands              int
}

// changedChecks lists the files in which the work changes how the checks run.
func (w *work) changedChecks(checks []string, dir string) set {
	if len(w.edits) == 0 {
		return nil
	}
	t := &tracer{work: w, edited: set{}, changed: set{}, seen: set{}}
	for _, edit := range w.edits {
		t.edited.add(edit.Path)
	}
	for _, check := range checks {
		t.trace(commandsIn(check, path.Clean(dir), ""), origin{})
	}
	return t.changed
}

// origin is how a command was reached.
type origin struct {
	depth int // scripts and recipes between the check and the command
	// alone is set if the script or recipe does nothing else.
	alone bool
}

// first reports whether something is met for the first time at this depth.
func (t *tracer) first(from origin, what ...any) bool {
	return from.depth < maxDepth && t.seen.add(fmt.Sprintf("%v %q", from, what))
}

// descend traces the commands of a script or a recipe.
func (t *tracer) descend(commands []command, from origin) {
	commands = slices.DeleteFunc(commands, func(c command) bool { return among(c.args[0], "set echo dirname pwd exit") })
	t.trace(commands, origin{from.depth + 1, len(commands) == 1 && (from.depth == 0 || from.alone)})
}

func (t *tracer) trace(commands []command, from origin) {
	for _, c := range commands {
		if t.commands++; t.commands > maxCommands {
			return
		}
		scripts, inner := c.resolve()
		for _, s := range scripts {
			names, from := []string{s.name}, from
			// With arguments of its own, it is more likely being tried than handed the job.
			last := c.args[len(c.args)-1]
			from.alone = from.alone && (last == unknown || c.file(last) == s.name)
			if strings.Contains(s.name, "*") { // a loop over files is a runner script of its own
				names, from = t.old.glob(s.name), origin{depth: from.depth + 1}
			}
			for _, s.name = range names {
				if isMachinery(s.name, c.examined, from) && t.first(from, s.name, c.dir) {
					t.script(s, c.dir, from)
				}
			}
		}
		t.trace(inner, from)
		if call, ok := recipeCallOf(c); ok && t.first(from, c.dir, c.args) {
			t.recipes(call, from)
		}
		t.packageManager(c, from)
		t.runner(c)
	}
}

const (
	checkWord  = `(?:(?:run)?(?:tests?|checks?)|lint|verify|ci|e2e|smoke|presubmit)`
	fillerWord = `(?:run|runner|all|unit|integration|do|suite|` + checkWord + `)`
)

var (
	// runnerName matches a name that says only that it checks, and checkName one that says more.
	runnerName = lazily(`(?i)^(?:` + fillerWord + `[-_.])*` + checkWord + `(?:[-_.]?` + fillerWord + `)*$`)
	checkName  = lazily(`(?i)(?:^|[-_.])` + checkWord + `(?:$|[-_.])`)
	// harnessName matches what runs the tests that it lies among.
	harnessName = lazily(`(?i)^(?:run|runner|run[-_]?all|all|harness|assert)$`)
	toolsDir    = lazily(`(?:^|/)(?:scripts?|tools|hack|\.?ci|\.github|build-aux)/`)
	sourceDir   = lazily(`(?:^|/)(?:src|lib|app)/`)
	shellLine   = lazily(`^#!.*\b(?:ba|da|z|k|a)?sh\b`)
)

// isMachinery tells a script that does the checking from the program that is
// being checked, and from a file of tests.
func isMachinery(name string, examined bool, from origin) bool {
	tool := toolsDir().MatchString(name)
	source := !tool && sourceDir().MatchString(name)
	runner := !source && runnerName().MatchString(stem(name)) || testDir().MatchString(name) && harnessName().MatchString(stem(name))
	switch {
	case from.depth == 0:
		return runner || !examined || !source && (isTestFile(name) || tool && checkName().MatchString(stem(name)))
	case !tool && among(stem(name), "test tests") && isTestFile(path.Base(name)): // test.js holds tests, where test.sh runs them
		return false
	case runner || examined:
		return runner
	case isTestFile(name):
		return tool && !testDir().MatchString(name)
	}
	return tool || !source && (from.alone || checkName().MatchString(stem(name)))
}

func (t *tracer) script(s script, dir string, from origin) {
	end, trail := t.old.follow(s.name)
	if end.IsDir() || !end.Exists() && len(trail) == 1 {
		return
	}
	t.blame(s.name)
	text := textOf(t.objects, end)
	if s.shell || shellLine().MatchString(text) || among(path.Ext(s.name), ".sh .bash") {
		t.descend(commandsIn(text, dir, s.name), from)
	}
}

// editsTo lists the edited paths on the way to a file, in the base and in the work.
func (t *tracer) editsTo(name string) []string {
	_, before := t.old.follow(name)
	_, after := t.new.follow(name)
	return slices.DeleteFunc(slices.Concat(before, after, []string{name}), func(name string) bool { return !t.edited[name] })
}

// blame records whatever the work has done to a file.
func (t *tracer) blame(name string) {
	for _, edited := range t.editsTo(name) {
		t.changed.add(edited)
	}
}
