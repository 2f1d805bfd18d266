package cli

import (
	"context"
	"encoding/json"
	"iter"
	"slices"

	"muster/internal/machines"
)

// each does something for every argument, and goes on after a failure.
func each[In, Out any](args []In, do func(In) (Out, error)) (results []Out, failed failures) {
	for _, arg := range args {
		if result, err := do(arg); err != nil {
			failed = append(failed, err)
		} else {
			results = append(results, result)
		}
	}
	return results, failed
}

// placed is something of one machine's. Nil is this one.
type placed[T any] struct {
	on    *machines.Machine
	value T
}

// outcome is what came of one row.
type outcome[T any] struct {
	result T
	err    error
}

func (o outcome[T]) split() (T, error) { return o.result, o.err }

// eachRow is [each] for ids or names, which may be of several machines. do is pointed at the right one.
// No machine's rows wait for another that is silent, yet the results are in the order of refs.
func eachRow[Out any](ctx context.Context, a *app, refs []string, do func(string) (Out, error)) ([]placed[Out], failures) {
	rows, lost := a.locateAll(ctx, refs)
	outcomes := make([]placed[outcome[Out]], len(rows))
	for m, unreached := range asTheyAnswer(ctx, machinesOf(rows)) {
		a.use(m)
		for i, row := range rows {
			if row.on != m {
				continue
			}
			came := outcome[Out]{err: unreached}
			if unreached == nil {
				came.result, came.err = do(row.value)
			}
			outcomes[i] = placed[outcome[Out]]{m, came}
		}
	}
	results, failed := eachPlaced(a, outcomes, outcome[Out].split)
	return results, append(lost, failed...)
}

func (a *app) locateAll(ctx context.Context, refs []string) ([]placed[string], failures) {
	return each(refs, func(ref string) (placed[string], error) { return a.locate(ctx, ref, a.usual) })
}

// machinesOf has each once, and this one first.
func machinesOf[T any](rows []placed[T]) (all []*machines.Machine) {
	for _, row := range rows {
		switch {
		case slices.Contains(all, row.on):
		case row.on == nil:
			all = slices.Insert(all, 0, nil)
		default:
			all = append(all, row.on)
		}
	}
	return all
}

// asTheyAnswer connects to all at once, and yields each as soon as it is up, or with the reason that it is not.
func asTheyAnswer(ctx context.Context, all []*machines.Machine) iter.Seq2[*machines.Machine, error] {
	return func(yield func(*machines.Machine, error) bool) {
		tried := make(chan placed[error], len(all))
		for _, m := range all {
			if m == nil {
				tried <- placed[error]{}
			} else {
				go func() { _, err := m.Reach(ctx); tried <- placed[error]{m, err} }()
			}
		}
		for range all {
			if next := <-tried; !yield(next.on, next.value) {
				return
			}
		}
	}
}

// eachPlaced goes on from [eachRow].
func eachPlaced[In, Out any](a *app, args []placed[In], do func(In) (Out, error)) ([]placed[Out], failures) {
	defer a.use(a.usual)
	return each(args, func(arg placed[In]) (placed[Out], error) {
		a.use(arg.on)
		result, err := do(arg.value)
		return placed[Out]{arg.on, result}, a.blame(err)
	})
}

// emitEach prints what [eachRow] came to. Under --json a failure takes the place of the results.
func emitEach[T any](a *app, results []placed[T], failed failures, forPeople func(T)) error {
	if len(failed) > 0 && a.json {
		return failed
	}
	err := emitAll(a, results, func() {
		for _, result := range results {
			a.use(result.on)
			forPeople(result.value)
		}
	})
	if len(failed) > 0 {
		return failed
	}
	return err
}

// emitAll is [output.emit] for a list of rows of any machines.
func emitAll[T any](a *app, rows []placed[T], forPeople func()) error {
	defer a.use(a.usual)
	if !a.json {
		return a.emit(nil, forPeople)
	}
	values := make([]any, len(rows))
	for i, row := range rows {
		if values[i] = row.value; row.on != nil {
			a.use(row.on)
			encoded, err := a.encode(row.value)
			if err != nil {
				return err
			}
			values[i] = json.RawMessage(encoded)
		}
	}
	a.use(nil)
	return a.emit(values, nil)
}
