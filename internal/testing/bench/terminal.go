package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"muster/host/vt"
)

// terminal is a person's terminal. It reads only when asked to, and on the
// asker's thread, so that it adds no waking of its own to a measured time.
type terminal struct {
	cmd    *exec.Cmd
	pty    *os.File
	fd     int
	screen *vt.Terminal
	buffer []byte
}

func openTerminal(cmd *exec.Cmd, cols, rows int) *terminal {
	t := &terminal{cmd: cmd, buffer: make([]byte, 64<<10)}
	t.screen = vt.New(cols, rows, vt.Options{Reply: func(answer []byte) { t.press(string(answer)) }})
	t.pty = must(pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}))
	t.fd = int(t.pty.Fd())
	return t
}

func (t *terminal) close() {
	_ = t.cmd.Process.Signal(syscall.SIGKILL) // it may have ended
	_ = t.cmd.Wait()                          // which says that it was killed
	t.pty.Close()
}

func (t *terminal) press(keys string) { must(unix.Write(t.fd, []byte(keys))) }

func (t *terminal) text() string { return strings.Join(t.screen.Text(), "\n") }

// draw takes in one read, and returns when that arrived. It is false if nothing
// has by the deadline.
func (t *terminal) draw(deadline time.Time) (arrived time.Time, ok bool) {
	for time.Now().Before(deadline) {
		wait := int(time.Until(deadline).Milliseconds()) + 1
		if ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(t.fd), Events: unix.POLLIN}}, wait); ready > 0 {
			n, err := unix.Read(t.fd, t.buffer)
			arrived = time.Now()
			if err != nil {
				check(fmt.Errorf("%s has ended, showing:\n%s", t.cmd, t.text()))
			}
			must(t.screen.Write(t.buffer[:n]))
			return arrived, true
		}
	}
	return arrived, false
}

// await returns the arrival of the output that made a condition true.
func (t *terminal) await(shown func() bool) time.Time {
	for deadline := time.Now().Add(patience); ; {
		arrived, ok := t.draw(deadline)
		if !ok {
			check(fmt.Errorf("gave up waiting for %s, which shows:\n%s", t.cmd, t.text()))
		}
		if shown() {
			return arrived
		}
	}
}

func (t *terminal) awaitText(text string) time.Time {
	return t.await(func() bool { return strings.Contains(t.text(), text) })
}

// watch draws for a while, and returns the arrival of the last output, if any.
func (t *terminal) watch(d time.Duration) (last time.Time) {
	for deadline := time.Now().Add(d); ; {
		arrived, ok := t.draw(deadline)
		if !ok {
			return last
		}
		last = arrived
	}
}
