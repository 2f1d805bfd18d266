package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"time"

	"github.com/libp2p/go-yamux/v5"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/host/viewer"
	"muster/internal/wire"
)

// openTimeout bounds the wait for a reply, unless that waits for a coordinator to be started.
const openTimeout = 2 * time.Minute

var (
	// ErrBroken is an opening that got no reply.
	ErrBroken = errors.New("the link broke")
	// ErrUnknown is a purpose that the far side is too old for.
	ErrUnknown = errors.New("the far side cannot do that")
)

// Link is the client's side.
type Link struct {
	Greeting
	session *yamux.Session
	// heard holds a sign of life.
	heard chan struct{}
}

// Join begins a link on a stream whose greeting has been read. Closing the stream must end a read of it.
func Join(stream io.ReadWriteCloser, greeting Greeting) (_ *Link, err error) {
	l, config := &Link{Greeting: greeting, heard: make(chan struct{}, 1)}, settings(0)
	config.EnableKeepAlive = false // yamux's own hears nothing beside the link
	if l.session, err = yamux.Client(pipes{listened{stream, l}}, config, nil); err != nil {
		return nil, err
	}
	go l.watch()
	return l, nil
}

// Done is closed when the link has ended, or fallen silent.
func (l *Link) Done() <-chan struct{} { return l.session.CloseChan() }

// Close ends the link and its streams.
func (l *Link) Close() { _ = l.session.Close() } // it never fails

// Answers reports whether the far side answers a ping in time.
func (l *Link) Answers(within time.Duration) bool {
	defer time.AfterFunc(within, l.Close).Stop()
	_, err := l.session.Ping()
	return err == nil
}

// Coordinator returns a stream to the coordinator, on which nothing has been said yet.
func (l *Link) Coordinator(ctx context.Context, need api.Need) (net.Conn, error) {
	conn, r, err := l.open(ctx, opening{For: forCoordinator, Need: need})
	if r.Absent {
		return nil, api.ErrShutDown
	}
	return conn, err
}

// Host returns a stream to a session's host.
func (l *Link) Host(session board.SessionID) (net.Conn, error) {
	conn, r, err := l.open(context.Background(), opening{For: forHost, Session: session})
	if r.Absent {
		return nil, viewer.ErrEnded
	}
	return conn, err
}

// Repository returns a stream to `git upload-pack` in a directory.
func (l *Link) Repository(ctx context.Context, dir string) (net.Conn, error) {
	conn, _, err := l.open(ctx, opening{For: forRepository, Dir: dir})
	return conn, err
}

// Ask is [api.Route.Ask].
func (l *Link) Ask(ctx context.Context, request api.Request) (api.Response, error) {
	request = request.ForFar()
	r, err := l.ask(ctx, opening{For: forAsking, Request: &request})
	return *cmp.Or(r.Response, &api.Response{}), err
}

// LastScreen is [viewer.Hosts.LastScreen].
func (l *Link) LastScreen(session board.SessionID, history bool) (protocol.Screen, error) {
	r, err := l.ask(context.Background(), opening{For: forLastScreen, Session: session, NoHistory: !history})
	if errors.Is(err, wire.ErrTooLarge) {
		err = wire.ErrTooLarge // the link is sound
	}
	return *cmp.Or(r.Screen, &protocol.Screen{}), err
}

// RememberColors is [viewer.Hosts.RememberColors].
func (l *Link) RememberColors(colors protocol.Colors) error {
	_, err := l.ask(context.Background(), opening{For: forColors, Colors: colors})
	return err
}

// Put leaves a file there for a request that is about to name it, and returns its path.
func (l *Link) Put(ctx context.Context, name string, data []byte) (string, error) {
	r, err := l.ask(ctx, opening{For: forFile, File: file{name, data}})
	return r.Path, err
}

func (l *Link) ask(ctx context.Context, o opening) (reply, error) {
	conn, r, err := l.open(ctx, o)
	if err == nil {
		conn.Close()
	}
	return r, err
}

func (l *Link) open(ctx context.Context, o opening) (_ net.Conn, r reply, err error) {
	if !slices.Contains(l.Can, o.For) {
		return nil, r, ErrUnknown
	}
	if o.Need != api.NeedNext {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, openTimeout)
		defer cancel()
	}
	opened, err := l.session.OpenStream(ctx)
	if err != nil {
		return nil, r, cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", ErrBroken, err))
	}
	s := &stream{Stream: opened}
	defer context.AfterFunc(ctx, func() { s.Close() })()
	if err = send(opened, o); err == nil {
		s.rest, err = receive(opened, wire.MaxFarResponse, &r)
	}
	switch {
	case err != nil:
		err = cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", ErrBroken, err))
	case r.Refusal != nil:
		err = r.Refusal
	case r.Error != "":
		err = errors.New(r.Error)
	default:
		return s, r, nil
	}
	s.Close()
	return nil, r, err
}

// stream is what follows a reply. It times out with the error that a socket would.
type stream struct {
	*yamux.Stream
	rest io.Reader
}

// MaxFrame makes it a [wire.Bounded].
func (*stream) MaxFrame() int { return wire.MaxFarResponse }

func (s *stream) Read(b []byte) (int, error)  { return likeSocket(s.rest.Read(b)) }
func (s *stream) Write(b []byte) (int, error) { return likeSocket(s.Stream.Write(b)) }

func likeSocket(n int, err error) (int, error) {
	if errors.Is(err, yamux.ErrTimeout) {
		err = os.ErrDeadlineExceeded
	}
	return n, err
}
