package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/coordinator/git"
)

// checkPushed says which of some submodules has commits that exist nowhere else. It also
// looks at the clones that git keeps of those that were removed or emptied.
func (t *worktree) checkPushed(ctx context.Context, submodules []part) error {
	check := func(name, dir string) error {
		if unpushed, err := t.git.At(dir).HasUnpushed(ctx, fetchedRefs); unpushed || err != nil {
			return cmp.Or(err, fmt.Errorf("the submodule %s has commits that are not pushed; its reflog lists them", name))
		}
		return nil
	}
	for _, p := range submodules {
		if dir := filepath.Join(p.Dir, ".git"); isDir(dir) { // else it is among those below
			if err := check(strings.TrimSuffix(p.prefix, "/"), dir); err != nil {
				return err
			}
		}
	}
	modules := filepath.Join(string(t.own), "modules")
	return filepath.WalkDir(modules, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || !isRegular(filepath.Join(dir, "HEAD")) || !isDir(filepath.Join(dir, "objects")) {
			return unlessMissing(err)
		}
		return check(strings.TrimPrefix(dir, modules+"/"), dir)
	})
}

// retireSubmodules empties those that a merge is about to remove, move or replace. Git
// would leave each behind as a nested repository. One that holds anything new is set aside.
func (t *worktree) retireSubmodules(ctx context.Context, common, commit string) error {
	submodules, err := t.git.Submodules(ctx)
	if err != nil || len(submodules) == 0 {
		return err
	}
	before, err := t.git.Written(ctx, commit, common)
	if err != nil {
		return err
	}
	after, err := t.git.Written(ctx, common, commit)
	if err != nil {
		return err
	}
	for _, s := range submodules {
		isIt := func(e git.Entry) bool { return e.Path == s.Path && e.Mode == git.ModeSubmodule }
		own := t.partAt(s.Path)
		if !slices.ContainsFunc(before, isIt) || slices.ContainsFunc(after, isIt) || !isRepository(own.Dir) {
			continue
		}
		if t.holdsNothingNew(ctx, own) {
			err = removeAll(own.Dir)
		} else {
			err = t.setAside([]string{s.Path})
		}
		if err := cmp.Or(err, os.Mkdir(own.Dir, 0o777)); err != nil {
			return err
		}
	}
	return nil
}

// holdsNothingNew reports whether a submodule, and those within it, can be made again. Any doubt says no.
func (t *worktree) holdsNothingNew(ctx context.Context, submodule part) bool {
	in, err := t.inventory(ctx)
	if err != nil {
		return false
	}
	parts := slices.DeleteFunc(slices.Clone(in.parts), func(p part) bool { return !strings.HasPrefix(p.prefix, submodule.prefix) })
	changes, err := t.changes(ctx, parts)
	overlooked, err2 := in.overlooked(ctx)
	strays, err3 := t.irreplaceable(in)
	return cmp.Or(err, err2, err3, t.checkPushed(ctx, parts)) == nil && len(changes) == 0 &&
		!slices.ContainsFunc(append(overlooked, strays...), within([]string{submodule.prefix}))
}

// isAbsoluteURL is false for one that depends on where a clone was made from.
func isAbsoluteURL(url string) bool { return url != "" && !strings.HasPrefix(url, ".") }

// redirected finds the submodules to which some work has given a URL that lacks their
// commit. The checks would not notice, because they use the person's copy.
func (t *worktree) redirected(ctx context.Context, work ownWork) (flaws []board.Flaw, err error) {
	submodules, err := t.git.Submodules(ctx)
	if len(submodules) == 0 {
		return nil, err
	}
	before, after := t.git.SubmoduleURLs(ctx, work.start), t.git.SubmoduleURLs(ctx, work.head)
	for _, s := range submodules {
		if url := after[s.Name]; before[s.Name] != "" && url != before[s.Name] && isAbsoluteURL(url) {
			if err := t.git.Offers(ctx, url, s.Commit); err != nil {
				flaws = append(flaws, board.Flaw{Kind: board.FlawUnpushed, Path: s.Path, Detail: err.Error()})
			}
		}
	}
	return flaws, ctx.Err()
}
