package proc

import (
	"os"
	"slices"
	"sync"
	"time"

	"muster/board"
)

const (
	// While callers come in crowds, a census is followed by a pause of this many
	// times its own length, up to maxCensusPause.
	censusPauseFactor = 8
	maxCensusPause    = 250 * time.Millisecond
)

// census is one reading of every process's environment. That is costly, so all
// who ask before it begins share it. Otherwise ending n sessions would cost n².
type census struct {
	// found has an entry for each marker that is wanted.
	found map[string][]board.Process
	taken sync.Once
}

var censuses struct {
	mu   sync.Mutex
	next *census

	// turn is held while one is being taken.
	turn      sync.Mutex
	notBefore time.Time
}

// marked lists the other processes that have marker in their environment.
func marked(marker string) []board.Process {
	censuses.mu.Lock()
	if censuses.next == nil {
		censuses.next = &census{found: map[string][]board.Process{}}
	}
	c := censuses.next
	c.found[marker] = nil
	censuses.mu.Unlock()
	c.taken.Do(c.takeInTurn)
	return slices.Clone(c.found[marker])
}

func (c *census) takeInTurn() {
	censuses.turn.Lock()
	defer censuses.turn.Unlock()
	time.Sleep(time.Until(censuses.notBefore))
	censuses.mu.Lock()
	censuses.next = nil
	censuses.mu.Unlock()

	began := time.Now()
	c.take()

	censuses.mu.Lock()
	defer censuses.mu.Unlock()
	pause := min(censusPauseFactor*time.Since(began), maxCensusPause)
	if crowded := len(c.found) > 1 || censuses.next != nil; crowded && pause > 0 {
		censuses.notBefore = time.Now().Add(pause)
	}
}

func (c *census) take() {
	self := os.Getpid()
	for _, pid := range pids() {
		for _, entry := range environment(pid) {
			if _, wanted := c.found[entry]; !wanted || pid == self {
				continue
			}
			// Read again, in case the pid has passed to another process meanwhile.
			if p, ok := Identify(pid); ok && slices.Contains(environment(pid), entry) && !slices.Contains(c.found[entry], p) {
				c.found[entry] = append(c.found[entry], p)
			}
		}
	}
}
