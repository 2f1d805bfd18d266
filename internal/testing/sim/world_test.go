package sim

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"time"

	"muster/board"
)

// faults says what may go wrong in a run.
type faults struct {
	network, coordinator, disk, hosts bool
}

// world is one run. Nothing in it happens but through its agenda.
type world struct {
	random *rand.Rand
	now    time.Time
	agenda agenda
	added  int
	faults faults

	coordinator *coordinator // nil while it is down
	disk        disk
	git         git
	hosts       map[board.SessionID]*host
	// transcripts are the prompts that each view's agent has stored.
	transcripts map[board.ViewID][]string
	// outages is nil unless the run has them.
	outages map[string]outage
	person  person
	judge   judge

	trace     []string
	violation string
}

func newWorld(seed uint64, f faults) *world {
	w := &world{
		random: rand.New(rand.NewPCG(seed, 0)), now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), faults: f,
		hosts: map[board.SessionID]*host{}, transcripts: map[board.ViewID][]string{},
	}
	w.git, w.person, w.judge = newGit(w), person{world: w}, newJudge(w)
	w.startCoordinator()
	return w
}

func (w *world) log(format string, args ...any) {
	w.trace = append(w.trace, w.now.Format("15:04:05.000 ")+fmt.Sprintf(format, args...))
}

// violate ends the run.
func (w *world) violate(format string, args ...any) {
	if w.violation == "" {
		w.violation = fmt.Sprintf(format, args...)
		w.log("VIOLATION %s", w.violation)
	}
}

func (w *world) chance(percent int) bool { return w.random.IntN(100) < percent }

func (w *world) upTo(d time.Duration) time.Duration {
	return time.Duration(w.random.Int64N(int64(d))) + 1
}

func pick[T any](w *world, from []T) T { return from[w.random.IntN(len(from))] }

func (w *world) after(d time.Duration, do func()) {
	w.added++
	heap.Push(&w.agenda, entry{w.now.Add(max(d, 0)), w.added, do})
}

// runFor plays the agenda for a while, or until something is violated.
func (w *world) runFor(d time.Duration) {
	const maxSteps = 200_000
	end := w.now.Add(d)
	for steps := 0; len(w.agenda) > 0 && !w.agenda[0].at.After(end) && w.violation == ""; steps++ {
		if steps == maxSteps {
			w.violate("it never comes to rest")
		}
		next := heap.Pop(&w.agenda).(entry)
		w.now = next.at
		next.do()
	}
	w.now = end
}

// transmit carries a message between two processes. If it is lost, so is the
// connection, which lost then stands for.
func (w *world) transmit(deliver, lost func()) {
	const usual, late = 2 * time.Millisecond, 30 * time.Second
	switch roll := w.random.IntN(100); {
	case w.faults.network && roll < 5:
		w.after(w.upTo(late), lost)
	case w.faults.network && roll < 10:
		w.after(w.upTo(late), deliver)
	case w.faults.network && roll < 15:
		w.after(usual, deliver)
		w.after(w.upTo(late), deliver)
	default:
		w.after(usual, deliver)
	}
}

type entry struct {
	at    time.Time
	order int
	do    func()
}

type agenda []entry

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)   { *a = append(*a, x.(entry)) }

func (a agenda) Less(i, j int) bool {
	return a[i].at.Before(a[j].at) || a[i].at.Equal(a[j].at) && a[i].order < a[j].order
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
