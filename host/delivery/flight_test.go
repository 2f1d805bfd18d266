package delivery

import "testing"

func TestDelivery(t *testing.T) {
	play(t, []scene{
		{"a message is durable before it is typed", hooked, `
			offer a                                 => accepted durably, TYPE a, [delivery]
			written                                 => applied
			receipt a                               => confirmed, [turn]
			status working; status done; wait 1s    => turn_ended, [open]
			show                                    => idle by osc7501, no timer`},
		{"what cannot be journalled or taken whole is not typed", hooked, `
			set disk-full; offer a                  => rejected
			unset disk-full; set too-long; offer a  => rejected`},
		{"control bytes do not reach the program", hooked,
			"offer a\x1b[201~\x03                   => accepted durably, TYPE a␛[201~␃, [delivery]"},
		{"a command ends at applied, and may have opened a menu", hooked.after("command /model"), `
			written                                 => applied for good, [draft]
			box hidden; wait 1h                     => [menu]`},
		{"so does a message to a program that reports nothing", shell.after("offer ls"), `
			written                                 => applied for good, [turn]
			wait 1s                                 => turn_ended, [open]`},
		{"a write that fails is unknown", hooked.after("offer a"), `
			write-fails                             => unknown, [draft]`},
		{"one that hangs is too, and nothing follows it", hooked.after("offer a"), `
			wait 46s                                => unknown
			release forced; offer b                 => declined`},
	})
}

func TestReceipts(t *testing.T) {
	sent := "offer a; written"
	play(t, []scene{
		{"one may overtake the end of the write", hooked.after("offer a"), `
			receipt a                               => [turn]
			written                                 => applied, confirmed`},
		{"so may the whole turn", hooked.after("offer a; receipt a; status working; status done"), `
			written; wait 1s                        => applied, confirmed for good, [turn], [open]`},
		{"white space does not count", hooked.after("offer a b; written"), `
			receipt a   b                           => confirmed, [turn]`},
		{"with hooks, neither work nor another text is one", hooked.after(sent), `
			receipt b; status working; status done  => [turn], turn_ended, [delivery]
			wait 46s                                => unknown, [turn], [open]`},
		{"the person's prompt does not confirm a short message inside it", hooked.after("offer yes; written"), `
			keys eyes Enter; receipt eyes           => prompted, [turn]`},
		{"without hooks, work is one", reporter.after(sent), `
			status working                          => confirmed, [turn]`},
		{"and so is a turn too short to be reported", reporter.after(sent), `
			status done                             => confirmed, turn_ended, [open]`},
		{"the transcript stands in for one at the end of a turn", hooked.after(sent), `
			set stored; status working; status done => [turn], confirmed for good, turn_ended`},
		{"and at the deadline", hooked.after(sent), `
			set stored; wait 46s                    => confirmed for good, [open]`},
		{"without one, a message is unknown and never typed again", hooked.after(sent), `
			wait 44s
			wait 2s                                 => unknown, [draft], [open]
			wait 1h; offer a                        => unknown
			resend a                                => accepted durably, TYPE a, [delivery]`},
	})
}

func TestLateReceipts(t *testing.T) {
	doubted := "offer a; written; wait 1m"
	play(t, []scene{
		{"one confirms an unknown message", hooked.after(doubted), `
			receipt a                               => confirmed, [turn]`},
		{"after its turn, it begins no other", hooked.after(doubted + "; status working; status done; wait 1s"), `
			receipt a                               => confirmed for good`},
		{"without hooks, late work is one", reporter.after(doubted), `
			status working                          => confirmed, [turn]`},
		{"unless the person has typed since", reporter.after(doubted), `
			keys hi Enter; status working           => [draft], prompted, [turn]`},
		{"slow work may be the doubted message's, not the next one's", reporter.after(doubted + "; offer b; written"), `
			wait 3s; status working                 => [turn]`},
		{"prompt work is the next one's", reporter.after(doubted + "; offer b; written"), `
			wait 1s; status working                 => confirmed, [turn]`},
	})
}

func TestEnterRepeats(t *testing.T) {
	sent := wary.after("offer a; written; box text")
	play(t, []scene{
		{"they are bounded", sent, `
			wait 300ms                              => ENTER
			line 2; wait 300ms; line 3; wait 1s     => ENTER, ENTER
			line 4; wait 1m                         => unknown, [draft]`},
		{"none follows one that has not shown", sent, `
			wait 1m                                 => ENTER, unknown, [draft]`},
		{"work ends them", sent, `
			wait 300ms; title working; wait 10s     => ENTER, confirmed, [turn]`},
		{"so does a key", sent, `
			keys x; wait 10s`},
		{"none goes into a dialog", sent, `
			title blocked; wait 10s                 => [dialog]`},
		{"nor into one that only the screen shows", sent, `
			box hidden; wait 10s`},
		{"nor into an empty box", sent, `
			box empty; wait 10s`},
		{"other programs get none", hooked.after("offer a; written; box text"), `
			wait 10s`},
	})
}

func TestRepeatedAndLateOffers(t *testing.T) {
	play(t, []scene{
		{"an offer is answered once", hooked.after("offer a"), `
			again; query a
			written; receipt a                      => applied, confirmed, [turn]
			status done; wait 1s; again             => turn_ended, [open]`},
		{"a declined one stays declined", hooked.after("status working; offer a"), `
			status done; wait 1s; again             => turn_ended, [open]`},
		{"a query disarms an offer that has not come", hooked, `
			delay offer a; query a                  => declined
			again
			offer a                                 => accepted durably, TYPE a, [delivery]`},
		{"a new offer of the same attempt gets its outcome", hooked.after("offer a; written; receipt a; status done; wait 1s"), `
			offer a                                 => confirmed`},
	})
}

func TestASlowStart(t *testing.T) {
	slow := reporter.starting().after("wait 5s; offer a; written; wait 1s")
	command := reporter.starting()
	command.plain = true
	play(t, []scene{
		{"all that was typed before the first report is in doubt", slow.after("offer b; written; wait 1s"), `
			status ready  => unknown, unknown`},
		{"a resend goes in, but not onto the first copy", slow, `
			status ready; line > a; wait 1s  => unknown, [draft]
			line >; wait 1s; resend a        => [open], accepted durably, TYPE a, [delivery]`},
		{"work that follows is a receipt", slow, `
			status ready; status working  => unknown, confirmed, [turn]`},
		{"a first report of work raises no doubt", slow, `
			status working; status ready  => [turn], turn_ended, [open]`},
		{"nor does one that comes much later", slow, `
			wait 1m; status ready`},
		{"a silent command may be starting too", command.after("wait 5s; offer a; written; wait 1s"), `
			status ready  => unknown`},
		{"one with a prompt was told to run what reports", command.after("line $; wait 5s; offer a; written; wait 1s"), `
			status ready`},
	})
}
