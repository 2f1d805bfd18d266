package soak

import (
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/journal"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/testing/rig"
)

// maxFuse is how long after a send begins a coordinator or host may be killed.
const maxFuse = 250 * time.Millisecond

// figure names something that a run counts.
type figure string

const (
	acknowledgedMessages figure = "messages acknowledged"
	failedCommands       figure = "sends that failed and were repeated"
	armed                figure = "crash points armed"
	doubts               figure = "times unknown"
	resent               figure = "unknown, not there and resent"
	dropped              figure = "unknown, there and dropped"
	released             figure = "paused queues released"
	restarts             figure = "agents restarted"
)

func killed(v victim) figure { return figure("kills of a " + v) }

// storm kills the processes of one home, and keeps the run's figures.
type storm struct {
	*rig.Rig
	fuses sync.WaitGroup

	mu      sync.Mutex
	figures map[figure]int
	dead    map[board.Process]bool
}

func (s *storm) count(f figure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.figures[f]++
}

func (e errand) after(window time.Duration) time.Duration {
	return time.Duration(e.fuse * float64(window))
}

// killSoon kills the coordinator or the view's host, if there is one just then.
// Both are known by pid and start time, from the files of this run's own home.
func (s *storm) killSoon(e errand, view string) {
	s.fuses.Add(1)
	time.AfterFunc(e.after(maxFuse), func() {
		defer s.fuses.Done()
		if e.victim == coordinator {
			owner, _ := api.Owner(s.Home)
			s.kill(coordinator, owner)
			return
		}
		sessions, _ := filepath.Glob(filepath.Join(s.Home.Sessions(), view+".*")) // the pattern is well formed
		for _, dir := range sessions {
			started, _ := journal.Started(home.Session{Dir: dir})
			s.kill(host, started.Host)
		}
	})
}

// kill counts a process once, however long it takes to die.
func (s *storm) kill(v victim, p board.Process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.PID > 0 && !s.dead[p] && proc.Signal(p, syscall.SIGKILL) {
		s.dead[p] = true
		s.figures[killed(v)]++
	}
}
