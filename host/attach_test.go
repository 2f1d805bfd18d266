package host

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/host/protocol"
	"muster/host/vt"
	"muster/internal/wire"
)

func TestKeysKeepTheirOrderWhateverTheirSize(t *testing.T) {
	s := hostCat(t, "-u")
	conn := s.request(protocol.Request{Op: protocol.OpAttach})
	var want, got []byte
	for n := range 300 {
		keys := bytes.Repeat([]byte(strconv.Itoa(n)+" "), []int{1, 2, 600}[n%3]) // the long ones must queue
		s.check(conn.Write(protocol.FrameInput, keys))
		want = append(want, keys...)
	}
	_, _, err := conn.Read() // the painting
	for s.check(err); len(got) < len(want); {
		_, output, err := conn.Read()
		s.check(err)
		got = append(got, output...)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("%d bytes came back that are not the %d typed", len(got), len(want))
	}
}

func TestAFarTerminalIsSentOnlyWhatItHasRoomFor(t *testing.T) {
	s := hostCat(t, "-u")
	conn := s.request(protocol.Request{Op: protocol.OpAttach, Paced: true})
	s.check(conn.Write(protocol.FrameInput, []byte(strings.Repeat("flood ", 2*MaxViewerBacklog/6)+"the end")))
	s.awaitText("the end")

	screen, taken := vt.New(80, 24, vt.Options{}), 0
	take := func() wire.Type {
		kind, part, err := conn.Read()
		s.check(err)
		if taken += len(part); len(part) > maxPart {
			t.Fatalf("a frame of %d bytes", len(part))
		}
		_, _ = screen.Write(part)
		return kind
	}
	for taken <= maxUntaken-maxPart {
		take()
	}
	s.check(conn.Write(protocol.FrameInput, []byte(", at last")))
	s.awaitText("at last")
	s.do(func(time.Time) {
		if !s.screen.viewers[0].behind {
			t.Error("the flood was kept for a terminal that had said nothing")
		}
	})
	s.check(conn.Socket.SetReadDeadline(time.Now().Add(100 * time.Millisecond)))
	for _, part, err := conn.Read(); err == nil; _, part, err = conn.Read() {
		taken += len(part)
	}
	if taken > maxUntaken {
		t.Fatalf("%d bytes were on their way", taken)
	}

	s.check(conn.Socket.SetReadDeadline(time.Now().Add(patience)))
	for !strings.Contains(strings.Join(screen.Text(), ""), "at last") {
		s.check(conn.Write(protocol.FrameTaken, strconv.AppendInt(nil, int64(taken), 10)))
		take()
	}
}

func TestAFarTerminalThatHasNoRoomStillGetsTheLastOutput(t *testing.T) {
	for name, end := range map[string]func(hosted, *protocol.Conn){
		"a detach":          func(s hosted, conn *protocol.Conn) { s.check(conn.Write(protocol.FrameLeave, nil)) },
		"the session's end": func(s hosted, _ *protocol.Conn) { s.Stop(board.EndStopped) },
	} {
		t.Run(name, func(t *testing.T) {
			s := hostCat(t, "-u")
			conn := s.request(protocol.Request{Op: protocol.OpAttach, Paced: true})
			s.check(conn.Write(protocol.FrameInput, []byte(strings.Repeat("flood ", maxUntaken/3)+"the end")))
			s.awaitText("the end")
			end(s, conn)
			var got []byte
			for kind := protocol.FrameOutput; kind != protocol.FrameLeave; {
				var part []byte
				var err error
				kind, part, err = conn.Read()
				s.check(err)
				got = append(got, part...)
			}
			if !bytes.Contains(got, []byte("the end")) {
				t.Errorf("the end is not among %d bytes", len(got))
			}
		})
	}
}

// A farewell would tell it that the session has ended.
func TestAFarTerminalThatFallsSilentIsDroppedWithoutAFarewell(t *testing.T) {
	s := hostCat(t, "-u")
	conn := s.request(protocol.Request{Op: protocol.OpAttach, Paced: true})
	s.check(conn.Write(protocol.FrameInput, []byte("heard")))
	s.awaitText("heard")
	for kind, _, err := conn.Read(); !errors.Is(err, io.EOF); kind, _, err = conn.Read() {
		if s.check(err); kind == protocol.FrameLeave {
			t.Fatal("it got a farewell")
		}
		s.do(func(now time.Time) {
			for _, v := range s.screen.viewers {
				_ = v.line.Socket.SetReadDeadline(now) // it may have been closed
			}
		})
	}
}
