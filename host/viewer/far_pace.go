package viewer

import (
	"strconv"
	"sync/atomic"
	"time"

	"muster/host/protocol"
	"muster/internal/wire"
)

// paced reads a far host's output, and tells it how much has been taken. Only then does the host send more.
type paced struct {
	conn  *protocol.Conn
	taken atomic.Int64
	// told is what had been taken when tell was last woken.
	told       int64
	tell, over chan struct{}
}

func newPaced(conn *protocol.Conn) *paced {
	p := &paced{conn: conn, tell: make(chan struct{}, 1), over: make(chan struct{})}
	go p.report()
	return p
}

func (p *paced) stop() { close(p.over) }

// report has a goroutine of its own, because it can wait behind a paste.
func (p *paced) report() {
	alive := time.NewTicker(protocol.TakenInterval)
	defer alive.Stop()
	for {
		select {
		case <-p.tell:
		case <-alive.C:
		case <-p.over:
			return
		}
		_ = p.conn.Write(protocol.FrameTaken, strconv.AppendInt(nil, p.taken.Load(), 10)) // read notices a lost host
	}
}

// read returns the next frame, with the parts that came before it.
func (p *paced) read() (kind wire.Type, whole []byte, err error) {
	for kind = protocol.FramePart; kind == protocol.FramePart && err == nil; {
		var part []byte
		if kind, part, err = p.conn.Read(); len(whole)+len(part) > wire.MaxFarResponse {
			return kind, nil, wire.ErrTooLarge
		}
		if kind == protocol.FramePart || kind == protocol.FrameOutput {
			p.take(len(part))
		}
		if whole == nil {
			whole = part
		} else {
			whole = append(whole, part...)
		}
	}
	return kind, whole, err
}

func (p *paced) take(n int) {
	if taken := p.taken.Add(int64(n)); taken-p.told >= protocol.TakenStep {
		p.told = taken
		select {
		case p.tell <- struct{}{}:
		default:
		}
	}
}
