package host

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"muster/board"
	"muster/host/journal"
	"muster/host/protocol"
	"muster/internal/home"
	"muster/internal/login"
	"muster/internal/proc"
)

// MaxConnections bounds one host's clients, hooks included.
const MaxConnections = 256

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
	login.Leave(id.String())
	cmd, err := s.start()
	if err != nil {
		return s.journal.Commit(s.unstarted(err))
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
