package delivery

import "testing"

func TestThePersonInterrupts(t *testing.T) {
	working := hooked.after("status working")
	play(t, []scene{
		{"it is recorded before the input can open", working, `
			keys Escape; status ready               => interrupted, turn_ended
			box empty; wait 1s                      => [draft], [open]`},
		{"the prompt may come back as a draft", working, `
			keys C-c; status ready; box text        => interrupted, turn_ended
			wait 1h                                 => [draft]`},
		{"a turn that claims to be done just after Escape was interrupted", working, `
			keys Escape; wait 2s; status done       => interrupted, turn_ended`},
		{"one that went on was not", working, `
			keys Escape; wait 4s; status done       => turn_ended`},
		{"refusing a dialog interrupts", working.after("status blocked"), `
			keys Down Enter; status ready           => interrupted, turn_ended, [turn]`},
		{"an agent's Escape is not the person's", working, `
			agent-keys Escape; status ready         => turn_ended`},
		{"in a shell, only ctrl+c does", shell.after("output"), `
			keys Escape; wait 2s                    => turn_ended, [draft], [open]
			output; keys C-c; wait 1s               => [turn], interrupted, turn_ended, [open]`},
	})
}

func TestAnOrderToInterrupt(t *testing.T) {
	working := hooked.after("status working")
	play(t, []scene{
		{"acts once, and leaves a possible draft", working, `
			interrupt; again                        => INTERRUPT
			status ready; wait 100ms                => turn_ended, [draft]
			status working; again                   => [turn]`},
		{"does nothing at rest, then or later", hooked, `
			interrupt; status working               => [turn]`},
		{"waits for a message in flight to begin its turn", hooked.after("offer a; written"), `
			interrupt; receipt a                    => confirmed, [turn]
			status working                          => INTERRUPT`},
		{"waits for a dialog that the person has not seen", working.after("status blocked"), `
			interrupt; wait 1h
			status working                          => INTERRUPT, [turn]`},
		{"closes one that they have", working.after("status blocked"), `
			interrupt forced                        => INTERRUPT`},
		{"spares the turn of a later message", working.after("delay interrupt; status done; wait 1s; offer a; written"), `
			receipt a; status working; again        => confirmed, [turn]`},
		{"and of a later prompt", working.after("delay interrupt; status done; wait 1s; keys hi Enter"), `
			receipt hi; status working; again       => prompted, [turn]`},
	})
}

func TestStopping(t *testing.T) {
	play(t, []scene{
		{"an idle session is parked, and takes nothing more", hooked, `
			park; again; stop                       => STOP parked, [closing]
			offer a                                 => declined`},
		{"not in a turn", hooked.after("status working"), `park`},
		{"not with a message in flight", hooked.after("offer a"), `park`},
		{"not with a draft", hooked, `box text; park => [draft]`},
		{"not with work in the background", hooked.after("set background"), `park`},
		{"not while someone is attached", hooked.after("attach"), `
			park
			detach; park                            => STOP parked, [closing]`},
		{"a program that has exited takes nothing", hooked, `exits; offer a => [closing], declined`},
		{"a stop waits for nothing", hooked.after("attach; status working; status blocked"), `
			stop; show                              => STOP stopped, [closing], blocked by osc7501, no timer`},
	})
}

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
