package home

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"time"

	"muster/internal/wire"
)

// acceptRetry is the pause after a failed accept, as when descriptors have run out.
const acceptRetry = 100 * time.Millisecond

// Server hands each connection to one of the home's sockets to a goroutine.
type Server struct {
	Home Home
	Path string
	// Limit bounds the open connections. Further ones are turned away at once.
	Limit  int
	Handle func(net.Conn)
	// Rebind asks for the socket to be bound again, if it has gone.
	Rebind <-chan os.Signal
}

// Serve accepts connections until ctx ends.
func (s Server) Serve(ctx context.Context, listener net.Listener) {
	slots := make(chan struct{}, s.Limit)
	go s.accept(listener, slots)
	for {
		select {
		case <-s.Rebind:
		case <-ctx.Done():
			listener.Close()
			return
		}
		if probe, err := s.Home.Dial(s.Path); err == nil {
			probe.Close()
		} else if fresh, err := s.Home.Listen(s.Path); err != nil {
			slog.Error("cannot bind the socket again", "error", err)
		} else {
			listener.Close()
			listener = fresh
			go s.accept(listener, slots)
		}
	}
}

func (s Server) accept(listener net.Listener, slots chan struct{}) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(acceptRetry)
			continue
		}
		select {
		case slots <- struct{}{}:
			go func() { defer func() { <-slots }(); s.Handle(conn) }()
		default:
			_ = wire.New(conn, 0).Send(wire.TypeHello, wire.Hello{Full: true}) // a new socket has room for it
			conn.Close()
		}
	}
}

// Listen binds a socket in place of any stale one. Closing the listener leaves
// the path alone, because by then it may be a successor's.
func (h Home) Listen(path string) (*net.UnixListener, error) {
	if err := h.CreateRun(); err != nil {
		return nil, err
	}
	if err := os.RemoveAll(path); err != nil {
		return nil, err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(path, FileMode); err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}

// Dial connects to one of the home's sockets.
func (h Home) Dial(path string) (net.Conn, error) {
	if err := h.CheckRun(); err != nil {
		return nil, err
	}
	conn, err := net.Dial("unix", path)
	return conn, refusedSocket(err)
}

// CreateRun makes the socket directory, which cleaners of /tmp may remove.
func (h Home) CreateRun() error {
	if err := os.Mkdir(h.Run, DirMode); err != nil && !os.IsExist(err) {
		return err
	}
	if err := h.CheckRun(); err != nil {
		return err
	}
	return os.Chmod(h.Run, DirMode)
}

// CheckRun refuses a socket directory that someone else has planted.
func (h Home) CheckRun() error {
	info, err := os.Lstat(h.Run)
	if err != nil {
		return err
	}
	if !info.IsDir() || !isOwn(info) {
		return fmt.Errorf("%s is not a directory of your own; remove it", h.Run)
	}
	return nil
}

// CreateMasters makes the directory of the connections that ssh shares.
func (h Home) CreateMasters() error {
	if err := os.MkdirAll(h.Dir, DirMode); err != nil {
		return err
	}
	if err := h.CreateRun(); err != nil {
		return err
	}
	return os.MkdirAll(h.Masters(), DirMode)
}
