package tui

import (
	"fmt"
	"slices"

	"muster/board"
	"muster/internal/textutil"
	"muster/tui/diff"
	"muster/tui/paint"
)

// largeFile is the number of lines from which a file's changes begin folded.
const largeFile = 1500

// changes is the diff of a view or an item.
type changes struct {
	diff.Diff
	// text is the diff as git gave it, and dir the repository that it is from.
	text, dir string
	// onlyNew is set if it leaves out what has been read. files says how much that is, by path.
	onlyNew bool
	files   map[string]board.ChangedFile
}

// diffTab shows a row's changes: the files, and then each one's lines.
type diffTab struct {
	of      rowID
	changes fetched[*changes]
	// toggled are the files that the person has folded or unfolded.
	toggled map[string]bool
	// marking has the versions that are on their way to being marked, or unmarked.
	marking map[string]board.ReadState

	// spots are laid out from shown and comments.
	spots    []spot
	shown    *changes
	comments []comment

	cursor, top, left int
}

// spot is a place that the cursor can be in, and a line on the screen.
type spot struct {
	kind spotKind
	file *diff.File
	// line is set for code. For a comment, comment is its index.
	line    *diff.Line
	comment int
	text    string
}

type spotKind int

const (
	spotBlank  spotKind = iota
	spotEntry           // in the list of files
	spotHeader          // of a file's changes
	spotNote
	spotCode
	spotComment
)

func (m *model) newDiffTab() *diffTab {
	return &diffTab{of: m.selectedID(), toggled: map[string]bool{}, marking: map[string]board.ReadState{}}
}

func (*diffTab) scopes() []scope { return []scope{scopeDiff, scopeSession, scopeBoard} }
func (*diffTab) tab() tabName    { return tabDiff }

func (d *diffTab) changed(m *model) {
	if m.selectedID() != d.of {
		m.close(d)
		return
	}
	if m.top() != d { // a line that is being commented on stays where it is
		return
	}
	d.changes.refresh(m, func() func() (*changes, error) { return d.fetch(m) })
	if d.shown != d.changes.value || !slices.Equal(d.comments, m.memory.Comments[d.of.String()]) {
		d.layOut(m)
	}
}

func (d *diffTab) reload(*model) { d.changes.asked = nil }

func (d *diffTab) folded(f *diff.File) bool {
	atFirst := len(f.Lines) >= largeFile || d.stateOf(f) == board.ReadAll
	return atFirst != d.toggled[f.Path]
}

// layOut keeps the cursor on what it was on, or as near to that as it can.
func (d *diffTab) layOut(m *model) {
	was, above := d.here(), max(d.cursor-d.top, 0)
	d.shown, d.comments, d.spots = d.changes.value, m.memory.Comments[d.of.String()], nil
	if d.shown == nil {
		return
	}
	d.settleMarks()
	for _, f := range d.shown.Files {
		d.spots = append(d.spots, spot{kind: spotEntry, file: f})
	}
	if d.shown.Cut {
		d.spots = append(d.spots, spot{kind: spotNote, text: "The diff is too long: what comes after " + d.spots[len(d.spots)-1].file.Path + " is left out."})
	}
	anchored := d.anchorComments()
	for _, f := range d.shown.Files {
		d.spots = append(d.spots, spot{}, spot{kind: spotHeader, file: f})
		if note := d.noteOn(m, f); note != "" {
			d.spots = append(d.spots, spot{kind: spotNote, file: f, text: note})
			continue
		}
		for i := range f.Lines {
			d.spots = append(d.spots, spot{kind: spotCode, file: f, line: &f.Lines[i]})
			d.addComments(f, anchored[&f.Lines[i]]...)
		}
	}
	d.cursor = d.nearest(was)
	d.top = max(d.cursor-above, 0)
}

// anchorComments returns the indexes of the comments by their lines. Those whose
// lines are gone, or cannot be read, it lays out.
func (d *diffTab) anchorComments() map[*diff.Line][]int {
	anchored, lost := map[*diff.Line][]int{}, "%s has changed since you wrote:"
	if d.changes.err != nil && len(d.comments) > 0 {
		d.spots, lost = append(d.spots, spot{kind: spotNote, text: d.changes.whyEmpty()}), "On %s you wrote:"
	}
	if d.shown.onlyNew {
		lost = "On %s you wrote:"
	}
	for i, c := range d.comments {
		if line := c.anchor(d.shown.Files); line != nil {
			anchored[line] = append(anchored[line], i)
			continue
		}
		d.spots = append(d.spots, spot{}, spot{kind: spotNote, text: fmt.Sprintf(lost, c.place())})
		d.addComments(nil, i)
	}
	return anchored
}

func (d *diffTab) addComments(f *diff.File, indexes ...int) {
	for _, i := range indexes {
		d.spots = append(d.spots, spot{kind: spotComment, file: f, comment: i, text: board.Summarize(d.comments[i].Text)})
	}
}

// noteOn returns what is shown of a file in place of its lines, if anything is.
func (d *diffTab) noteOn(m *model, f *diff.File) string {
	switch {
	case f.Binary:
		return "A binary file, or one too large to compare."
	case len(f.Lines) == 0 && f.Mode != "":
		return "Its mode is now " + f.Mode + "."
	case len(f.Lines) == 0:
		return "No lines have changed."
	case d.folded(f):
		return textutil.Count(len(f.Lines), "line") + " folded; " + m.keys.first(scopeDiff, "open") + " shows them."
	}
	return ""
}

func (d *diffTab) here() spot {
	if d.cursor >= len(d.spots) {
		return spot{}
	}
	return d.spots[d.cursor]
}

// nearest finds a spot of an earlier layout in this one.
func (d *diffTab) nearest(was spot) int {
	if was.file != nil && was.kind != spotComment {
		var line *diff.Line
		if was.line != nil {
			line = commentOn(was).anchor(d.shown.Files)
		}
		same := func(s spot) bool {
			return s.kind == was.kind && s.file != nil && s.file.Path == was.file.Path && s.line == line
		}
		if at := slices.IndexFunc(d.spots, same); at >= 0 {
			return at
		}
	}
	return clamp(d.cursor, 0, len(d.spots)-1)
}

// move passes over blank lines.
func (d *diffTab) move(by int) {
	d.cursor = clamp(d.cursor+by, 0, len(d.spots)-1)
	if d.cursor > 0 && d.here().kind == spotBlank {
		d.cursor += clamp(by, -1, 1)
	}
}

// scroll moves the pane together with the cursor, and keeps that in sight.
func (d *diffTab) scroll(m *model, by int) {
	d.move(by)
	height := m.layout.side.Inside().Height
	d.top = clamp(d.top+by, d.cursor-height+1, d.cursor)
	d.top = clamp(d.top, 0, len(d.spots)-height)
}

func (d *diffTab) inSight(height int) []spot { return d.spots[d.top:min(d.top+height, len(d.spots))] }

// nextFile goes to the next file's changes, or to the one before if by is negative.
func (d *diffTab) nextFile(by int) {
	for at := d.cursor + by; at >= 0 && at < len(d.spots); at += by {
		if d.spots[at].kind == spotHeader || at == 0 {
			d.cursor, d.top = at, at
			return
		}
	}
}

// open goes from the list to a file, and there folds or unfolds it.
func (d *diffTab) open(m *model) {
	here := d.here()
	if here.file == nil {
		return
	}
	d.cursor = slices.IndexFunc(d.spots, func(s spot) bool { return s.kind == spotHeader && s.file == here.file })
	if here.kind == spotEntry {
		d.top = d.cursor
		return
	}
	d.toggled[here.file.Path] = !d.toggled[here.file.Path]
	d.layOut(m)
}

// pan moves the code sideways, as far as the widest line in sight goes.
func (d *diffTab) pan(m *model, direction int) {
	pane, widest := m.layout.side.Inside(), 0
	for _, s := range d.inSight(pane.Height) {
		if s.kind == spotCode {
			widest = max(widest, m.theme.Width(paint.Untab(drawable(*s.line).Text)))
		}
	}
	d.left = clamp(d.left+direction*pane.Width/3, 0, widest+codeIndent-pane.Width)
}

func (d *diffTab) openPager(m *model) {
	shown := d.shown
	if shown == nil || shown.text == "" {
		m.complain("there are no changes to show")
		return
	}
	m.stepAside(func() error {
		setting, _ := m.machine.Pager(m.ctx, shown.dir) // then the next choice holds
		return m.terminal.Page(setting, shown.dir, shown.text)
	})
}
