package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"muster/internal/home"
)

// prepare gives the checkout what a fresh clone of a commit would have after copy and
// setup, and the repo config's caches. It has nothing else.
func (c *checkout) prepare(ctx context.Context, commit string) error {
	var inputs string
	var copies []string
	var current bool
	err := c.mending(ctx, func() error {
		in, err := c.restoreExactly(ctx, commit)
		if err != nil {
			return err
		}
		if copies, err = c.filesToCopy(ctx); err != nil {
			return err
		}
		copies = slices.DeleteFunc(copies, in.tracks)
		sum := c.setupInputs(in)
		hashFiles(sum, c.Place.Repo, copies)
		fmt.Fprintf(sum, "%q", c.RepoConfig.Keep)
		inputs = digest(sum)
		current, err = c.clear(in, inputs)
		return err
	})
	if err == nil && !current {
		err = c.setUp(ctx, commit, copies, inputs)
	}
	if err != nil {
		return err
	}
	return os.MkdirAll(c.Dir, home.DirMode) // git has no empty directories
}

// restoreExactly writes every file anew if the attributes have changed. Git does not,
// though they decide such things as line endings.
func (c *checkout) restoreExactly(ctx context.Context, commit string) (*inventory, error) {
	if _, err := c.restore(ctx, commit); err != nil {
		return nil, err
	}
	in, err := c.inventory(ctx)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	hashFiles(sum, c.Path, in.matching(func(file string) bool { return path.Base(file) == ".gitattributes" }))
	last, err := c.notes.attributes().read()
	if err != nil || slices.Contains(last, digest(sum)) {
		return in, err
	}
	if len(last) > 0 {
		if err := errors.Join(os.Remove(c.notes.index(".")), c.git.Restore(ctx, commit)); err != nil {
			return nil, err
		}
	}
	return in, c.notes.attributes().write(digest(sum))
}

// clear removes what commands have left. It spares what setup made, and reports true, only
// if all of that is as setup left it, from the same inputs.
func (c *checkout) clear(in *inventory, inputs string) (current bool, err error) {
	done, err := c.notes.setUp().read()
	if err != nil {
		return false, err
	}
	m, err := c.readMade()
	if err != nil {
		return false, err
	}
	strays, err := in.strays(c.kept)
	if err != nil {
		return false, err
	}
	left, intact := slices.DeleteFunc(slices.Clone(strays), m.has), 0
	for name, s := range m {
		if s == folder && in.folders[name] || s == tracked && in.tracks(name) {
			intact++
		}
	}
	if current = slices.Contains(done, inputs) && len(strays)-len(left)+intact == len(m); !current {
		left, err = strays, c.notes.setUp().remove()
	}
	for _, s := range left {
		if s.stamp == folder {
			makeWritable(filepath.Join(c.Path, s.path))
		}
	}
	for _, s := range slices.Backward(left) {
		if failed := os.Remove(filepath.Join(c.Path, s.path)); s.stamp != folder { // a folder may hold a cache
			err = errors.Join(err, failed)
		}
	}
	return current, err
}

// tracked stands for a file that setup would make if the commit did not have it. Setup
// must run again for a commit that does not.
const tracked stamp = "t"

func (c *checkout) setUp(ctx context.Context, commit string, copies []string, inputs string) error {
	earlier, err := c.readMade()
	if err := errors.Join(err, c.copyIn(copies)); err != nil {
		return err
	}
	if len(c.RepoConfig.Setup) > 0 {
		if err := c.runSetup(ctx); err != nil {
			return fmt.Errorf("in a clean checkout of %.12s, %w", commit, err)
		}
		modified, err := c.modified(ctx)
		if err != nil {
			return err
		}
		for _, name := range modified {
			earlier[name] = tracked
		}
		if _, err := c.restore(ctx, commit); err != nil {
			return err
		}
	}
	in, err := c.inventory(ctx)
	if err != nil {
		return err
	}
	strays, err := in.strays(c.kept)
	if err != nil {
		return err
	}
	m := made{}
	for name := range earlier {
		if in.tracks(name) {
			m[name] = tracked
		}
	}
	for _, s := range strays {
		m[s.path] = s.stamp
	}
	if err := c.writeMade(m); err != nil {
		return err
	}
	return c.notes.setUp().write(inputs)
}
