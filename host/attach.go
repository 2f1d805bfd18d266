package host

import (
	"encoding/json"
	"runtime"
	"slices"
	"time"

	"muster/board"
	"muster/host/keys"
	"muster/host/protocol"
	"muster/host/vt"
)

// MaxViewerBacklog bounds the output that waits for one attached terminal. A
// slower one is given a repaint in its place.
const MaxViewerBacklog = 1 << 20

// terminal is an attached viewer. The session's mutex guards it.
type terminal struct {
	size    board.Size
	backlog []byte
	behind  bool
	leaving bool
	wake    wake
}

func (v *terminal) send(output []byte) {
	switch {
	case v.behind || len(output) == 0:
	case len(v.backlog) > MaxViewerBacklog:
		v.fallBehind()
	default:
		v.backlog = append(v.backlog, output...)
		v.wake.up()
	}
}

func (v *terminal) fallBehind() {
	v.backlog, v.behind = nil, true
	v.wake.up()
}

// attach paints a terminal and then passes bytes both ways.
func (s *session) attach(conn *protocol.Conn, request protocol.Request) {
	v := &terminal{size: request.Size, wake: newWake()}
	late := lateness{quickest: time.Since(time.UnixMilli(request.Sent))}
	var snapshot []byte
	admitted := s.admit(func(now time.Time) {
		s.pointSSHAgent(request.SSHAgent)
		s.resize(now, v.size)
		snapshot = s.paint((*vt.Terminal).Snapshot)
		s.screen.viewers = append(s.screen.viewers, v)
		s.machine.Attached(now, true)
	})
	if !admitted {
		return
	}
	defer s.viewing.Done()
	defer s.do(func(now time.Time) { s.detach(now, v) })
	go func() {
		s.listen(conn, v, late)
		s.do(func(time.Time) { v.leaving = true })
		v.wake.up()
	}()
	if conn.Write(protocol.FrameOutput, snapshot) == nil {
		s.show(conn, v)
	}
}

// paint returns what the emulator has for a real terminal, or a reset if it fails.
func (s *session) paint(render func(*vt.Terminal) []byte) (output []byte) {
	defer s.surviveEmulator()
	output = []byte(vt.Reset)
	return render(s.screen.term)
}

// detach gives the size back to the terminal that attached last, if one is left.
func (s *session) detach(now time.Time, v *terminal) {
	sc := &s.screen
	sc.viewers = slices.DeleteFunc(sc.viewers, func(other *terminal) bool { return other == v })
	if len(sc.viewers) > 0 {
		s.resize(now, sc.viewers[len(sc.viewers)-1].size)
	} else {
		sc.forwarded = nil
	}
	s.machine.Attached(now, len(sc.viewers) > 0)
}

// show sends output until the terminal leaves or the session ends. The last
// frame puts the terminal back as it was.
func (s *session) show(conn *protocol.Conn, v *terminal) {
	var output, farewell []byte
	for farewell == nil {
		select {
		case <-v.wake:
		case <-s.ended:
		}
		s.mu.Lock()
		output, v.backlog = v.backlog, output[:0]
		if v.behind {
			output, v.behind = s.paint((*vt.Terminal).Repaint), false
		}
		if v.leaving || s.hasEnded() {
			farewell = append([]byte{}, s.paint((*vt.Terminal).Leave)...)
		}
		s.mu.Unlock()
		if len(output) > 0 && conn.Write(protocol.FrameOutput, output) != nil {
			return
		}
	}
	_ = conn.Write(protocol.FrameLeave, farewell) // the connection closes either way
}

// listen takes a terminal's input until it leaves.
func (s *session) listen(conn *protocol.Conn, v *terminal, late lateness) {
	var splitter keys.Splitter
	// In a paste that never ends, the program would take every key and message for more of it.
	defer s.do(func(now time.Time) {
		if end := splitter.Close(); end != nil {
			s.typeRaw(now, board.SourceUser, end, []keys.Piece{{Kind: keys.Pasted, Bytes: end}})
		}
	})
	for {
		awaited := time.Now()
		kind, payload, err := conn.Read()
		late.waited(time.Since(awaited))
		switch {
		case err != nil || kind == protocol.FrameLeave:
			return
		case kind == protocol.FrameTyped && late.tooLate(payload, time.Now()):
			conn.Close() // with no farewell, so the terminal says what was dropped and attaches again
			return
		case kind == protocol.FrameInput:
			pieces := split(&splitter, payload)
			s.input.awaitRoom()
			s.do(func(now time.Time) {
				if slices.ContainsFunc(pieces, func(p keys.Piece) bool { return p.Kind != keys.Report }) {
					s.resize(now, v.size) // the last to type sets the size
				}
				s.typeRaw(now, board.SourceUser, s.asAsked(v, payload, pieces), pieces)
			})
			runtime.Gosched() // the key goes out before the next is looked for
		case kind == protocol.FrameResize:
			s.do(func(now time.Time) {
				if json.Unmarshal(payload, &v.size) == nil {
					s.resize(now, v.size)
				}
			})
		case kind == protocol.FrameColors:
			s.do(func(time.Time) {
				if colors := &s.screen.colors; json.Unmarshal(payload, colors) == nil {
					s.screen.term.SetColors(colors.Foreground, colors.Background)
				}
			})
		}
	}
}
