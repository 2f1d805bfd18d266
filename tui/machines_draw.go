package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"muster/board"
	"muster/internal/machines"
	"muster/internal/textutil"
)

// machinesWhere returns the names of those that a condition holds for.
func (c *common) machinesWhere(holds func(*model) bool) (names []string) {
	for _, m := range c.machines {
		if holds(m) {
			names = append(names, m.label())
		}
	}
	return names
}

// someOf names the first few, and counts the rest.
func someOf(names []string) string {
	const few = 3
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few-1], ", "), len(names)-few+1)
}

// machineLines has one for each machine that needs a word. Those that wait for the person
// come first, and the last line stands for as many as have no room.
func (m *model) machineLines() (lines []string) {
	var waiting, others []*model
	for _, far := range m.machines {
		if far.link.status.NeedsTerminal() {
			waiting = append(waiting, far)
		} else if far.stale() && !far.connecting() {
			others = append(others, far)
		}
	}
	t, width, all, room := m.theme, m.size.Cols, slices.Concat(waiting, others), max(m.size.Rows/8, 1)
	for i, far := range all {
		says, does := far.trouble()
		if rest := all[i:]; i == room-1 && len(rest) > 1 {
			says = someOf(m.machinesWhere(func(m *model) bool { return slices.Contains(rest, m) })) + " are out of reach"
		} else if i >= room {
			break
		}
		var hint string
		if does != "" && slices.Contains(m.scopes(), scopeBoard) {
			hint = "  " + m.hint(m.keys.first(scopeBoard, "connect"), does) + " "
		}
		lines = append(lines, t.Spread(t.Alert.Paint(t.Cut(" ! "+board.Plain(says), width-t.Width(hint))), hint, width))
	}
	return lines
}

// trouble says why a far machine's rows are not up to date, and what the key does about that, if it is the remedy.
func (m *model) trouble() (says, does string) {
	switch status := m.link.status; status.State {
	case machines.NeedsHostKey:
		return m.name + " has a host key that ssh does not know", "shows it"
	case machines.NeedsPassphrase:
		return m.name + " needs a key or its passphrase", "logs in"
	case machines.NeedsSecondFactor:
		return m.name + " needs a password or a second factor", "logs in"
	case machines.Up:
		return m.name + ": " + m.offline.Error(), "tries now"
	case machines.Silent:
		says = m.name + " is silent"
		if m.heard > 0 {
			says += "; its rows are " + m.staleFor() + " old"
		}
		return strings.TrimSuffix(says+": "+status.Words, ": "), "tries now"
	default:
		return status.Describe(m.name), ""
	}
}

// staleFor never counts seconds, which would keep an idle board drawing.
func (m *model) staleFor() string {
	if d := m.now.Sub(m.link.lost); d >= time.Minute {
		return textutil.Age(d)
	}
	return "<1m"
}

// nextStaleChange returns when that has to be drawn again.
func (m *model) nextStaleChange() (next time.Time) {
	if m.stale() && m.heard > 0 && !m.lent() {
		return m.nextChangeOfAge(m.link.lost)
	}
	return next
}
