package viewer

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/term"

	"muster/board"
	"muster/host/keys"
	"muster/host/palette"
	"muster/host/protocol"
	"muster/host/vt"
	"muster/internal/rawio"
	"muster/internal/wire"
)

const (
	// leaveTimeout bounds the wait for a host's last frame after a detach.
	leaveTimeout = 2 * time.Second

	askForColors = "\x1b]10;?\x1b\\\x1b]11;?\x1b\\"
)

// ErrNext means that the person has left for the next session that needs them.
var ErrNext = errors.New("on to the next session")

// Attach gives a terminal to the session until the person detaches, or until
// the session ends, when it returns [ErrEnded]. Either way the terminal is as
// it was, and nothing is left reading from it. A far session that goes out of
// reach is waited for, and then painted again.
func (v Viewer) Attach(t Terminal) error {
	if v.Hosts.Inside() == v.Session.View {
		return board.Refuse(board.Invalid, "this is already inside %s; a session cannot show itself", v.Session.View)
	}
	if err := t.Check(); err != nil {
		return err
	}
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH) // before the size is read, so that no change is missed
	defer signal.Stop(resized)
	conn, err := v.open(v.attachRequest(t))
	if err != nil {
		return err
	}
	defer conn.Close()
	cooked, err := term.MakeRaw(int(t.In.Fd()))
	if err != nil {
		return err
	}
	defer func() { _ = term.Restore(int(t.In.Fd()), cooked) }() // a terminal that is gone needs no restoring
	streams, err := t.streams()
	if err != nil {
		return err
	}
	defer streams.close()
	streams.out = palette.Of(os.Environ()).Writer(streams.out)
	// With more, every key would first wake a second thread to look for work.
	runtime.GOMAXPROCS(1)
	defer runtime.SetDefaultGOMAXPROCS()

	return newRelay(v, t, conn, resized).run(streams)
}

func (v Viewer) attachRequest(t Terminal) protocol.Request {
	request := protocol.Request{Op: protocol.OpAttach, Size: t.Size()}
	if v.far() {
		request.Sent, request.Paced = time.Now().UnixMilli(), true
	} else {
		request.SSHAgent = os.Getenv("SSH_AUTH_SOCK")
	}
	return request
}

// relay carries keys and output for the length of one attach.
type relay struct {
	viewer   Viewer
	terminal Terminal
	// conn is replaced when a far session has come back.
	conn    atomic.Pointer[protocol.Conn]
	resized <-chan os.Signal
	// leaving is woken when the keys or the terminal's end say to leave.
	leaving chan struct{}
	// over is closed once the attach is to end.
	over chan struct{}
	// unanswered is set from a key for a far session until its next output, and dropped
	// is woken by a key that is not sent at all.
	unanswered atomic.Bool
	dropped    chan struct{}

	// Keys are sent by whichever goroutine has them, because waking another
	// would take longer than all the rest. mu guards what follows.
	mu       sync.Mutex
	splitter keys.Splitter
	// patience runs while input is held for its rest.
	patience *time.Timer
	// flushed is what it last gave up on.
	flushed []byte
	frames  []byte
	colors  protocol.Colors
	// gone is set once no more keys are to be sent, and left is what the attach
	// then returns.
	gone bool
	left error
	// broken is set while a far session is out of reach, and torn from then until the next whole key or paste.
	broken, torn bool
}

func newRelay(v Viewer, t Terminal, conn *protocol.Conn, resized <-chan os.Signal) *relay {
	r := &relay{viewer: v, terminal: t, resized: resized, leaving: make(chan struct{}, 1), over: make(chan struct{}), dropped: make(chan struct{}, 1)}
	r.conn.Store(conn)
	return r
}

func (r *relay) run(streams streams) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT)
	defer signal.Stop(signals)

	shown, read, sized := make(chan struct{}), make(chan struct{}), make(chan struct{})
	go func() { defer close(shown); r.show(streams.out) }()
	go func() { defer close(read); r.read(streams.in) }()
	go func() { defer close(sized); r.followSize(shown) }()
	defer func() { r.conn.Load().Close(); <-read; <-sized }() // until both have let go of the terminal

	select {
	case <-shown:
		streams.cancelRead()
		r.conn.Load().Close() // a key may be waiting to be written
		_ = r.leave()         // the session's end comes first
		return ErrEnded
	case <-r.leaving:
	case <-signals:
	}
	streams.cancelRead()
	close(r.over)
	deadline := time.Now().Add(leaveTimeout)
	_ = r.conn.Load().Socket.SetDeadline(deadline) // for a key that is waiting to be written
	left := r.leave()
	if conn := r.conn.Load(); conn.Socket.SetDeadline(deadline) != nil || conn.Write(protocol.FrameLeave, nil) != nil {
		conn.Close()
	}
	<-shown
	return left
}

// followSize has a goroutine of its own, because it can wait behind a paste.
func (r *relay) followSize(until <-chan struct{}) {
	for {
		select {
		case <-r.resized:
			_ = r.conn.Load().Send(protocol.FrameResize, r.terminal.Size()) // show notices a lost host
		case <-until:
			return
		}
	}
}

// leave stops the keys, and returns what the last of them asked for.
func (r *relay) leave() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.gone = true
	return r.left
}

// read stops at a detach key. What follows that is for the shell or the board.
func (r *relay) read(input io.Reader) {
	r.splitter.Leaving = r.viewer.Leaving
	input = rawio.StopAfter(input, r.terminal.In.Fd(), r.viewer.Leaving.Ends())
	for buffer, gone := make([]byte, 16<<10), false; !gone; {
		n, err := input.Read(buffer)
		if err != nil {
			r.askToLeave()
			return
		}
		r.mu.Lock()
		r.pass(r.split(buffer[:n]))
		gone = r.gone
		r.mu.Unlock()
	}
}

// split knows a sequence whose start has been passed on already, and returns only the rest of that.
func (r *relay) split(input []byte) []keys.Piece {
	start := r.flushed
	r.flushed = nil
	if start == nil || !keys.Continues(start, input) {
		return r.splitter.Split(input)
	}
	pieces := append(r.splitter.Split(append(start, input...)), r.splitter.Flush()...)
	pieces[0].Bytes = pieces[0].Bytes[min(len(start), len(pieces[0].Bytes)):]
	return pieces
}

func (r *relay) askToLeave() {
	select {
	case r.leaving <- struct{}{}:
	default:
	}
}

// pass forwards keys, and sees to it that what is still held does not wait for ever.
func (r *relay) pass(pieces []keys.Piece) {
	if r.patience != nil {
		r.patience.Stop()
		r.patience = nil
	}
	r.gone = r.gone || !r.forward(pieces)
	if r.gone {
		r.askToLeave()
		return
	}
	wait := r.splitter.Patience()
	if wait == 0 {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(wait, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.patience == timer {
			pieces := r.splitter.Flush()
			r.flushed = pieces[0].Bytes
			r.pass(pieces)
		}
	})
	r.patience = timer
}

// show copies the session's output to the terminal, and restores the terminal
// when that ends, however it ends.
func (r *relay) show(out io.Writer) {
	restore, far := []byte(vt.Reset), r.viewer.far()
	_, err := io.WriteString(out, SaveTitle+askForColors)
	herald := r.terminal.News.herald(out)
	out = herald
	session := out
	if far {
		session = &drawer{terminal: out}
	}
	for again := err == nil; again; {
		farewell, lost := r.draw(session)
		if farewell != nil {
			restore = farewell
		}
		again = lost && far && r.comeBack(out)
	}
	herald.stop()
	// A terminal that is gone needs no restoring.
	_, _ = session.Write(restore)
	_, _ = io.WriteString(out, RestoreTitle)
}

// draw copies the output of one connection, until its farewell, its loss or the terminal's.
func (r *relay) draw(session io.Writer) (farewell []byte, lost bool) {
	conn := r.conn.Load()
	read := conn.Read
	if r.viewer.far() {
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
			r.unanswered.Store(false)
			if _, err := session.Write(payload); err != nil {
				return nil, false
			}
		}
	}
}

// forward sends input to the session, and reports false at a detach key.
func (r *relay) forward(pieces []keys.Piece) (staying bool) {
	input := make([]byte, 0, 32) // a key needs no allocation
	staying = true
	for _, piece := range pieces {
		if piece.Kind == keys.Next {
			r.left = ErrNext
		}
		if piece.Kind == keys.Detach || r.left != nil {
			staying = false
			break
		}
		taken := piece.Kind == keys.Report && r.takeColor(string(piece.Bytes))
		if !taken && (!r.viewer.far() || !r.withheld(piece)) {
			input = append(input, piece.Bytes...)
		}
	}
	if len(input) > 0 {
		r.frames = wire.AppendFrame(r.stamp(r.frames[:0]), protocol.FrameInput, input)
		_ = r.conn.Load().WriteFrames(r.frames) // show notices a lost host
	}
	return staying
}

// takeColor keeps the terminal's answers to [askForColors] from the session,
// which gets its answers from the host.
func (r *relay) takeColor(report string) bool {
	report = strings.TrimRight(report, "\a\x1b\\")
	if color, ok := strings.CutPrefix(report, "\x1b]10;"); ok {
		r.colors.Foreground = color
		return true
	}
	color, ok := strings.CutPrefix(report, "\x1b]11;")
	if ok {
		r.colors.Background = color
		// Without them the session only keeps the colours that it had.
		_ = r.conn.Load().Send(protocol.FrameColors, r.colors)
		if colors := r.colors; r.viewer.far() {
			go func() { _ = r.viewer.Hosts.RememberColors(colors) }() // no key waits for the link
		} else {
			_ = r.viewer.Hosts.RememberColors(colors)
		}
	}
	return ok
}
