package workspace

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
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
type pulling struct {
	*fixture
	recorded []board.Command
}

func newPulling(t *testing.T) *pulling {
	f := &pulling{fixture: newFixture(t)}
	f.sh(f.root, `mkdir bin; cat > bin/gh <<'END'`+"\n"+recordingGH+"END\nchmod +x bin/gh")
	f.env[0] = "PATH=" + filepath.Join(f.root, "bin") + ":" + os.Getenv("PATH")
	f.sh(f.repo, `git init -q --bare "$ROOT/origin"; git remote add origin "$ROOT/origin"; git push -q origin main`)
	return f
}

func (f *pulling) Do(_ context.Context, command board.Command) (board.Result, error) {
	f.recorded = append(f.recorded, command)
	return board.Result{}, nil
}

func (f *pulling) ofWorktree() Pull {
	return Pull{Title: "--draft $(touch ran)", Body: "`touch ran`\n\x1b[31mred", place: f.ws.Place, record: board.RecordPull{Item: 1}}
}

func (f *pulling) ofCheckout() Pull { return Pull{Title: "Mine", place: board.Place{Dir: f.repo}} }

func (f *pulling) open(p Pull) Opened {
	f.Helper()
	opened, err := p.Open(f.Context(), f, f.env)
	f.must(err)
	return opened
}

func (f *pulling) refuses(p Pull, code board.Code, words ...string) {
	f.Helper()
	_, err := p.Open(f.Context(), f, f.env)
	if err == nil || board.CodeOf(err) != code {
		f.Fatalf("got %v, want the code %q", err, code)
	}
	f.has(err.Error(), words...)
}

func TestPullCommitsPushesAndOpensOnce(t *testing.T) {
	f := newPulling(t)
	f.ws.Recipe.Setup = []string{"touch installed"}
	f.ok(board.Prepare{Workspace: f.ws})
	f.sh(f.ws.Path, "echo new > new.txt")

	f.equal(f.open(f.ofWorktree()), Opened{URL: pullURL, Branch: f.ws.Branch, Base: "main"})
	f.prints(f.root, "git -C origin diff --name-only main "+f.ws.Branch, "new.txt")
	f.prints(f.root, "cat gh-create", "pr\ncreate\n--head="+f.ws.Branch+"\n--base=main\n--title=--draft $(touch ran)\n--body-file=-")
	f.prints(f.root, "cat body; find . -name ran; rm gh-create", "`touch ran`\nred")

	f.sh(f.ws.Path, "echo more > more.txt")
	f.equal(f.open(f.ofWorktree()).Existed, true)
	f.prints(f.root, "git -C origin diff --name-only main "+f.ws.Branch+"; ls gh-*", "more.txt\nnew.txt\ngh-list")
	record := board.RecordPull{Item: 1, URL: pullURL}
	f.equal(f.recorded, []board.Command{record, record})
}

func TestPullSaysWhenItPushesMoreThanWasChecked(t *testing.T) {
	for script, warns := range map[string]bool{"true": false, "echo by hand > new.txt": true} {
		t.Run(script, func(t *testing.T) {
			f := newPulling(t)
			pull := f.ofWorktree()
			pull.commit = f.work(f.ws, "echo new > new.txt")
			f.sh(f.ws.Path, script)
			f.open(pull)
			f.equal(strings.Contains(f.sh(f.root, "cat body"), "has changed since "+pull.commit[:12]), warns)
		})
	}
}

func TestPullOfViewWaitsForItsWorktree(t *testing.T) {
	v := &board.View{ID: 1, Dir: "/work/v1/tree", Place: board.Place{Repo: "/api", Worktree: "/work/v1/tree"}, Session: board.Session{Life: board.Launching}}
	if _, err := PullOfView(board.NewState(board.Changes{Views: []*board.View{v}}), v); board.CodeOf(err) != board.Busy {
		t.Errorf("got %v while the worktree is being made", err)
	}
}

func TestPullNeverForces(t *testing.T) {
	f := newPulling(t)
	f.work(f.ws, "echo new > new.txt")
	theirs := f.sh(f.repo, `git commit-tree -p main -m theirs main^{tree}`)
	f.sh(f.repo, "git push -q origin "+theirs+":refs/heads/"+f.ws.Branch+"; git config remote.origin.push '+refs/heads/*:refs/heads/*'")
	f.refuses(f.ofWorktree(), "", "git push", "rejected")
	f.prints(f.root, "git -C origin rev-parse "+f.ws.Branch+"; find . -name 'gh-*'", theirs)
}

func TestPullGoesToTheRemoteOfTheBase(t *testing.T) {
	f := newPulling(t)
	f.sh(f.repo, `git init -q --bare "$ROOT/other"; git remote add other "$ROOT/other"; git push -qu other main`)
	commit := f.work(f.ws, "echo new > new.txt")
	f.sh(f.repo, "git worktree remove '"+f.ws.Path+"'") // the branch is enough
	f.open(f.ofWorktree())
	f.prints(f.root, "git -C other rev-parse "+f.ws.Branch+"; git -C origin branch --list 'muster/*'", commit)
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
	f.equal(f.open(f.ofCheckout()), Opened{URL: pullURL, Branch: "mine", Base: "main"})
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
	f.refuses(f.ofWorktree(), "", "gh, which is not installed")
	f.equal(len(f.recorded), 0)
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

func TestPullOfItemTellsOfTheLastChecksAndReview(t *testing.T) {
	review := func(severity board.Severity, note string) *board.Run {
		return &board.Run{
			Role: board.RoleReview, Status: board.RunSucceeded, Program: board.Program{Agent: "codex"}, Commit: "abc",
			Report: &board.Report{Summary: "Read it.", Findings: []board.Finding{{Severity: severity, Note: note}}},
		}
	}
	it := &board.Item{
		Contract: board.Contract{Title: "CSV", Goal: "Export CSV.", Criteria: []string{"Quotes commas"}},
		Place:    board.Place{Repo: "/api"},
		Head:     "abc",
		Actions: []*board.Action{
			{Kind: board.ActionImplement, Status: board.ActionSucceeded, Result: "Wrote it.\nTwice."},
			{Kind: board.ActionImplement, Status: board.ActionSucceeded, Result: "Fixed it."},
			{Kind: board.ActionVerify, Commit: "abc", Checks: []board.Check{{Command: "make"}}},
		},
		Runs: []*board.Run{review(board.Blocking, "Wrong."), review(board.Advisory, "Long.")},
	}
	want := "Export CSV.\n\n## Criteria\n\n- Quotes commas\n\n## Changes\n\n- Wrote it.\n  Twice.\n- Fixed it.\n\n" +
		"## Checks\n\n- `make` passed\n\n## Review\n\n- By the agent codex, of abc: Read it.\n- **advisory**: Long."
	if pull, err := PullOfItem(new(board.State), it); err != nil || pull.Body != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, pull.Body, want)
	}
	it.Head = "revised"
	if pull, _ := PullOfItem(new(board.State), it); strings.Contains(pull.Body, "passed") || !strings.Contains(pull.Body, "None has run") {
		t.Errorf("the checks of an earlier commit are passed off as these:\n%s", pull.Body)
	}
	it.Runs = append(it.Runs, &board.Run{Role: board.RoleImplement, Status: board.RunClosing})
	if _, err := PullOfItem(new(board.State), it); board.CodeOf(err) != board.Busy {
		t.Errorf("got %v while a writer is at work", err)
	}
}
