package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Change is a path that differs from the last commit.
type Change struct {
	Path string
	// Missing is set if all that has happened is that the file is gone.
	Missing bool
	// Untracked is set if it is not in the index, and Added if it is new there.
	Untracked, Added bool
}

// Changes lists what is uncommitted, untracked files included. A repository among those
// ends in a slash. A submodule counts only if it is at another commit.
func (r Repo) Changes(ctx context.Context) ([]Change, error) {
	entries, err := r.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	changes := make([]Change, len(entries))
	for i, entry := range entries {
		changes[i] = Change{Path: entry[len("XY "):], Missing: entry[:len("XY")] == " D", Untracked: entry[0] == '?', Added: entry[0] == 'A' || entry[1] == 'A'}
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
	paths, err := r.list(ctx, "ls-files", "-z", "--unmerged")
	for i, line := range paths {
		_, paths[i], _ = strings.Cut(line, "\t")
	}
	return slices.Compact(paths), err
}

// Staged lists the paths in which the index differs from the last commit.
func (r Repo) Staged(ctx context.Context) ([]string, error) {
	return r.list(ctx, "diff-index", "-z", "--cached", "--name-only", "--ignore-submodules=none", "HEAD", "--")
}

// Differing lists the paths in which two commits differ.
func (r Repo) Differing(ctx context.Context, from, to string) ([]string, error) {
	return r.list(ctx, "diff-tree", "-z", "-r", "--name-only", "--ignore-submodules=none", endOfOptions, from, to, "--")
}

// Size counts the files in which two commits differ, and the lines.
func (r Repo) Size(ctx context.Context, from, to string) (files, added, removed int, err error) {
	stat, err := r.ask(ctx, "diff-tree", "-r", "--numstat", "--find-renames", "--ignore-submodules=none", endOfOptions, from, to, "--")
	for line := range strings.Lines(stat) {
		var more, fewer int
		_, _ = fmt.Sscan(line, &more, &fewer) // a binary file has dashes
		files, added, removed = files+1, added+more, removed+fewer
	}
	return files, added, removed, err
}
