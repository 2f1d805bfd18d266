package git

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Mode is what kind of thing a tracked path is.
type Mode string

const (
	ModeLink      Mode = "120000"
	ModeSubmodule Mode = "160000"
)

// Entry is a path in the index, or in a commit.
type Entry struct {
	Path, ID string
	Mode     Mode
	// Overlooked is set if git has been told to take the file for unchanged.
	Overlooked bool
	// Ancestor is set for the version from which both sides of a conflict began.
	Ancestor bool
}

// Index lists the index, or only some paths of it. A path with a conflict is there more than once.
func (r Repo) Index(ctx context.Context, paths ...string) ([]Entry, error) {
	lines, err := r.list(ctx, append([]string{"ls-files", "-z", "--stage", "-v", "--"}, literal(paths)...)...)
	entries := make([]Entry, len(lines))
	for i, line := range lines { // such as "H 100644 <id> 0\t<path>"
		facts, path, _ := strings.Cut(line, "\t")
		entries[i] = Entry{Path: path, Mode: Mode(facts[2:8]), ID: facts[9 : len(facts)-2], Overlooked: facts[0] == 'S' || facts[0] >= 'a'}
		entries[i].Ancestor = strings.HasSuffix(facts, " 1")
	}
	return entries, err
}

// Written lists the paths that one commit adds to another or changes, as it has them.
func (r Repo) Written(ctx context.Context, from, to string) ([]Entry, error) {
	return r.written(ctx, "diff-tree", "-r", endOfOptions, from, to)
}

func (r Repo) written(ctx context.Context, verb string, args ...string) (entries []Entry, err error) {
	fields, err := r.list(ctx, slices.Concat([]string{verb, "-z", "--no-renames", "--ignore-submodules=none", "--diff-filter=d"}, args, []string{"--"})...)
	for pair := range slices.Chunk(fields, 2) { // such as ":<old mode> <mode> <old id> <id> M", and the path
		facts := strings.Fields(pair[0])
		entries = append(entries, Entry{Path: pair[1], Mode: Mode(facts[1]), ID: facts[3]})
	}
	return entries, err
}

// StageTracked stages every change to a tracked file, also outside a sparse checkout's patterns.
func (r Repo) StageTracked(ctx context.Context) error {
	if err := r.do(ctx, "add", "--update"); err != nil {
		return err
	}
	outside, err := r.Modified(ctx)
	return errors.Join(err, r.Track(ctx, outside))
}

// Track stages files.
func (r Repo) Track(ctx context.Context, paths []string) error {
	return r.withPaths(ctx, paths, "update-index", "--add", "--replace", "--remove", "-z", "--stdin")
}

// Untrack takes paths out of the index, and leaves their files.
func (r Repo) Untrack(ctx context.Context, paths []string) error {
	return r.withPaths(ctx, paths, "update-index", "--force-remove", "-z", "--stdin")
}

// Revert gives tracked files back the content that the index has.
func (r Repo) Revert(ctx context.Context, paths []string) error {
	return r.withPaths(ctx, paths, "checkout-index", "--force", "-z", "--stdin")
}

func (r Repo) withPaths(ctx context.Context, paths []string, args ...string) error {
	if len(paths) == 0 {
		return nil
	}
	return r.stream(ctx, strings.Join(paths, "\x00")+"\x00", io.Discard, args...)
}

// WriteTree returns the tree of the index.
func (r Repo) WriteTree(ctx context.Context) (string, error) { return r.ask(ctx, "write-tree") }

// Modified lists the tracked files that differ from the index, submodules aside.
func (r Repo) Modified(ctx context.Context) ([]string, error) {
	return r.with("diff.autoRefreshIndex=true").list(ctx, "diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=all")
}

// ModifiedDespite lists those of some overlooked entries that differ from their files.
func (r Repo) ModifiedDespite(ctx context.Context, overlooked []Entry) ([]string, error) {
	if len(overlooked) == 0 {
		return nil, nil
	}
	r, done, err := r.onScratchIndex()
	if err != nil {
		return nil, err
	}
	defer done()
	lines := make([]string, len(overlooked))
	for i, e := range overlooked {
		lines[i] = string(e.Mode) + " " + e.ID + "\t" + e.Path
	}
	r = r.with("core.sparseCheckout=false")
	if err := r.withPaths(ctx, lines, "update-index", "-z", "--index-info"); err != nil {
		return nil, err
	}
	return r.Modified(ctx)
}

// onScratchIndex returns the same git with an empty index of its own, until done.
func (r Repo) onScratchIndex() (scratch Repo, done func(), err error) {
	dir, err := os.MkdirTemp("", "muster-index-")
	r.index = filepath.Join(dir, "index")
	return r.with("core.splitIndex=false"), func() { os.RemoveAll(dir) }, err
}

// Private returns git for a checkout in which others run commands. It goes by an
// index that they do not use, and by no hook or sparse pattern.
func (r Repo) Private(index string) Repo {
	r.index = index
	return r.WithoutHooks().with("core.sparseCheckout=false").with("core.splitIndex=false")
}

// Restore makes a [Repo.Private] checkout's tracked files, HEAD and ordinary index a commit's.
func (r Repo) Restore(ctx context.Context, commit string) error {
	if err := r.do(ctx, "checkout", "--quiet", "--force", "--detach", commit, "--"); err != nil {
		return err
	}
	own, err := r.ask(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	// Git replaces an index and never writes into one, so a link is as good as a copy.
	ordinary := filepath.Join(own, "index")
	if err := os.RemoveAll(ordinary); err != nil || os.Link(r.index, ordinary) == nil {
		return err
	}
	return copyIndex(r.index, ordinary) // the disk has no links
}

// copyIndex keeps the time, by which git knows which entries to distrust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// PointersSince lists the paths at which the index has a commit, as it does for a
// submodule, and a ref has something else.
func (r Repo) PointersSince(ctx context.Context, ref string) (paths []string, err error) {
	entries, err := r.written(ctx, "diff-index", "--cached", endOfOptions, ref)
	for _, e := range entries {
		if e.Mode == ModeSubmodule {
			paths = append(paths, e.Path)
		}
	}
	return paths, err
}
