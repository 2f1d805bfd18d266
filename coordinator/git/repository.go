package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The errors of [Repo.Layout] that callers tell apart.
var (
	ErrNoRepository = errors.New("not in a git repository")
	ErrNoCheckout   = errors.New("in a bare repository or a git directory, not in a checkout")
)

// Layout is where the parts of a checkout are. Its paths are absolute.
type Layout struct {
	// Top is the top of the checkout, and Dir the directory asked about.
	Top, Dir string
	// Own is this checkout's git directory, and Common that of all worktrees.
	Own, Common string
}

// Layout finds the checkout that the directory is in.
func (r Repo) Layout(ctx context.Context) (Layout, error) {
	inside, err := r.ask(ctx, "rev-parse", "--is-inside-work-tree")
	switch {
	case err != nil && strings.Contains(err.Error(), "not a git repository (or any"):
		return Layout{}, ErrNoRepository
	case err != nil:
		return Layout{}, err
	case inside != "true":
		return Layout{}, ErrNoCheckout
	}
	answer, err := r.ask(ctx, "rev-parse", "--show-toplevel", "--show-prefix", "--absolute-git-dir", "--git-common-dir")
	if err != nil {
		return Layout{}, err
	}
	lines := strings.Split(answer, "\n")
	if len(lines) != 4 {
		return Layout{}, fmt.Errorf("the path of the repository around %q has a line break in it", r.Dir)
	}
	layout := Layout{Top: lines[0], Dir: filepath.Join(lines[0], lines[1]), Own: lines[2]}
	layout.Common, err = filepath.EvalSymlinks(absolute(layout.Dir, lines[3]))
	return layout, err
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Setting returns a value of the configuration, or "".
func (r Repo) Setting(ctx context.Context, key string) (string, error) {
	return r.lookUp(ctx, "config", "--get", "--", key)
}

// Set writes a value of the repository's configuration.
func (r Repo) Set(ctx context.Context, key, value string) error {
	return r.do(ctx, "config", "--local", "--", key, value)
}

// RemoveSection removes a section of the repository's configuration.
func (r Repo) RemoveSection(ctx context.Context, section string) error {
	return r.do(ctx, "config", "--local", "--remove-section", "--", section)
}

// AddWorktree makes a worktree on a branch. It has no files yet.
func (r Repo) AddWorktree(ctx context.Context, path, branch string) error {
	// A full ref name would detach it.
	return r.do(ctx, "worktree", "add", "--quiet", "--no-checkout", "--", path, branch)
}

// AddDetachedWorktree makes a worktree at a commit. It has no files yet.
func (r Repo) AddDetachedWorktree(ctx context.Context, path, commit string) error {
	return r.do(ctx, "worktree", "add", "--quiet", "--no-checkout", "--detach", "--", path, commit)
}

// ForgetWorktree drops the record of a worktree whose folder is gone, unless it is locked.
func (r Repo) ForgetWorktree(ctx context.Context, path string) error {
	return r.do(ctx, "worktree", "remove", "--", path)
}

// Checkouts lists the worktrees that have a branch checked out, and still exist.
func (r Repo) Checkouts(ctx context.Context, branch string) ([]string, error) {
	answer, err := r.ask(ctx, "worktree", "list", "--porcelain")
	var paths []string
	for record := range strings.SplitSeq(answer, "\n\n") {
		lines := strings.Split(record, "\n")
		if slices.Contains(lines, "branch "+heads+branch) && !strings.Contains(record, "\nprunable") {
			paths = append(paths, strings.TrimPrefix(lines[0], "worktree "))
		}
	}
	return paths, err
}

// Dir is the git directory of a repository or of one worktree. It is read
// directly for what no git command tells.
type Dir string

func (d Dir) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(string(d), name)) // most are there only at times
	return strings.TrimSpace(string(data))
}

// Linked lists the git directories of a repository's linked worktrees.
func (d Dir) Linked() []Dir {
	parent := filepath.Join(string(d), "worktrees")
	entries, _ := os.ReadDir(parent) // it comes with the first worktree
	dirs := make([]Dir, len(entries))
	for i, entry := range entries {
		dirs[i] = Dir(filepath.Join(parent, entry.Name()))
	}
	return dirs
}

// Of returns the git directory of the worktree at a path, which may be gone or
// half made, or "" if the repository knows of none there.
func (d Dir) Of(path string) Dir {
	for _, dir := range d.Linked() {
		if top := dir.Worktree(); top != "" && top == ResolveLinks(path) {
			return dir
		}
	}
	return ""
}

// Worktree returns the path of a linked worktree, with its links followed, or "".
func (d Dir) Worktree() string {
	if link := d.read("gitdir"); link != "" {
		return ResolveLinks(filepath.Dir(absolute(string(d), link)))
	}
	return ""
}

// Made returns when a linked worktree was made.
func (d Dir) Made() (made time.Time) {
	if info, err := os.Stat(filepath.Join(string(d), "commondir")); err == nil {
		made = info.ModTime()
	}
	return made
}

// ResolveLinks follows the symbolic links in as much of a path as exists.
func ResolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(ResolveLinks(parent), filepath.Base(path))
	}
	return path
}

// Merging returns the commit of the worktree's unfinished merge, or "".
func (d Dir) Merging() string {
	commit, _, _ := strings.Cut(d.read("MERGE_HEAD"), "\n")
	return commit
}

// Operation is something that has a branch to itself over several commands.
type Operation string

const (
	Rebase Operation = "rebase"
	Bisect Operation = "bisect"
)

// Operation returns what the worktree is in the middle of, if anything, and on which branches.
func (d Dir) Operation() (Operation, []string) {
	refs := strings.Fields(d.read("rebase-merge/head-name") + " " + d.read("rebase-apply/head-name") + " " + d.read("rebase-merge/update-refs"))
	for i, ref := range refs {
		refs[i] = strings.TrimPrefix(ref, heads)
	}
	if len(refs) > 0 {
		return Rebase, refs
	}
	if branch := d.read("BISECT_START"); branch != "" {
		return Bisect, []string{branch}
	}
	return "", nil
}

// OperationOn returns what any of the repository's worktrees is doing to a branch, or "".
func (d Dir) OperationOn(branch string) Operation {
	for _, dir := range append(d.Linked(), d) {
		if operation, branches := dir.Operation(); slices.Contains(branches, branch) {
			return operation
		}
	}
	return ""
}
