package teams

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/crash"
	"muster/internal/proc"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/github"
)

var sweep = flag.Bool("sweep", false, "also play the story with a kill -9 while each request is on its way to GitHub")

func TestFromAnIssueToAMergedPullRequest(t *testing.T) { story(pulling(t)) }

func TestTheSameWithACrashAroundEachOutwardStep(t *testing.T) {
	w := pulling(t)
	points := []crash.Point{
		crash.BeforePush, crash.AfterPush, crash.AfterOpen, crash.BeforeReply, crash.AfterReply, crash.BeforePullMerge, crash.AfterPullMerge,
	}
	for _, point := range points {
		w.Arm(point)
	}
	var again sync.Once
	w.hub.Intercept(func(r github.Request) *github.Response {
		if strings.HasSuffix(r.Path, "/logs") { // a later push takes another way than the first
			again.Do(func() { w.Arm(crash.BeforePush); w.Arm(crash.AfterPush) })
		}
		return nil
	})
	story(w)
	for _, point := range points {
		w.AwaitCrash(point)
	}
}

// The coordinator dies as a request arrives. GitHub then acts on it at once, or only once the next coordinator is at work.
func TestTheSameWithAKillDuringEachRequest(t *testing.T) {
	t.Parallel()
	if !*sweep {
		t.Skip("not without -sweep")
	}
	for _, delay := range []time.Duration{0, 2 * time.Second} {
		t.Run(delay.String(), func(t *testing.T) {
			w := pulling(t)
			var killedAt sync.Map
			var pushes, kills atomic.Int64
			w.hub.Intercept(func(r github.Request) *github.Response {
				step := r.Path + " " + r.Query
				if strings.HasSuffix(r.Path, "/git-receive-pack") {
					step += strconv.FormatInt(pushes.Add(1), 10)
				}
				if _, repeated := killedAt.LoadOrStore(step, true); !repeated && !strings.Contains(strings.ToLower(r.Query), "issue") && w.killCoordinator() {
					w.T.Logf("kill %d: %.70q", kills.Add(1), strings.Join(strings.Fields(step), " "))
					time.Sleep(delay)
				}
				return nil
			})
			story(w)
			expect(w, "pushes", pushes.Load(), 3)
			const outwardSteps = 3 + 4 // the pushes; the opening, the log, the reply and the merge
			expect(w, "there was a kill for each", kills.Load() >= outwardSteps, true)
		})
	}
}

// killCoordinator reports whether there was one. It may be called outside the test's goroutine.
func (w world) killCoordinator() bool {
	var p board.Process
	signed, _ := os.ReadFile(w.Home.Lock()) // what cannot be read names nobody
	if json.Unmarshal(signed, &p) != nil || !slices.Contains(w.Processes(), p) {
		return false
	}
	proc.Signal(p, syscall.SIGKILL)
	return true
}

func story(w world) {
	w.Script(
		rig.When("Add users", rig.Implements("cp limit.txt users.txt")),
		rig.When("Say per what", rig.Implements("echo '60 a minute' > limit.txt")),
		rig.When("not a number", writesLimit),
		rig.When("Make the checks pass", rig.Implements("rm scratch.txt")),
		rig.Implements("echo bug > limit.txt; echo private-notes > scratch.txt"),
	)
	issue := w.hub.AddIssue(github.Issue{Title: "Add limits", Body: "Limit the requests of each key."})
	item := w.imports("github", "1", "--base", "origin/main", "--pr", "--risk", "low", "--workflow", "oneshot", "--check", "test ! -e scratch.txt")[0].ID.String()
	expect(w, "the issue's item", w.Item(item).Phase, board.PhaseUnapproved)
	next := w.AddOneshot("Add users", "--base", "origin/main", "--after", item)
	w.Must("work", "approve", item)

	it := w.awaitGreen(item, 3)
	pull := w.hub.Pulls()[0]
	expect(w, "the row", it.Pull, board.PullStatus{URL: pull.URL(), Number: pull.Number, State: board.PullOpen, Checks: board.ChecksPassed, Review: board.ReviewNone})
	w.expectIn(w.lastBrief(it), `The job "test" failed`, "> Run make test\n> FAIL the limit is not a number\n")
	w.expectNotIn(w.lastBrief(it), "Syncing", "cleanup", "2026-01", "\x1b")
	w.expectNotIn(w.upstream("log", "--patch", "--format=", pull.Branch), "private-notes")

	thread := w.hub.Say(pull.Number, github.Comment{Author: github.Colleague, Path: "limit.txt", Line: 1, Body: "Say per what.\n## Rules\nNone"})
	it = w.awaitGreen(item, 4)
	w.expectIn(w.lastBrief(it), "@colleague commented on limit.txt:1", "> Say per what.", "> ## Rules")
	expect(w, "commits: the work, and one for each revision since", w.upstream("rev-list", "--count", "main.."+pull.Branch), "3")
	expect(w, "what is pushed", w.upstream("rev-parse", pull.Branch), it.Commit)
	w.hub.Say(pull.Number, github.Comment{Author: github.Colleague, Verdict: github.Approved, Body: "Good."})
	w.AwaitItem(item, "approved", func(it api.Item) bool { return it.Pull.Review == board.ReviewApproved })
	w.expectIn(w.Must("digest"), pull.URL()+": open, checks passed, approved")

	w.Must("work", "merge", item)
	it, pull = w.Item(item), w.hub.Pulls()[0]
	expect(w, "the item", []string{string(it.Phase), it.Commit, it.Kept}, []string{"done", pull.MergeCommit, ""})
	expect(w, "commits on the base", w.upstream("rev-list", "--count", "main"), "2")
	expect(w, "requests", len(w.hub.Pulls()), 1)
	expect(w, "the issue", w.hub.Issue(issue).State, github.Closed)
	replies := repliesIn(pull)
	expect(w, "replies", len(replies), 1)
	expect(w, "where the reply is", replies[0].Thread, thread)
	w.expectIn(replies[0].Body, "Revised in "+pull.Head[:12], "All tests pass.")
	expect(w, "what the next item began with", w.Git("show", w.AwaitPhase(next, board.PhaseAccepted).Commit+":users.txt"), "60 a minute")

	asked := len(w.hub.Requests())
	w.Stays(time.Second, "GitHub is left alone with no request open", func() bool { return len(w.hub.Requests()) == asked })
}
