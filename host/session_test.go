package host

import (
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/journal"
	"muster/host/protocol"
	"muster/host/vt"
	"muster/internal/home"
)

const patience = 45 * time.Second

// hosted is a session in the test's own process, where its insides can be broken.
type hosted struct {
	*session
	t *testing.T
}

// hostCat runs cat, to write whatever is typed.
func hostCat(t *testing.T, flags string) hosted {
	h, id := home.At(t.TempDir()), board.SessionID{View: 1, Instance: 1}
	s := hosted{&session{home: h, id: id, paths: h.Session(id), stopping: make(chan board.Ending, 1), ended: make(chan struct{})}, t}
	s.check(h.Create())
	t.Cleanup(func() { os.RemoveAll(h.Run) })
	s.check(os.Mkdir(s.paths.Dir, home.DirMode))
	environment, err := h.SaveEnvironment([]string{"PATH=" + os.Getenv("PATH")})
	s.check(err)
	s.launch = protocol.Launch{
		Program: board.Program{Agent: board.AgentCommand, Argv: []string{"sh", "-c", "stty -icanon -echo -isig; echo ready; exec cat " + flags}},
		Dir:     h.Dir, Size: board.Size{Cols: 80, Rows: 24}, Environment: environment,
	}
	s.journal, err = journal.Create(s.paths.Journal())
	s.check(err)
	cmd, err := s.start()
	s.check(err)
	over := make(chan error)
	go func() { over <- s.run(cmd) }()
	t.Cleanup(func() { s.Stop(board.EndStopped); s.check(<-over) })
	s.awaitText("ready")
	return s
}

func (s hosted) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s hosted) request(request protocol.Request) *protocol.Conn {
	s.t.Helper()
	listener, err := net.Listen("unix", s.paths.Socket)
	s.check(err)
	defer listener.Close()
	client, err := net.Dial("unix", listener.Addr().String())
	s.check(err)
	server, err := listener.Accept()
	s.check(err)
	go s.serve(server)
	conn, err := protocol.Open(client, request)
	s.check(err)
	s.check(client.SetDeadline(time.Now().Add(patience)))
	s.t.Cleanup(func() { conn.Close() })
	return conn
}

func (s hosted) typeText(text string) {
	s.request(protocol.Request{Op: protocol.OpKeys, Source: board.SourceUser, Keys: []protocol.Key{{Text: text}}})
}

func (s hosted) awaitScreen(what string, ok func(rows []string) bool) {
	s.t.Helper()
	conn := s.request(protocol.Request{Op: protocol.OpWatch})
	for screen := (protocol.Screen{}); screen.Rows == nil || !ok(screen.Rows); {
		if err := conn.Receive(protocol.FrameScreen, &screen); err != nil {
			s.t.Fatalf("waiting for %s: %v\n%s", what, err, strings.Join(screen.Rows, "\n"))
		}
	}
}

func (s hosted) awaitText(text string) {
	s.t.Helper()
	s.awaitScreen(text, func(rows []string) bool { return strings.Contains(strings.Join(rows, ""), text) })
}

// brittle panics inside the emulator's Write, and in the middle of reading its screen.
type brittle struct{ agent.Adapter }

func (brittle) Title(string) []agent.Signal { panic("in a write") }
func (brittle) Box(*vt.Terminal) agent.Box  { panic("in a read") }

func TestASessionSurvivesItsEmulator(t *testing.T) {
	for name, provoke := range map[string]func(hosted){
		"taking output": func(s hosted) { s.typeText("\x1b]0;title\a") },
		"being read":    func(s hosted) { s.do(func(time.Time) { s.Look() }) },
		"painting":      func(s hosted) { s.do(func(time.Time) { s.paint(func(*vt.Terminal) []byte { panic("in a paint") }) }) },
	} {
		t.Run(name, func(t *testing.T) {
			s := hostCat(t, "-u")
			s.typeText("\x1b[?2004hbefore")
			s.awaitText("before")
			sound := s.adapter
			s.do(func(time.Time) { s.adapter = brittle{sound} })
			provoke(s)
			s.awaitScreen("a new screen", func(rows []string) bool { return !slices.Contains(rows, "before") })

			s.do(func(time.Time) {
				s.adapter = sound
				if !s.keyboard().Pastes() {
					t.Error("messages would no longer be pasted")
				}
			})
			s.typeText("after")
			s.awaitText("after")
		})
	}
}

func TestAPasteEndsWithItsTerminal(t *testing.T) {
	s := hostCat(t, "-uv")
	conn := s.request(protocol.Request{Op: protocol.OpAttach})
	s.check(conn.Write(protocol.FrameInput, []byte(agent.PasteStart+"half")))
	s.awaitText("half")
	conn.Close()
	s.awaitText("^[[200~half^[[201~")
}

func TestOnlyAKeyThatALinkHasHeldUpIsLate(t *testing.T) {
	l := lateness{quickest: time.Hour} // its clock is that far behind
	start := time.Unix(1_800_000_000, 0)
	for _, c := range []struct {
		name                    string
		typed, awaited, arrived time.Duration
		late                    bool
	}{
		{"a first key, typed into a stalled link", 1, 0, 9, true},
		{"a key after a long pause", 60, 0, 60, false},
		{"a key over a link that stumbled", 70, 60, 72, false},
		{"the rest of a paste that the program takes slowly", 71, 90, 90, false},
		{"a later key, typed into a stalled link", 100, 90, 108, true},
	} {
		at := func(seconds time.Duration) time.Time { return start.Add(seconds * time.Second) }
		l.waited((c.arrived - c.awaited) * time.Second)
		l.waited(0) // a change of size may come just ahead of it
		if got := l.tooLate(fmt.Append(nil, at(c.typed).Add(-time.Hour).UnixMilli()), at(c.arrived)); got != c.late {
			t.Errorf("%s: late is %v", c.name, got)
		}
	}
}

func TestAnAnswerThatCannotBePastedHasNoKeysInIt(t *testing.T) {
	s := hostCat(t, "-uvet")
	s.do(func(time.Time) { s.Press("one\ny\ttwo", "Enter") })
	s.awaitText("one y two$")
}
