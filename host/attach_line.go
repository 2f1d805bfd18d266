package host

import (
	"net"
	"strconv"
	"sync/atomic"
	"time"

	"muster/host/protocol"
	"muster/host/vt"
)

const (
	// maxUntaken bounds the output on its way to a far terminal. Any other session's keys may wait behind that much.
	maxUntaken = 256 << 10
	// maxFarRate is in bytes a second. Nobody can read more, and a quick link would spend whole cores on encrypting it.
	maxFarRate = 8 << 20
	// maxFarHistory bounds the scrollback that it is given first. It shows nothing until all of that has come.
	maxFarHistory = 4 << 20
	// maxPart is how much is sent to it at once.
	maxPart = 16 << 10
	// maxFarSilence is how long it may say nothing, before its link counts as dead. It spans several of [protocol.TakenInterval].
	maxFarSilence = 20 * time.Second

	timePerByte = time.Second / maxFarRate
)

// line is the connection to an attached terminal. It keeps a flood from filling a far one's link.
// One goroutine at a time may send or offer, while one other listens.
type line struct {
	*protocol.Conn
	paced bool
	// left is closed once the terminal sends no more.
	left chan struct{}
	// ended lifts maxUntaken for the session's last output.
	ended <-chan struct{}

	sent int64
	// due is when maxFarRate has paid for what was sent.
	due time.Time

	taken atomic.Int64
	room  wake
	// renewed is when the deadline for silence was last put off.
	renewed time.Time
}

func (l *line) snapshot(screen *vt.Terminal) []byte {
	if l.paced {
		return screen.SnapshotWithin(maxFarHistory)
	}
	return screen.Snapshot()
}

func (l *line) send(output []byte) error {
	if !l.paced {
		return l.Write(protocol.FrameOutput, output)
	}
	for len(output) > 0 {
		part, kind := output, protocol.FrameOutput
		if len(part) > maxPart {
			part, kind = part[:maxPart], protocol.FramePart
		}
		if !l.awaitRoom(len(part)) {
			return net.ErrClosed // a terminal that has left resets itself, and wants no more of a flood on its link
		}
		if err := l.Write(kind, part); err != nil {
			return err
		}
		output = output[len(part):]
		if early := l.count(len(part)); early >= maxPart*timePerByte {
			time.Sleep(early)
		}
	}
	return nil
}

// offer sends an echo if that takes no waiting, and reports whether it has.
func (l *line) offer(output []byte) bool {
	if l.paced && (!l.hasRoom(len(output)) || time.Until(l.due) > 0) || !l.Offer(protocol.FrameOutput, output) {
		return false
	}
	l.count(len(output))
	return true
}

// count notes what has been sent, and returns by how much that is ahead of maxFarRate.
func (l *line) count(n int) (early time.Duration) {
	now := time.Now()
	early = max(l.due.Sub(now), 0) + time.Duration(n)*timePerByte
	l.sent, l.due = l.sent+int64(n), now.Add(early)
	return early
}

func (l *line) hasRoom(n int) bool { return l.sent+int64(n)-l.taken.Load() <= maxUntaken }

// awaitRoom reports false if the terminal has left instead.
func (l *line) awaitRoom(n int) bool {
	for !l.hasRoom(n) {
		select {
		case <-l.room:
		case <-l.left:
			return false
		case <-l.ended:
			return true
		}
	}
	return true
}

// took takes a [protocol.FrameTaken].
func (l *line) took(count []byte) {
	if taken, err := strconv.ParseInt(string(count), 10, 64); err == nil {
		l.taken.Store(taken)
		l.room.up()
	}
}

// expect comes before each read. It seldom moves the deadline, which would cost every key some time.
func (l *line) expect(now time.Time) {
	if l.paced && now.Sub(l.renewed) > protocol.TakenInterval/2 {
		l.renewed = now
		_ = l.Socket.SetReadDeadline(now.Add(maxFarSilence)) // it fails only if the read will
	}
}
