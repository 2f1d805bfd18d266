package digest

import (
	"strings"

	"muster/board"
)

// facts stand at the end of an entry's first line. The last give way first.
func (p *page) facts(e board.DigestEntry) []string {
	var tokens string
	if n := e.Usage.Fresh(); n > 0 {
		tokens = Round(n) + " tokens"
	}
	return []string{Size(e.Size), seconds(e.Seconds), tokens, Cost(e.Usage)}
}

// columns are the widths of a section's titles and facts. A fact with none is left out.
type columns struct {
	// remark is where a remark begins, unless its title is longer.
	title, remark int
	facts         []int
}

const (
	factGap = 2
	// wantedTitleWidth is what a long title keeps before facts are left out.
	wantedTitleWidth = 36
)

func (p *page) measure(entries []board.DigestEntry) columns {
	c := columns{facts: make([]int, len(p.facts(board.DigestEntry{})))}
	for _, e := range entries {
		c.title = max(c.title, p.Method.StringWidth(e.Title))
		for i, fact := range p.facts(e) {
			c.facts[i] = max(c.facts[i], len(fact))
		}
	}
	if c.remark = min(c.title, wantedTitleWidth); p.Width == 0 {
		return c
	}
	room := p.Width - p.indent()
	for i, width := range c.facts {
		switch {
		case width == 0:
		case room-width-factGap < min(c.title, wantedTitleWidth):
			c.facts[i] = 0
		default:
			room -= width + factGap
		}
	}
	c.title = room
	return c
}

// indent is where titles begin, behind a sign and an id.
func (p *page) indent() int { return len("? ") + p.idWidth + 1 }

// open adds an entry's first line. A remark follows its title, as far as there is room.
func (p *page) open(tone Tone, sign string, e board.DigestEntry, remark string, c columns) {
	title := p.Paint(Strong, e.Title)
	if remark != "" {
		title = p.pad(title, c.remark) + "  " + p.Paint(Faint, remark)
	}
	line := p.Paint(tone, sign) + " " + p.Paint(Faint, p.pad(e.ID, p.idWidth)) + " " + p.pad(p.cut(title, c.title), c.title)
	var facts strings.Builder
	for i, fact := range p.facts(e) {
		if c.facts[i] > 0 {
			facts.WriteString(p.padLeft(fact, c.facts[i]+factGap))
		}
	}
	line = strings.TrimRight(line+p.Paint(Faint, strings.TrimRight(facts.String(), " ")), " ")
	p.lines = append(p.lines, Line{Text: line, ID: e.ID, Opens: true})
	if e.Pull.URL != "" {
		p.point(Faint, "·", e.Pull.URL+": "+e.Pull.Summary())
	}
}

// say adds a text below the title, in full.
func (p *page) say(tone Tone, text string) {
	if text = strings.TrimSpace(strings.ReplaceAll(board.Printable(text), "\t", "    ")); text != "" {
		p.hang(p.pad("", p.indent()), tone, text)
	}
}

// point adds a text behind a sign.
func (p *page) point(tone Tone, sign, text string) {
	p.hang(p.pad("", p.indent())+p.Paint(tone, sign)+" ", Plain, board.Plain(text))
}

func (p *page) needsYou(e board.DigestEntry, c columns) {
	p.open(Alert, "?", e, "since "+p.when(e.At), c)
	p.say(Plain, e.Question)
	for _, w := range e.Warnings {
		if !strings.Contains(e.Question, w.Text) {
			p.point(Alert, "!", w.Text)
		}
	}
}

func (p *page) ready(e board.DigestEntry, c columns) {
	var order string
	if e.On != 0 {
		order = "merges after " + e.On.String()
	}
	p.open(Good, "◆", e, order, c)
	p.say(Plain, e.Outcome)
	p.checks(e.Checks)
	p.review(e)
	for _, a := range e.Assessments {
		if a.Result == board.Met {
			p.point(Good, "✓", "met: "+board.Summarize(a.Criterion))
		}
	}
	p.doubts(e)
}

func (p *page) checks(checks []board.CheckRow) {
	var passed []string
	for _, check := range checks {
		if check.State == board.CheckPassed {
			passed = append(passed, "`"+board.Summarize(check.Command)+"`")
		} else {
			p.point(Alert, "!", check.Summary)
		}
	}
	if len(passed) > 0 {
		p.point(Good, "✓", strings.Join(passed, ", ")+" passed")
	} else if len(checks) == 0 {
		p.point(Alert, "!", "unchecked: it has no check commands")
	}
}

func (p *page) review(e board.DigestEntry) {
	if e.Reviewer == "" {
		p.point(Faint, "·", "not reviewed")
	} else {
		p.point(Faint, "·", "reviewed by "+e.Reviewer)
	}
}

// doubts are what a person would want to know even of work that has merged.
func (p *page) doubts(e board.DigestEntry) {
	for _, a := range e.Assessments {
		text := join(": ", board.Summarize(a.Criterion), board.Summarize(a.Evidence))
		switch a.Result {
		case board.NotMet:
			p.point(Danger, "✗", "not met: "+text)
		case board.Unverified:
			p.point(Alert, "?", "unverified: "+text)
		case board.Met:
		}
	}
	for _, w := range e.Warnings {
		p.point(Alert, "!", w.Text)
	}
	if len(e.Denied) > 0 {
		p.point(Faint, "·", "was denied "+board.NameReaches(e.Denied))
	}
	for _, objection := range e.Overruled {
		p.point(Alert, "!", "accepted by you despite: "+objection)
	}
}

func (p *page) merged(e board.DigestEntry, c columns) {
	p.open(Good, "✓", e, join(" into ", p.when(e.At), board.Plain(e.Base)), c)
	p.doubts(e)
}

func (p *page) finished(e board.DigestEntry, c columns) {
	if e.Question != "" {
		p.open(Alert, "○", e, p.when(e.At), c)
		p.say(Plain, e.Question)
		return
	}
	p.open(Good, "○", e, p.when(e.At), c)
	p.say(Plain, p.cut(e.Summary, p.Width-p.indent()))
}

func (p *page) working(e board.DigestEntry, c columns) {
	if e.Waits {
		p.open(Faint, "◇", e, e.Summary, c)
	} else {
		p.open(Busy, "●", e, e.Summary, c)
	}
}
