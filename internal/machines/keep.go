package machines

import (
	"context"
	"iter"
	"sync"
	"time"
)

const (
	// The pause before another try doubles between these.
	minBackoff = 250 * time.Millisecond
	maxBackoff = 15 * time.Second
	// loginBackoff is the pause after a refused login. Servers ban those who fail often.
	loginBackoff = 5 * time.Minute
	// wakeCheck is how often the clock is read. Timers stand still while this machine sleeps, so a leap of it is a wake.
	wakeCheck = 2 * time.Second
	// retryPatience is how long a link that seems up may take to answer after a wake or [Machine.Retry].
	retryPatience = 3 * time.Second
)

// Keep holds the link up until ctx ends, and yields each change of its status. One may run at a time.
func (m *Machine) Keep(ctx context.Context) iter.Seq[Status] {
	return func(yield func(Status) bool) {
		if m.barred {
			return
		}
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		m.setKept(true)
		defer m.setKept(false)
		go m.retryOnWake(ctx)

		var told Status
		tell := func(status Status) bool {
			changed := status != told
			told = status
			return ctx.Err() == nil && (!changed || yield(status))
		}
		if l, _, _ := m.current(); l == nil && !tell(Status{State: Connecting, Since: time.Now()}) {
			return
		}
		for pause := minBackoff; ; {
			l, status, retried := m.try(ctx)
			if !retried && !tell(status) {
				return
			}
			if l != nil {
				m.watch(ctx, l)
				if time.Since(status.Since) > maxBackoff { // one that drops as soon as it is up goes on backing off
					pause = minBackoff
				}
				if _, status, _ = m.current(); status.State == Silent && ctx.Err() == nil {
					status = m.remember(status, ListPatience) // lists need not find that out again
				}
				if !tell(status) {
					return
				}
			}
			if status.State == NeedsPassphrase || status.State == NeedsSecondFactor {
				pause = loginBackoff
			}
			if retried || m.rest(ctx, pause) {
				pause = minBackoff
			} else {
				pause = min(2*pause, maxBackoff)
			}
		}
	}
}

// Hold runs [Machine.Keep] until release is called, for a caller that notices breaks by itself.
func (m *Machine) Hold() (release func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var keeping sync.WaitGroup
	keeping.Go(func() { m.Keep(ctx)(func(Status) bool { return true }) })
	return func() { cancel(); keeping.Wait() }
}

// Retry has [Machine.Keep] try at once or, if the link seems up, make sure of that.
func (m *Machine) Retry() {
	select {
	case m.retry <- struct{}{}:
	default:
	}
}

func (m *Machine) setKept(kept bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kept = kept
}

// try gives up at a retry, since it may have begun on a network that is gone.
func (m *Machine) try(ctx context.Context) (_ *link, _ Status, retried bool) {
	ctx, cancel := context.WithCancel(ctx)
	asked := make(chan bool)
	go func() { again := m.rest(ctx, loginBackoff); cancel(); asked <- again }()
	l, status := m.reconnect(ctx)
	cancel()
	return l, status, <-asked && l == nil
}

// rest waits, and reports whether a retry cut that short.
func (m *Machine) rest(ctx context.Context, pause time.Duration) bool {
	select {
	case <-m.retry:
		return true
	case <-time.After(pause):
	case <-ctx.Done():
	}
	return false
}

// watch returns when the link or ctx has ended.
func (m *Machine) watch(ctx context.Context, l *link) {
	for {
		select {
		case <-m.retry:
			if !l.Answers(retryPatience) {
				l.hangUp(ctx) // or the next try would wait on the same dead connection
				m.Retry()
			}
		case <-l.Done():
			return
		case <-ctx.Done():
			return
		}
	}
}

func (m *Machine) retryOnWake(ctx context.Context) {
	ticker := time.NewTicker(wakeCheck)
	defer ticker.Stop()
	for last := time.Now().Round(0); ; { // Round leaves only the wall clock
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		now := time.Now().Round(0)
		if now.Sub(last) > 2*wakeCheck {
			m.Retry()
		}
		last = now
	}
}
