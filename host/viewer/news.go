package viewer

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"muster/board"
	"muster/internal/config"
)

// News tells an attached person of the rows that come to need them. It rings, and names them in the
// window's title. It draws nothing, since every cell and the cursor are the session's.
type News struct {
	ring config.Ring
	wake chan struct{}

	mu sync.Mutex
	// known has the rows that waited when each machine was last seen.
	known map[string][]board.Notice
	// fresh are those that have come since the attach and still wait, oldest first.
	fresh []freshRow
}

type freshRow struct {
	board.Notice
	machine string
	rung    bool
}

// NewNews returns the news for one attach.
func NewNews(ring config.Ring) *News {
	return &News{ring: ring, wake: make(chan struct{}, 1), known: map[string][]board.Notice{}}
}

// See takes in a machine's [board.State.Needing]. The first are no news. It never waits for the terminal.
func (n *News) See(machine string, rows []board.Notice) {
	n.mu.Lock()
	defer n.mu.Unlock()
	alertOf := func(rows []board.Notice, subject string) board.Alert {
		if at := slices.IndexFunc(rows, func(r board.Notice) bool { return r.Subject == subject }); at >= 0 {
			return rows[at].Alert
		}
		return board.Alert{}
	}
	before, seen := n.known[machine]
	n.known[machine] = rows
	n.fresh = slices.DeleteFunc(n.fresh, func(r freshRow) bool {
		now := alertOf(rows, r.Subject)
		return r.machine == machine && (now.Occasion == "" || now.Follows(r.Alert))
	})
	for _, row := range rows {
		if seen && row.Follows(alertOf(before, row.Subject)) {
			row.Name = board.Summarize(strings.TrimPrefix(machine+"/", "/") + row.Name)
			n.fresh = append(n.fresh, freshRow{Notice: row, machine: machine})
		}
	}
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

// take returns what the title is to begin with, and what rings for the rows that have not been rung for.
func (n *News) take() (banner, ring string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	var unrung []string
	for i, row := range n.fresh {
		if !row.rung {
			unrung, n.fresh[i].rung = append(unrung, row.Name+": "+row.Text), true
		}
	}
	if len(unrung) > 0 {
		ring = Ring(n.ring, unrung)
	}
	switch last := len(n.fresh) - 1; {
	case last == 0:
		banner = "[" + n.fresh[last].Name + " needs you]"
	case last > 0:
		banner = fmt.Sprintf("[%s and %d more need you]", n.fresh[last].Name, last)
	}
	return banner, ring
}

// Ring returns what tells a terminal of some news.
func Ring(how config.Ring, news []string) string {
	switch how {
	case config.RingBell:
		return "\a"
	case config.RingOSC:
		return ansi.Notify("muster: " + board.Summarize(strings.Join(news, "; ")))
	default:
		return ""
	}
}

// herald is a terminal that is given the news between a session's writes, each of which is of whole sequences.
type herald struct {
	terminal   io.Writer
	over, done chan struct{}

	mu sync.Mutex
	// title is the session's own.
	banner, title string
}

// herald may be called on nil, which has no news.
func (n *News) herald(terminal io.Writer) *herald {
	h := &herald{terminal: terminal, over: make(chan struct{}), done: make(chan struct{})}
	go func() {
		defer close(h.done)
		for n != nil {
			select {
			case <-n.wake:
				h.announce(n.take())
			case <-h.over:
				return
			}
		}
	}()
	return h
}

func (h *herald) stop() {
	close(h.over)
	<-h.done
	h.banner = ""
}

func (h *herald) announce(banner, ring string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if banner != h.banner {
		h.banner = banner
		ring = h.titled() + ring
	}
	if ring != "" {
		_, _ = io.WriteString(h.terminal, ring) // the next write notices a terminal that is gone
	}
}

func (h *herald) titled() string {
	return "\x1b]2;" + strings.TrimSpace(h.banner+" "+h.title) + "\x1b\\"
}

// Write puts the banner back before any title that the session sets.
func (h *herald) Write(p []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	n, err := h.terminal.Write(p)
	if title, set := lastTitle(p); set && err == nil {
		if h.title = title; h.banner != "" {
			_, err = io.WriteString(h.terminal, h.titled())
		}
	}
	return n, err
}

func lastTitle(output []byte) (title string, set bool) {
	for {
		_, rest, found := bytes.Cut(output, []byte("\x1b]"))
		if !found {
			return title, set
		}
		if end := bytes.IndexAny(rest, "\a\x1b"); end >= 2 && (rest[0] == '0' || rest[0] == '2') && rest[1] == ';' {
			title, set = board.Summarize(string(rest[2:end])), true
		}
		output = rest
	}
}
