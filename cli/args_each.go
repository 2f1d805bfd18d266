package cli

import (
	"context"
	"encoding/json"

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

// eachRow is [each] for ids or names, which may be of several machines. do is pointed at the right one.
func eachRow[Out any](ctx context.Context, a *app, refs []string, do func(string) (Out, error)) ([]placed[Out], failures) {
	rows, lost := each(refs, func(ref string) (placed[string], error) { return a.locate(ctx, ref, a.usual) })
	results, failed := eachPlaced(a, rows, do)
	return results, append(lost, failed...)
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
