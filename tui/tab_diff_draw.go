package tui

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"muster/internal/textutil"
	"muster/tui/diff"
	"muster/tui/paint"
)

const (
	numberWidth = 5
	// codeIndent is what the cursor, the number, a space and the sign take of a line.
	codeIndent = numberWidth + 3
	// maxCodeBytes bounds what is drawn of one line, which may be a whole program.
	maxCodeBytes = 4 << 10
	// statWidth is the most that the bar of a file's changes takes.
	statWidth = 10
)

func (d *diffTab) draw(m *model, box *paint.Box, width, height int) block {
	t := m.theme
	if len(d.spots) == 0 {
		excuse := t.Flow(width-4, t.Faint.Span(cmp.Or(d.changes.whyEmpty(), d.whyNothing(m))))
		return block{lines: t.Centre(excuse, width, height)}
	}
	var added, removed int
	for _, f := range d.shown.Files {
		added, removed = added+f.Added, removed+f.Removed
	}
	box.Position = t.Faint.Paint(textutil.Count(len(d.shown.Files), "file")+" ") + tally(t, added, removed)
	box.Position = d.progress(t) + box.Position
	if n := len(d.comments); n > 0 {
		box.Position = t.Alert.Paint(textutil.Count(n, "comment")) + t.Faint.Paint(" · ") + box.Position
	}
	if here := d.here(); here.file != nil && here.kind != spotEntry {
		box.Status = here.file.Path
	}
	var b block
	for i, s := range d.inSight(height) {
		b.lines = append(b.lines, m.pointAt(d.top+i == d.cursor, t.Fit(d.drawSpot(t, s, width-1), width-1)))
	}
	return b
}

func (d *diffTab) drawSpot(t *paint.Theme, s spot, width int) string {
	switch s.kind {
	case spotEntry:
		return t.Spread(fileLabel(t, s.file, "")+d.readLabel(t, s.file), " "+stat(t, s.file)+" ", width)
	case spotHeader:
		label := fileLabel(t, s.file, t.Strong) + d.readLabel(t, s.file) + " "
		return label + t.Line.Paint(strings.Repeat("─", max(width-t.Width(label)-1, 0)))
	case spotNote:
		return "  " + t.Faint.Paint(s.text)
	case spotComment:
		return paint.Spaces(numberWidth+1) + t.Alert.Paint(signDraft+" "+s.text)
	case spotCode:
		return d.drawCode(t, drawable(*s.line), width)
	default:
		return ""
	}
}

func fileLabel(t *paint.Theme, f *diff.File, ink paint.Ink) string {
	status := map[diff.Status]paint.Ink{diff.Modified: t.Alert, diff.Created: t.Good, diff.Deleted: t.Danger, diff.Renamed: t.Busy}[f.Status]
	label := status.Paint(string(f.Status)) + " " + ink.Paint(f.Path)
	if f.From != "" {
		label += t.Faint.Paint(" ← " + f.From)
	}
	return label
}

func tally(t *paint.Theme, added, removed int) string {
	return t.Good.Paint("+"+strconv.Itoa(added)) + " " + t.Danger.Paint("-"+strconv.Itoa(removed))
}

// stat is a file's counts, and a bar of them.
func stat(t *paint.Theme, f *diff.File) string {
	if f.Binary {
		return t.Faint.Paint("binary") + paint.Spaces(statWidth+1)
	}
	added, removed := f.Added, f.Removed
	if all := added + removed; all > statWidth {
		added = clamp(added*statWidth/all, min(added, 1), statWidth-min(removed, 1))
		removed = statWidth - added
	}
	bar := t.Good.Paint(strings.Repeat("+", added)) + t.Danger.Paint(strings.Repeat("-", removed))
	return t.Faint.Paint(strconv.Itoa(f.Added+f.Removed)) + " " + t.Fit(bar, statWidth)
}

// drawable returns a line, cut to [maxCodeBytes].
func drawable(l diff.Line) diff.Line {
	if len(l.Text) > maxCodeBytes {
		l.Text, l.Counterpart = strings.ToValidUTF8(l.Text[:maxCodeBytes], "")+"…", ""
	}
	return l
}

func (d *diffTab) drawCode(t *paint.Theme, l diff.Line, width int) string {
	var ink, changed paint.Ink
	switch l.Kind {
	case diff.Hunk:
		return paint.Spaces(numberWidth+1) + t.Busy.Paint(paint.Untab(l.Text))
	case diff.Remark:
		return paint.Spaces(numberWidth+1) + t.Faint.Paint(paint.Untab(l.Text))
	case diff.Added:
		ink, changed = t.Good, t.Good+t.Inserted
	case diff.Removed:
		ink, changed = t.Danger, t.Danger+t.Deleted
	default:
	}
	var code strings.Builder
	for _, part := range l.Parts() {
		if text := paint.Untab(part.Text); part.Changed {
			code.WriteString(changed.Paint(text))
		} else {
			code.WriteString(ink.Paint(text))
		}
	}
	margin, shown := t.Faint.Paint(fmt.Sprintf("%*d ", numberWidth, l.Number))+ink.Paint(string(l.Kind)), code.String()
	if d.left > 0 {
		shown = t.Window(shown, d.left, t.Width(shown)-d.left)
	}
	return margin + t.Cut(shown, width-t.Width(margin))
}
