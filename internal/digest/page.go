// Package digest lays a [board.Digest] out as the page that `muster digest` prints
// and the board shows. It also has the words for tokens and sizes.
package digest

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"muster/board"
	"muster/internal/textutil"
)

// DefaultPeriod is how far back a digest looks, with nothing better to go by.
const DefaultPeriod = 24 * time.Hour

// Tone is what a piece of text means, for its client to paint.
type Tone int

const (
	Plain Tone = iota
	Strong
	Faint
	Good
	Busy
	Alert
	Danger
)

// Layout is how a client wants the page.
type Layout struct {
	// Width is zero if nothing is to be wrapped or cut.
	Width  int
	Method ansi.Method
	Paint  func(Tone, string) string
	// Now is in the time zone of the person who reads it.
	Now time.Time
}

// Line is one of the page's, painted.
type Line struct {
	Text string
	// ID is the view or item whose entry it is part of, if any. Opens is set on that entry's first line.
	ID    string
	Opens bool
}

// maxWidth keeps a line's two ends within one glance.
const maxWidth = 110

type page struct {
	Layout
	since   time.Time
	lines   []Line
	idWidth int
	// entry is the id of the one that is being written.
	entry string
}

// Lines lays a digest out.
func (l Layout) Lines(d board.Digest) []Line {
	p := &page{Layout: l, since: d.Since}
	p.Width = min(p.Width, maxWidth)
	for _, list := range [][]board.DigestEntry{d.NeedsYou, d.Ready, d.Merged, d.Finished, d.Working} {
		for _, e := range list {
			p.idWidth = max(p.idWidth, len(e.ID))
		}
	}
	for _, s := range d.Setbacks {
		p.idWidth = max(p.idWidth, len(s.ID))
	}
	p.headline(d)
	p.section("Needs you", Alert, d.NeedsYou, p.needsYou)
	p.section("Ready to merge", Good, d.Ready, p.ready)
	p.section("Merged", Good, d.Merged, p.merged)
	p.section("Finished a turn", Plain, d.Finished, p.finished)
	p.section("Still going", Busy, d.Working, p.working)
	p.setbacks(d.Setbacks)
	p.totals(d)
	return p.lines
}

func (p *page) headline(d board.Digest) {
	var counts []string
	count := func(entries []board.DigestEntry, tone Tone, words string) {
		if len(entries) > 0 {
			counts = append(counts, p.Paint(tone, fmt.Sprint(len(entries), " ", words)))
		}
	}
	if len(d.NeedsYou) == 1 {
		count(d.NeedsYou, Alert, "needs you")
	} else {
		count(d.NeedsYou, Alert, "need you")
	}
	count(d.Ready, Good, "ready")
	count(d.Merged, Good, "merged")
	count(d.Finished, Plain, "finished")
	count(d.Working, Busy, "still going")
	if len(counts) == 0 {
		counts = []string{"nothing has finished, and nothing needs you"}
	}
	p.hang("", Plain, p.Paint(Strong, "Since "+clock(d.Since, p.Now)+":")+" "+strings.Join(counts, ", ")+".")
}

// when leaves out the day where the period makes it plain.
func (p *page) when(at time.Time) string {
	if !at.Before(p.since) && p.Now.Sub(p.since) < DefaultPeriod {
		return at.In(p.Now.Location()).Format("15:04")
	}
	return clock(at, p.Now)
}

func (p *page) heading(title string, tone Tone) {
	p.entry = ""
	p.lines = append(p.lines, Line{}, Line{Text: p.Paint(tone, p.Paint(Strong, title))})
}

func (p *page) section(title string, tone Tone, entries []board.DigestEntry, write func(board.DigestEntry, columns)) {
	if len(entries) == 0 {
		return
	}
	p.heading(title, tone)
	widths := p.measure(entries)
	for _, e := range entries {
		p.entry = e.ID
		write(e, widths)
	}
}

// hang adds a text in full, wrapped behind a painted margin.
func (p *page) hang(margin string, tone Tone, text string) {
	indent := p.Method.StringWidth(margin)
	if p.Width > 0 {
		text = p.Method.Wrap(text, max(p.Width-indent, minTextWidth), "")
	}
	for line := range strings.SplitSeq(text, "\n") {
		p.lines = append(p.lines, Line{Text: strings.TrimRight(margin+p.Paint(tone, line), " "), ID: p.entry})
		margin = strings.Repeat(" ", indent)
	}
}

// minTextWidth is the narrowest column that text is wrapped in, or cut to.
const minTextWidth = 12

// cut ends a text within a width, on a page that has one.
func (p *page) cut(text string, width int) string {
	if p.Width == 0 {
		return text
	}
	return p.Method.Truncate(text, max(width, minTextWidth), "…")
}

func (p *page) pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-p.Method.StringWidth(text), 0))
}

func (p *page) padLeft(text string, width int) string {
	return strings.Repeat(" ", max(width-p.Method.StringWidth(text), 0)) + text
}

func (p *page) setbacks(setbacks []board.Setback) {
	if len(setbacks) > 0 {
		p.heading("Failovers and limits", Plain)
	}
	for _, s := range setbacks {
		p.hang("  "+p.Paint(Faint, p.pad(s.ID, p.idWidth))+" "+p.Paint(Faint, p.when(s.At))+"  ", Plain, board.Plain(s.Title+": "+s.Summary))
	}
}

func (p *page) totals(d board.Digest) {
	if len(d.Agents) == 0 {
		return
	}
	p.heading("Time and tokens", Plain)
	shares, all, width := d.Agents, board.AgentDigest{Agent: "in all", Usage: d.Usage}, 0
	for _, a := range shares {
		all.Runs, all.Seconds = all.Runs+a.Runs, all.Seconds+a.Seconds
	}
	if all.Usage.Cost = 0; len(shares) > 1 { // a sum of some agents' money would pass for the whole
		shares = append(shares[:len(shares):len(shares)], all)
	}
	for _, a := range shares {
		width = max(width, p.Method.StringWidth(board.Plain(a.Agent)))
	}
	for _, a := range shares {
		var runs string
		if a.Runs > 0 {
			runs = join(" in ", seconds(a.Seconds), textutil.Count(a.Runs, "Run"))
		}
		margin := "  " + p.Paint(Faint, p.pad(board.Plain(a.Agent), width)) + "  "
		for _, text := range []string{join("; ", runs, Tokens(a.Usage)), Windows(a.Windows, p.Now)} {
			if text != "" {
				p.hang(margin, Plain, text)
				margin = p.pad("", width+4)
			}
		}
	}
}
