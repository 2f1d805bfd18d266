package workspace

import (
	"cmp"
	"context"
	"fmt"

	"muster/board"
	"muster/coordinator/git"
)

// Pull is a pull request that is yet to be opened. It is not a job: a client
// opens it, because that takes the person's credentials as they are now.
//
// [PullOfView] and [PullOfItem] only read the state, and [Pull.Open] does the rest.
type Pull struct {
	Title, Body string
	// Base, if set, takes the place of the branch that the work began from or,
	// in the person's own checkout, of the repository's default branch.
	Base string

	place board.Place
	// commit is the one that Body tells of, if it tells of checks and a review.
	commit string
	record board.RecordPull
}

// Recorder takes the command that records a pull request. It is the coordinator's client.
type Recorder interface {
	Do(context.Context, board.Command) (board.Result, error)
}

// Opened is a pull request that exists.
type Opened struct {
	URL    string `json:"url"`
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Existed is set if it was open already, so that the push was all.
	Existed bool `json:"existed"`
}

// Open commits what is uncommitted in a worktree that muster made, pushes the
// branch, opens its pull request with gh unless it has one, and records that
// with [board.RecordPull]. It never forces a push, commits nothing in the person's
// own checkout, and is safe to repeat.
func (p Pull) Open(ctx context.Context, coordinator Recorder, env []string) (opened Opened, err error) {
	gh, err := findGH(env)
	if err != nil {
		return opened, err
	}
	r, err := p.repository(ctx, git.Repo{Env: env})
	if err != nil {
		return opened, err
	}
	tip, err := r.publish(ctx, board.Plain(p.Title))
	if err != nil {
		return opened, err
	}
	gh.dir, opened = r.Dir, Opened{Branch: r.place.Branch, Base: r.place.Base}
	if opened.URL, err = gh.find(ctx, opened.Branch); err != nil {
		return opened, fmt.Errorf("%s was pushed, but %w", opened.Branch, err)
	}
	opened.Existed = opened.URL != ""
	if !opened.Existed {
		if opened.URL, err = gh.create(ctx, opened.Branch, opened.Base, p.Title, p.bodyFor(tip)); err != nil {
			return opened, fmt.Errorf("%s was pushed, but %w", opened.Branch, err)
		}
	}
	p.record.URL = opened.URL
	if _, err := coordinator.Do(ctx, p.record); err != nil {
		return opened, fmt.Errorf("%s is open, but was not recorded: %w", opened.URL, err)
	}
	return opened, nil
}

// repository settles the branch and its base.
func (p Pull) repository(ctx context.Context, person git.Repo) (repository, error) {
	place := p.place
	if place.Worktree == "" {
		var err error
		if place, err = ownCheckout(ctx, person.At(place.Dir)); err != nil {
			return repository{}, err
		}
	}
	switch place.Base = cmp.Or(p.Base, place.Base); place.Base {
	case "":
		return repository{}, board.Refuse(board.Invalid, "%s has no default branch; name the base with --base", place.Repo)
	case place.Branch:
		return repository{}, board.Refuse(board.Invalid, "%s is on %s itself; a pull request needs a branch of its own", place.Repo, place.Base)
	}
	return newRepository(person, place), nil
}

// ownCheckout is the person's branch, with the default branch as its base.
func ownCheckout(ctx context.Context, repo git.Repo) (board.Place, error) {
	place, err := Locate(ctx, repo.Dir, "", repo.Env)
	if err != nil {
		return place, err
	}
	if !place.Isolated() {
		return place, board.Refuse(board.Invalid, "%s is not in a git repository, so there is no branch to push", repo.Dir)
	}
	place.Branch, place.Base = place.Base, repo.DefaultBranch(ctx)
	for _, usual := range []string{"main", "master"} {
		if tip, _ := repo.Tip(ctx, usual); tip != "" { // Locate has shown that git works
			place.Base = cmp.Or(place.Base, usual)
		}
	}
	return place, nil
}

// publish pushes the branch with all of its work, and returns its last commit.
func (r repository) publish(ctx context.Context, message string) (tip string, err error) {
	branch, base := r.place.Branch, r.place.Base
	remote, err := r.Remote(ctx, base)
	if remote == "" {
		return "", cmp.Or(err, board.Refuse(board.Invalid, "%s has no remote to push to; add one as origin", r.place.Repo))
	}
	if err := r.commitAll(ctx, message); err != nil {
		return "", err
	}
	if tip, err = r.Tip(ctx, branch); tip == "" {
		return "", cmp.Or(err, board.Refuse(board.NotFound, "there is no branch %s: work has not begun, or it has been removed", branch))
	}
	// A base that is only on the remote is left for gh to judge.
	if merged, _ := r.Contains(ctx, "refs/heads/"+base, tip); merged {
		return "", board.Refuse(board.Invalid, "%s has nothing that %s lacks", branch, base)
	}
	return tip, r.Push(ctx, remote, branch)
}

func (r repository) commitAll(ctx context.Context, message string) error {
	if r.place.Worktree == "" {
		return r.checkCommitted(ctx)
	}
	if !exists(r.place.Worktree) {
		return nil
	}
	t, err := (&worker{Runner: new(Runner), git: r.Repo}).open(ctx, r.place.Workspace())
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
