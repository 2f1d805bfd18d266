package viewer

import (
	"io"
	"strings"
	"time"

	"muster/host/keys"
	"muster/host/protocol"
	"muster/internal/rawio"
	"muster/internal/wire"
)

// read stops at a detach key. What follows that is for the shell or the board.
func (b *bridge) read(input io.Reader) {
	b.splitter.Leaving = b.viewer.Leaving
	input = rawio.StopAfter(input, b.terminal.In.Fd(), b.viewer.Leaving.Ends())
	for buffer, gone := make([]byte, 16<<10), false; !gone; {
		n, err := input.Read(buffer)
		if err != nil {
			b.askToLeave()
			return
		}
		b.mu.Lock()
		b.pass(b.split(buffer[:n]))
		gone = b.gone
		b.mu.Unlock()
	}
}

// split knows a sequence whose start has been passed on already, and returns only the rest of that.
func (b *bridge) split(input []byte) []keys.Piece {
	start := b.flushed
	b.flushed = nil
	if start == nil || !keys.Continues(start, input) {
		return b.splitter.Split(input)
	}
	pieces := append(b.splitter.Split(append(start, input...)), b.splitter.Flush()...)
	pieces[0].Bytes = pieces[0].Bytes[min(len(start), len(pieces[0].Bytes)):]
	return pieces
}

func (b *bridge) askToLeave() {
	select {
	case b.leaving <- struct{}{}:
	default:
	}
}

// pass forwards keys, and sees to it that what is still held does not wait for ever.
func (b *bridge) pass(pieces []keys.Piece) {
	if b.patience != nil {
		b.patience.Stop()
		b.patience = nil
	}
	b.gone = b.gone || !b.forward(pieces)
	if b.gone {
		b.askToLeave()
		return
	}
	wait := b.splitter.Patience()
	if wait == 0 {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(wait, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.patience == timer {
			pieces := b.splitter.Flush()
			b.flushed = pieces[0].Bytes
			b.pass(pieces)
		}
	})
	b.patience = timer
}

// forward sends input to the session, and reports false at a detach key.
func (b *bridge) forward(pieces []keys.Piece) (staying bool) {
	input := make([]byte, 0, 32) // a key needs no allocation
	staying = true
	for _, piece := range pieces {
		if piece.Kind == keys.Next {
			b.left = ErrNext
		}
		if piece.Kind == keys.Detach || b.left != nil {
			staying = false
			break
		}
		taken := piece.Kind == keys.Report && b.takeColor(string(piece.Bytes))
		if !taken && (!b.viewer.far() || !b.withheld(piece)) {
			input = append(input, piece.Bytes...)
		}
	}
	if len(input) > 0 {
		b.frames = wire.AppendFrame(b.stamp(b.frames[:0]), protocol.FrameInput, input)
		_ = b.conn.Load().WriteFrames(b.frames) // show notices a lost host
	}
	return staying
}

// takeColor keeps the terminal's answers to [askForColors] from the session,
// which gets its answers from the host.
func (b *bridge) takeColor(report string) bool {
	report = strings.TrimRight(report, "\a\x1b\\")
	if color, ok := strings.CutPrefix(report, "\x1b]10;"); ok {
		b.colors.Foreground = color
		return true
	}
	color, ok := strings.CutPrefix(report, "\x1b]11;")
	if ok {
		b.colors.Background = color
		// Without them the session only keeps the colours that it had.
		_ = b.conn.Load().Send(protocol.FrameColors, b.colors)
		if colors := b.colors; b.viewer.far() {
			go func() { _ = b.viewer.Hosts.RememberColors(colors) }() // no key waits for the link
		} else {
			_ = b.viewer.Hosts.RememberColors(colors)
		}
	}
	return ok
}
