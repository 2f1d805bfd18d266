package host

import (
	"strconv"
	"sync/atomic"
	"time"

	"muster/host/protocol"
)

const (
	// maxUntaken bounds the output on its way to a far terminal. Any other session's keys may wait behind that much.
	maxUntaken = 256 << 10
	// maxFarRate is in bytes a second. Nobody can read more, and a quick link would spend whole cores on encrypting it.
	maxFarRate = 8 << 20
	// maxPart is how much is sent at once.
	maxPart = 16 << 10
	// maxFarSilence is how long a far terminal may say nothing, before its link counts as dead.
	maxFarSilence = 5 * protocol.TakenInterval
)

// pace keeps a flood from filling a far terminal's link. One goroutine sends, and one other listens.
type pace struct {
	conn *protocol.Conn
	// left and ended each lift the limits, since what is still to be sent is then the last.
	left, ended <-chan struct{}

	sent int64
	// due is when maxFarRate has paid for what was sent.
	due time.Time

	taken atomic.Int64
	wake  wake
	// renewed is when the deadline for silence was last put off.
	renewed time.Time
}

// send writes output in parts, each once there is room for it.
func (p *pace) send(output []byte) error {
	for len(output) > 0 {
		part, kind := output, protocol.FrameOutput
		if len(part) > maxPart {
			part, kind = part[:maxPart], protocol.FramePart
		}
		p.awaitRoom(len(part))
		if err := p.conn.Write(kind, part); err != nil {
			return err
		}
		output = output[len(part):]
		p.rest(len(part))
	}
	return nil
}

func (p *pace) awaitRoom(n int) {
	for p.sent += int64(n); p.sent-p.taken.Load() > maxUntaken; {
		select {
		case <-p.wake:
		case <-p.left:
			return
		case <-p.ended:
			return
		}
	}
}

// rest pauses once a part's worth has been sent too soon.
func (p *pace) rest(n int) {
	const perByte = time.Second / maxFarRate
	now := time.Now()
	if p.due.Before(now) {
		p.due = now
	}
	if p.due = p.due.Add(time.Duration(n) * perByte); p.due.Sub(now) >= maxPart*perByte {
		time.Sleep(p.due.Sub(now))
	}
}

// took takes a [protocol.FrameTaken].
func (p *pace) took(count []byte) {
	if taken, err := strconv.ParseInt(string(count), 10, 64); err == nil {
		p.taken.Store(taken)
		p.wake.up()
	}
}

// expect comes before each read. It seldom moves the deadline, which would cost every key some time.
func (p *pace) expect(now time.Time) {
	if now.Sub(p.renewed) > protocol.TakenInterval/2 {
		p.renewed = now
		_ = p.conn.Socket.SetReadDeadline(now.Add(maxFarSilence)) // it fails only if the read will
	}
}
