package home

import (
	"context"
	"errors"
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
