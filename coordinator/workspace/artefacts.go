package workspace

import (
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"muster/internal/home"
)

// crowd is the number of new files from which their directory is recorded in
// their place. Git tries every pattern on every file.
const crowd = 500

// generating runs f, and records the files that appear meanwhile as artefacts:
// files that are never committed, and that are no loss.
func (t *worktree) generating(ctx context.Context, f func() error) error {
	before, err := t.git.Untracked(ctx)
	if err != nil {
		return err
	}
	if err := t.notes.before().write(before...); err != nil {
		return err
	}
	return errors.Join(f(), t.recordArtefacts(context.WithoutCancel(ctx)))
}

// recordArtefacts ends what generating began, now or before a cut, and brings
// the excludes up to date.
func (t *worktree) recordArtefacts(ctx context.Context) error {
	artefacts, err := t.notes.artefacts().read()
	if err != nil {
		return err
	}
	if err := t.exclude(ctx, artefacts); err != nil || !t.notes.before().exists() {
		return err
	}
	fresh, err := t.appeared(ctx)
	if err != nil {
		return err
	}
	if len(fresh) > 0 {
		artefacts = append(artefacts, fresh...)
		if err := errors.Join(t.notes.artefacts().write(artefacts...), t.exclude(ctx, artefacts)); err != nil {
			return err
		}
	}
	return t.notes.before().remove()
}

func (t *worktree) appeared(ctx context.Context) ([]string, error) {
	before, err := t.notes.before().read()
	if err != nil {
		return nil, err
	}
	now, err := t.git.Untracked(ctx)
	fresh := without(now, before)
	if err != nil || len(fresh) < crowd {
		return fresh, err
	}
	tracked, err := t.git.Tracked(ctx)
	return collapse(fresh, slices.Concat(tracked, before)), err
}

// collapse replaces each crowd of fresh files, in a directory that holds no
// others, by the deepest directory that they share. A shallower one might be
// where an agent goes on to write.
func collapse(fresh, others []string) []string {
	inUse := map[string]bool{".": true}
	for _, file := range others {
		for dir := path.Dir(file); !inUse[dir]; dir = path.Dir(dir) {
			inUse[dir] = true
		}
	}
	groups := map[string][]string{}
	for _, file := range fresh {
		top := strings.TrimSuffix(file, "/")
		for !inUse[path.Dir(top)] {
			top = path.Dir(top)
		}
		groups[top] = append(groups[top], file)
	}
	var collapsed []string
	for _, files := range groups {
		if len(files) >= crowd {
			shared, last := path.Dir(slices.Min(files)), slices.Max(files)
			for !strings.HasPrefix(last, shared+"/") {
				shared = path.Dir(shared)
			}
			files = []string{shared + "/"}
		}
		collapsed = append(collapsed, files...)
	}
	slices.Sort(collapsed)
	return collapsed
}

// asPattern escapes a path. A pattern has no way to spell a line break.
var asPattern = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")

func (t *worktree) exclude(ctx context.Context, artefacts []string) error {
	file, err := t.git.At(t.Path).ExcludesFile(ctx)
	if err != nil {
		return err
	}
	patterns, _ := os.ReadFile(file) // git does without it too
	for _, artefact := range artefacts {
		patterns = append(patterns, "\n/"+asPattern.Replace(artefact)...)
	}
	return home.Write(t.notes.excludes(), append(patterns, '\n'))
}

// stageWork stages everything but the artefacts, even if an agent has staged those.
func (t *worktree) stageWork(ctx context.Context) error {
	if err := t.git.StageAll(ctx); err != nil {
		return err
	}
	artefacts, err := t.notes.artefacts().read()
	if err != nil || len(artefacts) == 0 {
		return err
	}
	added, err := t.git.AddedSince(ctx, "HEAD")
	if err != nil {
		return err
	}
	if theirs := t.own.Merging(); theirs != "" { // what the other side tracks is its work
		notTheirs, err := t.git.AddedSince(ctx, theirs)
		if err != nil {
			return err
		}
		added = slices.DeleteFunc(added, not(within(notTheirs)))
	}
	return t.git.Untrack(ctx, slices.DeleteFunc(added, not(within(artefacts))))
}
