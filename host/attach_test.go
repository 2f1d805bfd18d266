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
	"muster/host/viewer"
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

// flooded attaches a far terminal that has no room for the end of its output.
func flooded(t *testing.T) (hosted, *protocol.Conn) {
	s := hostCat(t, "-u")
	conn := s.request(protocol.Request{Op: protocol.OpAttach, Paced: true})
	_, _, err := conn.Read() // the painting
	s.check(err)
	s.pour(2*maxUntaken, "the end")
	return s, conn
}

func (s hosted) lastOutput(conn *protocol.Conn) (output []byte) {
	for _, part, err := conn.Read(); !errors.Is(err, io.EOF); _, part, err = conn.Read() {
		s.check(err)
		output = append(output, part...)
	}
	return output
}

func TestAFarTerminalThatHasNoRoomStillGetsTheLastOutput(t *testing.T) {
	s, conn := flooded(t)
	s.Stop(board.EndStopped)
	if got := s.lastOutput(conn); !bytes.Contains(got, []byte("the end")) {
		t.Errorf("the end is not among %d bytes", len(got))
	}
	if screen, err := (viewer.Local{Home: s.home}).LastScreen(s.id, false); err != nil || !screen.Final || screen.History != nil {
		t.Errorf("the last screen is final: %v, with %d rows of history: %v", screen.Final, len(screen.History), err)
	}
}

func TestAFarTerminalThatLeavesIsSparedTheRestOfAFlood(t *testing.T) {
	s, conn := flooded(t)
	s.check(conn.Write(protocol.FrameLeave, nil))
	if got := s.lastOutput(conn); len(got) > maxUntaken {
		t.Errorf("it was sent %d bytes", len(got))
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

func TestAnInterruptSkipsTheFloodThatAFarTerminalHasNotHad(t *testing.T) {
	for key, whole := range map[string]bool{"x": true, "\x03": false} {
		s := hostCat(t, "-u")
		conn := s.request(protocol.Request{Op: protocol.OpAttach, Paced: true})
		_, painting, err := conn.Read()
		s.check(err)
		const pours, size = 120, 6000
		s.do(func(time.Time) {
			for range pours {
				s.emulate([]byte(strings.Repeat("flood ", size/6)))
			}
		})
		s.check(conn.Write(protocol.FrameInput, []byte(key+"the end")))
		s.awaitText("the end")
		var got []byte
		for !bytes.Contains(got[max(0, len(got)-maxPart):], []byte("the end")) {
			s.check(conn.Write(protocol.FrameTaken, strconv.AppendInt(nil, int64(len(painting)+len(got)), 10)))
			_, part, err := conn.Read()
			s.check(err)
			got = append(got, part...)
		}
		if floods := bytes.Count(got, []byte("flood ")); whole && floods != pours*size/6 || !whole && len(got) > maxUntaken+3*maxPart {
			t.Errorf("after %q it was sent %d bytes", key, len(got))
		}
	}
}
