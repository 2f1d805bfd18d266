package sim

import (
	"cmp"
	"flag"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	onlySeed = flag.Uint64("seed", 0, "run this seed alone, and print its trace")
	runs     = flag.Uint64("runs", 0, "how many seeds to run, in place of the default")
)

// play is one run: five minutes of careless use under faults, and then as long
// as it takes to settle.
func play(seed uint64) *world {
	// Every other run spares the hosts, and is then held to more.
	w := newWorld(seed, faults{network: true, coordinator: true, disk: true, hosts: seed%2 == 0})
	w.person.create(hookedAgent)
	w.person.create(statusAgent)
	const stormy, calm, rounds = 5 * time.Minute, 20 * time.Second, 200
	for range 100 {
		w.after(w.upTo(stormy), w.person.act)
	}
	w.runFor(stormy)

	w.log("the faults stop")
	w.faults = faults{}
	for range rounds {
		w.runFor(calm)
		if w.coordinator != nil && w.violation == "" {
			for _, v := range w.coordinator.state.Views() {
				w.person.attend(v)
			}
		}
	}
	w.judge.settled()
	return w
}

// playSeeds ends the test at the first violation.
func playSeeds(t *testing.T, usual uint64, play func(uint64) *world, tally func(*world)) {
	first, last := cmp.Or(*onlySeed, 1), cmp.Or(*onlySeed, *runs, usual)
	t.Logf("seeds %d to %d", first, last)
	for seed := first; seed <= last; seed++ {
		w := play(seed)
		if *onlySeed != 0 {
			t.Log("\n" + strings.Join(w.trace, "\n"))
		}
		if w.violation != "" {
			t.Fatalf("seed %d: %s", seed, w.violation)
		}
		tally(w)
	}
}

func TestPromisesHoldUnderFaults(t *testing.T) {
	var delivered, unknown int
	playSeeds(t, 300, play, func(w *world) { delivered, unknown = delivered+len(w.judge.received), unknown+w.judge.unknown })
	t.Logf("%d messages delivered, %d times unknown", delivered, unknown)
	if *onlySeed == 0 && (delivered == 0 || unknown == 0) {
		t.Error("the simulation no longer reaches the cases that it is for")
	}
}

// playWork is one run with WorkItems: ten minutes of meddling under faults, and
// then as long as the work takes.
func playWork(seed uint64) *world {
	w := newWorld(seed, faults{network: true, coordinator: true, disk: true, hosts: seed%2 == 0})
	const stormy = 10 * time.Minute
	for range 4 {
		w.after(w.upTo(stormy/2), w.person.addItem)
	}
	for range 40 {
		w.after(w.upTo(stormy), w.person.act)
		w.after(w.upTo(stormy), w.person.meddle)
		w.after(w.upTo(stormy), w.person.attendWork)
	}
	w.runFor(stormy)
	w.finishWork()
	return w
}

// finishWork stops the faults, after which every item must settle with the person's help.
func (w *world) finishWork() {
	const calm, rounds = 20 * time.Second, 500
	w.log("the faults stop")
	w.faults = faults{}
	for round := 0; round < rounds && (round < 10 || len(w.agenda) > 0 || w.judge.unsettledWork() != ""); round++ {
		w.person.attendWork()
		w.runFor(calm)
	}
	if why := w.judge.unsettledWork(); why != "" {
		w.violate("%s", why)
	}
	w.judge.settled()
}

func TestWorkHoldsUnderFaults(t *testing.T) {
	reached := map[string]int{}
	playSeeds(t, 30, playWork, func(w *world) {
		for _, it := range w.judge.items {
			reached[string(it.Phase)+" "+string(it.Merging.Step)]++
			for _, r := range it.Runs {
				reached[string(r.Role)+" "+string(r.Status)]++
			}
		}
	})
	t.Log(reached)
	for _, want := range []string{"done landed", "escalated ", "cancelled ", "plan succeeded", "lead succeeded", "lead replaced", "implement replaced"} {
		if *onlySeed == 0 && reached[want] == 0 {
			t.Errorf("the simulation no longer reaches %q", want)
		}
	}
}

func TestASeedDecidesTheRun(t *testing.T) {
	for _, play := range []func(uint64) *world{play, playWork} {
		if !slices.Equal(play(2).trace, play(2).trace) {
			t.Error("two runs of one seed differ")
		}
	}
}
