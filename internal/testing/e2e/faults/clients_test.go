package faults

import (
	"errors"
	"io"
	"net"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/host"
	"muster/host/protocol"
	"muster/internal/testing/rig"
	"muster/internal/wire"
)

// server is the test's own coordinator, or one of its hosts.
type server struct {
	r     *rig.Rig
	path  string
	hello wire.Hello
}

func servers(r *rig.Rig, view string) (coordinator, host server) {
	return server{r, r.Home.Socket(), api.Hello()}, server{r, r.Home.Session(r.View(view).SessionID()).Socket, protocol.Hello}
}

func (s server) dial() net.Conn {
	s.r.T.Helper()
	socket, err := s.r.Home.Dial(s.path)
	s.r.Check(err)
	s.r.T.Cleanup(func() { socket.Close() })
	s.r.Check(socket.SetDeadline(time.Now().Add(rig.Patience)))
	return socket
}

func (s server) greet() (net.Conn, *wire.Conn) {
	s.r.T.Helper()
	socket := s.dial()
	conn := wire.New(socket, wire.MaxResponse)
	_, err := conn.Greet(s.hello)
	s.r.Check(err)
	return socket, conn
}

func expectHangUp(t *testing.T, socket net.Conn) {
	t.Helper()
	if _, err := io.Copy(io.Discard, socket); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatal("the connection stays open")
	}
}

// Requests and their answers have the same frame types in both protocols.
func TestNonsenseCostsOnlyItsOwnConnection(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	before, pid := r.View(view), r.Status().CoordinatorPID
	coordinator, host := servers(r, view)
	for _, s := range []server{coordinator, host} {
		for _, opening := range []string{"GET / HTTP/1.1\r\n\r\n", "\x00\x00\x00\x00\x02{}", "\x00\xff\xff\xff\xff", string(make([]byte, 1000))} {
			socket := s.dial()
			_, _ = io.WriteString(socket, opening) // the hang-up may come first
			expectHangUp(t, socket)
		}
		for frame, says := range map[string]string{
			"\x01\xff\xff\xff\xff":                  "too large",
			"\x01\x00\x00\x00\x03\xff{\x00":         "malformed",
			"\x01\x00\x00\x00\x08" + `{"op":7}`:     "malformed",
			"\x01\x00\x00\x00\x0c" + `{"op":"fly"}`: "cannot .fly|too old for that",
		} {
			socket, conn := s.greet()
			_, err := io.WriteString(socket, frame)
			r.Check(err)
			var answer api.Response
			r.Check(conn.Receive(api.FrameResponse, &answer))
			if answer.Refusal != nil {
				answer.Error = answer.Refusal.Message
			}
			if !regexp.MustCompile(says).MatchString(answer.Error) {
				t.Errorf("%s answers %q with %q", s.hello.Protocol, frame, answer.Error)
			}
		}
		socket, _ := s.greet()
		_, err := io.WriteString(socket, "\x01\x00\x10\x00\x00half a frame, and then silence")
		r.Check(err)
	}
	converse(r, view, "hello")
	expect(t, "host", r.View(view).HostPID, before.HostPID)
	expect(t, "coordinator", r.Status().CoordinatorPID, pid)
}

func TestClientsThatNeverReadHoldNobodyUp(t *testing.T) {
	r := parallelRig(t)
	view := r.Must("new", "--", "sh")
	coordinator, host := servers(r, view)
	r.AwaitState(view, board.StateIdle)
	for _, request := range []api.Request{{Op: api.OpSubscribe}, {Op: api.OpEvents, Follow: true}} {
		_, conn := coordinator.greet()
		r.Check(conn.Send(api.FrameRequest, request))
	}
	for _, op := range []protocol.Op{protocol.OpWatch, protocol.OpAttach} {
		_, conn := host.greet()
		r.Check(conn.Send(protocol.FrameRequest, protocol.Request{Op: op, Size: board.DefaultSize}))
	}

	// Each of these is more than a socket holds.
	ended := r.Must("new", "--", "true")
	r.AwaitState(ended, board.StateStopped)
	for range 3 {
		expect(t, "send", r.Pipe(strings.Repeat("x", board.MaxMessageBytes), "send", ended, "-").Code, 0)
	}
	_, asker := coordinator.greet()
	for range 3 {
		r.Check(asker.Send(api.FrameRequest, api.Request{Op: api.OpQueue, Ref: ended}))
	}
	r.Must("send", view, "seq 300000; echo the $((6*7))nd")
	r.AwaitScreen(view, "the 42nd")
	r.Must("stop", view)
	r.AwaitState(view, board.StateStopped)
}

func TestConnectionsPastTheLimitAreToldSo(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	coordinator, session := servers(r, view)
	// A host would not wait for ever for a request, so each connection makes a standing one.
	crowd := func(s server, limit int, request any) (leave func()) {
		var sockets []net.Conn
		for range limit {
			socket := s.dial()
			conn := wire.New(socket, 0)
			if _, err := conn.Greet(s.hello); err == nil {
				r.Check(conn.Send(api.FrameRequest, request))
				sockets = append(sockets, socket)
			} else if !errors.Is(err, wire.ErrFull) {
				t.Fatal(err)
			}
		}
		return func() {
			for _, socket := range sockets {
				socket.Close()
			}
		}
	}
	leave := crowd(session, host.MaxConnections, protocol.Request{Op: protocol.OpWatch})
	expectError(t, r.Run("peek", view), failed, "too many connections")
	leave()

	leave = crowd(coordinator, api.MaxClients+10, api.Request{Op: api.OpStatus})
	expectError(t, r.Run("ls"), refused, "2000 clients")
	leave()
	r.Await("room for a client", func() bool { return r.Run("ls").Code == 0 })
	converse(r, view, "hello")
}
