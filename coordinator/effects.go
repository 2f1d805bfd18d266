package coordinator

import (
	"log/slog"
	"time"

	"muster/board"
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
		if link := c.links[effect.Session]; link != nil {
			link.host.Close()
			delete(c.links, effect.Session)
		}
		grace := c.settings.config.Timing.StopGrace.Duration
		c.work(func() { c.persist(func() error { return c.sweep(effect, grace) }) })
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
		survive(job)
	})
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
