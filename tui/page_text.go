package tui

import (
	"strings"

	"muster/board"
	"muster/tui/markdown"
	"muster/tui/paint"
)

// pageText gathers the lines of a page. What it is given may hold anything.
type pageText struct {
	*paint.Theme
	cache *markdownCache
	width int
	lines []string
	// found has the lines of the turn that is sought, once it has been added.
	sought *sought
	found  span
}

func (t *pageText) gap() {
	if len(t.lines) > 0 && t.lines[len(t.lines)-1] != "" {
		t.lines = append(t.lines, "")
	}
}

// heading begins a section. The caller paints the note.
func (t *pageText) heading(title, note string) {
	t.gap()
	t.lines = append(t.lines, (t.Accent+t.Strong).Paint(title)+"  "+note)
}

// entry adds text behind a painted mark, which may be empty.
func (t *pageText) entry(mark string, spans ...paint.Span) {
	for i := range spans {
		spans[i].Text = board.Printable(spans[i].Text)
	}
	indent := t.Width(mark)
	t.lines = append(t.lines, paint.Hang(mark, paint.Spaces(indent), t.Flow(t.width-indent, spans...))...)
}

func (t *pageText) note(words string) { t.entry("", t.Faint.Span(words)) }

// fact adds a labelled value, if there is one.
func (t *pageText) fact(label, value string) {
	const factLabelWidth = 11
	if value != "" {
		t.entry(t.Faint.Paint(t.Fit(label, factLabelWidth)), paint.Span{Text: value})
	}
}

// markdown adds prose behind a painted margin.
func (t *pageText) markdown(margin, source string) {
	t.lines = append(t.lines, paint.Hang(margin, margin, t.cache.render(t.Theme, source, t.width-t.Width(margin)))...)
}

// plain adds text, if there is any, behind a painted margin.
func (t *pageText) plain(margin, text string) {
	text = strings.TrimRight(board.Printable(text), "\n")
	if text != "" {
		t.lines = append(t.lines, paint.Hang(margin, margin, t.Flow(t.width-t.Width(margin), paint.Span{Text: text}))...)
	}
}

// output adds what a program printed.
func (t *pageText) output(printed string) { t.plain("  "+t.Line.Paint("│ "), printed) }

// speech adds one turn of a conversation, which is in Markdown.
func (t *pageText) speech(ink paint.Ink, who, when, source string) {
	from := len(t.lines)
	t.markdown(t.speaker(ink, who, when), source)
	t.noteSpeech(from, when, source)
}

// plainSpeech adds a turn exactly as it was written.
func (t *pageText) plainSpeech(ink paint.Ink, who, when, text string) {
	from := len(t.lines)
	t.plain(t.speaker(ink, who, when), text)
	t.noteSpeech(from, when, text)
}

// speaker begins a turn, and returns the margin for its lines.
func (t *pageText) speaker(ink paint.Ink, who, when string) (margin string) {
	t.gap()
	t.lines = append(t.lines, (ink+t.Strong).Paint(board.Plain(who))+"  "+t.Faint.Paint(when))
	return ink.Paint("▏")
}

func (t *pageText) section(title, source string) {
	if source != "" {
		t.heading(title, "")
		t.markdown("", source)
	}
}

// keptMarkdown bounds the texts whose layout is remembered.
const keptMarkdown = 4096

// markdownCache remembers laid-out Markdown, because a page is filled again whenever
// its row changes.
type markdownCache struct {
	theme *paint.Theme
	laid  map[markdownKey][]string
}

type markdownKey struct {
	source string
	width  int
}

func (p *markdownCache) render(t *paint.Theme, source string, width int) []string {
	if p.theme != t || len(p.laid) >= keptMarkdown {
		*p = markdownCache{t, map[markdownKey][]string{}}
	}
	key := markdownKey{source, width}
	if _, ok := p.laid[key]; !ok {
		p.laid[key] = markdown.Render(t, source, width)
	}
	return p.laid[key]
}
