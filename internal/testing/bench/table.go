package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// row is a line of the table. Without a target it is there for comparison.
type row struct {
	measure, muster, beside, target string
	met                             bool
}

const rowFormat = "| %-48s | %-10s | %-19s | %-22s | %-3s |\n"

func printHeading() {
	fmt.Printf("\n"+rowFormat+"|---|---|---|---|---|\n", "Measure", "muster", "Beside", "Target", "Met")
}

func (r row) print() {
	verdict := "no"
	if r.target == "" {
		verdict = ""
	} else if r.met {
		verdict = "yes"
	}
	fmt.Printf(rowFormat, r.measure, r.muster, r.beside, r.target, verdict)
}

// within compares two times.
func within(measure string, ours, tmux time.Duration, factor float64) row {
	ratio := float64(ours) / float64(tmux)
	return row{measure, milliseconds(ours), "tmux " + milliseconds(tmux), fmt.Sprintf("at most %gx: %.2fx", factor, ratio), ratio <= factor}
}

// under compares a time with a limit.
func under(measure string, ours, limit time.Duration) row {
	return row{measure, milliseconds(ours), "", "at most " + milliseconds(limit), ours <= limit}
}

// atLeast is the target of a ratio that should be large.
func (r row) atLeast(factor, ratio float64) row {
	r.target, r.met = fmt.Sprintf("at least %gx: %.2fx", factor, ratio), ratio >= factor
	return r
}

func milliseconds(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}

func percentile[T cmp.Ordered](samples []T, p int) T {
	return slices.Sorted(slices.Values(samples))[len(samples)*p/100]
}

func median[T cmp.Ordered](samples []T) T { return percentile(samples, 50) }
