package viewer

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"muster/board"
	"muster/internal/rawio"
)

// SaveTitle and RestoreTitle keep a terminal's own title on its title stack.
const SaveTitle, RestoreTitle = "\x1b[22;0t", "\x1b[23;0t"

// ErrNoTerminal means that input or output is not a terminal.
var ErrNoTerminal = errors.New("this needs a terminal")

// Terminal is a real terminal.
type Terminal struct {
	In, Out *os.File
	// News, if set, is given to the person while they are attached.
	News *News
}

// Check returns [ErrNoTerminal] unless both files are terminals.
func (t Terminal) Check() error {
	if !term.IsTerminal(int(t.In.Fd())) || !term.IsTerminal(int(t.Out.Fd())) {
		return ErrNoTerminal
	}
	return nil
}

// Size returns the terminal's size, or zero if it has none.
func (t Terminal) Size() board.Size {
	cols, rows, err := term.GetSize(int(t.Out.Fd()))
	if err != nil || cols == 0 || rows == 0 {
		return board.Size{}
	}
	return board.Size{Cols: min(cols, board.MaxCols), Rows: min(rows, board.MaxRows)}
}

// streams are a terminal's input and output for the length of an attach.
type streams struct {
	in  io.Reader
	out io.Writer
	// cancelRead ends a read that is waiting, which would steal the next key.
	cancelRead func()
	close      func()
}

// streams are the quick kind where the terminal can be opened again. It cannot
// on macOS, or where it belongs to another user, as after su.
func (t Terminal) streams() (streams, error) {
	if quick, err := t.reopen(); err == nil {
		return quick, nil
	}
	return t.share()
}

// share uses the terminal's own descriptors.
func (t Terminal) share() (streams, error) {
	in, err := cancelreader.NewReader(t.In)
	return streams{in: in, out: t.Out, cancelRead: func() { in.Cancel() }, close: func() { in.Close() }}, err
}

// reopen gets descriptors that do not block. The terminal's own are shared with
// the shell, and must stay as they are.
func (t Terminal) reopen() (streams, error) {
	open := func(f *os.File, access int) (*os.File, error) {
		return os.OpenFile(fmt.Sprintf("/proc/self/fd/%d", f.Fd()), access|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	}
	in, err := open(t.In, os.O_RDONLY)
	if err != nil {
		return streams{}, err
	}
	out, err := open(t.Out, os.O_WRONLY)
	if err != nil {
		return streams{}, errors.Join(err, in.Close())
	}
	return streams{
		in: rawio.Wrap(in), out: rawio.Wrap(out),
		cancelRead: func() { _ = in.SetReadDeadline(time.Now()) }, // fails only once it is closed
		close:      func() { in.Close(); out.Close() },
	}, nil
}
