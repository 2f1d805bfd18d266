package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"muster/board"
	"muster/coordinator/git"
	"muster/internal/home"
)

// repository makes and removes the worktrees and branches of a place.
type repository struct {
	git.Repo
	place board.Place
}

func newRepository(person git.Repo, place board.Place) repository {
	if !exists(place.Repo) && exists(place.Git) { // it was itself a worktree
		return repository{person.At(place.Git), place}
	}
	return repository{person.At(place.Repo), place}
}

// checkInPlace fails for a repository, or a directory outside git, that is no longer where it was.
func checkInPlace(place board.Place) error {
	if exists(repositoryOf(place)) {
		return nil
	}
	old := topOf(place)
	return fmt.Errorf("%s has been moved or deleted. Put it back, or say where it is now with: muster relocate %s NEW-PATH", old, old)
}

// topOf returns the folder that holds a place's repository. That is not its Repo if that is itself a worktree.
func topOf(place board.Place) string {
	top, _, _ := strings.Cut(repositoryOf(place)+"/", "/.git/")
	return strings.TrimSuffix(top, "/")
}

// exclusively runs f while no other job changes what the place's worktrees share.
func (w *worker) exclusively(ctx context.Context, place board.Place, f func(repository) error) error {
	return w.repositories.hold(ctx, repositoryOf(place), func() error { return f(newRepository(w.git, place)) })
}

func (r repository) shared() git.Dir { return git.Dir(r.place.Git) }

// base returns the base branch's commit.
func (r repository) base(ctx context.Context) (string, error) {
	commit, err := r.RefTip(ctx, r.place.BaseRef())
	switch {
	case err != nil || commit != "":
	case r.place.Remote != "":
		err = fmt.Errorf("the base %q is no longer in %s; fetch it again, or put it back with `git update-ref %s COMMIT`", r.place.Base, r.place.Repo, r.place.BaseRef())
	default:
		err = fmt.Errorf("the base branch %q is no longer in %s; if it was renamed, make it again with `git branch %[1]s NEW-NAME`", r.place.Base, r.place.Repo)
	}
	return commit, err
}

// A branch is muster's if its section of the configuration names its worktree.
func section(branch string) string  { return "branch." + branch }
func ownerKey(branch string) string { return section(branch) + ".muster" }

// branch returns a branch's commit, if it exists, and whether the name belongs
// to the worktree at a path.
func (r repository) branch(ctx context.Context, name, path string) (tip string, owned bool, err error) {
	if name == "" {
		return "", false, nil
	}
	owner, err := r.Setting(ctx, ownerKey(name))
	if err != nil {
		return "", false, err
	}
	tip, err = r.Tip(ctx, name)
	return tip, owner != "" && owner == path, err
}

// start returns the commit at which a new workspace starts.
func (r repository) start(ctx context.Context, ws board.Workspace) (string, error) {
	if ws.From != "" {
		return r.Resolve(ctx, ws.From)
	}
	tip, owned, err := r.branch(ctx, r.place.Branch, r.place.Worktree)
	if err != nil || owned && tip != "" {
		return tip, err
	}
	if ws.On != "" {
		return r.Resolve(ctx, ws.On)
	}
	return r.base(ctx)
}

// created is the first entry in the log of a branch of muster's.
const created = "muster: created"

// claim makes a workspace's branch, unless muster already has.
func (r repository) claim(ctx context.Context, ws board.Workspace) error {
	if err := r.CheckBranchName(ctx, ws.Branch); err != nil {
		return err
	}
	tip, owned, err := r.branch(ctx, ws.Branch, ws.Path)
	switch {
	case err != nil || tip != "" && owned:
		return err
	case tip != "":
		return fmt.Errorf("the branch %q already exists in %s, and muster did not make it for this work; rename or delete it", ws.Branch, r.place.Repo)
	}
	from, err := r.start(ctx, ws)
	if err != nil {
		return err
	}
	if err := r.Set(ctx, ownerKey(ws.Branch), ws.Path); err != nil {
		return err
	}
	if err := r.Set(ctx, startsKey(ws.Branch), from); err != nil {
		return err
	}
	if err := r.MoveBranch(ctx, ws.Branch, "", from, created); err != nil {
		return errors.Join(err, r.RemoveSection(context.WithoutCancel(ctx), section(ws.Branch)))
	}
	return nil
}

// disposable is the note, beside a worktree, that nothing in it is anyone's
// work: it is a throwaway, or has not been made to the end.
func disposable(path string) note { return note(path + ".disposable") }

// scrap removes the worktree at a path if it is disposable. It does not ask
// git, which cannot remove one that is half made or half removed, or has submodules.
func (r repository) scrap(path string) error {
	if !disposable(path).exists() {
		return nil
	}
	if err := removeAll(path); err != nil {
		return err
	}
	if err := os.RemoveAll(string(r.shared().Of(path))); err != nil {
		return err
	}
	return disposable(path).remove()
}

// existing returns the git directory of muster's worktree at a path, or "" if
// the path is free. Anything else there is an error.
func (r repository) existing(ctx context.Context, path string) (git.Dir, error) {
	if err := r.scrap(path); err != nil {
		return "", err
	}
	own := r.shared().Of(path)
	ours := own != "" && exists(string(notesIn(own)))
	switch err := syscall.Rmdir(path); { // an empty directory is as good as none
	case unlessMissing(err) == nil && ours:
		return "", r.ForgetWorktree(ctx, path)
	case unlessMissing(err) == nil:
		return "", nil
	case !ours:
		return "", fmt.Errorf("%s is not a worktree that muster made for %s", path, r.place.Repo)
	}
	return own, mendLink(own, path)
}

// mendLink restores a worktree's link to its git directory. Without it, git would take the
// files for those of a repository around them. It also goes stale when the repository is moved.
func mendLink(own git.Dir, worktree string) error {
	link, err := os.ReadFile(filepath.Join(worktree, ".git"))
	if target := strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")); os.IsNotExist(err) || filepath.IsAbs(target) && !exists(target) {
		return linkTo(own, worktree)
	}
	return nil
}

func linkTo(own git.Dir, worktree string) error {
	return home.Write(filepath.Join(worktree, ".git"), []byte("gitdir: "+own+"\n"))
}

// ensure returns the git directory of a workspace's worktree, which it makes if
// need be. A throwaway is always made anew.
func (r repository) ensure(ctx context.Context, ws board.Workspace) (git.Dir, error) {
	if !filepath.IsAbs(ws.Path) {
		return "", fmt.Errorf("%q cannot be the path of a worktree", ws.Path)
	}
	own, err := r.existing(ctx, ws.Path)
	switch {
	case err != nil:
		return "", err
	case own != "" && ws.Branch == "":
		return "", fmt.Errorf("%s holds work, and cannot be a scratch worktree", ws.Path)
	case own != "":
		return own, nil
	}
	if own, err = r.addDisposable(ctx, ws); err == nil {
		err = r.fill(ctx, ws.Path, own)
	}
	if err != nil {
		return "", errors.Join(err, r.scrap(ws.Path))
	}
	if ws.Branch == "" {
		return own, nil
	}
	return own, disposable(ws.Path).remove()
}

// addDisposable makes a worktree without files, in the place of any disposable one.
func (r repository) addDisposable(ctx context.Context, ws board.Workspace) (git.Dir, error) {
	if err := errors.Join(r.scrap(ws.Path), os.MkdirAll(filepath.Dir(ws.Path), home.DirMode)); err != nil {
		return "", err
	}
	if err := errors.Join(os.RemoveAll(string(r.leftOver(ws))), disposable(ws.Path).write()); err != nil {
		return "", err
	}
	if err := r.add(ctx, ws); err != nil {
		return "", err
	}
	own := r.shared().Of(ws.Path)
	if own == "" {
		return "", fmt.Errorf("%s no longer belongs to the repository %s", r.place.Repo, r.place.Git)
	}
	// git-crypt looks for its keys in each worktree's own git directory.
	if exists(filepath.Join(r.place.Git, "git-crypt")) {
		if err := os.Symlink("../../git-crypt", filepath.Join(string(own), "git-crypt")); err != nil {
			return "", err
		}
	}
	return own, os.Mkdir(string(notesIn(own)), home.DirMode)
}

// leftOver returns git's record of a throwaway of muster's whose folder somebody has deleted, or "".
func (r repository) leftOver(ws board.Workspace) git.Dir {
	if own := r.shared().Of(ws.Path); ws.Branch == "" && own != "" && exists(string(notesIn(own))) && !exists(ws.Path) {
		return own
	}
	return ""
}

// fill writes a new worktree's files. What its hook then makes is not work.
func (r repository) fill(ctx context.Context, path string, own git.Dir) error {
	t := &worktree{Workspace: board.Workspace{Place: r.place, Path: path}, git: r.At(path).Exact(), own: own, notes: notesIn(own)}
	if err := t.git.Reset(ctx); err != nil {
		return err
	}
	head, err := t.git.Head(ctx)
	if err != nil {
		return err
	}
	if has, err := t.git.HasHook(ctx, git.PostCheckout); !has {
		return err
	}
	return t.making(ctx, func() error { return t.git.RunHook(ctx, git.PostCheckout, strings.Repeat("0", len(head)), head, "1") })
}

func (r repository) add(ctx context.Context, ws board.Workspace) error {
	if ws.Branch != "" {
		if err := r.claim(ctx, ws); err != nil {
			return err
		}
		return r.AddWorktree(ctx, ws.Path, ws.Branch)
	}
	from, err := r.start(ctx, ws)
	if err != nil {
		return err
	}
	return r.AddDetachedWorktree(ctx, ws.Path, from)
}
