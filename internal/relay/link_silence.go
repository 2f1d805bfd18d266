package relay

import (
	"io"
	"time"
)

// Heard takes a sign of life that has come beside the link, over the same connection.
func (l *Link) Heard() {
	select {
	case l.heard <- struct{}{}:
	default:
	}
}

// Drain waits until the far side has what has been sent over the connection, or for as long as a ping may take.
func (l *Link) Drain() { _, _ = l.session.Ping() } // watch notices a silence

// watch closes the link if nothing at all comes after a ping. On a slow line the
// answer itself may wait long behind other output.
func (l *Link) watch() {
	for {
		select {
		case <-time.After(keepAlive):
		case <-l.Done():
			return
		}
		select {
		case <-l.heard:
		default:
		}
		go l.Drain()
		select {
		case <-l.heard:
		case <-time.After(pingTimeout):
			l.Close()
		case <-l.Done():
		}
	}
}

// listened is a link's own stream.
type listened struct {
	io.ReadWriteCloser
	link *Link
}

func (s listened) Read(b []byte) (int, error) {
	defer s.link.Heard()
	return s.ReadWriteCloser.Read(b)
}
