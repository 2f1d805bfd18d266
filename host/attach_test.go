package host

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/host/protocol"
	"muster/host/vt"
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

// pour has the program write some bytes, and then a text, at once.
func (s hosted) pour(size int, text string) {
	s.do(func(time.Time) { s.emulate([]byte(strings.Repeat("flood ", size/6) + text)) })
}

func TestAFarTerminalIsSentOnlyWhatItHasRoomFor(t *testing.T) {
	s := hostCat(t, "-u")
	conn := s.request(protocol.Request{Op: protocol.OpAttach, Paced: true})
	screen, taken := vt.New(80, 24, vt.Options{}), 0
	take := func() error {
		_, part, err := conn.Read()
		if taken += len(part); len(part) > maxPart {
			t.Fatalf("a frame of %d bytes", len(part))
		}
		_, _ = screen.Write(part)
		return err
	}
	s.check(take()) // the painting
	s.pour(2*maxUntaken, "")
	for taken <= maxUntaken-maxPart {
		s.check(take())
	}
	s.check(conn.Socket.SetReadDeadline(time.Now().Add(100 * time.Millisecond)))
	if err := take(); !errors.Is(err, os.ErrDeadlineExceeded) || taken > maxUntaken {
		t.Fatalf("%d bytes were on their way: %v", taken, err)
	}

	s.pour(MaxViewerBacklog+6, "")
	s.pour(0, "\r\nthe end")
	s.check(conn.Socket.SetReadDeadline(time.Now().Add(patience)))
	for !strings.Contains(strings.Join(screen.Text(), ""), "the end") {
		s.check(conn.Write(protocol.FrameTaken, strconv.AppendInt(nil, int64(taken), 10)))
		s.check(take())
	}
	if taken > 3*maxUntaken {
		t.Errorf("it was sent %d bytes, and not a painting in place of what had waited", taken)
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
			_, _, err := conn.Read() // the painting
			s.check(err)
			s.pour(2*maxUntaken, "the end")
			end(s, conn)
			var got []byte
			for kind := protocol.FrameOutput; kind != protocol.FrameLeave; {
				var part []byte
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
