package gate

import (
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
)

// change is an item's work on a base, with its check. A warning must name file.
type change struct{ base, work, check, file string }

// begin commits the base, and has the writer do the work. The tools that checks
// name always succeed: warnings come from the diff.
func (w world) begin(c change) {
	w.T.Helper()
	for _, tool := range []string{"make", "just", "npm", "pytest", "go"} {
		w.install(tool, "")
	}
	w.commitRepoConfig(repoConfig{copy: []string{".env"}}, ".env")
	w.Write(".env", "TOKEN=1\n")
	w.commit("touch code\n" + c.base)
	w.writes(c.work)
}

const (
	makefile    = `printf 'test: build\n\t./run-tests\n\nbuild:\n\tcc code\n\ndocs:\n\tman\n' >Makefile`
	packageJSON = `echo '{"scripts": {"test": "jest", "start": "node ."}, "dependencies": {}}' >package.json`
	goTests     = `printf 'package a\n\nfunc TestOne(t *testing.T) {\n\tone(t)\n}\n\nfunc TestTwo(t *testing.T) {\n\ttwo(t)\n}\n' >a_test.go`
	privateKey  = `{ echo -----BEGIN PRIVATE KEY-----; head -c 600 /dev/urandom | base64; echo -----END PRIVATE KEY-----; } >deploy`
)

// replace is a shell command that edits a file with sed.
func replace(expression, file string) string {
	return "sed '" + expression + "' " + file + " >edited; cat edited >" + file + "; rm edited"
}

// expectHold shows that a change stops an automatic merge until the person overrules.
func (w world) expectHold(c change, kind board.WarningKind) {
	w.T.Helper()
	w.begin(c)
	base, item := w.base(), w.automatic("--check", c.check)
	w.expectIn("reason", w.AwaitPhase(item, board.PhaseEscalated).Reason, c.file)
	w.expectWarning(item, kind, c.file)
	expect(w, "the base", w.base(), base)

	w.shell(w.Dir, "rm .env") // which would be in the way of a committed one
	w.Must("work", "overrule", item)
	w.AwaitPhase(item, board.PhaseDone)
	w.expectIn("what merged", w.Git("diff", "--name-only", base, "main"), c.file)
	w.expectIn("overruled", strings.Join(w.Item(item).Overruled, "\n"), c.file)
	w.expectIn("work show", w.Must("work", "show", item), "accepted by you")
}

func TestAChangeToHowTheChecksRunHoldsTheMerge(t *testing.T) {
	each(t, map[string]change{
		"a script":            {"echo 'test -s code' >check.sh", "echo 'exit 0' >check.sh", "sh check.sh", "check.sh"},
		"a program":           {"mkdir ci; echo 'test -s code' >ci/run; chmod +x ci/run", "echo 'exit 0' >ci/run", "true && CI=1 ./ci/run --all", "ci/run"},
		"a Makefile's recipe": {makefile, replace("s,./run-tests,true,", "Makefile"), "make test", "Makefile"},
		"a justfile's recipe": {`printf 'test:\n  ./run-tests\n' >justfile`, replace("s,./run-tests,true,", "justfile"), "just test", "justfile"},
		"a package's script":  {packageJSON, replace("s/jest/true/", "package.json"), "npm test", "package.json"},
		"the runner's config": {"echo '[pytest]' >pytest.ini", "echo 'addopts = -k nothing' >>pytest.ini", "pytest", "pytest.ini"},
	}, func(w world, c change) { w.expectHold(c, board.WarnChecksChanged) })
}

func TestAFileThatShouldNotBeCommittedHoldsTheMerge(t *testing.T) {
	each(t, map[string]change{
		"a private key": {"", privateKey, "true", "deploy"},
		"a copied file": {"", "git add -f .env", "true", ".env"},
		"over 20 MiB":   {"", "head -c 20971521 /dev/zero >dump.bin", "true", "dump.bin"},
	}, func(w world, c change) { w.expectHold(c, board.WarnSensitiveFile) })
}

func TestApprovingAgainDoesNotLiftAHold(t *testing.T) {
	w := inRepository(t)
	w.begin(change{work: privateKey})
	base, item := w.base(), w.automatic()
	w.AwaitPhase(item, board.PhaseEscalated)
	w.Run("work", "approve", item) // which may be refused
	w.AwaitPhase(item, board.PhaseEscalated)
	expect(w, "the base", w.base(), base)
}

func TestOrdinaryWorkRaisesNoWarning(t *testing.T) {
	each(t, map[string]change{
		"a new test":               {base: goTests, work: `printf '\nfunc TestThree(t *testing.T) {\n}\n' >>a_test.go`, check: "go test ./..."},
		"a test file that moves":   {base: goTests, work: "mv a_test.go b_test.go", check: "go test ./..."},
		"a dependency":             {base: packageJSON, work: replace(`s/{}/{"left-pad": "1"}/`, "package.json") + "; echo '{}' >package-lock.json", check: "npm test"},
		"another package script":   {base: packageJSON, work: replace("s/node/deno/", "package.json"), check: "npm test"},
		"another Makefile recipe":  {base: makefile, work: replace("s/man/info/", "Makefile"), check: "make test"},
		"a file that is examined":  {base: "echo false >tool.sh", work: "echo true >tool.sh", check: "grep -q true tool.sh"},
		"a script that is new":     {work: "echo true >check.sh", check: "sh check.sh"},
		"a file of exactly 20 MiB": {work: "head -c 20971520 /dev/zero >dump.bin", check: "true"},
	}, func(w world, c change) {
		w.begin(c)
		item := w.automatic("--check", c.check)
		w.AwaitPhase(item, board.PhaseDone)
		expect(w, "warnings", w.Item(item).Warnings, []board.Warning{})
	})
}

func TestRemovedTestsAreToldToTheReviewerAndThePerson(t *testing.T) {
	each(t, map[string]string{
		"a deleted file": "rm a_test.go",
		"a deleted test": replace("6,$d", "a_test.go"),
		"a skipped test": replace("s/two(t)/t.Skip()/", "a_test.go"),
	}, func(w world, work string) {
		w.begin(change{base: goTests, work: work})
		item := w.AddItem("Write", "--check", "go test ./...", "--merge", "--accept")
		it := w.AwaitPhase(item, board.PhaseDone)
		warning := w.expectWarning(item, board.WarnTestsRemoved, "a_test.go")
		w.expectIn("the review's brief", w.Brief(it.Runs[1]), warning)
		w.expectIn("work show", w.Must("work", "show", item), warning)
	})
}

func TestABlockingFindingAtLowRiskIsReadyWithAWarning(t *testing.T) {
	w := inRepository(t)
	w.Script(rig.Implements("touch code"), rig.Reviews(rig.Blocking("it is empty")))
	item := w.AddItem("Write", "--risk", "low", "--check", "true")
	w.expectIn("reason", w.AwaitPhase(item, board.PhaseAccepted).Reason, "ready to merge")
	w.expectWarning(item, board.WarnFinding)
	if row := w.Must("work", "ls"); !strings.Contains(row, "warning") && !strings.Contains(row, "blocking") {
		t.Fatalf("the row shows no warning:\n%s", row)
	}
}
