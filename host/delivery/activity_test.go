package delivery

import "testing"

func TestEvidence(t *testing.T) {
	play(t, []scene{
		{"a worse source counts only until a better one speaks", hooked.starting(), `
			title ready; box empty; wait 1s         => [open]
			hooks working; title ready; show        => [turn], working by hooks
			status working; hooks done; show        => working by osc7501
			status done; wait 1s; show              => turn_ended, [open], idle by osc7501, no timer`},
		{"hooks end a turn that the status never reported", hooked.after("offer a; written; receipt a"), `
			reply hello; hooks done; wait 1s        => reply
			wait 2s                                 => turn_ended, [open]`},
		{"a conversation is recorded when it changes", hooked, `
			hook one; hook one; hook two            => conversation, conversation`},
		{"neither silence nor output changes a reported state", hooked, `
			output; wait 1s; show                   => idle by osc7501, no timer
			status working; wait 9m; show           => [turn], working by osc7501`},
		{"a command that reports nothing is judged by output after a grace", reporter.starting(), `
			line >; wait 3s; show                   => starting
			wait 2s; show                           => [open], idle by output, no timer`},
		{"one that asked whether it may report gets longer", reporter.starting(), `
			asks; wait 59s
			wait 2s                                 => [open]`},
		{"a known agent that reports nothing is degraded, and needs its box", hooked.starting(), `
			wait 59s
			wait 2s; show                           => [menu], idle by output, "no osc7501 reports; going", no timer
			box empty; wait 1s                      => [turn], turn_ended, [open]`},
		{"silent hooks are named after a turn", hooked.starting(), `
			status ready; box empty; wait 1s; show  => [open], idle by osc7501, no timer
			status working; status done; wait 1s    => [turn], turn_ended, [open]
			show                                    => idle by osc7501, "its hooks are silent,", no timer`},
		{"a withdrawn status falls back to output", reporter, `
			clears; wait 1s; show                   => [turn], turn_ended, [open], idle by output, no timer`},
		{"but not in a known agent", hooked, `
			clears; wait 1s; show                   => idle by osc7501, no timer`},
		{"a shell works until it is quiet and has the terminal", shell, `
			set job; output; wait 1h; show          => [turn], working by output, no timer
			unset job; line $; wait 500ms
			wait 200ms                              => turn_ended, [open]`},
		{"a job's reports count while the job runs", shell.after("set job"), `
			status ready; output; wait 1s; show     => idle by osc7501, no timer
			unset job; line $; wait 1s; show        => idle by output, no timer`},
		{"a redraw after a resize is not work", shell, `
			resize; output; wait 1s`},
	})
}

func TestStall(t *testing.T) {
	play(t, []scene{
		{"a turn without progress stalls, and nothing is killed", hooked.after("status working"), `
			wait 9m; step reading; wait 9m; show    => progress, working by osc7501
			output; wait 2m; show                   => working by osc7501, stalled, no timer
			step writing; show                      => progress, working by osc7501`},
		{"without hooks, output is progress", reporter.after("status working"), `
			wait 9m; output; wait 9m; show          => working by osc7501
			wait 2m; show                           => working by osc7501, stalled, no timer
			output; show                            => working by osc7501`},
		{"a dialog is no stall", hooked.after("status working; status blocked"), `
			wait 1h; show                           => blocked by osc7501, no timer
			status working; wait 9m; show           => [turn], working by osc7501`},
	})
}
