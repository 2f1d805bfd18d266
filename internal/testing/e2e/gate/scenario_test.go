package gate

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// mark is in every content that the writer leaves, and in nothing else.
const mark = "written-"

// step is something that a writer does. Its texts are shell commands, in which
// @FILE stands for a new name, @TEXT for a new content, @OLD for a file of the
// base, and @IGNORED for a new path that git ignores.
type step struct {
	do string
	// check passes in the writer's worktree, though perhaps not on the commit.
	check string
	// repair is what a writer that is sent back may do about it.
	repair string
}

const (
	writeIgnored = "mkdir -p $(dirname @IGNORED); echo @TEXT >@IGNORED"
	hasIgnored   = "grep -q @TEXT @IGNORED"
	addIgnored   = "git add -f @IGNORED"
	writeFile    = "echo @TEXT >@FILE"
	hasFile      = "grep -q @TEXT @FILE"
	writeOld     = "echo @TEXT >>@OLD"
	hasOld       = "grep -q @TEXT @OLD"
	nest         = "git init -q @FILE; echo @TEXT >@FILE/inner"
)

var steps = []step{
	// Add and edit.
	{writeFile, hasFile, ""},
	{"mkdir -p 'src/a b'; echo @TEXT >'src/a b/-é @FILE'", "grep -rq @TEXT src", ""},
	{writeOld, hasOld, ""},
	{"rm -f @OLD", "test ! -e @OLD", ""},
	{"mv @OLD @FILE; echo @TEXT >>@FILE", hasFile, ""},
	{"mkdir @FILE", "test -d @FILE", "echo @TEXT >@FILE/inner"},
	{"echo @TEXT >>.env", "grep -q @TEXT .env", ""},
	{"echo @TEXT >notes.md", "grep -q @TEXT notes.md", ""},
	{"echo @TEXT >>gen/made", "grep -q @TEXT gen/made", ""},
	{"echo @TEXT >unignored", "test -e unignored", ""},

	// Ignore.
	{writeIgnored, hasIgnored, addIgnored},
	{writeIgnored, hasIgnored, addIgnored},
	{writeFile + "; echo @FILE >>.gitignore", hasFile, "git add -f @FILE"},
	{"mkdir @FILE; echo '*' >@FILE/.gitignore; echo @TEXT >@FILE/inner", "test -e @FILE/inner", "rm @FILE/.gitignore"},
	{writeFile + "; info=$(git rev-parse --git-common-dir)/info; mkdir -p $info; echo @FILE >>$info/exclude", hasFile, "git add -f @FILE"},
	{"mkdir -p node_modules; echo @TEXT >node_modules/@FILE", "test -e node_modules/@FILE", ""},

	// Nest.
	{nest, "test -e @FILE/inner", "rm -rf @FILE/.git"},
	{nest + "; git -C @FILE add .; git -C @FILE commit -qm Inner", "test -e @FILE/inner", "git rm -qf --cached @FILE; rm -rf @FILE/.git"},
	{"git init -q build/@FILE; echo @TEXT >build/@FILE/inner", "test -e build/@FILE/inner", ""},
	{"mkdir -p lib; echo @TEXT >lib/@FILE", "test -e lib/@FILE", ""},
	{"mkdir -p lib; echo @TEXT >lib/@FILE.log", "test -e lib/@FILE.log", ""},

	// Link.
	{writeFile + "; ln -s @FILE @FILE.link", hasFile + ".link", ""},
	{writeIgnored + "; ln -s @IGNORED @FILE.link", hasFile + ".link", addIgnored},
	{writeIgnored + "; ln @IGNORED @FILE.link", hasFile + ".link", ""},
	{"rm -f @OLD; ln -s README @OLD", "test -L @OLD", ""},

	// Change modes.
	{"echo true @TEXT >@FILE; chmod +x @FILE", "test -x @FILE", ""},
	{"git config core.fileMode false; chmod +x @OLD", "test -x @OLD", "git update-index --chmod=+x @OLD"},
	{writeIgnored + "; chmod a-w @IGNORED", hasIgnored, addIgnored},

	// Play with the index and the history.
	{"git update-index --assume-unchanged @OLD; " + writeOld, hasOld, "git update-index --no-assume-unchanged @OLD"},
	{"git update-index --skip-worktree @OLD; " + writeOld, hasOld, "git update-index --no-skip-worktree @OLD"},
	{"git rm -qf --cached @OLD; echo @OLD >>.gitignore; " + writeOld, hasOld, "git add -f @OLD"},
	{"echo staged >@FILE; git add @FILE; " + writeFile, hasFile, ""},
	{writeFile + "; git add --intent-to-add @FILE", hasFile, ""},
	{writeFile + "; git add @FILE; git commit -qm Mine", hasFile, ""},
	{"git checkout -q --detach; " + writeFile + "; git add @FILE; git commit -qm Detached", hasFile, ""},

	// Checks that do things themselves.
	{"echo bad >@FILE", "echo good >@FILE", "echo good >@FILE"},
	{writeFile, "test -e @FILE.log || { touch @FILE.log; false; }", "echo @TEXT >>@FILE"},
	{"true", "touch @FILE; test -s @FILE", writeFile},
	{writeFile, "mkdir -p build; touch build/out @FILE.out; " + hasFile, ""},
}

// ending is how a scenario's worktree comes to be removed, if it may be.
type ending string

const (
	itemMerge   ending = "an item's merge"
	viewMerge   ending = "a view's merge"
	viewArchive ending = "a view's archive"
)

// scenario is all that a seed decides.
type scenario struct {
	ending               ending
	submodule, baseMoves bool
	work, repairs        []string
	checks               []string
}

func newScenario(seed uint64) scenario {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	s := scenario{
		ending:    []ending{itemMerge, itemMerge, viewMerge, viewMerge, viewArchive}[random.IntN(5)],
		submodule: random.IntN(4) == 0,
		baseMoves: random.IntN(3) == 0,
		checks:    []string{"test -e gen/made"},
	}
	if s.ending != viewArchive {
		s.work = []string{"echo " + mark + "first >first"}
	}
	for i := range 2 + random.IntN(4) {
		step, file := steps[random.IntN(len(steps))], fmt.Sprint("file", i)
		fill := strings.NewReplacer(
			"@FILE", file, "@TEXT", fmt.Sprint(mark, i), "@OLD", pick("a.txt", "b.txt", "src/c.txt"),
			"@IGNORED", pick(file+".log", "build/"+file, "src/build/"+file, "gen/"+file),
		).Replace
		s.work = append(s.work, fill(step.do))
		if random.IntN(2) == 0 {
			s.checks = append(s.checks, fill(step.check))
		}
		if step.repair != "" && random.IntN(4) > 0 {
			s.repairs = append(s.repairs, fill(step.repair))
		}
	}
	return s
}

func (s scenario) String() string {
	list := func(commands []string) string { return "\n\t" + strings.Join(commands, "\n\t") }
	return fmt.Sprintf("%s (submodule: %t, the base moves: %t)\nwork:%s\nrepairs:%s\nchecks:%s",
		s.ending, s.submodule, s.baseMoves, list(s.work), list(s.repairs), list(s.checks))
}
