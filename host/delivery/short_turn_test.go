package delivery

import "testing"

func TestATurnThatOnlyHooksReport(t *testing.T) {
	over := hooked.after("offer a; written; receipt a; hooks done")
	play(t, []scene{
		{"ends soon after they say so", over, `
			wait 1s
			wait 2s                                 => turn_ended, [open]`},
		{"unless its status comes after all", over, `
			status working; wait 1m
			status done                             => turn_ended`},
	})
}
