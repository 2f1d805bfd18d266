package host

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/protocol"
	"muster/host/vt"
	"muster/internal/build"
	"muster/internal/rawio"
)

const (
	// HistoryLines is how many lines that scrolled off a session's screen are kept.
	HistoryLines = 10_000
	readSize     = 32 << 10
	// maxUnbroken is how much output a host takes in before it offers its core to another session's key.
	maxUnbroken = 64 << 10

	statusQuery  = "?"
	statusAnswer = "\x1b]7501;?\x1b\\"
)

// screen is the emulator, and those who are looking at it.
type screen struct {
	term     *vt.Terminal
	colors   protocol.Colors
	viewers  []*terminal
	watchers map[wake]bool
	// heard is what the program reported in the output that is being written.
	// It is acted on afterwards, when the screen is whole.
	heard     []func(now time.Time)
	forwarded []byte

	saveDue bool
	// saving orders the writes of the file, and saved is set by the last.
	saving sync.Mutex
	saved  bool
}

func (s *session) resetScreen(size board.Size) {
	sc := &s.screen
	if sc.term == nil {
		sc.watchers = map[wake]bool{}
		if data, err := os.ReadFile(s.home.Colors()); err == nil {
			_ = json.Unmarshal(data, &sc.colors) // the emulator has defaults
		}
	}
	sc.term = vt.New(size.Cols, size.Rows, vt.Options{
		History: HistoryLines, Version: "muster " + build.Version(),
		Reply: s.answer, Title: s.onTitle, OSC: s.onOSC,
	})
	sc.term.SetColors(sc.colors.Foreground, sc.colors.Background)
}

func (sc *screen) size() board.Size {
	cols, rows := sc.term.Size()
	return board.Size{Cols: cols, Rows: rows}
}

// answer replies to a query, unless the program asks without ever reading.
func (s *session) answer(reply []byte) {
	if s.input.hasRoom() {
		s.input.add(write{raw: bytes.Clone(reply)})
	}
}

func (s *session) onTitle(title string) {
	if signals := s.adapter.Title(title); len(signals) > 0 {
		s.screen.hear(func(now time.Time) { s.machine.Signal(now, signals...) })
	}
}

func (s *session) onOSC(code int, data []byte) (consumed bool) {
	if code != agent.StatusOSC {
		return false
	}
	if bytes.HasPrefix(data, []byte(statusQuery)) {
		s.answer([]byte(statusAnswer))
		s.machine.WillReport()
		return true
	}
	report := agent.ParseReport(string(data))
	s.screen.hear(func(now time.Time) {
		s.machine.Signal(now, s.adapter.Status(report)...)
		if report.State == agent.ReportedClear && report.ID == "" {
			s.machine.Cleared(now)
		}
	})
	return true
}

func (sc *screen) hear(act func(now time.Time)) { sc.heard = append(sc.heard, act) }

// readOutput returns when nothing has the PTY open any more.
func (s *session) readOutput() {
	buffer := make([]byte, readSize)
	for unbroken := 0; ; {
		n, err := s.pty.stream.Read(buffer)
		if err != nil {
			return
		}
		s.do(func(now time.Time) {
			s.emulate(buffer[:n])
			for _, act := range s.screen.heard {
				act(now)
			}
			s.screen.heard = nil
			s.machine.Output(now)
			s.screen.changed()
		})
		runtime.Gosched() // in a flood, the viewers would wait for a whole time slice
		if unbroken += n; unbroken >= maxUnbroken {
			unbroken = 0
			rawio.Yield()
		}
	}
}

func (s *session) emulate(output []byte) {
	defer s.surviveEmulator()
	sc := &s.screen
	if len(sc.viewers) == 0 {
		_, _ = sc.term.Write(output) // it never fails
		return
	}
	sc.forwarded = sc.term.Forward(sc.forwarded[:0], output)
	for _, v := range sc.viewers {
		v.send(sc.forwarded)
	}
}

// surviveEmulator is deferred by whatever writes or reads the emulator's cells. It trades the
// screen for the session. The program is made to draw again by a change of size and back.
func (s *session) surviveEmulator() {
	problem := recover()
	if problem == nil {
		return
	}
	slog.Error("the emulator failed", "panic", problem, "stack", string(debug.Stack()))
	size, pasting := s.screen.size(), s.screen.term.Modes().BracketedPaste
	s.resetScreen(size)
	if pasting { // messages must stay pastes, or their line breaks would submit them
		_, _ = s.screen.term.Write([]byte("\x1b[?2004h"))
	}
	s.screen.repaint()
	_ = s.pty.resize(board.Size{Cols: size.Cols, Rows: size.Rows + 1})
	_ = s.pty.resize(size)
}

func (sc *screen) changed() {
	for watcher := range sc.watchers {
		watcher.up()
	}
}

func (sc *screen) repaint() {
	for _, v := range sc.viewers {
		v.fallBehind()
	}
	sc.changed()
}

// resize does nothing for a terminal that has no size.
func (s *session) resize(now time.Time, size board.Size) {
	size = board.Size{Cols: min(size.Cols, board.MaxCols), Rows: min(size.Rows, board.MaxRows)}
	if size.Cols < 1 || size.Rows < 1 || size == s.screen.size() {
		return
	}
	defer s.surviveEmulator()
	s.machine.Resized(now)
	if err := s.pty.resize(size); err != nil {
		slog.Warn("cannot resize", "error", err)
	}
	s.screen.term.Resize(size.Cols, size.Rows)
	s.screen.repaint()
}
