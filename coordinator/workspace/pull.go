package workspace

import (
	"cmp"
	"context"
	"fmt"

	"muster/board"
	"muster/coordinator/git"
	"muster/coordinator/github"
	"muster/internal/crash"
)

func (w *worker) commitForPull(ctx context.Context, task board.CommitForPull) (result board.JobResult, err error) {
	if _, err := github.Find(w.git.Env, &w.Limits); err != nil {
		return result, err
	}
	r, err := w.pullRepository(ctx, task.Place, task.Base)
	if err != nil {
		return result, err
	}
	if _, err := r.pushRemote(ctx); err != nil {
		return result, err
	}
	source := r.pullSource(ctx) // before muster adds a commit of its own
	if err := w.commitAll(ctx, r, task.Message); err != nil {
		return result, err
	}
	branch, base := r.place.Branch, r.upstream(ctx).BaseBranch()
	tip, err := r.Tip(ctx, branch)
	if tip == "" {
		return result, cmp.Or(err, board.Refuse(board.NotFound, "there is no branch %s: work has not begun, or it has been removed", branch))
	}
	if task.Merged != "" && task.Base == "" && r.has(ctx, task.Merged, tip) {
		return result, board.Refuse(board.Invalid, "%s has nothing new since its pull request was merged", branch)
	}
	// A base that is only on the remote is left for gh to judge.
	if merged, _ := r.Contains(ctx, r.place.BaseRef(), tip); merged {
		return result, board.Refuse(board.Invalid, "%s has nothing that %s lacks", branch, r.place.Base)
	}
	if result.Commit = tip; task.Squash.First != "" {
		result, err = w.squash(ctx, r, tip, task.Squash)
	}
	result.Pull, result.Source = board.PullRequest{Branch: branch, Base: base}, source
	return result, err
}

func (w *worker) pushAndOpen(ctx context.Context, task board.PushAndOpen) (result board.JobResult, err error) {
	gh, err := github.Find(w.git.Env, &w.Limits)
	if err != nil {
		return result, err
	}
	pull := task.Request
	r, err := w.pullRepository(ctx, task.Place, pull.Base)
	if err != nil {
		return result, err
	}
	remote, err := r.pushRemote(ctx)
	if err != nil {
		return result, err
	}
	if tip, err := r.Tip(ctx, pull.Branch); tip != task.Commit {
		return result, cmp.Or(err, board.Refuse(board.Busy, "%s changed as it was about to be pushed; ask again", pull.Branch))
	}
	if task.Known != "" { // the hooks or a restart may have taken long, and git would put it back without force
		published, err := r.Published(ctx, remote, pull.Branch)
		if err != nil {
			return result, err
		}
		if r.setBack(ctx, task.Known, published) {
			return r.refuseSetBack(task.Known, published), nil
		}
	}
	crash.At(crash.BeforePush)
	if err := r.Push(ctx, remote, pull.Branch); err != nil {
		return result, err
	}
	crash.At(crash.AfterPush)
	if pull.Existed = pull.URL != ""; pull.Existed {
		return board.JobResult{Commit: task.Commit, Pull: pull}, nil
	}
	gh.Dir = r.Dir
	if pull, err = gh.Open(ctx, task, r.ForkOwner(ctx, remote)); err != nil {
		return result, fmt.Errorf("%s was pushed, but %w", pull.Branch, err)
	}
	return board.JobResult{Commit: task.Commit, Pull: pull}, nil
}

// pullRepository settles the branch and its base.
func (w *worker) pullRepository(ctx context.Context, place board.Place, base string) (repository, error) {
	if place.Worktree == "" {
		var err error
		if place, err = ownCheckout(ctx, w.git.At(place.Dir)); err != nil {
			return repository{}, err
		}
	}
	if base != "" && base != place.BaseBranch() && base != newRepository(w.git, place).upstream(ctx).BaseBranch() {
		place.Base, place.Remote = base, ""
		if found, err := withBase(ctx, place, base, w.git.Env); err == nil { // any other is left for gh to judge
			place = found
		}
	}
	r := newRepository(w.git, place)
	switch {
	case place.Base == "":
		return repository{}, board.Refuse(board.Invalid, "%s has no default branch; name the base with --base", place.Repo)
	case place.Branch == place.BaseBranch() || place.Branch == r.upstream(ctx).BaseBranch():
		return repository{}, board.Refuse(board.Invalid, "%s is on %s itself; a pull request needs a branch of its own", place.Repo, place.Branch)
	}
	return r, nil
}

// ownCheckout is the person's branch, with the repo config's base or else the default branch.
func ownCheckout(ctx context.Context, repo git.Repo) (board.Place, error) {
	place, err := findCheckout(ctx, repo.Dir, repo.Env)
	if err != nil {
		return place, err
	}
	if !place.Isolated() {
		return place, board.Refuse(board.Invalid, "%s is not in a git repository, so there is no branch to push", repo.Dir)
	}
	if place, err = withBase(ctx, place, "", repo.Env); err != nil {
		return place, err
	}
	place.Branch, place.Base = place.Base, repo.DefaultBranch(ctx)
	if file, _ := readRepoConfigFile(place); file.Base != "" { // a mistake in it stops no push
		return withBase(ctx, place, file.Base, repo.Env)
	}
	for _, usual := range []string{"main", "master"} {
		if tip, _ := repo.Tip(ctx, usual); tip != "" { // Locate has shown that git works
			place.Base = cmp.Or(place.Base, usual)
		}
	}
	if tip, _ := repo.Tip(ctx, place.Base); tip == "" && place.Base != "" { // only origin has it by that name
		place.Base, place.Remote = "origin/"+place.Base, "origin"
	}
	return place, nil
}

func (r repository) pushRemote(ctx context.Context) (string, error) {
	remote, err := r.PushRemote(ctx, r.place.Branch, r.place.Base)
	if remote = cmp.Or(remote, r.place.Remote); remote == "" {
		return "", cmp.Or(err, board.Refuse(board.Invalid, "%s has no remote to push to; add one as origin", r.place.Repo))
	}
	return remote, nil
}

func (w *worker) commitAll(ctx context.Context, r repository, message string) error {
	if r.place.Worktree == "" {
		return r.checkCommitted(ctx)
	}
	if !exists(r.place.Worktree) {
		return nil
	}
	t, err := w.open(ctx, r.place.Workspace())
	if err != nil {
		return err
	}
	_, err = t.commitResolved(ctx, message)
	return err
}

func (r repository) checkCommitted(ctx context.Context) error {
	changes, err := r.Changes(ctx)
	if len(changes) == 0 {
		return err
	}
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return board.Refuse(board.WouldLoseWork, "%s is your own checkout, where muster commits nothing; commit or remove %s", r.place.Repo, board.NameFiles(paths))
}
