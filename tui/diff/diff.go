// Package diff reads git's unified diffs, and finds the words that a changed
// line does not share with the one it replaces.
package diff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"muster/board"
	"muster/internal/textutil"
)

// Diff is a parsed diff. Its texts are printable.
type Diff struct {
	Files []*File
	// Cut is set if its end was left out for being too long.
	Cut bool
}

// File is the changes to one path.
type File struct {
	Path string
	// From is its earlier path, if it was renamed.
	From           string
	Status         Status
	Binary         bool
	Mode           string // its new mode, if that changed
	Added, Removed int
	Lines          []Line
}

// Status is git's letter for what happened to a file.
type Status string

const (
	Modified Status = "M"
	Created  Status = "A"
	Deleted  Status = "D"
	Renamed  Status = "R"
)

// Line is a line of a file, or the heading of a hunk.
type Line struct {
	Kind Kind
	// Number is its place in the new file or, once removed, in the old.
	Number int
	Text   string
	// Counterpart is the line that it replaces, or that replaces it.
	Counterpart string
}

// Kind is the character that begins a line of a hunk.
type Kind byte

const (
	Hunk    Kind = '@'
	Same    Kind = ' '
	Added   Kind = '+'
	Removed Kind = '-'
	Remark  Kind = '\\'
)

// Parse reads as much of a diff as there is.
func Parse(text string) Diff {
	var d Diff
	var f *File
	var before, after int
	text, d.Cut = textutil.BeforeCut(text)
	for line := range strings.Lines(text) {
		// With diff.suppressBlankEmpty, git leaves out the space before an empty line.
		line = cmp.Or(strings.TrimSuffix(line, "\n"), string(Same))
		switch names, begins := strings.CutPrefix(line, "diff --git "); {
		case begins: // unless a rename follows, the two names are alike
			f = &File{Path: strings.TrimPrefix(unquote(names[min(len(names)/2+1, len(names)):]), "b/"), Status: Modified}
			d.Files = append(d.Files, f)
		case f == nil:
		case Kind(line[0]) == Hunk:
			before, after = starts(line)
			f.Lines = append(f.Lines, Line{Kind: Hunk, Number: after, Text: board.Visible(strings.TrimSuffix(line, "\r"))})
		case len(f.Lines) == 0:
			f.readHeader(line)
		default:
			l := Line{Kind: Kind(line[0]), Number: after, Text: board.Visible(strings.TrimSuffix(line[1:], "\r"))}
			switch l.Kind {
			case Added:
				f.Added, after = f.Added+1, after+1
			case Removed:
				f.Removed, l.Number, before = f.Removed+1, before, before+1
			case Same:
				before, after = before+1, after+1
			default:
				l.Kind = Remark
			}
			f.Lines = append(f.Lines, l)
		}
	}
	for _, f := range d.Files {
		pair(f.Lines)
	}
	return d
}

// starts reads the first line numbers, old and new, from the heading of a hunk.
func starts(heading string) (before, after int) {
	var old, current string
	_, _ = fmt.Sscanf(heading, "@@ -%s +%s", &old, &current) // one that was cut short has no lines
	first := func(span string) int {
		start, _, _ := strings.Cut(span, ",")
		n, _ := strconv.Atoi(start)
		return n
	}
	return first(old), first(current)
}

func (f *File) readHeader(line string) {
	var value string
	is := func(prefix string) (ok bool) {
		value, ok = strings.CutPrefix(line, prefix)
		return ok
	}
	switch {
	case is("new file"):
		f.Status = Created
	case is("deleted file"):
		f.Status = Deleted
	case is("rename from "):
		f.Status, f.From = Renamed, unquote(value)
	case is("rename to "):
		f.Path = unquote(value)
	case is("new mode "):
		f.Mode = board.Plain(value)
	case is("Binary files "):
		f.Binary = true
	}
}

// unquote undoes git's quoting of unusual names, which is also Go's.
func unquote(name string) string {
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		name = unquoted
	}
	return Name(name)
}

// Name returns a path as a [File] has it.
func Name(path string) string {
	return strings.NewReplacer("\n", "␤", "\t", "␉").Replace(board.Printable(path))
}

// pair matches each run of removed lines, in order, with the added ones after it.
func pair(lines []Line) {
	var removed []*Line
	for i := range lines {
		switch l := &lines[i]; {
		case l.Kind == Removed && lines[i-1].Kind == Removed:
			removed = append(removed, l)
		case l.Kind == Removed:
			removed = []*Line{l}
		case l.Kind == Added && len(removed) > 0:
			l.Counterpart, removed[0].Counterpart, removed = removed[0].Text, l.Text, removed[1:]
		case l.Kind != Remark:
			removed = nil
		}
	}
}
