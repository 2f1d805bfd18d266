package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"muster/board"
	"muster/internal/home"
)

// keptDir is where the files of the job's owner are set aside.
func (w *worker) keptDir() string { return filepath.Join(w.home.Kept(), w.owner) }

// irreplaceable lists the strays that can be made again by nobody. A repository is of use
// only whole, so it is one entry.
func (t *worktree) irreplaceable(in *inventory) (names []string, err error) {
	m, err := t.readMade()
	if err != nil {
		return nil, err
	}
	strays, err := in.strays(none)
	if err != nil {
		return nil, err
	}
	cacheOf, repositories := t.caches(), map[string]bool{}
	for _, s := range strays {
		if dir := path.Dir(s.path); path.Base(s.path) == ".git" && cacheOf(s.path) == "" {
			repositories[dir], repositories[s.path] = !in.folders[dir], true
		}
	}
	for _, s := range strays {
		if s.stamp == folder || m.has(s) || cacheOf(s.path) != "" && !m.edited(s) {
			continue
		}
		name := s.path
		for dir := s.path; dir != "."; dir = path.Dir(dir) {
			if repositories[dir] {
				name = dir
			}
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// setAside moves files and folders out of the worktree, to the same paths in the home.
func (t *worktree) setAside(names []string) error {
	for _, name := range names {
		makeWritable(filepath.Join(t.Path, path.Dir(name)))
		target, err := t.placeAside(name)
		if err == nil && target != "" {
			err = os.Rename(filepath.Join(t.Path, name), target)
		} else if err == nil {
			err = os.Remove(filepath.Join(t.Path, name))
		}
		if err != nil {
			return fmt.Errorf("cannot set %s aside: %w", board.Plain(name), err)
		}
	}
	return nil
}

// saveEdits sets aside a copy of each edit to what setup made, before setup runs again.
func (t *worktree) saveEdits(in *inventory) error {
	m, err := t.readMade()
	if err != nil {
		return err
	}
	strays, err := in.strays(none)
	if err != nil {
		return err
	}
	for _, s := range strays {
		source := filepath.Join(t.Path, s.path)
		if !m.edited(s) || !isRegular(source) {
			continue
		}
		target, err := t.placeAside(s.path)
		if err == nil && target != "" {
			err = copyInto(filepath.Dir(target), filepath.Base(target), source)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// clearWayFor sets aside the untracked files that merging a commit would overwrite. Git
// does that to ignored ones without a word.
func (t *worktree) clearWayFor(ctx context.Context, commit string) error {
	common, err := t.git.MergeBase(ctx, "HEAD", commit)
	if err != nil {
		return err
	}
	if err := t.retireSubmodules(ctx, common, commit); err != nil {
		return err
	}
	incoming, err := t.git.Written(ctx, common, commit)
	if err != nil {
		return err
	}
	in, err := t.inventory(ctx)
	if err != nil {
		return err
	}
	m, err := t.readMade()
	if err != nil {
		return err
	}
	var names []string
	for _, e := range incoming {
		for name := e.Path; name != "."; name = path.Dir(name) {
			s := t.strayAt(name)
			if s.stamp == "" || in.tracks(name) || s.stamp == folder && (name != e.Path || in.folders[name]) {
				continue
			}
			if s.stamp != folder && m.has(s) {
				err = os.Remove(filepath.Join(t.Path, name))
			} else {
				names = append(names, name)
			}
		}
	}
	if slices.Sort(names); err != nil {
		return err
	}
	return t.setAside(slices.Compact(names))
}

// placeAside returns a free path for a file, or "" if the same content is set aside there already.
func (t *worktree) placeAside(name string) (string, error) {
	target, parts := t.keptDir, strings.Split(name, "/")
	if t.Branch != t.Place.Branch {
		parts = slices.Insert(parts, 0, filepath.Base(t.Path))
	}
	for i, part := range parts {
		if err := os.MkdirAll(target, home.DirMode); err != nil {
			return "", err
		}
		free, last := filepath.Join(target, part), i == len(parts)-1
		for n := 2; exists(free) && (last || !isDir(free)); n++ {
			if last && sameContent(free, filepath.Join(t.Path, name)) {
				return "", nil
			}
			free = filepath.Join(target, part+"."+strconv.Itoa(n))
		}
		target = free
	}
	return target, nil
}

func sameContent(a, b string) bool {
	sumOf := func(file string) []byte {
		if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxHashedBytes {
			return nil
		}
		data, err := os.ReadFile(file)
		if sum := sha256.Sum256(data); err == nil {
			return sum[:]
		}
		return nil
	}
	sum := sumOf(a)
	return sum != nil && bytes.Equal(sum, sumOf(b))
}

// maxListedAside is how many files are named. Past it, their folders are.
const maxListedAside = 8

// describeSetAside says in one line what a folder holds, or nothing if it is empty.
func describeSetAside(dir string) string {
	var files []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error { // there may be none
		switch {
		case err != nil || name == ".":
			return nil
		case entry.IsDir() && (entry.Name() == ".git" || isRepository(filepath.Join(dir, name))):
			files = append(files, name+"/")
			return fs.SkipDir
		case !entry.IsDir():
			files = append(files, name)
		}
		return nil
	})
	if len(files) == 0 {
		return ""
	}
	if len(files) > maxListedAside {
		for i, file := range files {
			if top, _, nested := strings.Cut(file, "/"); nested {
				files[i] = top + "/"
			}
		}
	}
	return fmt.Sprintf("Set aside %s in %s.", board.NameFiles(slices.Compact(files)), dir)
}
