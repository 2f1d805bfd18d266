package machines

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"muster/internal/relay"
)

const (
	// connectTimeout bounds one try, up to the greeting.
	connectTimeout = 14 * time.Second
	// maxChatter bounds what a login may print before that.
	maxChatter = 1 << 20
)

// link is a relay's link, and the process that carries it.
type link struct {
	*relay.Link
	process *process
}

// hangUp also ends the connection that ssh shares.
func (l *link) hangUp(ctx context.Context) {
	if l.Close(); l.process.ssh != nil {
		l.process.ssh.endMaster(ctx)
	}
}

// connect makes one try. Without a link, the status says why.
func (m *Machine) connect(ctx context.Context) (*link, Status) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	p, err := m.start(ctx, relayScript(m.entry.Program))
	if err != nil {
		return nil, Status{State: Silent, Words: words(err.Error())}
	}
	spare := context.AfterFunc(ctx, func() { p.Close() })
	greeting, status := p.greeting()
	if !spare() {
		return nil, Status{State: Silent}
	}
	if status.State != Up {
		p.Close()
		return nil, status
	}
	joined, err := relay.Join(p, greeting)
	if err != nil {
		p.Close()
		return nil, Status{State: Silent, Words: words(err.Error())}
	}
	return &link{joined, p}, status
}

func (p *process) greeting() (greeting relay.Greeting, status Status) {
	mark, rest := p.awaitMark(&status, relay.Mark, markMissing, markOld)
	switch mark {
	case markMissing:
		status.State = NotInstalled
	case markOld:
		status.State, status.Version, status.Older = UpgradeThere, words(strings.TrimPrefix(rest, "muster ")), true
	case relay.Mark:
		err := json.Unmarshal([]byte(rest), &greeting)
		status.State, status.Version, status.Older = Up, words(greeting.Release), greeting.Older()
		switch {
		case err != nil:
			status = Status{State: Silent, Words: "its greeting makes no sense"}
		case greeting.TooNew():
			status.State = UpgradeHere
		case greeting.TooOld():
			status.State = UpgradeThere
		}
	}
	return greeting, status
}

// awaitMark reads up to a line that begins with one of the marks. If none comes, the status says why.
func (p *process) awaitMark(status *Status, marks ...string) (mark, rest string) {
	for chatter := 0; chatter < maxChatter; {
		raw, err := p.ReadSlice('\n')
		if chatter += len(raw); errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil {
			status.State, status.Words = Silent, p.lastWords()
			if p.ssh != nil && !p.reached.Load() && p.exitCode == sshFailed {
				status.State = cmp.Or(needOf(p.complaint), Silent)
			}
			return "", ""
		}
		line := strings.TrimRight(string(raw), "\r\n")
		if uname, ok := strings.CutPrefix(line, markReached); ok {
			p.reached.Store(true)
			status.Platform = platform(uname)
		}
		for _, mark := range marks {
			if rest, ok := strings.CutPrefix(line, mark); ok {
				return mark, rest
			}
		}
	}
	status.State, status.Words = Silent, "its login prints without end"
	return "", ""
}
