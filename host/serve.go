package host

import (
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"time"

	"muster/board"
	"muster/host/protocol"
	"muster/internal/rawio"
	"muster/internal/sandbox"
	"muster/internal/wire"
)

var processName = sync.OnceValue(func() string { return strconv.FormatUint(rand.Uint64(), 36) })

// serve answers one connection's request.
func (s *session) serve(socket net.Conn) {
	defer socket.Close()
	s.rest.stir(time.Now())
	conn := &protocol.Conn{Conn: wire.New(rawio.Wrap(socket), wire.MaxRequest), Socket: socket}
	var request protocol.Request
	if socket.SetDeadline(time.Now().Add(protocol.Timeout)) != nil {
		return
	}
	hello := protocol.Hello
	hello.Process = processName()
	if _, err := conn.Greet(hello); err != nil {
		return
	}
	if err := conn.Receive(protocol.FrameRequest, &request); err != nil {
		if wire.Nonsense(err) {
			refusal := &board.Refusal{Code: board.Invalid, Message: "the host cannot read the request: " + err.Error()}
			_ = conn.Send(protocol.FrameReply, protocol.Reply{Refusal: refusal}) // it hangs up either way
		}
		return
	}
	if !s.permits(socket, request.Op) {
		_ = conn.Send(protocol.FrameReply, protocol.Reply{Refusal: board.ErrContained}) // it hangs up either way
		return
	}
	var reply protocol.Reply
	var stream func(*protocol.Conn, protocol.Request)
	switch request.Op {
	case protocol.OpPeek:
		reply.Screen = s.picture(request.History)
	case protocol.OpAnswer:
		reply.Refusal = s.answerDialog(request)
	case protocol.OpKeys:
		if request.Dialog != "" {
			s.awaitEcho()
		}
		s.do(func(now time.Time) { reply.Refusal = s.press(now, request) })
	case protocol.OpHook:
		denied := s.denials.Hook(request.Payload)
		s.do(func(now time.Time) {
			for _, reach := range denied {
				s.Append(board.Record{Kind: board.RecordDenied, At: now, Reach: reach})
			}
			s.machine.Signal(now, s.adapter.Hook(request.Payload)...)
		})
	case protocol.OpControl:
		stream = s.obey
	case protocol.OpAttach:
		stream = s.attach
	case protocol.OpWatch:
		stream = s.watch
	default:
		reply.Refusal = &board.Refusal{Code: board.Invalid, Message: "this session's host is too old for that; restart the session"}
	}
	if conn.Send(protocol.FrameReply, reply) == nil && stream != nil && socket.SetDeadline(time.Time{}) == nil {
		stream(conn, request)
	}
}

// permits lets a contained Run look at any screen, and send the hooks of its own session.
func (s *session) permits(socket net.Conn, op protocol.Op) bool {
	if op == protocol.OpPeek || op == protocol.OpWatch {
		return true
	}
	from, contained := sandbox.ContainedPeer(s.home, socket)
	return !contained || op == protocol.OpHook && from == s.id
}
