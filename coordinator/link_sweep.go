package coordinator

import (
	"errors"
	"log/slog"
	"os"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/journal"
	"muster/internal/crash"
	"muster/internal/proc"
)

// sweep ends a dead session's processes before it reads their transcript, so
// that nothing can be added to that afterwards.
func (c *coordinator) sweep(sweep board.Sweep, grace time.Duration) error {
	crash.PanicAt(crash.InSweep)
	paths := c.home.Session(sweep.Session)
	started, _ := journal.Started(paths)
	proc.End(c.home.Marker(sweep.Session), started.Agent, grace)
	for _, socket := range []string{paths.Socket, paths.SideChannel(), paths.SSHAgent()} {
		os.Remove(socket)
	}
	if counter, ok := agent.New(sweep.Agent).(agent.Counter); ok {
		survive(func() { c.count(sweep.Session.View, counter) })
	}
	swept := board.Swept{Session: sweep.Session}
	if m := sweep.Doubtful; m != nil {
		swept.Doubtful, swept.Search = m.ID, searchTranscript(sweep, m)
	}
	return c.tell(swept) // a coordinator that stops first leaves the sweep to the next
}

func searchTranscript(sweep board.Sweep, m *board.Message) board.Search {
	found, err := agent.Stored(agent.New(sweep.Agent), m.Mark, sweep.Conversation, agent.Clean(m.Typed()))
	switch {
	case found:
		return board.SearchFound
	case err == nil:
		return board.SearchMissing
	case !errors.Is(err, errors.ErrUnsupported):
		slog.Warn("cannot read a transcript", "session", sweep.Session, "error", err)
	}
	return ""
}
