package coordinator

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"muster/board"
)

// broken is a command whose rule panics, for want of one.
type broken struct{ board.Command }

func (broken) Kind() board.Kind { return "broken" }

func TestFaultFailsOneCommandOfABatch(t *testing.T) {
	onBench(t, func(b *bench) {
		view := b.newView()
		rejected := board.Request{Source: "nobody", Command: board.Send{View: view, Text: "breaks a constraint"}}
		answers := b.together(
			person("a", board.Send{View: view, Text: "one"}), person("b", broken{}),
			person("c", board.Send{View: view, Text: "two"}), rejected,
			person("d", board.Send{View: view, Text: "three"}),
		)
		for i, a := range answers {
			if faulty := i%2 == 1; errors.Is(a.err, errFault) != faulty || !faulty && (a.err != nil || a.result.Err() != nil) {
				b.t.Errorf("answer %d is %+v", i, a)
			}
		}
		b.expectQueue(view, "one", "two", "three")
	})
}

func TestOwnCommandThatMeetsAFaultIsTriedEverMoreSlowly(t *testing.T) {
	onBench(t, func(b *bench) {
		if err := b.tell(broken{}); !errors.Is(err, errFault) {
			b.t.Errorf("a worker was told %v", err)
		}
		b.check(b.read(func() error { b.schedule.set(broken{}, time.Now()); return nil }))
		<-time.After(10 * maxFaultPause)
		synctest.Wait()
		b.check(b.read(func() error {
			if tries := b.schedule.faults[broken{}]; tries < 10 || tries > 20 {
				b.t.Errorf("%d tries in %v", tries, 10*maxFaultPause)
			}
			return nil
		}))
	})
}

func TestPanicInALookOrAWorkerLeavesTheLoopRunning(t *testing.T) {
	onBench(t, func(b *bench) {
		if err := b.read(func() error { panic("in a look") }); !errors.Is(err, errFault) {
			b.t.Errorf("the look returned %v", err)
		}
		b.work(func() { panic("in a worker") })
		b.newView()
		if busy := b.busy.Load(); busy != 0 {
			b.t.Errorf("%d workers are left", busy)
		}
	})
}
