package coordinator

import (
	"errors"
	"log/slog"
	"os"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/journal"
	"muster/internal/proc"
)

// carryOut begins an effect. It runs on the loop, so it never waits.
func (c *coordinator) carryOut(effect board.Effect) {
	switch effect := effect.(type) {
	case board.Follow:
		c.follow(effect.View)
	case board.Instruct:
		if link := c.links[effect.Session]; link != nil {
			link.instruct(effect.Order)
		}
	case board.Sweep:
		delete(c.links, effect.Session)
		grace := c.settings.config.Timing.StopGrace.Duration
		c.work(func() { c.sweep(effect, grace) })
	case board.ForgetAttachments:
		c.work(func() { c.forgetAttachments(effect.Paths) })
	case board.ForgetEnvironment:
		if err := c.home.RemoveEnvironment(effect.Name); err != nil {
			slog.Warn("cannot remove an environment", "error", err)
		}
	}
}

// work runs a worker, which the coordinator stays for.
func (c *coordinator) work(job func()) {
	release := c.occupy()
	c.workers.Go(func() {
		defer release()
		job()
	})
}

// tell gives the loop a worker's command, again and again while the store
// fails. It returns a refusal, or [errStopping].
func (c *coordinator) tell(command board.Command) error {
	for {
		result, err := c.do(own(command))
		if err == nil {
			return result.Err()
		}
		if !c.pause(commitRetry) {
			return errStopping
		}
	}
}

// pause reports false if the coordinator stops first.
func (c *coordinator) pause(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-c.life.Done():
		return false
	}
}

// sweep ends a dead session's processes before it reads their transcript, so
// that nothing can be added to that afterwards.
func (c *coordinator) sweep(sweep board.Sweep, grace time.Duration) {
	paths := c.home.Session(sweep.Session)
	started, _ := journal.Started(paths)
	proc.End(c.home.Marker(sweep.Session), started.Agent, grace)
	for _, socket := range []string{paths.Socket, paths.SideChannel(), paths.SSHAgent()} {
		os.Remove(socket)
	}
	swept := board.Swept{Session: sweep.Session}
	if m := sweep.Doubtful; m != nil {
		swept.Doubtful, swept.Search = m.ID, search(sweep, m)
	}
	_ = c.tell(swept) // a coordinator that stops first leaves the sweep to the next
}

func search(sweep board.Sweep, m *board.Message) board.Search {
	found, err := agent.Stored(agent.New(sweep.Agent), m.Mark, sweep.Conversation, agent.Clean(m.Text))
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
