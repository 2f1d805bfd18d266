package host

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"time"

	"muster/board"
	"muster/host/keys"
	"muster/host/protocol"
	"muster/host/vt"
)

// attach paints a terminal and then passes bytes both ways.
func (s *session) attach(conn *protocol.Conn, request protocol.Request) {
	l := &line{Conn: conn, paced: request.Paced, left: make(chan struct{}), ended: s.ended, room: newWake()}
	v := &terminal{line: l, size: request.Size, wake: newWake()}
	late := lateness{quickest: time.Since(time.UnixMilli(request.Sent))}
	var snapshot []byte
	admitted := s.admit(func(now time.Time) {
		s.pointSSHAgent(request.SSHAgent)
		s.resize(now, v.size)
		snapshot = s.paint(l.snapshot)
		s.screen.viewers = append(s.screen.viewers, v)
		s.machine.Attached(now, true)
	})
	if !admitted {
		return
	}
	defer s.viewing.Done()
	defer s.do(func(now time.Time) { s.detach(now, v) })
	go func() { defer close(l.left); s.listen(v, late) }()
	if l.send(snapshot) != nil {
		return
	}
	if farewell, err := s.show(v); err == nil {
		_ = conn.Write(protocol.FrameLeave, farewell) // the connection closes either way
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

// show sends output until the terminal leaves or the session ends. It returns
// what puts the terminal back as it was.
func (s *session) show(v *terminal) (farewell []byte, err error) {
	var output []byte
	for last := false; !last && err == nil; {
		s.mu.Lock()
		v.idle = true
		flooded := v.behind && v.line.paced
		s.mu.Unlock()
		if flooded { // its output is being skipped anyway, so a painting in each frame's time is enough
			time.Sleep(frameInterval)
		}
		select {
		case <-v.wake:
		case <-v.line.left:
			last = true
		case <-s.ended:
			last = true
		}
		s.mu.Lock()
		output, v.idle = v.take(output, last), false
		if v.behind {
			output, v.behind = s.paint((*vt.Terminal).Repaint), false
		}
		if last {
			farewell = s.paint((*vt.Terminal).Leave)
		}
		s.mu.Unlock()
		if len(output) > 0 {
			err = v.line.send(output)
		}
	}
	return farewell, err
}

// listen takes a terminal's input until it leaves.
func (s *session) listen(v *terminal, late lateness) {
	var splitter keys.Splitter
	// In a paste that never ends, the program would take every key and message for more of it.
	defer s.do(func(now time.Time) {
		if end := splitter.Close(); end != nil {
			s.typeRaw(now, board.SourceUser, end, []keys.Piece{{Kind: keys.Pasted, Bytes: end}})
		}
	})
	for {
		awaited := time.Now()
		v.line.expect(awaited)
		kind, payload, err := v.line.Read()
		late.waited(time.Since(awaited))
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded), kind == protocol.FrameTyped && late.tooLate(payload, time.Now()):
			v.line.Close() // with no farewell, so the terminal says what was dropped and attaches again
			return
		case err != nil || kind == protocol.FrameLeave:
			return
		case kind == protocol.FrameTaken:
			v.line.took(payload)
		case kind == protocol.FrameInput:
			pieces := split(&splitter, payload)
			s.input.awaitRoom()
			s.do(func(now time.Time) {
				if slices.ContainsFunc(pieces, func(p keys.Piece) bool { return p.Kind != keys.Report }) {
					s.resize(now, v.size) // the last to type sets the size
				}
				s.typeRaw(now, board.SourceUser, s.asAsked(v, payload, pieces), pieces)
				v.skipAtInterrupt(pieces)
			})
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
