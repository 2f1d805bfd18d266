// Package host is the process that owns one session's PTY. It outlives the
// board and the coordinator, keeps the screen in an emulator, and writes
// whatever it does and sees to a journal.
//
// One mutex guards the emulator, the adapter, the journal and the delivery
// machine. Nothing that can block on the program or on a client holds it.
package host

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/delivery"
	"muster/host/journal"
	"muster/host/protocol"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/proc"
)

const (
	// MaxConnections bounds one host's clients, hooks included.
	MaxConnections = 256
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
	journal   *journal.Journal
	machine   *delivery.Machine
	stopGrace time.Duration
	alarm     alarm
	screen    screen
	control   control
	// baseline is what the program was running before its first turn.
	baseline []board.Process
}

// Main hosts a session until its program ends. The coordinator starts it, with
// the descriptors that package protocol names.
func Main(h home.Home, id board.SessionID) error {
	// With one mutex there is little to do in parallel, and handing a key to a
	// goroutine on another thread costs more than dealing with it.
	runtime.GOMAXPROCS(1)
	rebind, terminate := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(rebind, proc.Rebind)
	signal.Notify(terminate, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)

	syscall.CloseOnExec(protocol.LockFD) // held, unnamed, until this process ends
	inherited := os.NewFile(protocol.ListenerFD, "listener")
	listener, err := net.FileListener(inherited)
	inherited.Close()
	if err != nil {
		return fmt.Errorf("a host is started by the coordinator: %w", err)
	}
	s := &session{home: h, id: id, paths: h.Session(id), stopping: make(chan board.Ending, 1), ended: make(chan struct{})}
	home.LogTo(s.paths.Log())
	if err := s.open(); err != nil {
		slog.Error("cannot begin", "error", err)
		return err
	}
	cmd, err := s.start()
	if err != nil {
		return s.journal.Commit(board.Record{Kind: board.RecordExited, At: time.Now(), Ending: board.EndUnborn, Text: err.Error()})
	}

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go home.Server{Home: h, Path: s.paths.Socket, Limit: MaxConnections, Handle: s.serve, Rebind: rebind}.Serve(ctx, listener)
	go s.keepCoordinator(ctx)
	go func() { <-terminate; s.Stop(board.EndLost) }()
	return s.run(cmd)
}

func (s *session) open() (err error) {
	data, err := os.ReadFile(s.paths.Launch())
	if err == nil {
		err = json.Unmarshal(data, &s.launch)
	}
	if err == nil {
		s.journal, err = journal.Create(s.paths.Journal())
	}
	return err
}

// run returns when the program and everything that it started have ended.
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
	s.do(func(now time.Time) { s.machine.Closing(now); grace = s.stopGrace })
	s.saveScreen(true)
	proc.End(s.home.Marker(s.id), s.program, grace)

	s.mu.Lock()
	last.At = time.Now()
	err := s.journal.Commit(last)
	close(s.ended)
	s.mu.Unlock()
	s.awaitViewers()
	return err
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
	s.alarm.set(s.machine.Deadline(), s.ring)
}

func (s *session) ring() {
	s.do(func(now time.Time) {
		s.alarm.at = time.Time{}
		s.machine.Tick(now)
	})
}

// alarm is a timer that is only ever brought forward. Ringing early does no
// harm, and is cheaper than moving it at every read.
type alarm struct {
	timer *time.Timer
	at    time.Time
}

func (a *alarm) set(at time.Time, ring func()) {
	if at.IsZero() || !a.at.IsZero() && !at.Before(a.at) {
		return
	}
	if a.at = at; a.timer == nil {
		a.timer = time.AfterFunc(time.Until(at), ring)
	} else {
		a.timer.Reset(time.Until(at))
	}
}

func timing(c config.Config) delivery.Timing {
	t := c.Timing
	return delivery.Timing{
		ReceiptTimeout: t.ReceiptTimeout.Duration, StartGrace: t.StartGrace.Duration,
		Quiet: t.Quiet.Duration, Settle: t.Settle.Duration, StallAfter: t.StallAfter.Duration,
	}
}

// wake is a channel that holds at most one reminder.
type wake chan struct{}

func newWake() wake { return make(wake, 1) }

func (w wake) up() {
	select {
	case w <- struct{}{}:
	default:
	}
}
