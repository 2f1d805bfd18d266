package coordinator

import (
	"log/slog"

	"muster/board"
	"muster/internal/notify"
)

// notify runs the desktop's notifier and the configured command, in the
// environment of the person who started the view: that is where their desktop is.
func (c *coordinator) notify(n board.Notice) {
	settings := c.settings.config.Notify
	if !notify.Wanted(settings) {
		return
	}
	select {
	case c.notices <- struct{}{}:
	default:
		slog.Warn("cannot notify", "subject", n.Subject, "error", "too many notifications are on their way")
		return
	}
	c.work(func() {
		defer func() { <-c.notices }()
		env, err := c.home.LoadEnvironment(n.Environment)
		if err != nil {
			return // it has been archived meanwhile
		}
		if err := notify.Run(c.life, c.home, settings, n, env); err != nil {
			slog.Warn("cannot notify", "error", err)
		}
	})
}
