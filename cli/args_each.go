package cli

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

// emitEach prints what [each] came to. Under --json a failure takes the place of the results.
func emitEach[T any](o *output, results []T, failed failures, forPeople func(T)) error {
	if len(failed) > 0 && o.json {
		return failed
	}
	err := o.emit(list(results), func() {
		for _, result := range results {
			forPeople(result)
		}
	})
	if len(failed) > 0 {
		return failed
	}
	return err
}
