package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"muster/board"
	"muster/coordinator/git"
)

// fastForward moves the base's checkout, which is the person's own, and its branch with it.
func (r repository) fastForward(ctx context.Context, checkout git.Repo, from, to string) error {
	if checkout.Branch(ctx) != r.place.Base {
		return fmt.Errorf("%s is checked out, but cannot be reached in %s", r.place.Base, checkout.Dir)
	}
	layout, err := checkout.Layout(ctx)
	if err != nil {
		return err
	}
	if err := awaitUnlocked(ctx, git.Dir(layout.Own), r.shared(), r.place.Base); err != nil {
		return err
	}
	if err := checkRoom(ctx, checkout, layout, from, to); err != nil {
		return err
	}
	begun := note(filepath.Join(r.place.Git, "muster-landing"))
	earlier, err := begun.read()
	if err != nil {
		return err
	}
	before := inTheWay(ctx, checkout, from, to)
	if err := begun.write(from); err != nil {
		return fmt.Errorf("nothing in %s was changed: %w", checkout.Dir, err)
	}
	failed := checkout.FastForward(ctx, to)
	switch {
	case failed == nil:
	case len(before) > 0 && slices.Contains(earlier, from):
		return fmt.Errorf("an earlier merge was interrupted in %s, and may have half updated %s. %s", checkout.Dir, board.NameFiles(before), r.wayBack())
	case len(before) > 0:
		failed = fmt.Errorf("local changes in %s are in the way: %s; commit, stash or move them, and merge again", checkout.Dir, board.NameFiles(before))
	default:
		if free, _, known := freeSpace(checkout.Dir); known && free < spareBytes {
			failed = fmt.Errorf("the disk of %s is full (%w)", checkout.Dir, failed)
		}
		if left := undoHalfUpdate(context.WithoutCancel(ctx), checkout, from, to); len(left) > 0 {
			return fmt.Errorf("%w. That has left %s half updated in %s; you had no changes there. %s", failed, board.NameFiles(left), checkout.Dir, r.wayBack())
		}
		failed = fmt.Errorf("%w. Your files in %s are as they were; put that right, and merge again", failed, checkout.Dir)
	}
	return errors.Join(failed, begun.remove())
}

func (r repository) wayBack() string {
	return r.place.Base + " itself has not moved. To go back, `git restore` those of them that git tracks and delete the others; then merge again"
}

// spareBytes is what a landing needs beside its files and a new index, for refs and logs.
const spareBytes = 64 << 10

// checkRoom refuses an update that the disk is known to have no room for.
func checkRoom(ctx context.Context, checkout git.Repo, layout git.Layout, from, to string) error {
	written, err := checkout.Written(ctx, from, to)
	if err != nil {
		return err
	}
	sizes, err := checkout.Sizes(ctx, written)
	free, block, known := freeSpace(checkout.Dir)
	if err != nil || !known {
		return err
	}
	needed := int64(spareBytes)
	if index, err := os.Stat(filepath.Join(layout.Own, "index")); err == nil {
		needed += index.Size()
	}
	for i, size := range sizes {
		if old, err := os.Lstat(filepath.Join(checkout.Dir, written[i].Path)); err == nil {
			size = max(size-old.Size(), 0) // git removes that first
		}
		needed += (size/block + 1) * block
	}
	if free < needed {
		return fmt.Errorf("the disk of %s is too full: the merge needs %d KiB of space there, and %d KiB are free. Nothing was changed; free some space, and merge again",
			checkout.Dir, needed>>10, free>>10)
	}
	return nil
}

// freeSpace returns the bytes that this user may still write, and the size of a block. Some file systems do not say.
func freeSpace(dir string) (free, block int64, known bool) {
	var disk unix.Statfs_t
	if unix.Statfs(dir, &disk) != nil || disk.Blocks == 0 {
		return 0, 0, false
	}
	if os.Geteuid() == 0 {
		disk.Bavail = disk.Bfree
	}
	block = int64(disk.Bsize) //nolint:unconvert // its type differs between systems
	return int64(disk.Bavail) * block, block, true
}

// undoHalfUpdate puts back the files of an update that failed midway, and returns those
// that it could not. It removes only a file that is the start of its incoming content.
func undoHalfUpdate(ctx context.Context, checkout git.Repo, from, to string) []string {
	for _, file := range inTheWay(ctx, checkout, from, to) {
		if isStartOf(ctx, checkout, to, file) {
			_ = os.Remove(filepath.Join(checkout.Dir, file)) // the look below tells
		}
	}
	incoming, _ := checkout.Differing(ctx, from, to)
	tracked, _ := checkout.Tracked(ctx)
	missing := func() []string {
		return slices.DeleteFunc(slices.DeleteFunc(slices.Clone(tracked), not(within(incoming))),
			func(file string) bool { return exists(filepath.Join(checkout.Dir, file)) })
	}
	_ = checkout.Revert(ctx, missing()) // as above
	return append(inTheWay(ctx, checkout, from, to), missing()...)
}

func isStartOf(ctx context.Context, checkout git.Repo, commit, file string) bool {
	name := filepath.Join(checkout.Dir, file)
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxComparedBytes {
		return false
	}
	data, err := os.ReadFile(name)
	start := &prefix{rest: data}
	return err == nil && (len(data) == 0 || checkout.WriteFile(ctx, start, commit, file) == nil && len(start.rest) == 0)
}

// maxComparedBytes is the size past which a half-written file is left to the person.
const maxComparedBytes = 256 << 20

// prefix is a writer whose rest runs out if what is written begins with it.
type prefix struct {
	rest    []byte
	differs bool
}

func (p *prefix) Write(data []byte) (int, error) {
	n := min(len(data), len(p.rest))
	if p.differs = p.differs || !bytes.Equal(data[:n], p.rest[:n]); !p.differs {
		p.rest = p.rest[n:]
	}
	return len(data), nil
}

// inTheWay lists the local changes and ignored files that moving a checkout
// would overwrite. It only explains a refusal, so it makes do with what git tells it.
func inTheWay(ctx context.Context, checkout git.Repo, from, to string) []string {
	incoming, _ := checkout.Differing(ctx, from, to)
	tracked, _ := checkout.Tracked(ctx)
	changes, _ := checkout.Changes(ctx)
	var files []string
	affected := within(incoming)
	for _, change := range changes {
		if affected(change.Path) && !change.Missing && !isRepository(filepath.Join(checkout.Dir, change.Path)) {
			files = append(files, change.Path)
		}
	}
	for _, file := range without(incoming, tracked) {
		if exists(filepath.Join(checkout.Dir, file)) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
