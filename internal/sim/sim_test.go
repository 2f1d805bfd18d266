package sim

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	onlySeed = flag.Uint64("seed", 0, "run this seed alone, and print its trace")
	runs     = flag.Uint64("runs", 300, "how many seeds to run")
)

// play is one run: five minutes of careless use under faults, and then as long
// as it takes to settle.
func play(seed uint64) *world {
	// Every other run spares the hosts, and is then held to more.
	w := newWorld(seed, faults{network: true, coordinator: true, disk: true, hosts: seed%2 == 0})
	w.person.create(hookedAgent)
	w.person.create(plainAgent)
	const stormy, calm, rounds = 5 * time.Minute, 20 * time.Second, 200
	for range 100 {
		w.after(w.upTo(stormy), w.person.act)
	}
	w.runFor(stormy)

	w.log("the faults stop")
	w.faults = faults{}
	for range rounds {
		if w.runFor(calm); w.coordinator != nil && w.violation == "" {
			for _, v := range w.coordinator.state.Views() {
				w.person.attend(v)
			}
		}
	}
	w.judge.settled()
	return w
}

func TestPromisesHoldUnderFaults(t *testing.T) {
	first, last := uint64(1), *runs
	if *onlySeed != 0 {
		first, last = *onlySeed, *onlySeed
	}
	t.Logf("seeds %d to %d", first, last)
	var delivered, unknown int
	for seed := first; seed <= last; seed++ {
		w := play(seed)
		if *onlySeed != 0 {
			t.Log("\n" + strings.Join(w.trace, "\n"))
		}
		if w.violation != "" {
			t.Fatalf("seed %d: %s", seed, w.violation)
		}
		delivered, unknown = delivered+len(w.judge.received), unknown+w.judge.unknown
	}
	t.Logf("%d messages delivered, %d times unknown", delivered, unknown)
	if *onlySeed == 0 && (delivered == 0 || unknown == 0) {
		t.Error("the simulation no longer reaches the cases that it is for")
	}
}

func TestASeedDecidesTheRun(t *testing.T) {
	if !slices.Equal(play(2).trace, play(2).trace) {
		t.Error("two runs of one seed differ")
	}
}
