package e2e

import (
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig/script"
)

func TestBoardWorkItemFromTheFormToTheMerge(t *testing.T) {
	r := workRig(t)
	r.Commit(".muster.toml", `setup = ["echo prepared"]`+"\n")
	r.Commit("go.mod", "module example\n")
	notes := r.WriteProgram("notes.txt", "")
	r.Script(
		implementing("echo 20 > limit.txt"),
		script.Turn{Role: board.RoleReview, Report: `{"summary":"Fine.","findings":[{"severity":"advisory","note":"Name the number."}],
			"assessments":[{"criterion":"1","result":"met","evidence":"limit.txt"},{"criterion":"日本語","result":"unverified","evidence":"I cannot tell."}]}`},
	)
	b := openBoard(r, 140, 40)
	step(b, "wRate limits", "New WorkItem", "go test ./...", "$ echo prepared")
	b.Type("\tLimit **each** token\tIt is twenty\n日本語\t\x15grep 20 limit.txt\t\t\t\t\t\t" + notes)
	step(b, "\x13", "Accept these commands?", "$ echo prepared")
	expect(r, "phase before the answer", r.Item("w1").Phase, board.PhaseUnapproved)
	b.Type("y")
	it := r.AwaitPhase("w1", board.PhaseAccepted)
	expect(r, "criteria", it.Criteria, []string{"It is twenty", "日本語"})
	expect(r, "attachments", len(it.Attachments), 1)

	b.AwaitText("◆ w1 Rate limits", "1 of 1", "✓ grep 20 limit.txt  passed", "advisory Name the number.", "Limit each token",
		"✓ It is twenty  met: limit.txt")
	step(b, "[", "│ 20")
	step(b, "[", "A limit.txt", "1 +20")
	step(b, "m", "Merge w1 Rate limits into main?")
	expect(r, "the checkout before the merge", r.Read("limit.txt"), "")
	step(b, "y", "DONE 1", "merged into main", "1 +20")
	expect(r, "the checkout", r.Read("limit.txt"), "20\n")
}

func TestBoardReachesIntoARun(t *testing.T) {
	r := workRig(t)
	turn := implementing("true")
	turn.Permission, turn.Hold = "npm test", "go"
	r.Script(turn)
	addQuickWork(r, "Limits")
	b := openBoard(r, 140, 40, "? w1 Limits", "NEEDS YOU 1")
	step(b, "i", "├ ? implement", "└ ◇ verify", "answering", "Do you want to run npm test?")
	step(b, "\r", "├ ● implement", "WORKING 1")
	view := r.AwaitHeld("w1", "implement", 1).View.String()
	queueOnBoard(b, "and the docs")
	step(b, "\r", "stand-in 140x40")
	step(b, "\x11", "Sessions")
	step(b, "]]]", "You are implementing")
	expect(r, "the follow-up", r.Queue(view)[1].Text, "and the docs")

	step(b, "c", "Cancel w1 Limits?", "This cuts off implement.")
	step(b, "y", "⊘ w1 Limits", "⊘ implement")
	step(b, " W x", "r1 has ended", "esc close") // the sentence does not act on the board
	step(b, "\r", "? help")
	expect(r, "paused or archived", r.Status().WorkPaused || r.Item("w1").Archived, false)
}

func TestBoardTalksToTheLead(t *testing.T) {
	r := workRig(t)
	slow := implementing("true")
	slow.Hold = "never"
	r.Script(slow, script.Turn{Role: board.RoleLead, Hold: "decide", Report: `{"reply":"I will:\n\n- leave the **CLI** alone",` +
		`"decision":{"kind":"guide","guidance":[{"action":"implement","instruction":"Only the library."}]}}`})
	r.AwaitHeld(addQuickWork(r, "Limits"), "implement", 1)
	b := openBoard(r, 140, 40, "w1 Limits")
	step(b, " only the library\r", "▏only the library", "the lead is thinking…")
	r.Release("decide")
	b.AwaitText("• leave the CLI alone", "→ stopped and guided implement")
	b.AwaitGone("thinking")
	r.AwaitHeld("w1", "implement", 2)
	step(b, "[\r", "│ ⊘ earlier r1", "└ ✓ lead", "Changes of plan")
}

func TestBoardAnswersABlockedAction(t *testing.T) {
	r := workRig(t)
	answered := implementing("echo eu > region")
	answered.Match = "Frankfurt"
	r.Script(answered, script.Turn{Role: board.RoleImplement, Report: `{"outcome":"blocked","summary":"Stuck.","question":"Which region?"}`})
	addQuickWork(r, "Deploy")
	b := openBoard(r, 80, 24, "NEEDS YOU", "R retry")
	step(b, "R", "Retry w1 implement", "│ Which region?")
	step(b, "Frankfurt\r", "ready to merge")
	step(b, "d", "stays on the branch muster/w1-deploy")
	step(b, "y", "DONE 1")
	expect(r, "the checkout", r.Read("region"), "")
}

func TestBoardDraftsEditsAndPausesWork(t *testing.T) {
	r := workRig(t)
	r.Script(implementing("echo 1 > one"))
	b := openBoard(r, 80, 24)
	step(b, "W", "work paused")
	step(b, "wLimits\t\t\t\t\tnowhere\r", "not added", "no local branch")
	step(b, "\x15\t\x1b[D\t\x1b[D\r", "WAITING 1", "◇ w1 Limits")
	step(b, "e!\t\t\t\t\t\t \r", "w1 Limits!", "changed w1")
	step(b, "a", "work is paused")
	it := r.AwaitItem("w1", "approved", func(it api.Item) bool { return it.Phase == board.PhaseReady })
	expect(r, "terms", []any{it.Risk, it.Workflow, it.Merge, len(it.Runs)}, []any{board.RiskLow, board.Oneshot, true, 0})
	step(b, "W", "merged into main")
	expect(r, "the checkout", r.Read("one"), "1\n")
}

func TestBoardCommentsSendAnItemBack(t *testing.T) {
	r := workRig(t)
	revision := implementing("echo 60 > limit.txt")
	revision.Match = "limit.txt:1: make it sixty"
	r.Script(revision, implementing("echo 20 > limit.txt"))
	addQuickWork(r, "Limits")
	b := openBoard(r, 140, 40, "ready to merge")
	step(b, "D", "1 +20")
	step(b, "Gcmake it sixty\rS", "Send w1 Limits back?")
	step(b, "y", "1 +60", "ready to merge")
	found := func(f board.Finding) bool {
		return f.Severity == board.Blocking && strings.Contains(f.Note, "make it sixty")
	}
	expect(r, "a blocking finding", slices.ContainsFunc(r.Item("w1").Findings, found), true)
}

func TestBoardArchivesAnItemAndBringsItBack(t *testing.T) {
	r := workRig(t)
	item := r.Must("work", "add", "Limits")
	b := openBoard(r, 80, 24, "◇ w1 Limits")
	step(b, "x", "Cancel and archive w1 Limits?")
	step(b, "y", "No sessions yet")
	expect(r, "archived", r.Item(item).Archived, true)

	step(b, "A", "ARCHIVED 1", "w1 Limits", "x bring back")
	step(b, "x", "w1 is back on the board")
	step(b, "A", "DONE 1", "⊘ w1 Limits")
	it := r.Item(item)
	expect(r, "archived, and the phase", []any{it.Archived, it.Phase}, []any{false, board.PhaseCancelled})
}
