package soak

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/journal"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/rig"
)

const (
	// blindFuse is how long after a send begins a kill may come. A delivery is so
	// short that few of those meet one, so others come within aimedFuse of an accept.
	blindFuse  = 250 * time.Millisecond
	aimedFuse  = 4 * time.Millisecond
	aimRecheck = time.Millisecond
	maxAim     = 2 * time.Second
)

// figure names something that a run counts.
type figure string

const (
	acknowledgedMessages figure = "messages acknowledged"
	failedCommands       figure = "sends that failed and were repeated"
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
	s.fuses.Go(func() {
		if e.aimed {
			s.awaitAccept(view)
			<-time.After(e.after(aimedFuse))
		} else {
			<-time.After(e.after(blindFuse))
		}
		target, _ := api.Owner(s.Home)
		if e.victim == host {
			started, _ := journal.Started(s.session(view))
			target = started.Host
		}
		s.kill(e.victim, target)
	})
}

// session finds a view's files. Each session's replace those of the one before.
func (s *storm) session(view string) (session home.Session) {
	if dirs, _ := filepath.Glob(filepath.Join(s.Home.Sessions(), view+".*")); len(dirs) > 0 {
		session.Dir = dirs[0]
	}
	return session
}

// awaitAccept returns as the view's host takes a message, or if it takes none for a while.
func (s *storm) awaitAccept(view string) {
	accepts := func() int {
		records, _ := os.ReadFile(s.session(view).Journal()) // between sessions there is none
		return bytes.Count(records, []byte(board.RecordAccepted))
	}
	deadline := time.Now().Add(maxAim)
	for last := accepts(); time.Now().Before(deadline); <-time.After(aimRecheck) {
		now := accepts()
		if now > last {
			return
		}
		last = now
	}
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
