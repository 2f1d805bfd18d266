package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/git"
)

const pullURL = "https://example.com/acme/api/pull/12"

// recordingGH is a gh that notes each call, and lists what it has created.
const recordingGH = `#!/bin/sh
printf '%s\n' "$@" > "$ROOT/gh-$2"
case $2 in
list) echo '[{"url":"https://example.com/acme/api/pull/3","isCrossRepository":true}'; cat "$ROOT/open" 2>/dev/null; echo ']' ;;
create) cat > "$ROOT/body"; echo ',{"url":"` + pullURL + `"}' >> "$ROOT/open"; echo ` + pullURL + ` ;;
esac
`

// pulling is a fixture with a bare remote and a recording gh.
type pulling struct{ *fixture }

func newPulling(t *testing.T) *pulling {
	f := &pulling{fixture: newFixture(t)}
	f.sh(f.root, `mkdir bin; cat > bin/gh <<'END'`+"\n"+recordingGH+"END\nchmod +x bin/gh")
	f.env[0] = "PATH=" + filepath.Join(f.root, "bin") + ":" + os.Getenv("PATH")
	f.sh(f.repo, `git init -q --bare "$ROOT/origin"; git remote add origin "$ROOT/origin"; git push -q origin main`)
	return f
}

func (f *pulling) ofWorktree() board.Place { return f.ws.Place }
func (f *pulling) ofCheckout() board.Place { return board.Place{Dir: f.repo} }

// pull runs both jobs, as far as they go.
func (f *pulling) pull(place board.Place) board.JobResult {
	const title = "--draft $(touch ran)"
	result := f.run(board.CommitForPull{Place: place, Message: title})
	if result.Fault != "" {
		return result
	}
	return f.run(board.PushAndOpen{Place: place, Request: result.Pull, Commit: result.Commit, Title: title, Body: "`touch ran`\n\x1b[31mred"})
}

func (f *pulling) open(place board.Place) board.PullRequest {
	f.Helper()
	result := f.pull(place)
	f.equal(result.Fault, "")
	return result.Pull
}

func (f *pulling) refuses(place board.Place, code board.Code, words ...string) {
	f.Helper()
	result := f.pull(place)
	f.equal(result.Refused, code)
	f.has(result.Fault, words...)
}

func TestPullCommitsPushesAndOpensOnce(t *testing.T) {
	f := newPulling(t)
	f.ws.RepoConfig.Setup = []string{"touch installed"}
	f.ok(board.Prepare{Workspace: f.ws})
	f.sh(f.ws.Path, "echo new > new.txt")

	f.equal(f.open(f.ofWorktree()), board.PullRequest{URL: pullURL, Branch: f.ws.Branch, Base: "main"})
	f.prints(f.root, "git -C origin diff --name-only main "+f.ws.Branch, "new.txt")
	f.prints(f.root, "cat gh-create", "pr\ncreate\n--head="+f.ws.Branch+"\n--base=main\n--title=--draft $(touch ran)\n--body-file=-")
	f.prints(f.root, "cat body; find . -name ran; rm gh-create", "`touch ran`\nred")

	f.sh(f.ws.Path, "echo more > more.txt")
	f.equal(f.open(f.ofWorktree()).Existed, true)
	f.prints(f.root, "git -C origin diff --name-only main "+f.ws.Branch+"; ls gh-*", "more.txt\nnew.txt\ngh-list")
}

func TestPullPushesOnlyTheCommitThatItMade(t *testing.T) {
	f := newPulling(t)
	f.work(f.ws, "echo new > new.txt")
	result := f.twice(board.CommitForPull{Place: f.ws.Place, Message: "Work"})
	f.commit(f.ws.Path, "echo half > half.txt")
	f.fault(board.PushAndOpen{Place: f.ws.Place, Request: result.Pull, Commit: result.Commit}, "changed as it was about to be pushed")
	f.prints(f.root, "git -C origin branch --list 'muster/*'", "")
}

func TestPullNeverForces(t *testing.T) {
	f := newPulling(t)
	f.work(f.ws, "echo new > new.txt")
	theirs := f.sh(f.repo, `git commit-tree -p main -m theirs main^{tree}`)
	f.sh(f.repo, "git push -q origin "+theirs+":refs/heads/"+f.ws.Branch+"; git config remote.origin.push '+refs/heads/*:refs/heads/*'")
	f.refuses(f.ofWorktree(), "", "git push", "rejected")
	f.prints(f.root, "git -C origin rev-parse "+f.ws.Branch+"; find . -name 'gh-*'", theirs)
}

func TestPullGoesWhereGitWouldPush(t *testing.T) {
	for setUp, want := range map[string]string{
		"git push -qu other main":             "origin",
		"git config remote.pushDefault other": "other",
		"git remote remove origin":            "other",
		"git config remote.pushDefault other; git config branch.$BRANCH.pushRemote origin": "origin",
	} {
		t.Run(setUp, func(t *testing.T) {
			f := newPulling(t)
			f.work(f.ws, "echo new > new.txt")
			f.sh(f.repo, `git init -q --bare "$ROOT/other"; git remote add other "$ROOT/other"; BRANCH=`+f.ws.Branch+"; "+setUp)
			f.sh(f.repo, "git worktree remove '"+f.ws.Path+"'") // the branch is enough
			f.open(f.ofWorktree())
			f.prints(f.root, `for r in origin other; do git -C $r for-each-ref --format=$r refs/heads/muster; done`, want)
		})
	}
}

func TestARequestGoesIntoTheBranchThatALocalBaseFollows(t *testing.T) {
	f := newPulling(t)
	f.sh(f.repo, "git push -q origin main:trunk; git branch -qm trunk; git branch -qu origin/main; git remote set-head origin main")
	f.ws.Place.Base = "trunk"
	f.work(f.ws, "echo new > new.txt")
	f.equal(f.open(f.ofWorktree()).Base, "main") // though origin has an old trunk

	merged := board.Need{Item: 1, Commit: f.sh(f.ws.Path, "git rev-parse HEAD"), Place: board.Place{Base: "origin/main", Remote: "origin"}}
	f.fault(board.Prepare{Workspace: f.ws, Needs: []board.Need{merged}}, "trunk here lacks that")
	merged.Place.Base = "origin/release"
	f.ok(board.Prepare{Workspace: f.ws, Needs: []board.Need{merged}})

	f.sh(f.repo, "git switch -qc mine")
	f.refuses(f.ofCheckout(), board.Invalid, "nothing that origin/main lacks")
	f.sh(f.repo, "git switch -qc main")
	f.equal(f.run(board.CommitForPull{Place: f.ofCheckout(), Base: "trunk"}).Fault, f.repo+" is on main itself; a pull request needs a branch of its own")

	f.sh(f.repo, "git switch -q trunk; git commit -q --allow-empty -m feature; git push -q origin trunk:trunk")
	f.equal(f.run(board.CommitForPull{Place: f.ws.Place}).Pull.Base, "trunk") // which now has commits of its own there
}

func TestPullCommitsNothingInThePersonsCheckout(t *testing.T) {
	f := newPulling(t)
	f.refuses(f.ofCheckout(), board.Invalid, "on main itself")
	f.sh(f.repo, "git switch -qc mine")
	f.refuses(f.ofCheckout(), board.Invalid, "nothing that main lacks")
	commit := f.commit(f.repo, "echo mine > mine.txt")
	f.sh(f.repo, "echo draft > draft.txt; echo changed > b.txt")
	f.refuses(f.ofCheckout(), board.WouldLoseWork, "draft.txt", "b.txt")
	f.prints(f.repo, "git status --short; git ls-remote origin mine", " M b.txt\n?? draft.txt")

	f.sh(f.repo, "rm draft.txt; git restore b.txt")
	f.equal(f.open(f.ofCheckout()), board.PullRequest{URL: pullURL, Branch: "mine", Base: "main"})
	f.prints(f.root, "git -C origin rev-parse mine", commit)
}

func TestPullSaysWhatIsMissing(t *testing.T) {
	f := newPulling(t)
	f.refuses(f.ofWorktree(), board.NotFound, "work has not begun")
	f.work(f.ws, "echo new > new.txt")
	f.sh(f.root, `printf '#!/bin/sh\necho log in first >&2; exit 4' > bin/gh`)
	f.refuses(f.ofWorktree(), "", "was pushed", "log in first")
	f.sh(f.repo, "git remote remove origin")
	f.refuses(f.ofWorktree(), board.Invalid, "no remote")
	f.env = []string{"PATH=" + f.root}
	f.refuses(f.ofWorktree(), "", "gh is not installed")
}

// The real gh reads its flags before it prints its help, which needs no network.
func TestTheRealGhTakesOurFlags(t *testing.T) {
	gh, err := exec.LookPath("gh")
	if err != nil {
		t.Skip("gh is not installed")
	}
	f := newPulling(t)
	f.work(f.ws, "echo new > new.txt")
	f.open(f.ofWorktree())
	f.env = append(f.env, "GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=false", "DO_NOT_TRACK=1")
	help := func(args []string) error {
		cmd := exec.Command(gh, append(args, "--help")...)
		cmd.Dir, cmd.Env = f.root, f.env
		return cmd.Run()
	}
	for _, call := range []string{"list", "create"} {
		args := strings.Split(f.sh(f.root, "cat gh-"+call), "\n")
		f.must(help(args))
		if help(append(args, "--no-such-flag")) == nil {
			t.Error("gh takes any flag with --help, so this shows nothing")
		}
	}
}

func TestWhatSomebodyTookOffTheBranchIsNotPutBackUnasked(t *testing.T) {
	f := newPulling(t)
	first := f.work(f.ws, "echo new > new.txt")
	pushed := f.work(f.ws, "echo secret > leaked.txt; echo more > more.txt")
	rewrite := func(script string) string {
		return f.sh(f.repo, "git switch -q --detach "+pushed+"; "+script+"; git push -qf origin HEAD:refs/heads/"+f.ws.Branch+"; git rev-parse HEAD")
	}
	catchUp := board.CatchUp{Workspace: f.ws, Known: pushed, Head: pushed}
	theirs := rewrite("echo theirs > theirs.txt; git add .; git commit -qm theirs")
	f.equal(f.ok(catchUp).Published, theirs) // which a crash keeps from the item
	rewrite(":")
	again := f.ok(catchUp)
	f.equal([]string{again.SetBack, again.Other, again.Commit}, []string{pushed, theirs, theirs})
	f.sh(f.ws.Path, "git reset -q --hard "+pushed)

	amended := rewrite("git rm -q leaked.txt; git commit -q --amend --no-edit")
	f.equal(f.ok(catchUp).SetBack, amended)
	rewrite("git reset -q --hard " + first)
	f.fault(board.CommitForPull{Place: f.ws.Place, Squash: board.Squash{First: "Work", Known: pushed}}, "taken commits off")
	f.equal(f.run(board.PushAndOpen{Place: f.ws.Place, Request: board.PullRequest{Branch: f.ws.Branch}, Commit: pushed, Known: pushed}).SetBack, first)
	f.prints(f.root, "git -C origin rev-parse "+f.ws.Branch, first)
	reworded := rewrite("git commit -q --amend -m reworded")
	result := f.ok(catchUp)
	f.equal([]string{result.SetBack, result.Published}, []string{"", reworded})
	f.sh(f.ws.Path, "git reset -q --hard "+first+"; git push -qf origin HEAD")
	f.equal(f.ok(catchUp).SetBack, "")
}

func TestABaseThatWasPrunedIsNamed(t *testing.T) {
	f := newPulling(t)
	f.sh(f.repo, "git push -q origin main:gone")
	f.ws.Place.Base, f.ws.Place.Remote = "origin/gone", "origin"
	f.work(f.ws, "echo new > new.txt")
	f.sh(f.repo, "git push -q origin :gone")
	f.fault(board.TakeInBase{Workspace: f.ws}, `the base "origin/gone" is no longer in`)
}

func TestARemotesBranchesAreTakenNamesAndBasesHoweverSpelled(t *testing.T) {
	f := newPulling(t)
	f.sh(f.repo, "git branch muster/v1-mine; git push -q origin main:muster/v2-theirs main:other")
	taken, err := git.Repo{Dir: f.repo, Env: f.env}.Branches(f.Context(), board.BranchPrefix)
	f.must(err)
	f.equal(taken, []string{"muster/v1-mine", "muster/v2-theirs"})
	for _, base := range []string{"remotes/origin/main", "refs/remotes/origin/main"} {
		place, err := Locate(f.Context(), f.repo, base, f.env)
		f.must(err)
		f.equal(place.Base, "origin/main")
	}
}
