package tui

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
)

// noticeTime is how long good news stays in place of the footer.
const noticeTime = 3 * time.Second

// notice is a sentence in place of the footer. The next key clears it.
type notice struct {
	text string
	// until is zero for a complaint, which waits to be read.
	until time.Time
	// lasts is set on good news that waits too.
	lasts bool
}

func (n *notice) expire(now time.Time) {
	if !n.until.IsZero() && !now.Before(n.until) {
		*n = notice{}
	}
}

func (n notice) complains() bool { return n.text != "" && n.until.IsZero() && !n.lasts }

// tell says what happened, unless that would hide a complaint.
func (m *model) tell(format string, args ...any) {
	if !m.notice.complains() {
		m.notice = notice{text: board.Plain(fmt.Sprintf(format, args...)), until: m.now.Add(noticeTime)}
	}
}

// complain says why something did not happen.
func (m *model) complain(format string, args ...any) {
	m.notice = notice{text: board.Plain(fmt.Sprintf(format, args...))}
}

// failure is the message for a command that only matters if it fails.
func failure(err error) tea.Msg {
	if err == nil {
		return nil
	}
	return outcome(func(m *model) { m.complain("%v", err) })
}
