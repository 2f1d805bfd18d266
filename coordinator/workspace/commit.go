package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"muster/board"
	"muster/coordinator/git"
)

// leftovers is the message for changes that no Run's report describes.
const leftovers = "Commit the changes left in the worktree"

// conflict is a merge that was left for someone to resolve.
type conflict struct {
	ours, theirs string
	files        []string
}

func (c conflict) writeTo(n note) error {
	return n.write(append([]string{c.ours, c.theirs}, c.files...)...)
}

// leftConflict returns the merge that muster left unfinished, or else any other
// that is. By now it may have been staged, committed or aborted.
func (t *worktree) leftConflict(ctx context.Context) (conflict, error) {
	c := conflict{ours: "HEAD", theirs: t.own.Merging()}
	noted, err := t.notes.conflict().read()
	if err != nil {
		return c, err
	}
	if len(noted) > 2 {
		c = conflict{ours: noted[0], theirs: noted[1], files: noted[2:]}
	}
	unmerged, err := t.git.Unmerged(ctx)
	c.files = append(c.files, without(unmerged, c.files)...)
	return c, err
}

var conflictMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(<{7,}|>{7,}|\|{7,})([ \r].*)?$`) })

// unresolved narrows a conflict down to the files that still have markers.
func (t *worktree) unresolved(ctx context.Context, c conflict) conflict {
	c.files = slices.DeleteFunc(slices.Clone(c.files), func(file string) bool {
		data, _ := os.ReadFile(filepath.Join(t.Path, file)) // deleting it is a resolution
		markers := conflictMarker().FindAllString(string(data), -1)
		if len(markers) == 0 {
			return true
		}
		// Some files have such lines of their own. A side may lack the file.
		ours, _ := t.git.File(ctx, c.ours, file)
		theirs, _ := t.git.File(ctx, c.theirs, file)
		innocent := conflictMarker().FindAllString(ours+"\n"+theirs, -1)
		return !slices.ContainsFunc(markers, func(marker string) bool { return !slices.Contains(innocent, marker) })
	})
	return c
}

// commitWork commits whatever is uncommitted, and so concludes an unfinished merge. It
// returns what no commit can hold. It commits nothing while a conflict is unresolved, and returns that.
func (t *worktree) commitWork(ctx context.Context, message string) (conflict, []board.Flaw, error) {
	left, err := t.leftConflict(ctx)
	if err != nil {
		return left, nil, err
	}
	if left = t.unresolved(ctx, left); len(left.files) > 0 {
		return left, nil, nil
	}
	staged, flaws, err := t.stageWork(ctx)
	if err != nil {
		return conflict{}, nil, err
	}
	if staged || t.own.Merging() != "" {
		if err := t.commit(context.WithoutCancel(ctx), cmp.Or(strings.TrimSpace(message), leftovers)); err != nil {
			return conflict{}, nil, fmt.Errorf("the changes are still in %s, uncommitted: %w", t.Path, err)
		}
	}
	return conflict{}, flaws, t.notes.conflict().remove()
}

// commit commits the index behind the person's hooks.
func (t *worktree) commit(ctx context.Context, message string) error {
	if err := t.git.RunHook(ctx, git.PreCommit); err != nil {
		return err
	}
	vetted, err := t.git.VetMessage(ctx, message)
	if _, refused := errors.AsType[*git.Refusal](err); refused && t.Landing == board.LandSquash {
		vetted, err = message, nil // this message will not land, and the one that does is vetted then
	}
	if err != nil {
		return err
	}
	if err := t.git.Commit(ctx, vetted); err != nil {
		return err
	}
	_ = t.git.RunHook(ctx, git.PostCommit) // as for git, it has no say
	return nil
}

// refused makes a result of an error that is the pre-commit hook's refusal.
func (t *worktree) refused(ctx context.Context, err error) (board.JobResult, error) {
	refusal, ok := errors.AsType[*git.Refusal](err)
	if !ok || refusal.Hook != git.PreCommit {
		return board.JobResult{}, err
	}
	tree, err := t.git.WriteTree(ctx)
	return board.JobResult{HookRefusal: refusal.Output, Tree: tree}, err
}

// commitResolved is commitWork for a task that has no way to yield a conflict.
func (t *worktree) commitResolved(ctx context.Context, message string) ([]board.Flaw, error) {
	left, flaws, err := t.commitWork(ctx, message)
	if err == nil && len(left.files) > 0 {
		return nil, fmt.Errorf("%s has unresolved conflicts in %s", t.Path, board.NameFiles(left.files))
	}
	return flaws, err
}
