package workspace

import (
	"cmp"
	"context"
	"slices"

	"muster/board"
	"muster/coordinator/git"
)

// Behind counts the commits of a place's base that its branch lacks. It fetches nothing.
func Behind(ctx context.Context, place board.Place, env []string) (int, error) {
	return newRepository(git.Repo{Env: env}, place).behind(ctx)
}

func (r repository) behind(ctx context.Context) (int, error) {
	branch, base := "refs/heads/"+r.place.Branch, r.place.BaseRef()
	count, err := r.Lacks(ctx, branch, base)
	if err != nil {
		_, gone := r.base(ctx)
		return 0, cmp.Or(gone, err)
	}
	if count == 0 {
		return 0, nil
	}
	starts, err := r.starts(ctx)
	var own []string // what the branch's own work landed as is no news to it
	for _, s := range starts {
		if s.landedAs != "" && !slices.Contains(own, s.landedAs) && r.has(ctx, base, s.landedAs) && !r.has(ctx, branch, s.landedAs) {
			own = append(own, s.landedAs)
		}
	}
	return count - len(own), err
}

// RefsStamp changes whenever a place's branch or its base moves. It runs no program.
func RefsStamp(place board.Place) string {
	return git.Dir(place.Git).Stamp("refs/heads/"+place.Branch, place.BaseRef())
}
