package host

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/delivery"
	"muster/host/journal"
	"muster/host/protocol"
	"muster/internal/home"
	"muster/internal/proc"
)

const (
	// drainTimeout bounds the wait for output that follows the program's exit.
	drainTimeout = 250 * time.Millisecond
	// farewellTimeout bounds the wait for viewers to take their last frame.
	farewellTimeout = time.Second
)

// session is a running host.
type session struct {
	home   home.Home
	id     board.SessionID
	paths  home.Session
	launch protocol.Launch

	pty     *pty
	input   *input
	program board.Process
	// stopping has room for the one reason to stop that counts.
	stopping chan board.Ending
	// ended is closed once the screen will not change again.
	ended chan struct{}
	// viewing counts the connections that are owed a last frame.
	viewing sync.WaitGroup
	rest    rest

	mu        sync.Mutex
	adapter   agent.Adapter
	denials   *agent.Denials
	probe     *agent.Probe // of a built-in agent
	journal   *journal.Journal
	machine   *delivery.Machine
	stopGrace time.Duration
	alarm     alarm
	screen    screen
	control   control
	// leftDue is set while a look at the agent's choices is on its way.
	leftDue bool
	// baseline is what the program was running before its first turn.
	baseline []board.Process
}

// run returns when the program has ended.
func (s *session) run(cmd *exec.Cmd) error {
	drained, exited := make(chan struct{}), make(chan struct{})
	go func() { defer close(drained); s.readOutput() }()
	go func() { defer close(exited); _ = cmd.Wait() }() // ProcessState says how it ended
	go s.input.run()

	last := board.Record{Kind: board.RecordExited}
	select {
	case last.Ending = <-s.stopping:
		if last.Ending == board.EndLost {
			last.Text = "the session's host was told to end"
		}
	case <-exited:
		last.Ending, last.Text = describeExit(cmd.ProcessState)
		select {
		case <-drained:
		case <-time.After(drainTimeout):
		}
	}
	// The screen is kept as it is now: a program that is told to end clears it.
	var grace time.Duration
	s.do(func(now time.Time) { s.machine.Closing(now); s.doubtProgram(last.Ending); grace = s.stopGrace })
	s.do(func(time.Time) {
		s.noteLeft()
		if s.forgot(last.Ending) {
			last = s.unstarted(agent.ErrGone)
		}
	})
	s.saveScreen(true)
	s.endProgram(grace)

	s.mu.Lock()
	last.At = time.Now()
	err := s.journal.Commit(last)
	close(s.ended)
	s.mu.Unlock()
	s.awaitViewers()
	return err
}

// endProgram leaves those that have left the terminal's session to a coordinator,
// if there is one: its sweep looks for those of many sessions at once.
func (s *session) endProgram(grace time.Duration) {
	if s.controlled() {
		proc.EndLed(s.program, grace)
	}
	if !s.controlled() || proc.Alive(s.program) {
		proc.End(s.home.Marker(s.id), s.program, grace)
	}
}

func describeExit(state *os.ProcessState) (board.Ending, string) {
	status, _ := state.Sys().(syscall.WaitStatus)
	switch {
	case status.Signaled():
		return board.EndKilled, fmt.Sprintf("ended by signal %d (%s)", status.Signal(), status.Signal())
	case status.ExitStatus() != 0:
		return board.EndCrashed, fmt.Sprintf("exited with status %d", status.ExitStatus())
	}
	return board.EndExited, "exited"
}

func (s *session) awaitViewers() {
	gone := make(chan struct{})
	go func() { s.viewing.Wait(); close(gone) }()
	select {
	case <-gone:
	case <-time.After(farewellTimeout):
	}
}

// do runs one event under the mutex, and then sets the machine's alarm.
func (s *session) do(event func(now time.Time)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	s.rest.stir(now)
	event(now)
	s.noteLeftSoon()
	s.alarm.set(s.machine.Deadline(), s.ring)
}

func (s *session) ring() {
	s.do(func(now time.Time) {
		s.alarm.at = time.Time{}
		s.machine.Tick(now)
	})
}

// admit counts a viewer in and runs join, unless the session has ended.
func (s *session) admit(join func(now time.Time)) (admitted bool) {
	s.do(func(now time.Time) {
		admitted = !s.hasEnded()
		if admitted {
			s.viewing.Add(1)
			join(now)
		}
	})
	return admitted
}

func (s *session) hasEnded() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}
