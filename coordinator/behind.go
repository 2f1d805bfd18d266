package coordinator

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"muster/board"
	"muster/coordinator/git"
	"muster/coordinator/workspace"
)

// How far rows are behind their bases is counted when a client looks at them, and while
// a board is open whenever something happens. git runs only for a row whose refs have moved.

const (
	// maxCountSeconds is how long a client waits for the counts. They go on without it.
	maxCountSeconds = 1
	// recountPause gathers what happens at once into one count.
	recountPause = 500 * time.Millisecond
)

// drifting is a row that may be behind, as the state has it.
type drifting struct {
	owner
	place  board.Place
	behind int
}

// counts remembers the latest count of each row, and the refs that it was of.
type counts struct {
	sync.Mutex
	of map[owner]count
}

type count struct {
	stamp  string
	behind int
}

// drifting runs on the loop's goroutine.
func (c *coordinator) drifting(in interest) (rows []drifting) {
	views, items := []*board.View{c.state.View(in.view)}, []*board.Item{c.state.Item(in.item)}
	if in == (interest{}) {
		views, items = c.state.Views(), c.state.Items()
	}
	for _, v := range views {
		if v != nil && v.Drifts() {
			rows = append(rows, drifting{owner{view: v.ID}, v.Place, v.Drift.Behind})
		}
	}
	for _, it := range items {
		if it != nil && it.Drifts() {
			rows = append(rows, drifting{owner{item: it.ID}, it.Place, it.Drift.Behind})
		}
	}
	return rows
}

// recount reports whether the state may have changed.
func (c *coordinator) recount(rows []drifting) bool {
	if len(rows) == 0 {
		return false
	}
	done := make(chan bool, 1)
	go survive(func() { done <- c.countEach(rows) })
	select {
	case changed := <-done:
		return changed
	case <-time.After(maxCountSeconds * time.Second):
		return true
	}
}

func (c *coordinator) countEach(rows []drifting) (changed bool) {
	c.counts.Lock()
	defer c.counts.Unlock()
	for _, row := range rows {
		last, now := c.counts.of[row.owner], count{stamp: workspace.RefsStamp(row.place)}
		if now.behind = last.behind; now.stamp != last.stamp {
			now.behind, _ = workspace.Behind(c.life, row.place, os.Environ()) // a branch or a base that has gone is not behind
			c.counts.of[row.owner] = now
		}
		if now != last || now.behind != row.behind {
			_ = c.tell(board.Measured{View: row.view, Item: row.item, Behind: now.behind}) // the next look tries again
			changed = true
		}
	}
	return changed
}

// watchBases keeps the counts current for a board, until that goes. It sleeps while nothing happens.
func (c *coordinator) watchBases(ctx context.Context) {
	var watcher *fsnotify.Watcher
	var moved <-chan fsnotify.Event
	var missed <-chan error
	for {
		select {
		case <-time.After(recountPause):
		case <-ctx.Done():
			return
		}
		var rows []drifting
		var logged chan struct{}
		if c.read(func() error { rows, logged = c.drifting(interest{}), c.logged; return nil }) != nil {
			return
		}
		if watcher == nil && len(rows) > 0 {
			if watcher, _ = fsnotify.NewBufferedWatcher(maxBacklog); watcher != nil { // without one, the rest still counts
				defer watcher.Close()
				moved, missed = watcher.Events, watcher.Errors
			}
		}
		for len(moved) > 0 {
			<-moved
		}
		for _, row := range rows {
			for _, folder := range git.Dir(row.place.Git).FoldersOf(row.place.BaseRef()) {
				if watcher != nil {
					_ = watcher.Add(folder) // it need not exist
				}
			}
		}
		c.countEach(rows)
		select {
		case <-moved:
		case <-missed:
		case <-logged:
		case <-ctx.Done():
			return
		}
	}
}
