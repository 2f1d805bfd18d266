package viewer

import (
	"context"
	"errors"
	"io"
	"net"
	"testing"
	"testing/synctest"

	"muster/board"
	"muster/host/protocol"
	"muster/internal/wire"
)

// twoWays has a socket for each way to a host.
type twoWays struct {
	Local
	usual, short net.Conn
}

func (w twoWays) Dial(board.SessionID) (net.Conn, error) { return w.usual, nil }
func (w twoWays) Shortcut(context.Context, board.SessionID) (net.Conn, error) {
	return w.short, nil
}

// greeter is a host of some name. If that is "refused", it hangs up instead. closed is closed when the socket is.
func greeter(name string) (socket net.Conn, closed <-chan struct{}) {
	near, far := net.Pipe()
	done, hello := make(chan struct{}), protocol.Hello
	go func() { defer close(done); _, _ = io.Copy(io.Discard, far) }()
	if hello.Process = name; name == "refused" {
		far.Close()
	}
	go func() { _ = wire.New(far, 0).Send(wire.TypeHello, hello) }()
	return near, done
}

func TestAShortcutIsTakenOnlyToTheSameHost(t *testing.T) {
	for _, c := range []struct {
		usual, short string
		taken        bool
	}{{"a", "a", true}, {"a", "b", false}, {"a", "", false}, {"", "", false}, {"a", "refused", false}} {
		usual, usualClosed := greeter(c.usual)
		short, shortClosed := greeter(c.short)
		conn, err := Viewer{Hosts: twoWays{usual: usual, short: short}}.greetByShortcut()
		if err != nil || (conn.Socket == short) != c.taken {
			t.Fatalf("%+v: got %+v, %v", c, conn, err)
		}
		conn.Close()
		<-usualClosed
		<-shortClosed
	}
}

// slowShortcut has no host, and a shortcut that takes a while to tidy up.
type slowShortcut struct {
	Local
	tidied *bool
}

func (slowShortcut) Dial(board.SessionID) (net.Conn, error) { return nil, ErrEnded }
func (s slowShortcut) Shortcut(ctx context.Context, _ board.SessionID) (net.Conn, error) {
	<-ctx.Done()
	synctest.Wait() // until its caller has returned, or waits for it
	*s.tidied = true
	return nil, ctx.Err()
}

func TestNoShortcutIsLeftHalfMadeWhenTheSessionHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tidied bool
		if _, err := (Viewer{Hosts: slowShortcut{tidied: &tidied}}).greetByShortcut(); !errors.Is(err, ErrEnded) || !tidied {
			t.Errorf("got %v, tidied %v", err, tidied)
		}
	})
}
