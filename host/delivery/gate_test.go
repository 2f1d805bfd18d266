package delivery

import "testing"

func TestGate(t *testing.T) {
	play(t, []scene{
		{"it is shut until the agent is ready and has drawn", hooked.starting(), `
			offer a                                 => declined
			status blocked; offer a                 => [dialog], declined
			status ready; offer a                   => [starting], declined
			box empty; wait 50ms                    => [open]`},
		{"it is shut in a turn and in its dialogs", hooked, `
			status working; offer a                 => [turn], declined
			status blocked; offer a                 => [dialog], declined
			status working; status done; offer a    => [turn], turn_ended, declined
			wait 50ms                               => [open]`},
		{"it is shut from a receipt to the end of that turn", hooked.after("offer a; written"), `
			offer b                                 => declined
			receipt a; status ready; offer b        => confirmed, [turn], declined
			status working; status done; wait 50ms  => turn_ended, [open]`},
		{"a turn that is never reported ends with the receipt timeout", hooked.after("offer a; written; receipt a"), `
			wait 44s
			wait 2s                                 => turn_ended, [open]`},
		{"an offer reads the screen afresh", hooked, `
			box hidden; offer a                     => [menu], declined
			box text; offer a                       => [draft], declined`},
		{"a box that a dialog may replace must stay", wary.starting(), `
			title ready; box empty; wait 1s
			box hidden; wait 1m                     => [menu]
			box empty; wait 1s                      => [starting]
			wait 1s                                 => [open]`},
		{"a box that is never recognised is done without after a turn", hooked.starting(), `
			status ready; box hidden; wait 1s       => [menu]
			status working; status done; wait 1s    => [turn], turn_ended, [open]
			show                                    => idle by osc7501, "its input box is", no timer`},
		{"or at the person's word", hooked.starting(), `
			status ready; box hidden; wait 1s       => [menu]
			release forced                          => [open]`},
		{"one that has been seen is hidden for a reason", hooked, `
			box hidden; wait 1s; release forced     => [menu]`},
	})
}

func TestDrafts(t *testing.T) {
	play(t, []scene{
		{"any key may begin one, but a report cannot", hooked, `
			keys Focus
			keys Up; offer a                        => [draft], declined`},
		{"an empty box ends it, once the keys have had time to show", hooked, `
			keys x; box text; wait 1h               => [draft]
			keys BSpace; box empty; wait 400ms
			wait 200ms                              => [open]`},
		{"an empty box proves nothing while the program has not drawn", hooked, `
			keys x; wait 1h                         => [draft]
			box empty; wait 50ms                    => [open]`},
		{"a submit that is taken ends it", hooked.after("keys hi; box text"), `
			keys Enter; box empty; wait 10s
			receipt hi                              => prompted, [turn]
			status working; status done; wait 50ms  => turn_ended, [open]`},
		{"but not what was typed after the Enter", reporter.after("keys hi Enter more; line > more"), `
			status working; status done; wait 1h    => prompted, [turn], turn_ended, [draft]`},
		{"an Enter that nothing follows is waited out", hooked.after("keys hi Enter; box empty"), `
			wait 44s
			wait 2s                                 => [open]`},
		{"even after a release", hooked.after("keys hi Enter; box empty"), `
			wait 30s; release forced; wait 14s      => [turn]
			wait 2s                                 => turn_ended, [open]`},
		{"unless it ran a command", hooked.after("keys /cost Enter; box empty"), `
			wait 1s; release forced                 => [open]`},
		{"which does not hold up a later key either", hooked.after("keys /cost Enter; box empty; wait 1s"), `
			keys BTab; box empty; wait 1s           => [draft], [open]`},
		{"nor is a choice in a menu waited out", hooked.after("box hidden; wait 1s"), `
			keys opus Down Enter; box empty; wait 1s => [draft], [open]`},
		{"but text that closely follows its closing may be a prompt", hooked.after("box hidden; wait 1s"), `
			keys Escape hi Enter; box empty; wait 44s => [draft]
			wait 2s                                 => [open]`},
		{"and so may a draft that has outgrown the box", hooked.after("keys hi; box hidden; wait 1s"), `
			keys Enter; box empty; wait 44s         => [draft]
			wait 2s                                 => [open]`},
		{"an agent's keys are not the person's prompt", hooked.after("agent-keys hi Enter; box empty"), `
			receipt hi                              => [turn]`},
		{"the answer to a dialog is none", reporter.after("status working; status blocked"), `
			keys y Enter; status working            => [turn]
			status done                             => turn_ended, [open]`},
		{"but text that follows it closely may be", reporter.after("status working; status blocked"), `
			keys Enter hi; status working           => [turn]
			line > hi; status done; wait 1h         => turn_ended, [draft]`},
		{"with no known box, the prompt as it was ends it", reporter, `
			keys x; line > x; wait 1h               => [draft]
			keys BSpace; line >; wait 1s            => [open]`},
		{"a blank line may be a draft's second", reporter.after("line; wait 1s"), `
			keys x C-j; line; wait 1h               => [draft]`},
		{"in a shell, ctrl+c and Enter end it", shell, `
			keys ls; line $ ls; keys C-c            => [draft], [open]
			keys ls; line $ ls; keys Enter          => [draft], prompted, [turn]
			line $; wait 1s                         => turn_ended, [open]`},
		{"a message that is left at the prompt is one", reporter.after("offer hello; written; line > hello"), `
			wait 1m; release                        => unknown, [draft]
			release forced                          => [open]`},
		{"text in the box yields only to a forced release, and only until a key", hooked.after("keys x; box text; wait 1s"), `
			release
			release forced                          => [open]
			keys y; box text; wait 1s; release      => [draft]`},
		{"a release does not cover later keys", reporter, `
			delay release forced; keys x; again     => [draft]`},
		{"nor a prompt that a later interrupt put back", hooked.after("status working"), `
			delay release forced; interrupt         => INTERRUPT
			status ready; box text; wait 1s         => turn_ended, [draft]
			again`},
		{"nor the remains of a later message", hooked, `
			delay release forced; offer a           => accepted durably, TYPE a, [delivery]
			write-fails; box text; wait 1s          => unknown, [draft]
			again`},
	})
}
