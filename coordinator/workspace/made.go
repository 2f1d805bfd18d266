package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// made holds what setup and copy have made in a worktree, each path with its stamp
// at that time. Such a file is no loss for as long as it is unchanged.
type made map[string]stamp

func (m made) has(s stray) bool { return m[s.path].same(s.stamp) }

func (m made) edited(s stray) bool { return m[s.path] != "" && s.stamp != folder && !m.has(s) }

func (t *worktree) readMade() (made, error) {
	entries, err := t.notes.made().read()
	m := make(made, len(entries))
	for _, entry := range entries {
		s, name, _ := strings.Cut(entry, " ")
		m[name] = stamp(s)
	}
	return m, err
}

func (t *worktree) writeMade(m made) error {
	entries := make([]string, 0, len(m))
	for name, s := range m {
		entries = append(entries, string(s)+" "+name)
	}
	return t.notes.made().write(entries...)
}

func (t *worktree) strayAt(name string) stray {
	s := stray{path: name}
	if info, err := os.Lstat(filepath.Join(t.Path, name)); err == nil {
		s.stamp = stampOf(info)
	}
	return s
}

func (t *worktree) strays(ctx context.Context) ([]stray, error) {
	in, err := t.inventory(ctx)
	if err != nil {
		return nil, err
	}
	return in.strays(none)
}

// making runs a step of muster's own in a writer's worktree, and sees to it that none
// of that counts as work: it records the new files, and undoes changes to tracked ones.
func (t *worktree) making(ctx context.Context, step func() error) error {
	m, err := t.readMade()
	if err != nil {
		return err
	}
	strays, err := t.strays(ctx)
	if err != nil {
		return err
	}
	others := map[string]bool{}
	for _, s := range strays {
		others[s.path] = !m.has(s)
	}
	before, err := t.changedPaths(ctx)
	if err != nil {
		return err
	}
	if err := t.notes.before().write(before...); err != nil {
		return err
	}
	failed := step()
	ctx = context.WithoutCancel(ctx)
	if err := errors.Join(t.revertAllBut(ctx, before), t.recordUnignored(ctx)); err != nil {
		return errors.Join(failed, err)
	}
	if strays, err = t.strays(ctx); err != nil {
		return errors.Join(failed, err)
	}
	for _, s := range strays {
		if !others[s.path] {
			m[s.path] = s.stamp
		}
	}
	return errors.Join(failed, t.writeMade(m))
}

func (t *worktree) changedPaths(ctx context.Context) (paths []string, err error) {
	parts, err := t.parts(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := t.changes(ctx, parts)
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	return paths, err
}

// revertAllBut undoes the changes to tracked files, except to those that had some already.
func (t *worktree) revertAllBut(ctx context.Context, before []string) error {
	parts, err := t.parts(ctx)
	if err != nil {
		return err
	}
	earlier := within(before)
	for _, p := range parts {
		modified, err := p.Modified(ctx)
		if err != nil {
			return err
		}
		if err := p.Revert(ctx, slices.DeleteFunc(modified, func(name string) bool { return earlier(p.prefix + name) })); err != nil {
			return err
		}
	}
	return nil
}

// recordUnignored notes the new files that git would otherwise commit. It also ends
// what making began before a cut. Those files have no stamps, so they are never deleted.
func (t *worktree) recordUnignored(ctx context.Context) error {
	if !t.notes.before().exists() {
		return nil
	}
	before, err := t.notes.before().read()
	if err != nil {
		return err
	}
	noted, err := t.notes.unignored().read()
	if err != nil {
		return err
	}
	parts, err := t.parts(ctx)
	if err != nil {
		return err
	}
	changes, err := t.changes(ctx, parts)
	if err != nil {
		return err
	}
	known, cacheOf, fresh := within(slices.Concat(before, noted)), t.caches(), []string{}
	for _, c := range changes {
		if !c.Untracked && !c.Added || known(c.Path) {
			continue
		}
		if cache := cacheOf(c.Path); cache != "" {
			c.Path = cache + "/" // and with it what tools add there later
		}
		fresh = append(fresh, c.Path)
	}
	if len(fresh) > 0 {
		if err := t.notes.unignored().write(append(noted, slices.Compact(fresh)...)...); err != nil {
			return err
		}
	}
	return t.notes.before().remove()
}

// notWork returns a test for the untracked files that muster made, and never commits unasked.
func (n notes) notWork() (func(string) bool, error) {
	paths, err := n.unignored().read()
	return within(paths), err
}
