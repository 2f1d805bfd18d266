package viewer

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"muster/board"
	"muster/host/protocol"
	"muster/host/vt"
	"muster/internal/wire"
)

func drawn(writes ...string) string {
	var terminal bytes.Buffer
	d := &drawer{terminal: &terminal}
	for _, text := range writes {
		_, _ = d.Write([]byte(text))
	}
	return terminal.String()
}

// asking are sequences that make some terminal answer, read a file or run a program.
var asking = []string{
	"\x1b]52;c;?\a", "\x1b]52;;?\x1b\\", "\x1b]052;c;?\a", "\x1b]5522;type=read;\x1b\\", "\x1b]4;1;?\a", "\x1b]11;?\a", "\x1b]50;?\a",
	"\x1b]1337;ReportVariable=c2Vzc2lvbi5wYXRo\a", "\x1b]1337;RequestUpload=format=tgz\a", "\x1b]9;7;calc\a", "\x1b]7;file:///etc\a", "\x1b]5113;ac=receive\x1b\\",
	"\x1b[21t", "\x1b[6n", "\x1b[c", "\x1b[>q", "\x1b[?u", "\x1b[1;1;1;1;1;1*y", "\x1b[5i", "\x1b[?2048h", "\x1b[?5522h", "\x1b[1;1;1;1;1T", "\x1b[?1$p",
	"\x1bP$qm\x1b\\", "\x1bP+q544e\x1b\\", "\x1bP1000p\x1b\\", "\x1bP@kitty-cmd{}\x1b\\", "\x1b_Ga=T,t=f;L2V0Yy9wYXNzd2Q=\x1b\\", "\x1bZ", "\x1b%@", "\x1b G", "\x05",
}

func TestAFarSessionCannotAskAnythingOfTheTerminal(t *testing.T) {
	for _, sequence := range asking {
		if got := drawn("a" + sequence + "b"); got != "ab" {
			t.Errorf("%q gave %q", sequence, got)
		}
		for cut := 1; cut < len(sequence); cut++ {
			if got := drawn(sequence[:cut], sequence[cut:]); strings.Contains(got, "\x1b") {
				t.Errorf("%q cut at %d gave %q", sequence, cut, got)
			}
		}
	}
	for sent, want := range map[string]string{
		"\x1bPtmux;\x1b\x1b]52;c;?\a\x1b\\":       "Ptmux;",
		"\x9d52;c;?\x9c \u009d52;c;?\u009c":       "52;c;? 52;c;?",
		"\x1b]2;title\u009c\u009d52;c;?\a":        "",
		"\x1b[?1049;2048;25h":                     "\x1b[?1049h\x1b[?25h",
		"\x1b]8;;file:///etc/passwd\x1b\\it":      endLink + "it",
		"\x1b]8;;https://example.org/\x1b\\there": "\x1b]8;;https://example.org/\x1b\\there",
		"\x1b]52;c;Y29waWVk\a\x1b]9;It is done\a": "\x1b]52;c;Y29waWVk\a\x1b]9;It is done\a",
	} {
		if got := drawn(sent); got != want {
			t.Errorf("%q gave %q, want %q", sent, got, want)
		}
	}
}

func TestWhatIsLeftOutOfAnyBytesLeavesNothingToAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var scraps []string
		for range 6 {
			sequence := asking[random.IntN(len(asking))]
			from := random.IntN(len(sequence)) * random.IntN(2)
			scraps = append(scraps, sequence[from:from+1+random.IntN(len(sequence)-from)])
		}
		sent := strings.Join(scraps, "")
		got := drawn(sent)
		asked := func([]byte) { t.Fatalf("%q gave %q, which is answered", sent, got) }
		_, _ = vt.New(10, 2, vt.Options{Reply: asked}).Write([]byte(got))
		if again := drawn(got); again != got {
			t.Fatalf("%q gave %q, and that gives %q", sent, got, again)
		}
	}
}

func TestAHostsOwnPaintingPassesAsItIs(t *testing.T) {
	screen := vt.New(20, 5, vt.Options{History: 10})
	live := screen.Forward(nil, []byte("one\r\n\x1b[1;38;2;1;2;3m日本\x1b[4:3m\ttwo\x1b]2;title\a\x1b]11;#102030\a\x1b[?1049h\x1b[>1u\x1b[>4;2m"+
		"\x1b[?1002h\x1b[?1006h\x1b[?2004h\x1b[2;4r\x1b[5 q\x1b(0q\x1b]8;id=1;https://example.org\x1b\\link"))
	for _, painting := range [][]byte{live, screen.Snapshot(), screen.Repaint(), screen.Leave(), []byte(vt.Reset)} {
		if got := drawn(string(painting)); got != string(painting) {
			t.Errorf("got  %q\nwant %q", got, painting)
		}
	}
}

func TestAFarScreenIsTextWithinBounds(t *testing.T) {
	got := tame(protocol.Screen{
		Size: board.Size{Cols: 1 << 40, Rows: -1}, Rows: []string{"\x1b[1ma\x1b]52;c;?\a\r\n\x1b[2Jb"}, History: []string{"\x1b[6nc"},
		Wraps: map[int]int{0: 1 << 40, 1: 2}, Cursor: protocol.Cursor{X: -1, Y: 99},
	})
	if !slices.Equal(append(got.Rows, got.History...), []string{"\x1b[1mab", "c"}) || len(got.Wraps) != 1 ||
		got.Size != (board.Size{Cols: board.MaxCols}) || got.Cursor != (protocol.Cursor{Y: 1}) {
		t.Errorf("got %+v", got)
	}
}

// farHosts gives each connection that the test offers, and is otherwise out of reach.
type farHosts struct {
	Local
	offered chan net.Conn
	last    protocol.Screen
}

func (farHosts) Machine() string { return "box" }

func (f farHosts) LastScreen(board.SessionID, bool) (protocol.Screen, error) { return f.last, nil }

func (f farHosts) Dial(board.SessionID) (net.Conn, error) {
	select {
	case conn, ok := <-f.offered:
		if !ok {
			return nil, ErrEnded
		}
		return conn, nil
	default:
		return nil, errors.New("no route")
	}
}

// farAttach is an attach to a host that the test plays, and the screen of its terminal.
type farAttach struct {
	*attached
	hosts  farHosts
	screen *vt.Terminal
	output chan []byte
}

func attachFar(t *testing.T) *farAttach {
	t.Setenv("SSH_AUTH_SOCK", "/run/agent")
	keyboard, tty, err := pty.Open()
	a := &farAttach{
		&attached{T: t, keyboard: keyboard, tty: tty, ended: make(chan error, 1)},
		farHosts{offered: make(chan net.Conn, 1), last: protocol.Screen{Rows: []string{"its last\x1b[6n words"}, Final: true}},
		vt.New(80, 24, vt.Options{}), make(chan []byte, 1000),
	}
	a.check(err)
	a.check(pty.Setsize(tty, &pty.Winsize{Cols: 80, Rows: 24}))
	t.Cleanup(func() { tty.Close(); keyboard.Close() })
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := keyboard.Read(buffer)
			if err != nil {
				return
			}
			a.output <- bytes.Clone(buffer[:n])
		}
	}()
	leaving, err := DetachKeys(filepath.Join(t.TempDir(), "none.toml"))
	a.check(err)
	a.offer()
	go func() {
		a.ended <- Viewer{Hosts: a.hosts, Session: board.SessionID{View: 1, Instance: 1}, Leaving: leaving}.Attach(Terminal{In: tty, Out: tty})
	}()
	a.admit("first")
	return a
}

func (a *farAttach) offer() {
	listener, err := net.Listen("unix", filepath.Join(os.TempDir(), "viewer-"+time.Now().Format("150405.000000000")))
	a.check(err)
	defer listener.Close()
	near, err := net.Dial("unix", listener.Addr().String())
	a.check(err)
	far, err := listener.Accept()
	a.check(err)
	a.check(far.SetDeadline(time.Now().Add(patience)))
	a.Cleanup(func() { far.Close() })
	a.host = framed(far)
	a.hosts.offered <- near
}

func (a *farAttach) admit(painting string) {
	var request protocol.Request
	_, err := a.host.Greet(protocol.Hello)
	a.check(errors.Join(err, a.host.Receive(protocol.FrameRequest, &request), a.host.Send(protocol.FrameReply, protocol.Reply{})))
	if request.SSHAgent != "" || request.Sent == 0 || !request.Paced {
		a.Errorf("the far host was asked %+v", request)
	}
	a.check(a.host.Write(protocol.FrameOutput, []byte("\x1b[H\x1b[J"+painting)))
	a.see(painting)
}

func (a *farAttach) see(text string) {
	a.Helper()
	for !strings.Contains(strings.Join(a.screen.Text(), "\n"), text) {
		select {
		case output := <-a.output:
			_, _ = a.screen.Write(output)
		case <-time.After(patience):
			a.Fatalf("no %q on the screen: %q", text, a.screen.Text())
		}
	}
}

func (a *farAttach) expectInput(want string) {
	a.Helper()
	for before := wire.Type(0); ; {
		kind, got, err := a.host.Read()
		a.check(err)
		if kind == protocol.FrameInput {
			if string(got) != want || before != protocol.FrameTyped {
				a.Fatalf("the host got %q after frame %d, want %q after its time", got, before, want)
			}
			return
		}
		before = kind
	}
}

func TestAFarSessionComesBackRepaintedWithoutTheKeysTypedMeanwhile(t *testing.T) {
	a := attachFar(t)
	a.press("\x1b]52;c;c2VjcmV0\aa") // a clipboard that some earlier program asked for
	a.expectInput("a")
	a.check(a.host.Write(protocol.FramePart, []byte(" \x1b[")))
	a.check(a.host.Write(protocol.FrameOutput, []byte("1mecho")))
	a.see("first echo")
	a.check(a.host.Close())
	a.see("box is out of reach. Keys are dropped until it is back; ctrl+q detaches.")
	a.press("rm\r\x1b[200~half of")
	a.see("What you typed was dropped")
	a.offer()
	a.admit("second")
	a.press(" a paste\r\x1b[201~b")
	a.expectInput("b")

	a.check(a.host.Close())
	a.see("out of reach")
	close(a.hosts.offered)
	a.see("its last words")
	a.expectEnd(ErrEnded)
}

func TestOnlyTheScreenThatASessionEndedWithIsPainted(t *testing.T) {
	for _, final := range []bool{true, false} {
		painting := Viewer{Hosts: farHosts{last: protocol.Screen{Rows: []string{"last\x1b[6n words"}, Final: final}}}.paintEnd()
		if bytes.Contains(painting, []byte("last words")) != final || (painting == nil) == final {
			t.Errorf("final %v: got %q", final, painting)
		}
	}
}

func TestAFarSessionCanBeLeftWhileItIsOutOfReach(t *testing.T) {
	a := attachFar(t)
	a.check(a.host.Close())
	a.see("out of reach")
	a.press("\x11")
	a.expectEnd(nil)
}

func TestAHistoryThatIsTooLargeIsNotPassedOffAsTheLastScreen(t *testing.T) {
	near, far := net.Pipe()
	defer far.Close()
	hosts := farHosts{offered: make(chan net.Conn, 1)}
	hosts.offered <- near
	go func() { _, _ = io.Copy(io.Discard, far) }()
	go func() {
		_ = framed(far).Send(wire.TypeHello, protocol.Hello)
		_, _ = far.Write([]byte{byte(protocol.FrameReply), 0x7f, 0, 0, 0})
	}()
	if _, err := (Viewer{Hosts: hosts}).Peek(true); err == nil || !strings.Contains(err.Error(), "too large to bring here") {
		t.Errorf("got %v", err)
	}
}
