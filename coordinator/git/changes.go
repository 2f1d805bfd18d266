package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"muster/internal/clip"
)

// Change is a path that differs from the last commit.
type Change struct {
	Path string
	// Missing is set if all that has happened is that the file is gone.
	Missing bool
}

// Changes lists what is uncommitted, untracked files included.
func (r Repo) Changes(ctx context.Context) ([]Change, error) {
	entries, err := r.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	changes := make([]Change, len(entries))
	for i, entry := range entries {
		changes[i] = Change{Path: entry[len("XY "):], Missing: entry[:len("XY")] == " D"}
	}
	return changes, err
}

// Tracked lists the files in the index.
func (r Repo) Tracked(ctx context.Context) ([]string, error) {
	paths, err := r.list(ctx, "ls-files", "-z", "--cached")
	return slices.Compact(paths), err
}

// Untracked lists the files that are neither in the index nor ignored. A
// repository among them is listed as a directory, with a final slash.
func (r Repo) Untracked(ctx context.Context) ([]string, error) {
	return r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
}

// Unmerged lists the files whose conflict has not been marked as resolved.
func (r Repo) Unmerged(ctx context.Context) ([]string, error) {
	paths, err := r.list(ctx, "diff-files", "-z", "--name-only", "--diff-filter=U")
	return slices.Compact(paths), err
}

// Staged lists the paths in which the index differs from the last commit.
func (r Repo) Staged(ctx context.Context) ([]string, error) {
	return r.list(ctx, "diff-index", "-z", "--cached", "--name-only", "HEAD", "--")
}

// AddedSince lists the files that are in the index but not in a commit.
func (r Repo) AddedSince(ctx context.Context, commit string) ([]string, error) {
	return r.list(ctx, "diff-index", "-z", "--cached", "--name-only", "--diff-filter=A", endOfOptions, commit, "--")
}

// Differing lists the paths in which two commits differ.
func (r Repo) Differing(ctx context.Context, from, to string) ([]string, error) {
	return r.list(ctx, "diff-tree", "-z", "-r", "--name-only", endOfOptions, from, to, "--")
}

var plainDiff = []string{
	"diff", "--patch", "--no-color", "--no-ext-diff", "--no-textconv", "--find-renames",
	"--submodule=short", "--src-prefix=a/", "--dst-prefix=b/",
}

// Diff returns at most limit bytes of the changes between two commits, behind
// their summary if that is asked for.
func (r Repo) Diff(ctx context.Context, from, to string, summary bool, limit int) (string, error) {
	if summary {
		return r.diff(ctx, limit, "--stat=120", "--stat-count=200", endOfOptions, from, to, "--")
	}
	return r.diff(ctx, limit, endOfOptions, from, to, "--")
}

// DiffFiles returns at most limit bytes of the changes from a commit to the
// worktree's files, tracked or not. It works on a copy of the index in own.
func (r Repo) DiffFiles(ctx context.Context, own Dir, from string, limit int) (string, error) {
	dir, err := os.MkdirTemp("", "muster-diff-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	r.index = filepath.Join(dir, "index")
	if err := copyIndex(filepath.Join(string(own), "index"), r.index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	// A file that could use up the limit alone counts as binary, and so does not hide the rest.
	r = r.with("core.splitIndex=false").with("core.bigFileThreshold=" + strconv.Itoa(limit))
	// A path that cannot be added, such as an empty repository, must not hide the rest.
	if err := r.do(ctx, "add", "--all", "--intent-to-add", "--ignore-errors"); err != nil && !answeredNo(err) {
		return "", err
	}
	return r.diff(ctx, limit, endOfOptions, from, "--")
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

func (r Repo) diff(ctx context.Context, limit int, args ...string) (string, error) {
	out := clip.Start(limit)
	if err := r.stream(ctx, "", out, slices.Concat(plainDiff, args)...); err != nil {
		return "", err
	}
	return out.String(), nil
}
