package viewer

import (
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/charmbracelet/x/ansi"

	"muster/board"
	"muster/host/keys"
	"muster/host/protocol"
	"muster/host/vt"
	"muster/internal/wire"
)

const (
	// redialPause is the time between tries to reach a far session again. While its
	// machine is known to be silent, a try goes no further than this process.
	redialPause = 100 * time.Millisecond
	// droppedNoticeTime is how long a notice of dropped keys stands before the screen comes back.
	droppedNoticeTime = time.Second

	// lastLine takes the cursor there, from whatever state a session has left the terminal in.
	lastLine   = "\x1b[?2026l\x1b[m" + endLink + "\x1b(B\x0f\x1b[?6l\x1b[9999;1H\x1b[2K"
	pasteStart = "\x1b[200~"
)

// found is what became of a session that was out of reach: a connection, or else any farewell.
type found struct {
	conn     *protocol.Conn
	farewell []byte
}

// comeBack says that a far session is out of reach, and tries it until it answers, has
// ended or is left. It reports whether there is a connection again. Keys are dropped meanwhile.
func (b *bridge) comeBack(out io.Writer) (back bool, farewell []byte) {
	b.conn.Load().Close() // a key may be waiting to be written
	b.mu.Lock()
	b.broken = true
	leaving := b.gone
	b.mu.Unlock()
	if leaving {
		return false, nil
	}

	reached := make(chan found)
	go b.redial(reached)
	var readable <-chan time.Time // set while a notice of dropped keys is too new to be replaced
	for told := false; ; {
		if dropped := b.unanswered.Load(); !told {
			b.notice(out, dropped)
			if told = dropped; told {
				readable = time.After(droppedNoticeTime)
			}
		}
		ready := reached
		if readable != nil {
			ready = nil
		}
		select {
		case <-b.dropped:
		case <-readable:
			readable = nil
		case <-b.over:
			_, _ = io.WriteString(out, lastLine) // a terminal that is gone needs no clearing
			return false, nil
		case session := <-ready:
			back = session.conn != nil && b.resume(session.conn)
			_, _ = io.WriteString(out, lastLine) // the next write notices a terminal that is gone
			if back {
				_, _ = io.WriteString(out, vt.Reset+askForColors) // for the painting with which every attach begins
			}
			return back, session.farewell
		}
	}
}

func (b *bridge) notice(out io.Writer, dropped bool) {
	text := " " + board.Plain(b.viewer.Hosts.Machine()) + " is out of reach. Keys are dropped until it is back; "
	if dropped {
		text = " " + board.Plain(b.viewer.Hosts.Machine()) + " is out of reach. What you typed was dropped; "
	}
	text = ansi.Truncate(text+b.viewer.Leaving.DetachKey()+" detaches. ", max(b.terminal.Size().Cols-1, 1), "…")
	_, _ = io.WriteString(out, lastLine+"\x1b[7m"+text+"\x1b[m") // the next write notices a terminal that is gone
}

func (b *bridge) redial(reached chan<- found) {
	for {
		select {
		case <-b.over:
			return
		case <-time.After(redialPause):
		}
		conn, err := b.viewer.open(b.viewer.attachRequest(b.terminal))
		session := found{conn: conn}
		if errors.Is(err, ErrEnded) {
			session.farewell = b.viewer.paintEnd()
		} else if err != nil {
			continue
		}
		select {
		case reached <- session:
		case <-b.over:
			if conn != nil {
				conn.Close()
			}
		}
		return
	}
}

// resume takes keys again, unless the attach is over.
func (b *bridge) resume(conn *protocol.Conn) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.gone {
		conn.Close()
		return false
	}
	b.conn.Store(conn)
	b.broken, b.torn = false, true
	b.unanswered.Store(false)
	_ = conn.Send(protocol.FrameResize, b.terminal.Size()) // it may have changed since the request
	return true
}

// stamp begins the frames of some input. It lets a far host drop what the link has held up.
func (b *bridge) stamp(frames []byte) []byte {
	if !b.viewer.far() {
		return frames
	}
	var digits [20]byte
	return wire.AppendFrame(frames, protocol.FrameTyped, strconv.AppendInt(digits[:0], time.Now().UnixMilli(), 10))
}

// withheld reports whether a piece of input must not go to a far session.
func (b *bridge) withheld(piece keys.Piece) bool {
	// The rest of a paste whose start was dropped would arrive as keys.
	b.torn = b.torn && piece.Kind == keys.Pasted && string(piece.Bytes) != pasteStart
	if piece.Kind == keys.Report { // only one of focus, the mouse or a key has been asked for
		return b.broken || len(piece.Bytes) > 1 && piece.Bytes[1] != '['
	}
	b.unanswered.Store(true)
	if b.broken {
		select {
		case b.dropped <- struct{}{}:
		default:
		}
	}
	return b.broken || b.torn
}
