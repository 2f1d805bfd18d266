package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"muster/internal/home"
)

// filesToCopy lists the files and links of the person's checkout that the repo config names.
func (t *worktree) filesToCopy(ctx context.Context) (files []string, err error) {
	from := os.DirFS(t.Place.Repo)
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
			return errors.Join(unlessMissing(err), ctx.Err())
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Name() != ".git" && (entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink):
			files = append(files, name)
		}
		return nil
	}
	for _, pattern := range t.RepoConfig.Copy {
		matches, err := fs.Glob(from, path.Clean(pattern))
		for _, match := range matches {
			err = errors.Join(err, fs.WalkDir(from, match, visit))
		}
		if err != nil {
			return nil, fmt.Errorf("cannot copy %s into the worktree: %w", pattern, err)
		}
	}
	return files, nil
}

// copyIn leaves alone whatever the worktree already has.
func (t *worktree) copyIn(files []string) error {
	to, err := os.OpenRoot(t.Path)
	if err != nil {
		return err
	}
	defer to.Close()
	for _, name := range files {
		source := filepath.Join(t.Place.Repo, name)
		// A link that the repo config names itself is followed, and one in a folder is copied as it is.
		switch target, notLink := os.Readlink(source); {
		case exists(filepath.Join(t.Path, name)):
		case notLink != nil || matchesAny(t.RepoConfig.Copy, name):
			err = copyFile(source, to, name)
		default:
			err = errors.Join(to.MkdirAll(path.Dir(name), home.DirMode), to.Symlink(target, name))
		}
		if err != nil {
			return fmt.Errorf("cannot copy %s into the worktree: %w", name, err)
		}
	}
	return nil
}

func copyInto(dir, name, source string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return copyFile(source, root, name)
}

// copyFile makes the copy appear whole or not at all.
func copyFile(source string, root *os.Root, name string) error {
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	partial := filepath.Join(filepath.Dir(name), ".muster-copy")
	if err := errors.Join(root.MkdirAll(filepath.Dir(name), home.DirMode), root.RemoveAll(partial)); err != nil {
		return err
	}
	out, err := root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	if err := errors.Join(err, out.Close()); err != nil {
		return err
	}
	return root.Rename(partial, name)
}

// attachmentsDir is under the agent's own directory, where it reads without asking.
const attachmentsDir = ".muster/attachments"

// attach copies attachments in, and returns where they are.
func (t *worktree) attach(sources []string) ([]string, error) {
	root, err := os.OpenRoot(t.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	ignore := filepath.Join(attachmentsDir, ".gitignore")
	if err := errors.Join(root.MkdirAll(attachmentsDir, home.DirMode), root.WriteFile(ignore, []byte("*\n"), home.FileMode)); err != nil {
		return nil, err
	}
	var paths []string
	for i, source := range sources {
		name := filepath.Join(attachmentsDir, filepath.Base(source))
		for name == ignore || slices.Contains(paths, filepath.Join(t.Dir, name)) {
			name = filepath.Join(attachmentsDir, strconv.Itoa(i+1)+"-"+filepath.Base(name))
		}
		if err := copyFile(source, root, name); err != nil {
			return nil, fmt.Errorf("cannot copy an attachment into the worktree: %w", err)
		}
		paths = append(paths, filepath.Join(t.Dir, name))
	}
	return paths, nil
}
