package viewer

import (
	"errors"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/term"

	"muster/board"
	"muster/host/keys"
	"muster/host/palette"
	"muster/host/protocol"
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

	return newBridge(v, t, conn, resized).run(streams)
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

// bridge carries keys and output for the length of one attach.
type bridge struct {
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

func newBridge(v Viewer, t Terminal, conn *protocol.Conn, resized <-chan os.Signal) *bridge {
	b := &bridge{viewer: v, terminal: t, resized: resized, leaving: make(chan struct{}, 1), over: make(chan struct{}), dropped: make(chan struct{}, 1)}
	b.conn.Store(conn)
	return b
}

func (b *bridge) run(streams streams) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT)
	defer signal.Stop(signals)

	shown, read, sized := make(chan struct{}), make(chan struct{}), make(chan struct{})
	go func() { defer close(shown); b.show(streams.out) }()
	go func() { defer close(read); b.read(streams.in) }()
	go func() { defer close(sized); b.followSize(shown) }()
	defer func() { b.conn.Load().Close(); <-read; <-sized }() // until both have let go of the terminal

	select {
	case <-shown:
		streams.cancelRead()
		b.conn.Load().Close() // a key may be waiting to be written
		_ = b.leave()         // the session's end comes first
		return ErrEnded
	case <-b.leaving:
	case <-signals:
	}
	streams.cancelRead()
	close(b.over)
	deadline := time.Now().Add(leaveTimeout)
	_ = b.conn.Load().Socket.SetDeadline(deadline) // for a key that is waiting to be written
	left := b.leave()
	if conn := b.conn.Load(); conn.Socket.SetDeadline(deadline) != nil || conn.Write(protocol.FrameLeave, nil) != nil {
		conn.Close()
	}
	<-shown
	return left
}

// followSize has a goroutine of its own, because it can wait behind a paste.
func (b *bridge) followSize(until <-chan struct{}) {
	for {
		select {
		case <-b.resized:
			_ = b.conn.Load().Send(protocol.FrameResize, b.terminal.Size()) // show notices a lost host
		case <-until:
			return
		}
	}
}

// leave stops the keys, and returns what the last of them asked for.
func (b *bridge) leave() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.gone = true
	return b.left
}
