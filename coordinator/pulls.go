package coordinator

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"muster/board"
	"muster/coordinator/github"
)

const (
	// pullBackoff is how many times the first wait the longest one is.
	pullBackoff = 16
	// maxWatchesInQuery keeps a query within what GitHub answers in time.
	maxWatchesInQuery = 50
)

// A watcher asks about the open pull requests of one repository. It exists only while there are any.
type watcher struct {
	watches map[owner]board.Watch
	// wake has it ask at once.
	wake   chan struct{}
	cancel context.CancelFunc
}

// reconcileWatches keeps the watchers to the pull requests of the rows that have changed.
func (c *coordinator) reconcileWatches(changes board.Changes) {
	for _, v := range changes.Views {
		if v.Pull.URL != "" {
			w, open := v.Watch()
			c.setWatch(w, v.Pull.Trouble, open)
		}
	}
	for _, it := range changes.Items {
		if it.Pull.URL != "" {
			w, open := it.Watch()
			c.setWatch(w, it.Pull.Trouble, open)
		}
	}
}

func (c *coordinator) setWatch(watch board.Watch, trouble board.PullTrouble, open bool) {
	o := owner{watch.Item, watch.View}
	repo, _, err := github.Locate(watch.URL)
	open = open && err == nil
	for other, w := range c.watchers {
		if other != repo || !open {
			delete(w.watches, o)
		}
		if len(w.watches) == 0 {
			w.cancel()
			delete(c.watchers, other)
		}
	}
	if !open {
		return
	}
	w := c.watchers[repo]
	if w == nil {
		ctx, cancel := context.WithCancel(c.life)
		w = &watcher{watches: map[owner]board.Watch{}, wake: make(chan struct{}, 1), cancel: cancel}
		c.watchers[repo] = w
		c.jobs.runner.Limits.Hold(repo.Host, trouble.Until) // which an earlier coordinator may have met
		c.work(func() { c.watch(ctx, repo, w) })
	}
	if w.watches[o] != watch && len(w.wake) == 0 {
		w.wake <- struct{}{}
	}
	w.watches[o] = watch
}

// watch doubles its wait for as long as the answers stay the same.
func (c *coordinator) watch(ctx context.Context, repo github.Repo, w *watcher) {
	var last []board.Sighting
	var next <-chan time.Time
	access, factor := github.Access{}, 1
	for {
		select {
		case <-w.wake:
			last = nil
		case <-next:
		case <-ctx.Done():
			return
		}
		var watches []board.Watch
		var first time.Duration
		if c.read(func() error {
			watches, first = slices.Collect(maps.Values(w.watches)), c.settings.config.Timing.PullPoll.Duration
			return nil
		}) != nil {
			return
		}
		slices.SortFunc(watches, func(a, b board.Watch) int { return cmp.Or(cmp.Compare(a.Item, b.Item), cmp.Compare(a.View, b.View)) })
		var seen []board.Sighting
		for some := range slices.Chunk(watches, maxWatchesInQuery) {
			survive(func() { seen = append(seen, c.askGitHub(ctx, repo, some, access)...) })
		}
		if factor = min(2*factor, pullBackoff); !reflect.DeepEqual(seen, last) {
			factor = 1
		}
		last, next = seen, time.After(first*time.Duration(factor))
	}
}

// askGitHub asks in the environment of the newest row, and in the others' if that has no gh that is logged in.
func (c *coordinator) askGitHub(ctx context.Context, repo github.Repo, watches []board.Watch, access github.Access) (seen []board.Sighting) {
	var tried [][]string
	for _, w := range slices.Backward(watches) {
		env, err := c.home.LoadEnvironment(w.Environment)
		if slices.ContainsFunc(tried, func(other []string) bool { return github.SameLogin(env, other) }) {
			continue
		}
		var gh github.GH
		if err == nil {
			tried = append(tried, env)
			gh, err = github.Find(env, &c.jobs.runner.Limits)
		}
		if err != nil {
			seen = slices.Repeat([]board.Sighting{{Trouble: github.TroubleOf(err)}}, len(watches))
		} else if seen = gh.Look(ctx, repo, watches, access); seen[0].Trouble.Kind != board.TroubleLogin {
			break
		}
	}
	for i, sighting := range seen {
		if ctx.Err() == nil {
			_ = c.tell(board.PullSeen{Watch: watches[i], Sighting: sighting}) // the next look tells it again
		}
	}
	return seen
}
