package sshd

import (
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// line is the network between clients and a server.
type line struct {
	serving            sync.WaitGroup
	connections, bytes atomic.Int64
	delay              atomic.Int64

	mu       sync.Mutex
	cuts     []context.CancelFunc
	refusing bool
	// restored is closed when a stall ends, and nil if there is none.
	restored chan struct{}
}

// Connections counts those that have been made so far, and Bytes what they have carried.
func (l *line) Connections() int { return int(l.connections.Load()) }
func (l *line) Bytes() int64     { return l.bytes.Load() }

// Delay adds a time to each direction.
func (l *line) Delay(d time.Duration) { l.delay.Store(int64(d)) }

// Cut ends the open connections, and loses what was on its way.
func (l *line) Cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, cut := range l.cuts {
		cut()
	}
	l.cuts = nil
}

// Refuse is Cut, and closes new connections too, until Restore.
func (l *line) Refuse() {
	l.mu.Lock()
	l.refusing = true
	l.mu.Unlock()
	l.Cut()
}

// Stall carries nothing until Restore, and tells neither side.
func (l *line) Stall() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.restored == nil {
		l.restored = make(chan struct{})
	}
}

// Restore ends Stall and Refuse.
func (l *line) Restore() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.restored != nil {
		close(l.restored)
	}
	l.restored, l.refusing = nil, false
}

// carry joins a connection to a program's input and output.
func (l *line) carry(conn net.Conn, argv []string) {
	defer conn.Close()
	l.connections.Add(1)
	ctx, cut := context.WithCancel(context.Background())
	defer cut()
	l.mu.Lock()
	refusing := l.refusing
	l.cuts = append(l.cuts, cut)
	l.mu.Unlock()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Dir = []string{"PATH=" + os.Getenv("PATH")}, "/"
	if refusing {
		return
	}
	in, _ := cmd.StdinPipe() // if either fails, so does Start
	out, _ := cmd.StdoutPipe()
	if cmd.Start() != nil {
		return
	}
	go func() { l.pass(ctx, in, conn); cut() }()
	go func() { l.pass(ctx, conn, out); cut() }()
	<-ctx.Done()
	conn.Close()
	in.Close()
	out.Close()
	_ = cmd.Wait() // its log says how it went
}

func (l *line) pass(ctx context.Context, to io.Writer, from io.Reader) {
	type packet struct {
		data []byte
		due  time.Time
	}
	onTheWay := make(chan packet, 256)
	go func() {
		defer close(onTheWay)
		for buffer := make([]byte, 32<<10); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			select {
			case onTheWay <- packet{append([]byte{}, buffer[:n]...), time.Now().Add(time.Duration(l.delay.Load()))}:
			case <-ctx.Done():
				return
			}
		}
	}()
	for p := range onTheWay {
		time.Sleep(time.Until(p.due))
		l.mu.Lock()
		restored := l.restored
		l.mu.Unlock()
		if restored != nil {
			select {
			case <-restored:
			case <-ctx.Done():
				return
			}
		}
		l.bytes.Add(int64(len(p.data)))
		if _, err := to.Write(p.data); err != nil {
			return
		}
	}
}
