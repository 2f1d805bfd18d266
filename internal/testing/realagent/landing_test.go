package realagent

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

const (
	// greeter needs the installed package and the submodule.
	greeter   = `module.exports = name => require("shout")(require("./words/hello.json") + ", " + name);`
	testsPass = "the greeting is right"
	hookSays  = "remove the debugger statement"
)

// makeNodeProject gives the project an npm lockfile, a submodule and a pre-commit hook.
func (w *world) makeNodeProject() {
	w.T.Helper()
	npm, err := exec.LookPath("npm") // which install.sh needs too
	w.Check(err)
	w.Check(os.Symlink(npm, filepath.Join(w.Mkdir("npm"), "npm")))
	w.Setenv("PATH", filepath.Join(w.Root, "npm")+":"+home.Getenv(w.Env, "PATH"))
	w.writeHome(".npmrc", "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n")
	w.writeHome(".gitconfig", "[user]\nname = Pat\nemail = pat@example.com\n[protocol \"file\"]\nallow = always\n")

	words := w.Mkdir("words")
	w.write(filepath.Join(words, "hello.json"), `"hello"`)
	w.shell(words, "git init --quiet && git add . && git commit --quiet --message 'Add a word'")
	w.Git("submodule", "--quiet", "add", words, "words")

	w.Write(".gitignore", "node_modules/\n")
	w.Write(".muster.toml", `setup = ["npm ci"]`+"\n"+`checks = ["npm test"]`+"\n")
	w.Write("package.json", `{"name": "greeter", "scripts": {"test": "node test.js"}, "dependencies": {"shout": "file:packages/shout"}}`)
	w.Write("packages/shout/package.json", `{"name": "shout", "version": "1.0.0"}`)
	w.Write("packages/shout/index.js", "module.exports = text => text.toUpperCase();\n")
	w.Write("test.js", `require("assert").equal(require("./greet")("you"), "HELLO, YOU"); console.log("`+testsPass+`");`)
	w.shell(w.Dir, "npm install --package-lock-only && git add . && git commit --quiet --message 'chore: begin'")
	w.WriteProgram("project/.git/hooks/pre-commit", `if git diff --cached | grep -q '^+debugger'; then echo "`+hookSays+`"; exit 1; fi`)
}

// shell runs a command as the person, and returns its output.
func (w *world) shell(dir, command string) string {
	w.T.Helper()
	cmd := w.Program("sh", "-c", command)
	cmd.Dir = dir
	result := w.Start(cmd).Wait()
	if result.Code != 0 {
		w.T.Fatalf("%s: %s", command, result)
	}
	return result.Stdout
}

var diffFile = regexp.MustCompile(`whole diff.* in the file (\S+)`)

func TestItemLandsAsOneCleanCommit(t *testing.T) {
	for _, pair := range [][2]*realAgent{{claude, codex}, {codex, claude}} {
		t.Run(pair[0].name+" writes", func(t *testing.T) { landOneCommit(t, pair[0], pair[1]) })
	}
}

func landOneCommit(t *testing.T, writer, reviewer *realAgent) {
	const subject, body = "feat: greet by name", "The word comes from the submodule."
	criteria := []string{"It greets by name", "It shouts"}
	w := newWorld(t, writer, reviewer)
	w.makeNodeProject()
	w.Staff(writer.name)
	w.Set("work.roles.review", []string{reviewer.name})
	start := w.Git("rev-parse", "HEAD")

	// Each agent reports what its last tool said, so the item shows what the tools could reach.
	last := func(r model.Request) string { return r.Results[len(r.Results)-1] }
	finish := model.Compute(func(r model.Request) model.Step {
		return reports(board.Report{Outcome: board.OutcomeSuccess, Summary: "It greets.", Evidence: []string{last(r)}, Subject: subject, Body: body})
	})
	w.onBrief([]string{implementing}, model.Write("greet.js", "debugger;\n"+greeter+"\n"), model.Shell("npm test"), finish)
	w.onBrief([]string{implementing, hookSays}, model.Read("greet.js"), model.Write("greet.js", greeter+"\n"), model.Shell("npm test"), finish)
	w.onBrief([]string{reviewing}, model.Compute(func(r model.Request) model.Step {
		if named := diffFile.FindStringSubmatch(r.Prompt()); named != nil {
			return model.Read(named[1])
		}
		return model.Say("The brief names no file with the diff.")
	}), model.Compute(func(r model.Request) model.Step {
		report := board.Report{Summary: "I have read the diff.", Findings: []board.Finding{}}
		for _, criterion := range criteria {
			report.Assessments = append(report.Assessments, board.Assessment{Criterion: criterion, Result: board.Met, Evidence: last(r)})
		}
		return reports(report)
	}))

	item := w.Must("work", "add", "Greet people", "--criterion", criteria[0], "--criterion", criteria[1], "--risk", "high", "--approve", "--accept", "--merge")
	it := w.AwaitPhase(item, board.PhaseDone)
	w.wantRuns(it, writer.name+" implement succeeded", writer.name+" revise succeeded", reviewer.name+" review succeeded")
	rig.ExpectIn(t, "the writer's own run of the check", it.Runs[1].Report.Evidence[0], testsPass)
	rig.Expect(t, "warnings", it.Warnings, []board.Warning{})
	rig.Expect(t, "assessments", len(it.Assessments), len(criteria))
	for i, assessment := range it.Assessments {
		rig.Expect(t, criteria[i], assessment.Result, board.Met)
		rig.ExpectIn(t, "what the reviewer read", assessment.Evidence, "diff --git a/greet.js b/greet.js", "+"+greeter)
	}

	rig.Expect(t, "the new commits", w.Git("rev-list", start+"..HEAD"), it.Commit)
	rig.Expect(t, "the files", w.Git("diff", "--name-status", start, "HEAD"), "A\tgreet.js")
	rig.Expect(t, "the commit", w.Git("log", "-1", "--format=%an <%ae>%n%B"), strings.Join([]string{
		"Pat <pat@example.com>", subject, "", body, "",
		"Muster-Item: " + item, "Muster-Written-By: " + writer.name, "Muster-Reviewed-By: " + reviewer.name, "Muster-Check: npm test",
	}, "\n"))
	rig.ExpectIn(t, "a fresh clone", w.shell(w.Root, "git clone --quiet --recurse-submodules project clone && cd clone && npm ci && npm test"), testsPass)
	w.wantNothingLeft(it)
}

// wantNothingLeft looks for what a merged item may have left, in the home and in the repository.
func (w *world) wantNothingLeft(it api.Item) {
	w.T.Helper()
	w.Await("the removal of the item's worktrees and branch", func() bool {
		_, err := os.Stat(filepath.Dir(it.Worktree))
		return os.IsNotExist(err) && w.Git("branch", "--list", board.BranchPrefix+"*") == ""
	})
	rig.Expect(w.T, "the person's checkout", w.Git("status", "--porcelain", "--ignored"), "")
	rig.Expect(w.T, "refs", w.Git("for-each-ref", "--format=%(refname:short)"), it.Base)
	rig.Expect(w.T, "what was kept or set aside", w.Item(it.ID.String()).Kept, "")
	rig.Expect(w.T, "sessions are left", slices.ContainsFunc(w.Views(), func(v api.View) bool { return v.HostPID != 0 }), false)
}
