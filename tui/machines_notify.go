package tui

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/internal/home"
	"muster/internal/notify"
)

// keptClaims is how many far alerts the boards of a home remember having announced.
const keptClaims = 256

// farNotice is an alert that a far row raised between two of its versions.
type farNotice struct {
	board.Notice
	after, by int64
}

// notifyOf does for a far row what this machine's coordinator does for its own.
// The asker is the view whose dialog it may be about, or nil.
func (m *model) notifyOf(id rowID, name string, alert board.Alert, asker *board.View, after, by int64) {
	if !m.isFar() || m.notifying >= notify.MaxPending {
		return
	}
	alert = board.Alert{Occasion: board.Occasion(board.Summarize(string(alert.Occasion))), Text: board.Summarize(alert.Text)}
	notice := farNotice{board.Notice{Alert: alert, Subject: m.qualify(id.String()), Name: m.qualify(board.Summarize(name))}, after, by}
	if asker != nil && alert.Occasion == board.OccasionNeedsYou {
		if dialog, open := asker.Session.OpenDialog(); open {
			notice.Dialog, notice.Asker = dialog.Bounded(), m.qualify(asker.ID.String())
		}
	}
	m.notifying++
	m.start(func() tea.Msg {
		_ = m.terminal.Notify(m.ctx, notice) // the row shows it anyway
		return outcome(func(m *model) { m.notifying-- })
	})
}

func (t *realTerminal) Notify(ctx context.Context, n farNotice) error {
	if !notify.Wanted(t.notify) {
		return nil
	}
	if ours, err := t.claim(n); !ours {
		return err
	}
	return notify.Run(ctx, t.home, t.notify, n.Notice, os.Environ())
}

// claim says that some board has announced an alert, which a row had at a version.
type claim struct {
	Alert      string `json:"alert"`
	RowVersion int64  `json:"revision"`
}

// claim reports whether this board is the first of those that are open to hear of an alert.
func (t *realTerminal) claim(n farNotice) (ours bool, err error) {
	unlock, err := t.lockNotes()
	if err != nil {
		return false, err
	}
	defer unlock()
	var claims []claim
	path := filepath.Join(t.home.Dir, "notified.json")
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, &claims) // at worst, one is announced twice
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %s", n.Subject, n.Occasion, n.Text))
	mine := claim{hex.EncodeToString(sum[:8]), n.by}
	if slices.ContainsFunc(claims, func(c claim) bool { return c.Alert == mine.Alert && c.RowVersion > n.after && c.RowVersion <= n.by }) {
		return false, nil
	}
	data, err := json.Marshal(append(claims[max(len(claims)+1-keptClaims, 0):], mine))
	if err != nil {
		return false, err
	}
	return true, home.Write(path, data)
}
