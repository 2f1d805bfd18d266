package host

import (
	"io"
	"os"
	"os/exec"

	creack "github.com/creack/pty"
	"golang.org/x/sys/unix"

	"muster/board"
	"muster/internal/rawio"
)

// pty is the master side. It does not block a thread while it waits.
type pty struct {
	stream io.ReadWriter
	fd     int
}

func startOnPTY(cmd *exec.Cmd, size board.Size) (*pty, error) {
	master, err := creack.StartWithSize(cmd, &creack.Winsize{Cols: uint16(size.Cols), Rows: uint16(size.Rows)})
	if err != nil {
		return nil, err
	}
	defer master.Close()
	fd, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		return nil, err
	}
	return &pty{stream: rawio.Wrap(os.NewFile(uintptr(fd), "pty")), fd: fd}, nil
}

func (p *pty) resize(size board.Size) error {
	return unix.IoctlSetWinsize(p.fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(size.Cols), Row: uint16(size.Rows)})
}

// foreground returns the process group that has the terminal, or zero.
func (p *pty) foreground() int {
	group, err := unix.IoctlGetInt(p.fd, unix.TIOCGPGRP)
	if err != nil {
		return 0
	}
	return group
}

// canonical reports whether the kernel is collecting input into lines.
func (p *pty) canonical() bool {
	settings, err := unix.IoctlGetTermios(p.fd, getTermios)
	return err == nil && settings.Lflag&unix.ICANON != 0
}
