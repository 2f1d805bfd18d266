package workspace

import (
	"cmp"
	"context"
	"fmt"

	"muster/board"
)

func (w *worker) land(ctx context.Context, task board.Land) (result board.JobResult, err error) {
	if !task.Place.Isolated() {
		return result, nil
	}
	err = w.exclusively(ctx, task.Place, func(r repository) (err error) {
		if result, err = r.landing(ctx, task); err != nil || result.Commit+result.Other != "" {
			return err
		}
		refusal := r.advance(ctx, task.Base, task.Commit)
		// Whatever git said, the ref has the last word.
		if result, err = r.landing(ctx, task); err != nil || result.Commit+result.Other != "" {
			return err
		}
		return cmp.Or(refusal, fmt.Errorf("%s did not move", r.place.Base))
	})
	return result, err
}

// landing yields Commit if the base has it, Other if the base has moved
// elsewhere, and nothing if the task is still to be done.
func (r repository) landing(ctx context.Context, task board.Land) (board.JobResult, error) {
	base, err := r.base(ctx)
	if err != nil {
		return board.JobResult{}, err
	}
	switch landed, err := r.Contains(ctx, base, task.Commit); {
	case err != nil:
		return board.JobResult{}, err
	case landed:
		return board.JobResult{Commit: task.Commit}, nil
	case base != task.Base:
		return board.JobResult{Other: base}, nil
	}
	return board.JobResult{}, nil
}

// advance moves the base branch forward, and its checkout if it has one.
func (r repository) advance(ctx context.Context, from, to string) error {
	base := r.place.Base
	if r.place.Remote != "" {
		return fmt.Errorf("muster never pushes to %s; this work lands by a pull request", base)
	}
	if forward, err := r.Contains(ctx, to, from); !forward {
		return cmp.Or(err, fmt.Errorf("moving %s to %.12s would drop commits", base, to))
	}
	if operation := r.shared().OperationOn(base); operation != "" {
		return fmt.Errorf("%s is in the middle of a %s; finish or abort that, and merge again", base, operation)
	}
	checkouts, err := r.Checkouts(ctx, base)
	switch {
	case err != nil:
		return err
	case len(checkouts) == 0:
		return r.MoveBranch(ctx, base, from, to, "muster: merged")
	case len(checkouts) > 1:
		return fmt.Errorf("%s is checked out more than once (%s); switch all but one to another branch, and merge again", base, board.NameFiles(checkouts))
	case checkouts[0] == r.place.Git: // how git lists a submodule, or any checkout apart from its git directory
		checkouts[0] = r.place.Repo
	}
	return r.fastForward(ctx, r.At(checkouts[0]), from, to)
}
