package host

import (
	"net"
	"strings"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/keys"
	"muster/host/protocol"
	"muster/internal/rawio"
	"muster/internal/wire"
)

// frameInterval is the least time between two screens for one watcher.
const frameInterval = 33 * time.Millisecond

// serve answers one connection's request.
func (s *session) serve(socket net.Conn) {
	defer socket.Close()
	s.rest.stir(time.Now())
	conn := &protocol.Conn{Conn: wire.New(rawio.Wrap(socket), wire.MaxRequest), Socket: socket}
	var request protocol.Request
	if socket.SetDeadline(time.Now().Add(protocol.Timeout)) != nil {
		return
	}
	if _, err := conn.Greet(protocol.Hello); err != nil {
		return
	}
	if err := conn.Receive(protocol.FrameRequest, &request); err != nil {
		if wire.Nonsense(err) {
			refusal := &board.Refusal{Code: board.Invalid, Message: "the host cannot read the request: " + err.Error()}
			_ = conn.Send(protocol.FrameReply, protocol.Reply{Refusal: refusal}) // it hangs up either way
		}
		return
	}
	var reply protocol.Reply
	var stream func(*protocol.Conn, protocol.Request)
	switch request.Op {
	case protocol.OpPeek:
		reply.Screen = s.picture(request.History)
	case protocol.OpKeys:
		s.do(func(now time.Time) { reply.Refusal = s.press(now, request) })
	case protocol.OpHook:
		s.do(func(now time.Time) { s.machine.Signal(now, s.adapter.Hook(request.Payload)...) })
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

// press types the keys of a request, or refuses them all.
func (s *session) press(now time.Time, request protocol.Request) *board.Refusal {
	switch dialog := s.machine.Status().Gate == board.GateDialog; {
	case dialog && request.Source != board.SourceUser:
		return &board.Refusal{Code: board.Forbidden, Message: "a dialog is open, which only the person can answer"}
	case !dialog && request.DialogOnly:
		return &board.Refusal{Code: board.Busy, Message: "the dialog has closed"}
	case !s.input.hasRoom():
		return &board.Refusal{Code: board.Busy, Message: "the program is not reading its input"}
	}
	modes := s.screen.term.Modes()
	var splitter keys.Splitter
	for _, key := range request.Keys {
		raw := key.Text
		switch {
		case key.Name != "":
			raw = keys.Encode(key.Name, keys.Modes{AppCursor: modes.AppCursor, Extended: modes.KittyFlags != 0})
		case key.Paste != "" && modes.BracketedPaste:
			raw = agent.PasteStart + agent.Clean(key.Paste) + agent.PasteEnd
		case key.Paste != "":
			raw = strings.ReplaceAll(agent.Clean(key.Paste), "\n", "\r")
		}
		s.typeRaw(now, request.Source, []byte(raw), split(&splitter, []byte(raw)))
	}
	return nil
}

// split takes input that was cut at the end of a key.
func split(splitter *keys.Splitter, raw []byte) []keys.Piece {
	return append(splitter.Split(raw), splitter.Flush()...)
}

// typeRaw tells the machine first, so that its gate is shut before a key lands.
func (s *session) typeRaw(now time.Time, source board.Source, raw []byte, pieces []keys.Piece) {
	s.machine.Keys(now, source, pieces)
	s.input.add(job{raw: raw})
}

// watch sends the screen whenever it has changed, as fast as the client reads.
func (s *session) watch(conn *protocol.Conn, _ protocol.Request) {
	changed, gone := newWake(), make(chan struct{})
	if !s.admit(func(time.Time) { s.screen.watchers[changed] = true }) {
		_ = conn.Send(protocol.FrameScreen, s.picture(false)) // the connection closes either way
		return
	}
	defer s.viewing.Done()
	defer s.do(func(time.Time) { delete(s.screen.watchers, changed) })
	go func() { defer close(gone); _, _, _ = conn.Read() }() // a watcher sends nothing

	for conn.Send(protocol.FrameScreen, s.picture(false)) == nil {
		time.Sleep(frameInterval)
		select {
		case <-changed:
		case <-s.ended:
			_ = conn.Send(protocol.FrameScreen, s.picture(false)) // the connection closes either way
			return
		case <-gone:
			return
		}
	}
}

// admit counts a viewer in and runs join, unless the session has ended.
func (s *session) admit(join func(now time.Time)) (admitted bool) {
	s.do(func(now time.Time) {
		if admitted = !s.hasEnded(); admitted {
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
