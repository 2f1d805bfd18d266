package main

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// A drain is this program, reading a session's PTY and discarding it all. What
// that costs is the kernel's share, which no emulator can save.

const drainArgument = "drain"

// drains is a [keeper] with a drain for each session.
type drains map[string]*exec.Cmd

func (d drains) start(session string, argv []string) {
	d[session] = exec.Command(must(os.Executable()), append([]string{drainArgument}, argv...)...)
	check(d[session].Start())
}

func (d drains) server(session string) int { return d[session].Process.Pid }

// close hangs up on the guests too.
func (d drains) close() {
	for _, cmd := range d {
		check(cmd.Process.Kill())
		_ = cmd.Wait() // it reports the kill
	}
}

func beDrain(argv []string) {
	runtime.GOMAXPROCS(1)
	master := must(pty.StartWithSize(exec.Command(argv[0], argv[1:]...), &pty.Winsize{Cols: cols, Rows: rows}))
	defer master.Close()
	fd := int(master.Fd())
	check(unix.SetNonblock(fd, false))
	// The buffer begins with the end of the read before, since a guest's query may come in two.
	const kept = len(askPosition)
	for buffer := make([]byte, 32<<10); ; {
		n := must(unix.Read(fd, buffer[kept:]))
		copy(buffer, buffer[n:n+kept])
		if bytes.HasPrefix(buffer, []byte(askPosition)) {
			must(master.WriteString("\x1b[1;1R"))
		}
	}
}
