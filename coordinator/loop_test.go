package coordinator

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"muster/board"
	"muster/coordinator/api"
)

func texts(state *board.State, view board.ViewID) (texts []string) {
	for _, m := range state.Queue(view) {
		texts = append(texts, m.Text)
	}
	return texts
}

// expectQueue looks both in memory and in the database.
func (b *bench) expectQueue(view board.ViewID, want ...string) {
	b.t.Helper()
	var inMemory, stored []string
	b.check(b.read(func() error {
		loaded, err := b.store.Load()
		if err == nil {
			inMemory, stored = texts(b.state, view), texts(loaded, view)
		}
		return err
	}))
	if !slices.Equal(inMemory, want) || !slices.Equal(stored, want) {
		b.t.Fatalf("the queue is %q in memory and %q on disk, want %q", inMemory, stored, want)
	}
}

func TestCommandsThatArriveTogetherShareACommit(t *testing.T) {
	onBench(t, func(b *bench) {
		view := b.newView()
		subscriber := b.open(api.Request{Op: api.OpSubscribe})
		subscriber.next()

		answers := b.together(
			person("a", board.Send{View: view, Text: "one"}),
			person("b", board.Send{View: view + 1, Text: "to nobody"}),
			person("a", board.Send{View: view, Text: "one"}),
			person("c", board.Send{View: view, Text: "two"}),
		)
		repeat := answers[0]
		repeat.result.Repeated = true
		if code := board.CodeOf(answers[1].result.Err()); code != board.NotFound || answers[0].result.Repeated || answers[2] != repeat {
			b.t.Errorf("the answers are %+v", answers)
		}
		if got := subscriber.next().Update.Changes.Messages; len(got) != 2 {
			b.t.Errorf("the first update has %d messages, want both", len(got))
		}
		b.expectQueue(view, "one", "two")
	})
}

func TestFailedCommitIsUndoneAndNobodyHearsOfIt(t *testing.T) {
	onBench(t, func(b *bench) {
		view := b.newView()
		kept := b.must(board.Send{View: view, Text: "kept"}).Message
		subscriber := b.open(api.Request{Op: api.OpSubscribe})
		state := subscriber.next().Update.Onto(nil)

		mend := b.failCommits()
		again := person("again", board.Send{View: view, Text: "twice sent"})
		for _, a := range b.together(again, person("", board.Drop{Message: kept}), person("", board.Edit{Message: kept, Text: "refused for the drop"})) {
			if a.err == nil || !strings.Contains(a.err.Error(), "no room") {
				b.t.Errorf("got %+v, want the database's error", a)
			}
		}
		b.expectQueue(view, "kept")

		mend()
		b.check(b.together(again)[0].err)
		b.expectQueue(view, "kept", "twice sent")
		if got := texts(subscriber.next().Update.Onto(state), view); !slices.Equal(got, []string{"kept", "twice sent"}) {
			b.t.Errorf("the subscriber has %q", got)
		}
	})
}

func TestWorkersCommandIsTriedUntilItIsStored(t *testing.T) {
	onBench(t, func(b *bench) {
		view := b.newView()
		mend, told := b.failCommits(), make(chan error, 1)
		stale := board.Connected{Session: board.SessionID{View: view, Instance: 99}} // its refusal is an event to store
		b.work(func() { told <- b.tell(stale) })
		<-time.After(5 * commitRetry / 2)
		if len(told) > 0 {
			t.Fatalf("it was answered while commits failed: %v", <-told)
		}
		mend()
		if err := <-told; board.CodeOf(err) != board.StaleRun {
			t.Errorf("got %v", err)
		}
	})
}

func TestSubscriberThatFallsBehindGetsANewSnapshot(t *testing.T) {
	onBench(t, func(b *bench) {
		view := b.newView()
		slow, quick := b.open(api.Request{Op: api.OpSubscribe}), b.open(api.Request{Op: api.OpSubscribe})
		slow.next()
		quick.next()

		var name string
		for i := range maxBacklog + 10 {
			name = "name " + strconv.Itoa(i)
			b.must(board.Rename{View: view, Name: name})
			if update := quick.next().Update; update.Snapshot || update.Changes.Views[0].Name != name {
				b.t.Fatalf("a subscriber that keeps up got %+v", update)
			}
		}
		slow.next() // which was on its way
		if update := slow.next().Update; !update.Snapshot || update.Onto(nil).View(view).Name != name {
			b.t.Fatalf("got %+v, want a snapshot with %q", update, name)
		}
		b.must(board.Pin{View: view})
		if update := slow.next().Update; update.Snapshot || !update.Changes.Views[0].Pinned {
			b.t.Errorf("got %+v, want the change after the snapshot", update)
		}
	})
}

func TestClientsThatLeaveLeaveNothing(t *testing.T) {
	onBench(t, func(b *bench) {
		view := b.newView()
		for _, request := range []api.Request{
			{Op: api.OpList}, {Op: api.OpSubscribe}, {Op: api.OpSubscribe, View: view}, {Op: api.OpEvents, Follow: true},
		} {
			answered, unanswered := b.open(request), b.open(request)
			answered.next()
			answered.socket.Close()
			unanswered.socket.Close()
		}
		synctest.Wait()
		b.check(b.read(func() error {
			if busy := b.busy.Load(); busy != 0 || len(b.subscribers) != 0 || len(b.links) != 0 {
				b.t.Errorf("left: %d at work, %d subscribers, %d links", busy, len(b.subscribers), len(b.links))
			}
			return nil
		}))
	})
}

func TestIdleCoordinatorSaysGoodbye(t *testing.T) {
	onBench(t, func(b *bench) {
		c := b.connect()
		select {
		case <-b.life.Done():
			b.t.Fatal("it left under a client")
		case <-time.After(10 * idleExit):
		}
		c.socket.Close()
		left := time.Now()
		<-b.life.Done()
		if idle := time.Since(left); idle != idleExit || !errors.Is(context.Cause(b.life), errGoodbye) {
			b.t.Errorf("it stopped after %v: %v", idle, context.Cause(b.life))
		}
		if name, err := os.ReadFile(b.home.Lock()); err != nil || len(name) > 0 {
			b.t.Errorf("the lock file has %q, %v", name, err)
		}
	})
}
