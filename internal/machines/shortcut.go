package machines

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"muster/board"
	"muster/internal/home"
	"muster/internal/rawio"
	"muster/internal/wire"
)

// Shortcut has ssh carry a connection straight to a host's socket, over the connection that the link uses.
// That spares every key and its echo the relay. A server may refuse it.
func (m *Machine) Shortcut(ctx context.Context, session board.SessionID) (net.Conn, error) {
	l, _, _ := m.current()
	if l == nil || l.process.ssh == nil || l.process.ssh.theirs || !plainPath(l.Sockets) {
		return nil, errors.ErrUnsupported
	}
	socket, err := l.process.ssh.dial(ctx, home.Home{Run: l.Sockets}.Session(session).Socket)
	if err != nil {
		return nil, err
	}
	open, closed := context.WithCancel(context.Background())
	go func() {
		defer socket.Close()
		select {
		case <-l.Done(): // only the link notices a silence
		case <-open.Done():
		}
	}()
	return &shortcut{Conn: socket, quick: rawio.Wrap(socket), link: l.Link, closed: closed}, nil
}

// plainPath reports whether ssh takes a path as it is. It would put a variable of this machine's in place of ${NAME}.
func plainPath(path string) bool {
	plain, _ := regexp.MatchString(`^/[\pL\pN /._@+-]+$`, path) // the pattern is well formed
	return plain
}

// dial reaches a socket there, through one here that lasts only until then.
func (s *ssh) dial(ctx context.Context, there string) (net.Conn, error) {
	if _, err := os.Stat(filepath.Join(s.dir, s.master)); err != nil {
		return nil, err
	}
	here := fmt.Sprintf("./%08x", rand.Uint32())
	defer os.Remove(filepath.Join(s.dir, here))
	defer func() { _ = s.tellMaster("cancel", here+":"+there) }() // or else it ends with the master
	if err := s.tellMaster("forward", here+":"+there); err != nil {
		return nil, err
	}
	return new(net.Dialer).DialContext(ctx, "unix", filepath.Join(s.dir, here))
}

// tellMaster reads no configuration, since the person's own forwardings would go along. It never connects.
func (s *ssh) tellMaster(order, forwarding string) error {
	ctx, cancel := context.WithTimeout(context.Background(), retryPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "ssh", "-F", os.DevNull, "-S", s.master, "-O", order, "-L", forwarding, "unused")
	cmd.Dir, cmd.Env = s.dir, s.env
	detach(cmd)
	return cmd.Run()
}

// maxUndrained is how much of a paste goes at once. ssh would take megabytes, and the link's pings would wait behind them.
const maxUndrained = 64 << 10

// shortcut is a socket whose other end is far, and so is [wire.Bounded].
type shortcut struct {
	net.Conn
	quick io.ReadWriter
	link  interface {
		Heard()
		Drain()
	}
	undrained int
	closed    func()
}

func (*shortcut) MaxFrame() int  { return wire.MaxFarResponse }
func (s *shortcut) Close() error { defer s.closed(); return s.Conn.Close() }

func (s *shortcut) Read(b []byte) (int, error) {
	n, err := s.quick.Read(b)
	if n > rawio.Small { // no ping waits behind an echo
		s.link.Heard()
	}
	return n, err
}

// Write waits afterwards, since a key that waited with its time on it could count as too late.
func (s *shortcut) Write(b []byte) (int, error) {
	n, err := s.quick.Write(b)
	if n > rawio.Small && err == nil {
		if s.undrained += n; s.undrained >= maxUndrained {
			s.link.Drain()
			s.undrained = 0
		}
	}
	return n, err
}
