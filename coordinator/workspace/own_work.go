package workspace

import (
	"context"
	"slices"
	"strings"

	"muster/board"
)

// ownWork tells a branch's own changes from what it took from the base. History alone
// cannot, once the person has dropped a commit of the base, or the branch has been squashed.
type ownWork struct {
	// The changes are those from start to head. base is the base's commit now.
	start, head, base string
	// foreign are the commits in head's history that are not its own, and not the base's any more.
	foreign []string
}

// start is a commit up to which nothing on a branch is left to land: the base had
// it once or, if the base has landedAs, it has landed as that.
type start struct{ commit, landedAs string }

// keptStarts is how many a branch remembers, beside its first.
const keptStarts = 20

func startsKey(branch string) string { return section(branch) + ".musterStarts" }

// starts lists those of the place's branch, oldest first.
func (r repository) starts(ctx context.Context) (all []start, err error) {
	value, err := r.Setting(ctx, startsKey(r.place.Branch))
	if value == "" { // an earlier release made the branch
		value = r.TipWhen(ctx, r.place.Branch, created)
	}
	for word := range strings.FieldsSeq(value) {
		commit, landedAs, _ := strings.Cut(word, ":")
		all = append(all, start{commit, landedAs})
	}
	return all, err
}

func (w *worker) addStart(ctx context.Context, place board.Place, s start) error {
	return w.exclusively(ctx, place, func(r repository) error {
		all, err := r.starts(ctx)
		if err != nil || slices.Contains(all, s) {
			return err
		}
		if len(all) > keptStarts {
			all = slices.Delete(all, 1, 2)
		}
		var words []string
		for _, s := range append(all, s) {
			words = append(words, strings.TrimSuffix(s.commit+":"+s.landedAs, ":"))
		}
		return r.Set(ctx, startsKey(place.Branch), strings.Join(words, " "))
	})
}

// has takes a commit that no longer exists for one that a history lacks.
func (r repository) has(ctx context.Context, history, commit string) bool {
	has, _ := r.Contains(ctx, history, commit)
	return history == commit || has
}

// hasLanded reports whether a history has what a start landed as, though it be reworded or rebased.
func (r repository) hasLanded(ctx context.Context, history string, s start) bool {
	if r.has(ctx, history, s.landedAs) {
		return true
	}
	absorbed, _ := r.absorbed(ctx, history, s.commit) // in doubt, it is still to land
	return absorbed
}

// ownWork finds that of a commit or, during a merge, of its two sides together.
func (r repository) ownWork(ctx context.Context, heads ...string) (work ownWork, err error) {
	work.head = heads[0]
	if work.base, err = r.base(ctx); err != nil {
		return work, err
	}
	starts, err := r.starts(ctx)
	if err != nil {
		return work, err
	}
	common, unrelated := r.MergeBase(ctx, work.base, heads...)
	if taken := r.LastMadeOn(ctx, r.place.BaseRef(), work.head); taken != "" && taken != common { // the agent took the base in by itself
		later := slices.IndexFunc(starts, func(s start) bool { return r.has(ctx, s.commit, taken) })
		if later < 0 {
			later = len(starts)
		}
		starts = slices.Insert(starts, later, start{commit: taken})
	}
	for _, s := range slices.Backward(starts) {
		inHeads := s.commit == common || slices.ContainsFunc(heads, func(head string) bool { return r.has(ctx, head, s.commit) })
		if !inHeads || s.landedAs != "" && !r.hasLanded(ctx, work.base, s) {
			continue
		}
		from := common
		if s.commit != common && !r.has(ctx, work.base, s.commit) {
			work.foreign = append(work.foreign, s.commit)
			tookBaseInSince := s.landedAs != "" && !r.has(ctx, s.commit, common) && r.hasLanded(ctx, common, s)
			if !tookBaseInSince {
				from = s.commit
			}
		}
		if work.start == "" {
			work.start = from
		}
	}
	if work.start == "" {
		work.start = common
		return work, unrelated
	}
	return work, ctx.Err()
}

// bridge returns a commit with the base's files that descends from the work's start.
// Merging it brings in the base, and takes out what the base has dropped.
func (r repository) bridge(ctx context.Context, work ownWork) (string, error) {
	return r.bridgeAs(ctx, work, "Follow "+r.place.Base+", which was rewritten\n")
}

func (r repository) bridgeAs(ctx context.Context, work ownWork, message string) (string, error) {
	if r.has(ctx, work.base, work.start) {
		return work.base, nil
	}
	return r.CommitTreeUnsigned(ctx, work.base+"^{tree}", message, work.start, work.base)
}

// offerBase returns the commit by which a revision can take in the base as it is now.
func (w *worker) offerBase(ctx context.Context, place board.Place, work ownWork) (string, error) {
	if err := w.addStart(ctx, place, start{commit: work.base}); err != nil {
		return "", err
	}
	return newRepository(w.git, place).bridge(ctx, work)
}
