package tui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"muster/board"
	"muster/internal/textutil"
	"muster/tui/diff"
	"muster/tui/paint"
)

// What the person has read is kept by the row's machine, so the commands and every board agree on it.

func (d *diffTab) row() (board.ViewID, board.ItemID) {
	view, _ := d.of.(board.ViewID)
	item, _ := d.of.(board.ItemID)
	return view, item
}

func (d *diffTab) fetch(m *model) func() (*changes, error) {
	c := &changes{onlyNew: m.onlyNew, files: map[string]board.ChangedFile{}}
	if v, it := m.lookUp(d.of); it != nil {
		c.dir = it.Place.Dir
	} else {
		c.dir = m.state.PlaceOf(v).Dir
	}
	view, item := d.row()
	return func() (*changes, error) {
		text, files, err := m.machine.Read(m.ctx, view, item, board.Look{New: c.onlyNew})
		c.Diff, c.text = diff.Parse(text), text
		for _, f := range files {
			c.files[diff.Name(f.Path)] = f
		}
		return c, err
	}
}

// versionsOf has two for a file that was renamed.
func (d *diffTab) versionsOf(f *diff.File) (versions []board.ChangedFile) {
	for _, path := range []string{f.Path, f.From} {
		if known, ok := d.shown.files[path]; ok {
			known.State = cmp.Or(d.marking[known.Version], known.State)
			versions = append(versions, known)
		}
	}
	return versions
}

func (d *diffTab) stateOf(f *diff.File) (state board.ReadState) {
	for _, version := range d.versionsOf(f) {
		if state != "" && state != version.State {
			return board.ReadEarlier
		}
		state = version.State
	}
	return cmp.Or(state, board.ReadNone)
}

func (d *diffTab) isRead() bool {
	return d.here().file != nil && d.stateOf(d.here().file) == board.ReadAll
}

func (d *diffTab) anyRead() bool {
	return d.shown != nil && slices.ContainsFunc(slices.Collect(maps.Values(d.shown.files)), func(f board.ChangedFile) bool { return f.State != board.ReadNone })
}

// toggleRead goes on to the next file that has not been read, if there is one.
func (d *diffTab) toggleRead(m *model) {
	here := d.here()
	switch {
	case here.file == nil:
		m.complain("move to a file to mark it as read")
	case d.isRead():
		d.mark(m, board.ReadNone, here.file)
	default:
		kind, files := spotHeader, d.shown.Files
		if here.kind == spotEntry {
			kind = spotEntry
		}
		d.mark(m, board.ReadAll, here.file)
		at := slices.Index(files, here.file)
		round := slices.Concat(files[at:], files[:at])
		next := round[max(slices.IndexFunc(round, func(f *diff.File) bool { return d.stateOf(f) != board.ReadAll }), 0)]
		if d.cursor = slices.IndexFunc(d.spots, func(s spot) bool { return s.kind == kind && s.file == next }); kind == spotHeader {
			d.top = d.cursor
		}
	}
}

func (d *diffTab) markAll(m *model) {
	if d.shown == nil || len(d.shown.Files) == 0 {
		m.complain("there are no changes to mark")
		return
	}
	whole := d.shown.Files
	if d.shown.Cut {
		whole = whole[:len(whole)-1]
	}
	if len(whole) == 0 {
		m.complain("only part of that file is shown; mark it by itself if you have seen enough")
		return
	}
	d.mark(m, board.ReadAll, whole...)
	d.cursor = 0
	m.tell("marked %s as read", textutil.Count(len(whole), "file"))
}

// mark shows its effect at once. It names the versions that are shown, which may no longer be the latest.
func (d *diffTab) mark(m *model, state board.ReadState, files ...*diff.File) {
	var versions []string
	for _, f := range files {
		delete(d.toggled, f.Path)
		for _, known := range d.versionsOf(f) {
			versions, d.marking[known.Version] = append(versions, known.Version), state
		}
	}
	if len(versions) == 0 { // as with a submodule that is only dirty
		m.complain("that change cannot be marked")
		return
	}
	d.layOut(m)
	asked := board.Look{Mark: versions}
	if state != board.ReadAll {
		asked = board.Look{Unmark: versions}
	}
	view, item := d.row()
	m.ask(func() (board.Result, error) {
		_, _, err := m.machine.Read(m.ctx, view, item, asked)
		return board.Result{}, err
	}, func(_ board.Result, err error) {
		if d.reload(m); err != nil {
			maps.DeleteFunc(d.marking, func(version string, _ board.ReadState) bool { return slices.Contains(versions, version) })
			d.layOut(m)
			m.complain("%v", err)
		}
	})
}

// settleMarks lets go of the marks that a diff has caught up with.
func (d *diffTab) settleMarks() {
	for _, f := range d.shown.files {
		if d.marking[f.Version] == f.State {
			delete(d.marking, f.Version)
		}
	}
}

func (d *diffTab) toggleOnlyNew(m *model) {
	m.onlyNew = !m.onlyNew
	d.reload(m)
}

func (d *diffTab) readLabel(t *paint.Theme, f *diff.File) string {
	switch state := d.stateOf(f); {
	case state == board.ReadAll:
		return t.Good.Paint("  ✓ read")
	case state == board.ReadEarlier && !d.shown.onlyNew:
		return t.Accent.Paint("  " + signUnread + " changed since you read it")
	}
	return ""
}

// progress goes before the count of the files.
func (d *diffTab) progress(t *paint.Theme) string {
	read := 0
	for _, f := range d.shown.Files {
		if d.stateOf(f) == board.ReadAll {
			read++
		}
	}
	switch {
	case d.shown.onlyNew:
		return t.Accent.Paint("only what is new") + t.Faint.Paint(" · ")
	case read > 0:
		return t.Faint.Paint(fmt.Sprintf("%d read of ", read))
	}
	return ""
}

func (d *diffTab) whyNothing(m *model) string {
	if d.shown != nil && d.shown.onlyNew && len(d.shown.files) > 0 {
		return "Nothing is new since you read it. Press " + m.keys.first(scopeDiff, "only new") + " for all the changes."
	}
	return "Nothing has changed."
}
