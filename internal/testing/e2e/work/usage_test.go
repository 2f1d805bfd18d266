package work

import (
	"fmt"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func responses(n int64) board.Usage {
	return board.Usage{Input: 100 * n, Cached: 1000 * n, Output: 10 * n}
}

func spending(turn script.Turn) script.Turn {
	turn.Tokens = responses(1)
	return turn
}

func TestAViewCountsEachTokenOnce(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(when("spend", spending(script.Turn{})))
	spend := func(view string, total int64) {
		t.Helper()
		w.Must("send", view, "spend", "--wait", "confirmed")
		v := w.AwaitView(view, fmt.Sprint(total, " responses"), func(v api.View) bool {
			return v.State == board.StateIdle && v.Usage.Output >= responses(total).Output
		})
		expect(w, "tokens", v.Usage, responses(total))
	}
	view := w.Idle(rig.Claude)
	spend(view, 1)
	w.Must("stop", view)
	w.AwaitState(view, board.StateStopped)
	spend(view, 2)
	w.killCoordinator()
	spend(view, 3)

	fork := w.Must("fork", view)
	spend(fork, 1)
	w.Must("send", view, "/clear", "--command")
	spend(view, 4)

	w.Must("archive", view, fork)
	expect(w, "the tokens of the day", rig.JSON[board.Digest](w.Rig, "digest")[0].Usage, responses(5))
	expect(w, "the tokens of no time", rig.JSON[board.Digest](w.Rig, "digest", "--since", "0s")[0].Usage, board.Usage{})
}

func TestAnItemTotalsItsRuns(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.Script(once(spending(implements("echo a >file"))), spending(implements("echo b >file")), spending(reviews()))
	it := w.AwaitPhase(w.AddItem("Write", "--check", "grep -q b file", "--max-tokens", "330"), board.PhaseAccepted)
	w.ExpectRuns(it, "implement succeeded", "revise succeeded", "review succeeded")
	expect(w, "the item's tokens", it.Usage, responses(3))
	expect(w, "those of the Run that carried on a conversation", w.View(it.Runs[1].View.String()).Usage, responses(1))
}

func TestACeilingStopsATurnThatGoesOn(t *testing.T) {
	w := inRepository(t, rig.Claude)
	endless := spending(held(never, implements("echo more >>file")))
	w.Script(once(endless), once(endless), spending(implements("echo done >>file")))
	w.expectRefusal(board.Invalid, "work", "add", "Write", "--max-tokens", "-1")
	item := w.AddOneshot("Write", "--max-tokens", "100")
	stopped := func(runs int, parts ...string) {
		t.Helper()
		it := w.AwaitItem(item, "stopped at its ceiling", func(it api.Item) bool {
			return it.Cause == board.CauseTokensSpent && len(it.Runs) == runs && it.Runs[runs-1].Status == board.RunCancelled
		})
		w.expectIn("the question", it.Reason, parts...)
	}
	stopped(1, "used 110 tokens", "ceiling of 100", "--max-tokens")
	w.Must("work", "approve", item)
	stopped(2, "used 220 tokens", "ceiling of 210")

	w.Must("work", "edit", item, "--max-tokens", "200")
	expect(w, "under a ceiling that is still too low", w.Item(item).Phase, board.PhaseEscalated)
	stopped(2, "ceiling of 200")
	w.Must("work", "edit", item, "--max-tokens", "0")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.ExpectRuns(it, "implement cancelled", "implement cancelled", "implement succeeded")
}

func TestAReportFromBeforeTheCeilingStands(t *testing.T) {
	w := inRepository(t, rig.Claude)
	spends := `echo '{"type":"assistant","message":{"id":"last","usage":{"output_tokens":9}}}' >>"$(ls ~/.claude/projects/*/*.jsonl)"`
	w.Script(script.Turn{Run: "touch file; echo '" + success + "' | muster report; " + spends})
	item := w.AddOneshot("Write", "--max-tokens", "1")
	w.AwaitItem(item, "past its ceiling, with its Run ended", func(it api.Item) bool {
		return it.Cause == board.CauseTokensSpent && !it.Runs[0].Ended.IsZero()
	})
	w.Must("work", "approve", item)
	w.ExpectRuns(w.AwaitPhase(item, board.PhaseAccepted), "implement succeeded")
}
