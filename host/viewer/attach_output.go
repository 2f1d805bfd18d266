package viewer

import (
	"io"
	"strings"

	"muster/host/protocol"
	"muster/host/vt"
)

// show copies the session's output to the terminal, and restores the terminal
// when that ends, however it ends.
func (b *bridge) show(out io.Writer) {
	restore, far := []byte(vt.Reset), b.viewer.far()
	_, err := io.WriteString(out, SaveTitle+askForColors)
	herald := b.terminal.News.herald(out)
	out = herald
	session := out
	if far {
		session = &drawer{terminal: out}
	}
	for again := err == nil; again; {
		farewell, lost := b.draw(session)
		if again = lost && far; again {
			again, farewell = b.comeBack(out)
		} else if lost { // a host that has ended does not wait long for a slow terminal
			farewell = b.viewer.paintEnd()
		}
		if farewell != nil {
			restore = farewell
		}
	}
	herald.stop()
	// A terminal that is gone needs no restoring.
	_, _ = session.Write(restore)
	_, _ = io.WriteString(out, RestoreTitle)
}

// draw copies the output of one connection, until its farewell, its loss or the terminal's.
func (b *bridge) draw(session io.Writer) (farewell []byte, lost bool) {
	conn := b.conn.Load()
	read := conn.Read
	if b.viewer.far() {
		paced := newPaced(conn)
		defer paced.stop()
		read = paced.read
	}
	for {
		switch kind, payload, err := read(); {
		case err != nil:
			return nil, true
		case kind == protocol.FrameLeave:
			return payload, false
		case kind == protocol.FrameOutput:
			b.unanswered.Store(false)
			if _, err := session.Write(payload); err != nil {
				return nil, false
			}
		}
	}
}

// paintEnd stands in for a lost farewell. It draws the screen that the session ended with, if that is known.
func (v Viewer) paintEnd() []byte {
	screen, err := v.Hosts.LastScreen(v.Session, false)
	if err != nil || !screen.Final {
		return nil
	}
	// Erasing row by row keeps the stale screen out of the scrollback.
	const erase, next = "\x1b[2K", "\x1b[m\r\n"
	rows := strings.TrimRight(strings.Join(v.checked(screen).Rows, "\n"), "\n")
	return []byte(vt.Reset + "\x1b[H" + erase + strings.ReplaceAll(rows, "\n", next+erase) + next + "\x1b[J")
}
