package delivery

import "testing"

var (
	// inTurn has every source, and has been seen to work.
	inTurn = showing.after("offer a; written; receipt a; hooks working; status working; sign working; transcript working; wait 1s")
	// hooksOnly gives no status, and screenOnly no hooks either.
	hooksOnly  = showing.starting().after("hook; box empty; wait 3s")
	screenOnly = showing.starting().after("box empty; wait 3s")
	hooksTurn  = hooksOnly.after("offer a; written; receipt a; hooks working; sign working; transcript working; wait 1s")
)

func TestTheScreenAndAWitnessOverruleTheStatus(t *testing.T) {
	play(t, []scene{
		{"background work that keeps it at working holds nothing up", inTurn, `
			reply hi; hooks done; sign server; wait 1s  => reply
			wait 2s; show                               => turn_ended, [open], idle by hooks, runs server, no timer
			status working; wait 1m; park; show         => idle by hooks, runs server, no timer
			hooks working; show                         => [turn], working by hooks, runs server
			status done; show                           => turn_ended, idle by osc7501, runs server`},
		{"without hooks the transcript is the witness", inTurn, `
			transcript done; box empty; wait 3s; show   => reply, turn_ended, [open], idle by transcript, no timer`},
		{"or the person's Escape", inTurn, `
			keys Escape; box empty; wait 3s; show       => interrupted, turn_ended, [draft], [open], idle by screen, no timer`},
		{"a screen at rest is not enough", inTurn, `
			box empty; wait 9m; show                    => working by osc7501`},
		{"nor is a hook, while the screen shows work", inTurn, `
			hooks done; wait 9m; show                   => working by osc7501`},
		{"nor Escape, on a screen that has never shown work", showing.after("keys a Enter; status working"), `
			keys Escape; box empty; wait 9m; show       => working by osc7501`},
		{"a status that catches up does not end the next turn", inTurn.after("hooks done; box empty; wait 3s; offer b; written"), `
			status done`},
		{"a turn that the status misses", showing, `
			hooks working; sign working; wait 3s; show  => [turn], working by screen`},
		{"an interrupt that the screen shows to have failed is repeated once", inTurn, `
			interrupt; wait 1s                          => INTERRUPT
			wait 1m
			sign working; wait 1s                       => INTERRUPT
			wait 1m; sign working; wait 1s`},
		{"the person's own turn, too short to be reported", showing.after("keys hi Enter"), `
			transcript done; box empty; wait 1s         => prompted, reply, turn_ended, [turn], [open]`},
		{"a turn too short to be reported", showing.after("offer a; written"), `
			set stored; transcript done; box empty; wait 3s => reply, confirmed for good, turn_ended, [turn], [open]`},
	})
}

func TestWithoutStatus(t *testing.T) {
	play(t, []scene{
		{"a box that stays is ready", showing.starting(), `
			box empty; wait 1s; show                    => starting
			wait 2s; show                               => [open], idle by screen, no timer`},
		{"unless it is drawn early", showing.starting(), `
			box empty; sign starting; wait 30s
			dialog; wait 1s; show                       => [dialog], greeting by screen, no timer
			keys Enter; box empty; wait 1s              => [starting]
			wait 3s                                     => [open]`},
		{"a hook ends the turn once the screen agrees", hooksTurn, `
			reply hi; hooks done; wait 5s               => reply
			box empty; wait 1s; show                    => turn_ended, [open], idle by hooks, "no osc7501 reports; going", no timer`},
		{"an error that no hook tells of", hooksTurn, `
			transcript failed; box empty; wait 1s       => turn_ended, [open]`},
		{"nor the answer to a dialog", hooksTurn.after("hooks blocked; dialog; wait 1m"), `
			keys 1; box empty; sign working; wait 1s    => [turn]`},
		{"an Escape that only leaves vim's insert mode", hooksTurn, `
			keys Escape; sign working; wait 5s
			box empty; wait 5s`},
		{"where nothing settles it, the status says so until the person does", hooksTurn, `
			box empty; wait 11s; show                   => working by hooks, unclear turn
			interrupt; wait 2s                          => INTERRUPT, turn_ended, [draft], [open]`},
		{"the screen alone ends what it alone began", screenOnly, `
			sign working; wait 1s                       => [turn]
			box empty; wait 1s                          => turn_ended, [open]`},
		{"with no hooks either, work is the receipt", screenOnly.after("offer a; written"), `
			sign working; wait 1s                       => confirmed, [turn]
			transcript done; box empty; wait 1s         => reply, turn_ended, [open]`},
	})
}

func TestDialogsThatOnlyTheScreenShows(t *testing.T) {
	play(t, []scene{
		{"between turns", showing.after("status working; status done; wait 1s"), `
			dialog; wait 1s; show                       => [menu], idle by screen, asks, no timer
			box empty; wait 1s; show                    => [open], idle by osc7501, no timer`},
		{"in a turn", inTurn, `
			dialog; wait 3s; show                       => [dialog], blocked by screen, no timer
			keys Enter; box empty; sign working; wait 1s => [turn]`},
		{"something else that covers the box", showing, `
			box hidden; wait 3s; show                   => [menu], idle by osc7501, unclear screen, no timer
			attach; wait 1s; show                       => idle by osc7501, no timer`},
		{"one that follows the first report", showing.starting(), `
			status ready; box empty; wait 100ms
			status blocked; dialog; wait 1s             => [dialog]
			status ready; box empty; wait 1s            => [starting]
			wait 1s                                     => [open]`},
	})
}

func TestARefusalIsAnInterrupt(t *testing.T) {
	asking := inTurn.after("status blocked; dialog; wait 1s")
	play(t, []scene{
		{"after a moment's work", asking, `
			keys 3; status working; status ready        => [turn], interrupted, turn_ended`},
		{"by a click", asking, `
			keys Focus; status ready                    => interrupted, turn_ended, [turn]`},
		{"by Escape, although the turn goes on", asking, `
			keys Escape; status working; box empty; sign working; wait 1m => [turn]
			status done                                 => interrupted, turn_ended`},
		{"as the transcript tells", asking, `
			keys Enter; status working; transcript refused; status done => [turn], interrupted, turn_ended`},
		{"as a hook tells", asking, `
			keys Enter; refusal; status working; status done => [turn], interrupted, turn_ended`},
		{"a yes is none", asking, `
			keys Enter; status working; status done     => [turn], turn_ended`},
		{"nor is a yes that an urgent message follows", asking, `
			keys Enter; status working; interrupt; status ready => [turn], INTERRUPT, turn_ended`},
	})
}

func TestADialogBeforeAnyReportOfWork(t *testing.T) {
	const asks = "status blocked; dialog; wait 1s"
	unhooked := showing.starting().after("status ready; box empty; wait 2s")
	play(t, []scene{
		{"is in a turn if the prompt had a receipt", showing.after("offer a; written; receipt a; " + asks), `
			keys 4; status ready                        => interrupted, turn_ended, [turn]`},
		{"or is in the transcript", unhooked.after("offer a; written; set stored; " + asks), `
			keys 4; status ready                        => confirmed, interrupted, turn_ended, [turn]`},
		{"as the person's own may be", unhooked.after("keys hi Enter; transcript working; " + asks), `
			keys 4; status ready                        => prompted, interrupted, turn_ended, [turn]`},
		{"and is no receipt by itself", unhooked.after("offer a; written; " + asks), `
			keys 4; status ready                        => [delivery]`},
	})
}

func TestSuspension(t *testing.T) {
	play(t, []scene{
		{"ctrl+z is undone once the agent has settled", showing, `
			keys C-z; wait 300ms; box hidden; wait 400ms => [draft], [menu]
			wait 200ms                                  => CONTINUE`},
		{"a shell has its own fg", shell, `
			keys C-z; wait 1s                           => [draft], [open]`},
		{"a signal is named", inTurn, `
			set suspended; wait 11s; show               => working by osc7501, unclear suspended`},
		{"so is that of a custom agent", reporter.after("status working"), `
			set suspended; wait 11s; show               => working by osc7501, unclear suspended
			unset suspended; line more; wait 1s; show   => working by osc7501`},
	})
}
