package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/git"
	"muster/internal/home"
	"muster/internal/textutil"
)

// A mark is a file's change as the person read it: the base's version, and the work's. Both contents
// are copied to the row's folder in the home, so the repository is not written to, and its gc loses nothing.
//
// What is new is the difference from the marked change, made to the base as it is now.

// mark has its path as bytes, which JSON would otherwise repair.
type mark struct {
	Path     []byte
	Old, New git.Object
}

// notebook is one row's marks.
type notebook struct {
	dir   string
	marks map[string]git.Edit
}

func (n notebook) list() string    { return filepath.Join(n.dir, "marks.json") }
func (n notebook) objects() string { return filepath.Join(n.dir, "objects") }
func (n notebook) scratch() string { return filepath.Join(n.dir, "scratch") }

// openNotebook takes marks that cannot be read for none, which only shows more.
func openNotebook(dir string) notebook {
	n := notebook{dir, map[string]git.Edit{}}
	var marks []mark
	if data, err := os.ReadFile(n.list()); err == nil && json.Unmarshal(data, &marks) == nil {
		for _, m := range marks {
			n.marks[string(m.Path)] = git.Edit{Path: string(m.Path), Old: m.Old, New: m.New}
		}
	}
	return n
}

// reviewed is a file's present change, and what it would be if nothing had been done since it was read.
type reviewed struct {
	git.Edit
	expected git.Object
}

func (f reviewed) describe() board.ChangedFile {
	state := board.ReadEarlier
	switch f.expected {
	case f.New:
		state = board.ReadAll
	case f.Old:
		state = board.ReadNone
	}
	return board.ChangedFile{Path: strings.ToValidUTF8(f.Path, "?"), Version: fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, f.Edit))), State: state}
}

// Read returns the diff of a row's changes, and how much of each file the person had read.
func (r *Runner) Read(ctx context.Context, row string, c Changes, asked board.Look) (diff string, files []board.ChangedFile, err error) {
	err = r.notebooks.hold(ctx, row, func() error {
		n := openNotebook(filepath.Join(r.home.Read(), row))
		if len(n.marks) > 0 || asked.Marks() {
			defer os.RemoveAll(n.scratch())
			if c.repo, err = c.repo.WritingTo(ctx, n.scratch(), n.objects()); err != nil {
				return err
			}
		}
		// This comes before the diff, so that a mark is never of something newer than was shown.
		all, err := n.review(ctx, c, asked.MarkAll || len(asked.Mark) > 0)
		if err != nil {
			return err
		}
		for _, f := range all {
			files = append(files, f.describe())
		}
		if len(asked.Mark)+len(asked.Unmark) == 0 {
			if diff, err = diffSince(ctx, c, all, asked.New); err != nil {
				return err
			}
		}
		if kept, cut := textutil.BeforeCut(diff); cut && asked.MarkAll {
			asked = board.Look{Mark: versionsShown(files, git.WholeFiles(kept))}
		}
		if asked.Marks() {
			return n.remember(ctx, c.repo, all, asked)
		}
		return nil
	})
	return diff, files, err
}

func versionsShown(files []board.ChangedFile, shown map[string]bool) (versions []string) {
	for _, f := range files {
		if shown[f.Path] {
			versions = append(versions, f.Version)
		}
	}
	return versions
}

// review lists the files that differ from the base, or from what was read.
func (n notebook) review(ctx context.Context, c Changes, store bool) (all []reviewed, err error) {
	edits, err := c.edits(ctx, store)
	if err != nil {
		return nil, err
	}
	undone := maps.Clone(n.marks)
	for _, e := range edits {
		delete(undone, e.Path)
	}
	paths := slices.Sorted(maps.Keys(undone))
	inBase, err := c.repo.FilesAt(ctx, c.from, paths)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		edits = append(edits, git.Edit{Path: path, Old: inBase[path], New: inBase[path]})
	}
	for _, e := range edits {
		f := reviewed{e, e.Old}
		if read, marked := n.marks[e.Path]; read == e {
			f.expected = e.New
		} else if marked {
			f.expected = c.repo.Rebased(ctx, read, e.Old)
		}
		all = append(all, f)
	}
	err = errors.Join(n.followOwnMoves(ctx, c.repo, all), n.followBaseMoves(ctx, c.repo, all), ctx.Err())
	return slices.DeleteFunc(all, func(f reviewed) bool { return f.Old == f.New && f.expected == f.New }), err
}

func diffSince(ctx context.Context, c Changes, all []reviewed, onlyNew bool) (diff string, err error) {
	read := map[string]git.Object{}
	for _, f := range all {
		if onlyNew && f.expected != f.Old {
			read[f.Path] = f.expected
		}
	}
	if len(read) > 0 {
		if c.from, err = c.repo.TreeWith(ctx, c.from, read); err != nil {
			return "", err
		}
	}
	return c.Diff(ctx)
}

// remember also forgets the marks of changes that the base has got since.
func (n notebook) remember(ctx context.Context, repo git.Repo, all []reviewed, asked board.Look) error {
	wanted := map[string]bool{}
	for i, version := range slices.Concat(asked.Unmark, asked.Mark) {
		wanted[version] = i >= len(asked.Unmark)
	}
	var marks []mark
	var contents []git.Object
	for _, f := range all {
		version := f.describe().Version
		read, marked := n.marks[f.Path]
		if on, named := wanted[version]; named || asked.MarkAll {
			if marked = (on || asked.MarkAll) && f.Old != f.New; marked && read != f.Edit {
				read, contents = f.Edit, append(contents, f.Old, f.New)
			}
			delete(wanted, version)
		}
		if marked {
			marks = append(marks, mark{[]byte(f.Path), read.Old, read.New})
		}
	}
	data, err := json.Marshal(marks)
	if err = errors.Join(err, repo.Keep(ctx, n.objects(), contents)); err == nil {
		err = home.Write(n.list(), data)
	}
	if err == nil && len(wanted) > 0 {
		return board.Refuse(board.VersionConflict, "a file has changed again since it was shown, so it is left as it was")
	}
	return err
}
