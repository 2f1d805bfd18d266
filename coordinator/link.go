package coordinator

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"time"

	"muster/board"
	"muster/host/journal"
	"muster/host/protocol"
	"muster/internal/crash"
	"muster/internal/proc"
)

const (
	// maxOrders bounds the orders that wait for one host. Past it they are
	// dropped with the connection, and the next one repeats those that stand.
	maxOrders = 64
	// The pause between tries at a host that does not answer doubles between these.
	minRedial = 2 * time.Millisecond
	maxRedial = 2 * time.Second
)

// link is the coordinator's end of one session, from before it has a host until
// that host is gone and its whole journal is stored.
type link struct {
	c       *coordinator
	view    *board.View // as it stood when the link was made
	session board.SessionID
	cursor  int64
	spawned bool
	// host is for the loop's goroutine alone.
	host proc.Watch

	orders   chan board.Order
	overflow chan struct{}
	// doubts holds at most one wish for a probe.
	doubts chan struct{}
	// worked holds at most one wish for a count of tokens.
	worked chan struct{}
	// stopping is closed once the host has been ordered to stop.
	stopping chan struct{}
}

// follow links a view's latest session, unless it is linked already.
func (c *coordinator) follow(v *board.View) {
	if c.links[v.SessionID()] != nil {
		return
	}
	c.noteContained(v)
	l := &link{
		c: c, view: v, session: v.SessionID(), cursor: v.Session.Cursor,
		orders: make(chan board.Order, maxOrders), overflow: make(chan struct{}, 1),
		doubts: make(chan struct{}, 1), worked: make(chan struct{}, 1), stopping: make(chan struct{}),
	}
	if v.Session.Life == board.Stopping {
		close(l.stopping)
		l.doubt()
	}
	c.links[l.session] = l
	c.work(func() { c.persist(func() error { l.run(); return nil }) })
}

// instruct never waits.
func (l *link) instruct(order board.Order) {
	if order.Kind == board.OrderStop && !l.isStopping() {
		close(l.stopping)
	}
	l.doubt()
	select {
	case l.orders <- order:
	default:
		select {
		case l.overflow <- struct{}{}:
		default:
		}
	}
}

// run goes by the session's lock, which a host holds for exactly as long as it lives.
func (l *link) run() {
	ctx, cancel := context.WithCancel(l.c.life)
	defer cancel()
	go survive(func() { l.probeOnDoubt(ctx) })
	go survive(func() { l.countOnWork(ctx) })
	paths := l.c.home.Session(l.session)
	for pause := minRedial; l.c.life.Err() == nil; {
		lock, err := lockSession(paths)
		switch {
		case errors.Is(err, errHosted):
			if socket, err := l.c.home.Dial(paths.Socket); err != nil {
				journal.AskHostToRebind(paths)
			} else if l.exchange(socket) {
				pause = minRedial
			}
			l.c.pause(pause)
			pause = min(2*pause, maxRedial)
			continue
		case err == nil && l.needsHost():
			l.spawned = true
			err = spawn(l.c.home, l.view, lock)
			lock.Close()
			if err == nil {
				continue
			}
		case err == nil:
			lock.Close()
		}
		if l.reportGone(err) {
			return
		}
		l.c.pause(maxRedial)
	}
}

// needsHost reports whether the session has yet to be given its one host. A host
// makes its journal before it starts anything.
func (l *link) needsHost() bool {
	_, err := os.Stat(l.c.home.Session(l.session).Journal())
	return l.view.Session.Life == board.Launching && !l.spawned && errors.Is(err, os.ErrNotExist)
}

// exchange takes in records and sends orders until the connection ends. It
// reports whether the host answered at all.
func (l *link) exchange(socket net.Conn) bool {
	ctx, cancel := context.WithCancel(l.c.life)
	defer cancel()
	context.AfterFunc(ctx, func() { socket.Close() })
	conn, err := protocol.Open(socket, protocol.Request{Op: protocol.OpControl, Cursor: l.cursor})
	if err != nil {
		l.doubt()
		return false
	}
	l.markAnswering()
	stored := make(chan int64, 1)
	go survive(func() { defer cancel(); l.sendOrders(ctx, conn, stored) })

	// What the host did meanwhile comes first: it may settle the orders that
	// would otherwise be repeated.
	for connected := false; ; connected = true {
		var records []board.Record
		if conn.Receive(protocol.FrameRecords, &records) != nil || l.observe(records) != nil {
			return connected
		}
		if !connected && l.c.tell(board.Connected{Session: l.session}) != nil {
			return false
		}
		select {
		case <-stored: // a cursor that has not been sent yet is out of date
		default:
		}
		stored <- l.cursor
	}
}

// sendOrders also tells the host how much of its journal is stored.
func (l *link) sendOrders(ctx context.Context, conn *protocol.Conn, stored <-chan int64) {
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	for err := error(nil); err == nil; {
		select {
		case order := <-l.orders:
			if order.Kind == board.OrderOffer {
				crash.At(crash.BeforeOffer)
			}
			err = conn.Send(protocol.FrameOrder, order)
			if order.Kind == board.OrderOffer {
				crash.At(crash.AfterOffer)
			}
		case cursor := <-stored:
			err = conn.Send(protocol.FrameStored, cursor)
		case <-l.overflow:
			return
		case <-ctx.Done():
			return
		}
	}
}

// reportGone takes in the rest of a dead host's journal, and only then says that the
// host is gone. It reports false if the journal cannot be read just now.
func (l *link) reportGone(cause error) bool {
	paths := l.c.home.Session(l.session)
	records, err := journal.Read(paths.Journal())
	if err != nil {
		slog.Error("cannot read a journal", "session", l.session, "error", err)
		return false
	}
	gone := board.HostGone{Session: l.session}
	switch {
	case len(records) > 0 || l.view.Session.Life != board.Launching:
	case cause != nil:
		gone.Error = "cannot start a host: " + cause.Error()
	case l.spawned:
		gone.Error = fmt.Sprintf("the host ended at once; see %s", paths.Log())
	}
	err = l.observe(records)
	if gone.Partial = errors.Is(err, errFault); err == nil || gone.Partial {
		l.c.insist(gone)
	}
	return true
}
