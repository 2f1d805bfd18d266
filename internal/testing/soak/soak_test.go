package soak

import (
	"cmp"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

var (
	asked    = flag.Bool("soak", false, "run the soak")
	onlySeed = flag.Uint64("seed", 0, "the seed; a new one by default")
	sessions = flag.Int("sessions", 20, "how many sessions, half of each dialect")
	messages = flag.Int("messages", 2000, "how many messages in all")
	kills    = flag.Int("kills", 200, "how many kills must hit, crash points aside")
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestSoak(t *testing.T) {
	if !*asked {
		t.Skip("it takes minutes; run it with -soak")
	}
	seed := cmp.Or(*onlySeed, rand.Uint64N(1e6)+1)
	t.Logf("seed %d", seed)
	t.Run("everything", func(t *testing.T) { soak(t, seed, coordinator, host, client) })
	t.Run("sparing", func(t *testing.T) {
		figures := soak(t, seed, coordinator, client)
		for _, f := range []figure{doubts, resent, dropped, released, restarts} {
			if figures[f] > 0 {
				t.Errorf("with no host killed, want no %q", f)
			}
		}
	})
}

func soak(t *testing.T, seed uint64, victims ...victim) map[figure]int {
	s := &storm{Rig: rig.New(t), figures: map[figure]int{}, dead: map[board.Process]bool{}}
	s.Script(turns...)
	people := make([]*person, *sessions)
	for i := range people {
		people[i] = &person{storm: s, view: s.Idle([]string{rig.Claude, rig.Generic}[i%2])}
	}

	began := time.Now()
	var busy sync.WaitGroup
	for i, errands := range plan(seed, *sessions, *messages, *kills, victims) {
		busy.Go(func() {
			if err := people[i].run(errands); err != nil {
				t.Error(err)
			}
		})
	}
	busy.Wait()
	s.fuses.Wait()
	for _, p := range people {
		s.Check(p.attend()) // the last kills may have come after the last look
	}
	t.Logf("took %s", time.Since(began).Round(time.Second))

	for _, p := range people {
		p.account()
	}
	for _, f := range slices.Sorted(maps.Keys(s.figures)) {
		t.Logf("%5d %s", s.figures[f], f)
	}
	hits := 0
	for _, v := range victims {
		hits += s.figures[killed(v)]
	}
	if hits < *kills {
		t.Errorf("only %d kills hit, want %d", hits, *kills)
	}
	return s.figures
}

// account has the view judged, and adds its figures.
func (p *person) account() {
	for _, f := range judge(p.acknowledged, p.Log(p.view)) {
		p.T.Errorf("%s: %s", p.view, f)
	}
	p.figures[acknowledgedMessages] += len(p.acknowledged)
	p.figures[restarts] += len(p.Log(p.view, script.Started)) - 1
	for _, event := range p.Events(p.view) {
		if event.Kind == board.Kind(board.RecordUnknown) {
			p.count(doubts)
		}
	}
}
