package teams

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/github"
)

const pullPoll = 100 * time.Millisecond

// pulling is a world in which GitHub is asked often, and whose CI passes anything but a limit.txt that says "bug".
func pulling(t *testing.T) world {
	w := newWorld(t)
	w.Set("timing.pull_poll", pullPoll.String())
	w.hub.SetCI(func(commit string) []github.Check {
		if strings.Contains(w.hub.Show(commit, "limit.txt"), "bug") {
			return []github.Check{passing("lint"), {Name: "test", Conclusion: "FAILURE", Log: failedLog}}
		}
		return []github.Check{passing("lint"), passing("test")}
	})
	return w
}

func passing(name string) github.Check { return github.Check{Name: name, Conclusion: "SUCCESS"} }

const failedLog = "\uFEFF2026-01-02T03:04:05.1234567Z ##[group]Run actions/checkout@v4\r\n" +
	"2026-01-02T03:04:05.1234567Z Syncing repository\r\n" +
	"2026-01-02T03:04:06.1234567Z ##[group]Run make test\r\n" +
	"2026-01-02T03:04:06.1234567Z ##[endgroup]\r\n" +
	"2026-01-02T03:04:07.1234567Z \x1b[31mFAIL\x1b[0m the limit is not a number\r\n" +
	"2026-01-02T03:04:07.1234567Z ##[error]Process completed with exit code 2.\r\n" +
	"2026-01-02T03:04:08.1234567Z Post job cleanup.\r\n"

func (w world) ci(checks ...github.Check) { w.hub.SetCI(func(string) []github.Check { return checks }) }

// addPulled adds an item that sees its pull request through.
func (w world) addPulled(title string, flags ...string) string {
	w.T.Helper()
	return w.AddOneshot(title, append(flags, "--pr", "--base", "origin/main", "--check", "true")...)
}

// awaitCause waits until an item stands for a cause.
func (w world) awaitCause(item string, cause board.ItemCause, words string) api.Item {
	w.T.Helper()
	return w.AwaitItem(item, string(cause)+" "+words, func(it api.Item) bool { return it.Cause == cause && strings.Contains(it.Reason, words) })
}

// awaitGreen waits for an item to be ready to merge, with so many Runs behind it.
func (w world) awaitGreen(item string, runs int) api.Item {
	w.T.Helper()
	return w.AwaitItem(item, "ready, with its checks passed", func(it api.Item) bool {
		return it.Cause == board.CauseReady && it.Pull.Checks == board.ChecksPassed && len(it.Runs) == runs
	})
}

func (w world) upstream(args ...string) string {
	w.T.Helper()
	return w.Git(append([]string{"-C", w.hub.Bare(github.Upstream)}, args...)...)
}

// repliesIn lists what muster has posted.
func repliesIn(p github.Pull) []github.Comment {
	return slices.DeleteFunc(p.Comments, func(c github.Comment) bool { return !strings.Contains(c.Body, "<!-- muster") })
}

// polls lists the queries about where pull requests stand.
func (w world) polls() []github.Request {
	return slices.DeleteFunc(w.hub.Requests(), func(r github.Request) bool { return !strings.Contains(r.Query, "p0: pullRequest") })
}

func (w world) lastBrief(it api.Item) string {
	w.T.Helper()
	return w.Brief(it.Runs[len(it.Runs)-1])
}

func (w world) expectNotIn(text string, parts ...string) {
	w.T.Helper()
	rig.ExpectNotIn(w.T, "the text", text, parts...)
}

var writesLimit = rig.Implements("echo 60 > limit.txt")

// limitRate has the next request to the API meet a rate limit. It may be asked once when that ends, and no more.
func (w world) limitRate() {
	var end, meanwhile atomic.Int64
	w.hub.Intercept(func(r github.Request) *github.Response {
		if r.Git {
			return nil
		}
		if !end.CompareAndSwap(0, r.At.Unix()+3) {
			if r.At.Unix() >= end.Load() {
				return nil
			}
			if !strings.Contains(r.Query, "{ viewer") || meanwhile.Add(1) > 1 {
				w.T.Errorf("GitHub was asked during its rate limit: %s %s", r.Path, r.Query)
			}
		}
		return github.RateLimited(time.Unix(end.Load(), 0))
	})
}
