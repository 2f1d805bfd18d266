package viewer

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"muster/board"
	"muster/host/protocol"
	"muster/internal/wire"
)

const patience = 20 * time.Second

// attached is a bridge between a PTY and a host that the test plays.
type attached struct {
	*testing.T
	keyboard, tty *os.File
	host          *protocol.Conn
	resized       chan os.Signal
	ended         chan error
}

// withEitherStreams runs a test on a terminal that can be opened again, and on one that cannot.
func withEitherStreams(t *testing.T, test func(*attached)) {
	for name, open := range map[string]func(Terminal) (streams, error){"reopened": Terminal.streams, "shared": Terminal.share} {
		t.Run(name, func(t *testing.T) {
			keyboard, tty, err := pty.Open()
			if err != nil {
				t.Fatal(err)
			}
			defer keyboard.Close()
			defer tty.Close()
			near, far := net.Pipe()
			defer far.Close()
			a := &attached{T: t, keyboard: keyboard, tty: tty, host: framed(far), resized: make(chan os.Signal), ended: make(chan error, 1)}
			a.check(far.SetDeadline(time.Now().Add(patience)))
			_, err = term.MakeRaw(int(tty.Fd()))
			a.check(err)
			terminal := Terminal{In: tty, Out: tty}
			streams, err := open(terminal)
			a.check(err)
			leaving, err := DetachKeys(filepath.Join(t.TempDir(), "none.toml"))
			a.check(err)
			b := newBridge(Viewer{Hosts: endedHosts{}, Leaving: leaving}, terminal, framed(near), a.resized)
			var running sync.WaitGroup
			running.Go(func() {
				err := b.run(streams)
				streams.close()
				a.ended <- err
			})
			defer func() { far.Close(); running.Wait() }() // before the terminal is closed
			a.press("a")
			a.expectFrame(protocol.FrameInput, "a")
			test(a)
		})
	}
}

// endedHosts has a session that ended with some words on its screen.
type endedHosts struct{ Local }

func (endedHosts) LastScreen(board.SessionID, bool) (protocol.Screen, error) {
	return protocol.Screen{Rows: []string{"its last words"}, Final: true}, nil
}

func framed(socket net.Conn) *protocol.Conn {
	return &protocol.Conn{Conn: wire.New(socket, wire.MaxRequest), Socket: socket}
}

func (a *attached) check(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a *attached) press(keys string) {
	a.Helper()
	_, err := a.keyboard.WriteString(keys)
	a.check(err)
}

func (a *attached) expectFrame(kind wire.Type, payload string) {
	a.Helper()
	if gotKind, got, err := a.host.Read(); err != nil || gotKind != kind || string(got) != payload {
		a.Fatalf("the host got frame %d with %q, want %d with %q: %v", gotKind, got, kind, payload, err)
	}
}

func (a *attached) expectEnd(want error) {
	a.Helper()
	select {
	case err := <-a.ended:
		if !errors.Is(err, want) {
			a.Fatalf("the attach ended with %v, want %v", err, want)
		}
	case <-time.After(patience):
		a.Fatal("the attach did not end")
	}
}

// expectLeft checks what the next program to read the terminal gets.
func (a *attached) expectLeft(want string) {
	a.Helper()
	a.press(".")
	var got []byte
	for key := []byte{0}; key[0] != '.'; got = append(got, key...) {
		_, err := io.ReadFull(a.tty, key)
		a.check(err)
	}
	if string(got) != want+"." {
		a.Errorf("the next reader got %q, want %q", got, want+".")
	}
}

func TestKeysTypedWhileTheHostSaysGoodbyeAreLeftInTheTerminal(t *testing.T) {
	withEitherStreams(t, func(a *attached) {
		a.press("\x11")
		a.expectFrame(protocol.FrameLeave, "")
		a.press("ls\r")
		a.expectEnd(nil) // once it has given up on the host, and so had time to read them
		a.expectLeft("ls\r")
	})
}

func TestKeysThatArriveWithTheDetachKeyAreLeftInTheTerminal(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux reads key by key")
	}
	for _, detach := range []string{"\x11", "\x1c", "\x1b[113;5u", "\x1b[27;5;113~"} {
		withEitherStreams(t, func(a *attached) {
			a.press("日本" + detach + "ls\r")
			a.expectFrame(protocol.FrameInput, "日本")
			a.expectFrame(protocol.FrameLeave, "")
			a.check(a.host.Write(protocol.FrameLeave, nil))
			a.expectEnd(nil)
			a.expectLeft("ls\r")
		})
	}
}

func TestNothingReadsTheTerminalOnceTheSessionHasEnded(t *testing.T) {
	withEitherStreams(t, func(a *attached) {
		a.check(a.host.Close())
		a.expectEnd(ErrEnded)
		a.press("ls\r")
		a.expectLeft("ls\r")
	})
}

func TestASignalEndsAnAttachWhoseHostTakesNothing(t *testing.T) {
	withEitherStreams(t, func(a *attached) {
		a.resized <- syscall.SIGWINCH
		a.check(syscall.Kill(os.Getpid(), syscall.SIGTERM))
		a.expectEnd(nil)
	})
}

func TestADetachKeyWhoseEscapeHasGoneAheadStillDetaches(t *testing.T) {
	withEitherStreams(t, func(a *attached) {
		a.press("\x1b")
		a.expectFrame(protocol.FrameInput, "\x1b")
		a.press("[<0;1;1M")
		a.expectFrame(protocol.FrameInput, "[<0;1;1M")
		a.press("\x1b")
		a.expectFrame(protocol.FrameInput, "\x1b")
		a.press("[113;5u")
		a.expectFrame(protocol.FrameLeave, "")
		a.check(a.host.Write(protocol.FrameLeave, nil))
		a.expectEnd(nil)
	})
}

func TestTheStartOfASequenceOrACharacterWaitsForItsRest(t *testing.T) {
	withEitherStreams(t, func(a *attached) {
		for start, rest := range map[string]string{"\x1b[<0;1": "0;5M", "\xe6\x97": "\xa5"} {
			a.press("x" + start)
			a.expectFrame(protocol.FrameInput, "x")
			a.press(rest)
			a.expectFrame(protocol.FrameInput, start+rest)
		}
	})
}

func TestATerminalThatMissedTheFarewellIsGivenTheLastScreen(t *testing.T) {
	withEitherStreams(t, func(a *attached) {
		a.check(a.host.Close())
		a.expectEnd(ErrEnded)
		for shown, b := "", []byte{0}; !strings.Contains(shown, "its last words"); shown += string(b) {
			if _, err := a.keyboard.Read(b); err != nil || strings.HasSuffix(shown+string(b), RestoreTitle) {
				a.Fatalf("it was shown %q: %v", shown, err)
			}
		}
	})
}
