package workspace

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/git"
	"muster/internal/home"
	"muster/internal/textutil"
)

const (
	// diffFile is under a reader's own directory, where it reads without asking.
	diffFile = ".muster/changes.diff"
	// maxOrdered is how many files of a diff are put in order. Git compares each with every other.
	maxOrdered = 2000
	// largeSourceBytes is the size from which a file comes after the smaller ones.
	largeSourceBytes = 128 << 10
	// shownSubjects is how many of the base's commits show a writer their style.
	shownSubjects = 8
)

var (
	generatedEndings = []string{".min.js", ".min.css", ".map", ".pb.go", "_pb2.py", "_gen.go", "_generated.go", ".gen.go", ".snap", ".svg"}
	generatedFolders = []string{"vendor", "node_modules", "dist", "third_party", "generated", "__generated__", "__snapshots__"}
)

func looksGenerated(file string) bool {
	return isLockfile(file) || named(file, nil, generatedEndings) ||
		slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool { return slices.Contains(generatedFolders, dir) })
}

// showDiff gives a reader all of the work's changes as a file, and their start for its brief.
func (t *worktree) showDiff(ctx context.Context, result *board.JobResult) error {
	work, err := repository{t.git, t.Place}.ownWork(ctx, result.Commit)
	if err != nil || work.start == work.head || work.head == t.On {
		return err
	}
	first, err := t.sourceFirst(ctx, work)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(t.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := errors.Join(root.MkdirAll(path.Dir(diffFile), home.DirMode), root.RemoveAll(diffFile)); err != nil {
		return err
	}
	file, err := root.Create(diffFile)
	if err != nil {
		return err
	}
	start, whole := textutil.ClipStart(board.MaxDiffBytes), bufio.NewWriter(file)
	err = t.git.WriteDiff(ctx, io.MultiWriter(start, whole), git.Dir(t.Place.Git), work.start, work.head, first)
	result.Diff, result.DiffFile = start.String(), filepath.Join(t.Dir, diffFile)
	return errors.Join(err, whole.Flush(), file.Close())
}

// changedFiles lists the files that the work up to a commit has changed.
func (t *worktree) changedFiles(ctx context.Context, commit string) ([]string, error) {
	work, err := repository{t.git, t.Place}.ownWork(ctx, commit)
	if err != nil {
		return nil, err
	}
	return t.git.Differing(ctx, work.start, work.head)
}

// sourceFirst lists the changed files that people have written, in the order to read them.
func (t *worktree) sourceFirst(ctx context.Context, work ownWork) ([]string, error) {
	files, err := t.git.Differing(ctx, work.start, work.head)
	if err != nil {
		return nil, err
	}
	generated, err := t.git.Generated(ctx, files)
	files = slices.DeleteFunc(without(files, generated), looksGenerated)
	files = files[:min(len(files), maxOrdered)]
	bulk := map[string]int64{}
	for _, file := range files {
		if info, err := os.Lstat(filepath.Join(t.Path, file)); err == nil && info.Size() >= largeSourceBytes {
			bulk[file] = info.Size()
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(bulk[a], bulk[b]) })
	return files, err
}
