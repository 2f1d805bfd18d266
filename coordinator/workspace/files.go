package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"

	"muster/coordinator/git"
)

// part is a worktree's own repository, or one of its submodules at any depth.
type part struct {
	git.Repo
	// prefix is its path from the worktree's top with a final slash, or "".
	prefix string
}

// parts lists the worktree's repository, and then each submodule that is there.
func (t *worktree) parts(ctx context.Context) ([]part, error) {
	parts := []part{{Repo: t.git}}
	for i := 0; i < len(parts); i++ {
		submodules, err := parts[i].Submodules(ctx)
		if err != nil {
			return nil, err
		}
		for _, s := range submodules {
			if p := t.partAt(parts[i].prefix + s.Path); isRepository(p.Dir) {
				parts = append(parts, p)
			}
		}
	}
	return parts, nil
}

func (t *worktree) partAt(dir string) part {
	repo := t.git.At(filepath.Join(t.Path, dir)).Exact()
	if t.private {
		repo = repo.Private(t.notes.index(dir))
	}
	return part{Repo: repo, prefix: dir + "/"}
}

func isRepository(dir string) bool { return isDir(dir) && exists(filepath.Join(dir, ".git")) }

// changes lists what is uncommitted, in submodules too, by paths from the top.
func (t *worktree) changes(ctx context.Context, parts []part) (all []git.Change, err error) {
	for _, p := range parts {
		changes, err := p.Changes(ctx)
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			c.Path = p.prefix + c.Path
			all = append(all, c)
		}
	}
	return all, nil
}

// inventory is all that git tracks in a worktree and its submodules.
type inventory struct {
	top     string
	parts   []part
	entries [][]git.Entry // of each part
	// files are the tracked paths in lower case, each with a spelling that git has, and
	// folders are those that hold one.
	files   map[string]string
	folders map[string]bool
}

func (t *worktree) inventory(ctx context.Context) (*inventory, error) {
	parts, err := t.parts(ctx)
	if err != nil {
		return nil, err
	}
	in := &inventory{top: t.Path, parts: parts, folders: map[string]bool{".": true}}
	for _, p := range parts {
		entries, err := p.Index(ctx)
		if err != nil {
			return nil, err
		}
		if in.files == nil {
			in.files = make(map[string]string, len(entries))
		}
		in.entries, in.files[p.prefix+".git"] = append(in.entries, entries), p.prefix+".git"
		for _, e := range entries {
			in.add(p.prefix+e.Path, e.Mode)
		}
	}
	return in, nil
}

func (in *inventory) add(name string, mode git.Mode) {
	dir := name
	if mode != git.ModeSubmodule {
		in.files[name], dir = name, name[:max(strings.LastIndexByte(name, '/'), 0)]
		if lower := strings.ToLower(name); lower != name && in.files[lower] == "" {
			in.files[lower] = name
		}
	}
	for ; dir != "" && !in.folders[dir]; dir = path.Dir(dir) {
		in.folders[dir] = true
	}
}

// tracks also knows a file by another spelling, where the disk ignores case.
func (in *inventory) tracks(name string) bool {
	if in.files[name] == name {
		return true
	}
	twin := in.files[strings.ToLower(name)]
	if twin == "" {
		return false
	}
	a, errA := os.Lstat(filepath.Join(in.top, name))
	b, errB := os.Lstat(filepath.Join(in.top, twin))
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// matching lists the tracked files that pass a test, in git's order.
func (in *inventory) matching(test func(string) bool) (names []string) {
	for i, p := range in.parts {
		for _, e := range in.entries[i] {
			if name := p.prefix + e.Path; test(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// overlooked lists the changed files that git has been told to take for unchanged.
// One that is missing, as in a sparse checkout, loses nothing.
func (in *inventory) overlooked(ctx context.Context) (names []string, err error) {
	for i, p := range in.parts {
		suspects := slices.DeleteFunc(slices.Clone(in.entries[i]), func(e git.Entry) bool {
			return !e.Overlooked || !exists(filepath.Join(p.Dir, e.Path))
		})
		changed, err := p.ModifiedDespite(ctx, suspects)
		if err != nil {
			return nil, err
		}
		for _, name := range changed {
			names = append(names, p.prefix+name)
		}
	}
	return names, nil
}

// stray is a file or folder that git does not track, whether it ignores it or not.
type stray struct {
	path  string
	stamp stamp
}

// strays lists them from the disk, parents first, because git is blind to some:
// special files, and a repository in a tracked folder. It enters none that skip picks.
func (in *inventory) strays(skip func(string) bool) (all []stray, err error) {
	var found sync.Mutex
	var walkers errgroup.Group
	walkers.SetLimit(runtime.GOMAXPROCS(0))
	var walk func(dir string) error
	walk = func(dir string) error {
		strays, folders, err := in.straysIn(dir, skip)
		found.Lock()
		all = append(all, strays...)
		found.Unlock()
		for _, folder := range folders {
			if !walkers.TryGo(func() error { return walk(folder) }) {
				err = cmp.Or(walk(folder), err)
			}
		}
		return err
	}
	err = walk("")
	err = cmp.Or(walkers.Wait(), err)
	slices.SortFunc(all, func(a, b stray) int { return strings.Compare(a.path, b.path) })
	return all, err
}

// straysIn lists those of one folder, and the folders to go on to. A folder ends in a slash.
func (in *inventory) straysIn(dir string, skip func(string) bool) (strays []stray, folders []string, err error) {
	entries, err := readDir(filepath.Join(in.top, dir))
	for _, entry := range entries {
		name := dir + entry.Name()
		if in.tracks(name) && (!entry.IsDir() || entry.Name() == ".git") || !in.folders[name] && skip(name) {
			continue
		}
		if entry.IsDir() {
			folders = append(folders, name+"/")
		}
		if entry.IsDir() && in.folders[name] {
			continue
		}
		if info, err := entry.Info(); err == nil {
			strays = append(strays, stray{name, stampOf(info)})
		}
	}
	return strays, folders, unlessMissing(err)
}

// readDir is os.ReadDir without the sorting, which is a third of a large walk.
func readDir(dir string) ([]fs.DirEntry, error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.ReadDir(-1)
}

func none(string) bool { return false }

// stamp tells one state of a file from any other, without reading it.
type stamp string

const folder stamp = "d"

// stampOf ends in the time of the inode's last change, which no program can set.
func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		return folder
	}
	s := fmt.Sprintf("%x,%x,%x,", uint32(info.Mode()), info.Size(), info.ModTime().UnixNano())
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Nlink == 1 {
		s += fmt.Sprintf("%x", changeTime(stat))
	}
	return stamp(s)
}

// same leaves out that time for a file with several names. Package managers link
// to their stores, and each new link changes it.
func (s stamp) same(other stamp) bool {
	linked := func(a, b stamp) bool {
		return strings.HasSuffix(string(a), ",") && strings.HasPrefix(string(b), string(a))
	}
	return s == other || linked(s, other) || linked(other, s)
}
