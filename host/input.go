package host

import (
	"io"
	"strings"
	"sync"
	"time"

	"muster/host/vt"
	"muster/internal/crash"
	"muster/internal/rawio"
)

const (
	// MaxPendingInput bounds the raw input that waits for a program to read it.
	MaxPendingInput = 2 << 20
	// MaxPendingPaste is the same for an attached terminal. That cannot be refused,
	// and while it waits, so does the detach key behind the paste.
	MaxPendingPaste = 32 << 20
)

// input is the one way into the PTY. Each write has it to itself, so no key can
// come between a paste and its Enter.
type input struct {
	pty io.Writer

	mu      sync.Mutex
	changed sync.Cond
	writes  []write
	bytes   int
	// idle is set while run has no write in hand.
	idle bool
}

// write is raw bytes, or else a function that types.
type write struct {
	raw []byte
	run func()
}

func newInput(pty io.Writer) *input {
	in := &input{pty: pty}
	in.changed.L = &in.mu
	return in
}

// add never waits. Those who send raw input look for room first.
func (in *input) add(w write) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.writes, in.bytes = append(in.writes, w), in.bytes+w.cost()
	in.changed.Broadcast()
}

// offer writes a key at once if it can, which is quicker than waking run. It returns what is left to add.
func (in *input) offer(raw []byte) (rest []byte) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.idle || len(in.writes) > 0 {
		return raw
	}
	return raw[rawio.Offer(in.pty, raw):]
}

func (w write) cost() int {
	const overhead = 64
	return len(w.raw) + overhead
}

func (in *input) hasRoom() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.bytes < MaxPendingInput
}

func (in *input) awaitRoom() {
	in.mu.Lock()
	defer in.mu.Unlock()
	for in.bytes >= MaxPendingPaste {
		in.changed.Wait()
	}
}

func (in *input) run() {
	for {
		if w := in.next(); w.run != nil {
			w.run()
		} else {
			_, _ = in.pty.Write(w.raw) // fails only once the program has gone
		}
	}
}

func (in *input) next() write {
	in.mu.Lock()
	defer in.mu.Unlock()
	for in.idle = true; len(in.writes) == 0; {
		in.changed.Wait()
	}
	in.idle = false
	w := in.writes[0]
	in.writes[0] = write{}
	in.writes, in.bytes = in.writes[1:], in.bytes-w.cost()
	in.changed.Broadcast()
	return w
}

// keyboard is the PTY as an adapter uses it, inside a write.
type keyboard struct {
	pty    io.Writer
	pastes bool
	look   func(func(*vt.Terminal))
}

func (k keyboard) Look(read func(*vt.Terminal)) { k.look(read) }
func (k keyboard) Pastes() bool                 { return k.pastes }
func (keyboard) Pause(d time.Duration)          { time.Sleep(d) }

func (k keyboard) Type(keys string) error {
	if text, submits := strings.CutSuffix(keys, "\r"); submits && crash.Armed(crash.BeforeEnter) {
		_, _ = io.WriteString(k.pty, text)
		crash.At(crash.BeforeEnter)
		keys = "\r" // another host has crashed there first
	}
	_, err := io.WriteString(k.pty, keys)
	return err
}
