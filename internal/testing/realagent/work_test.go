package realagent

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig/model"
)

// The first words of each role's brief.
const (
	implementing = "You are implementing"
	reviewing    = "You are reviewing"
	leading      = "You are the lead"
)

// onBrief scripts the turns whose prompt has all the texts. The newest rule wins.
func (w *world) onBrief(texts []string, steps ...model.Step) {
	w.model.When(func(r model.Request) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(r.Prompt(), text) })
	}, steps...)
}

func reports(report board.Report) model.Step {
	data, _ := json.Marshal(report) // plain data cannot fail
	return model.Say("Here is my report.\n\n```json\n" + string(data) + "\n```")
}

var succeeds = reports(board.Report{Outcome: board.OutcomeSuccess, Summary: "All is well."})

// wantRuns compares an item's Runs, and checks that none has raised a dialog or needed a correction.
func (w *world) wantRuns(it api.Item, want ...string) {
	w.T.Helper()
	var got []string
	for _, run := range it.Runs {
		got = append(got, run.Agent+" "+cmp.Or(string(run.Action), string(run.Role))+" "+string(run.Status))
		for _, event := range w.Events(run.View.String()) {
			if strings.HasPrefix(event.Detail, string(board.ActivityBlocked)) {
				w.T.Errorf("%s was %s", run.ID, event.Detail)
			}
		}
		if queue := w.Queue(run.View.String()); len(queue) != 1 {
			w.T.Errorf("%s was sent %d messages", run.ID, len(queue))
		}
	}
	if !slices.Equal(got, want) {
		w.T.Fatalf("the Runs are %q\nwant %q", got, want)
	}
}

func TestClaudeWritesCodexReviewsAndTheMergeLands(t *testing.T) {
	const check, complaint, finding = "sh check.sh", "the greeting is misspelt", "The greeting does not say whom it greets."
	w := newWorld(t, claude, codex)
	w.Commit("check.sh", `grep -q hello greeting.txt || { echo "`+complaint+`"; exit 1; }`)
	w.Staff(claude.name)
	w.Set("work.roles.review", []string{codex.name})

	rewrite := func(text string) []model.Step {
		return []model.Step{model.Read("greeting.txt"), model.Write("greeting.txt", text), model.Shell(check), succeeds}
	}
	w.onBrief([]string{implementing}, model.Write("greeting.txt", "helo\n"), succeeds)
	w.onBrief([]string{implementing, complaint}, rewrite("hello\n")...)
	w.onBrief([]string{implementing, finding}, rewrite("hello, world\n")...)
	w.onBrief([]string{reviewing}, model.Read("greeting.txt"), model.Compute(func(r model.Request) model.Step {
		findings := []board.Finding{}
		if !strings.Contains(r.Results[0], "hello, world") {
			findings = append(findings, board.Finding{Severity: board.Blocking, Note: finding})
		}
		return reports(board.Report{Summary: "I have read it.", Findings: findings})
	}))

	item := w.Must("work", "add", "Greet the world", "--check", check, "--risk", "high", "--approve")
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.wantRuns(it, "claude implement succeeded", "claude revise succeeded", "codex review succeeded", "claude revise-2 succeeded", "codex review succeeded")
	for _, r := range w.model.Requests() {
		if strings.Contains(r.Prompt(), implementing) && strings.Contains(r.Prompt(), finding) && len(r.Prompts) != 3 {
			t.Fatalf("the second revision's conversation has %d briefs, want all 3", len(r.Prompts))
		}
	}
	if w.exists("greeting.txt") {
		t.Error("the person's checkout has changed before the merge")
	}

	w.Must("work", "merge", item)
	w.AwaitPhase(item, board.PhaseDone)
	if got, status := w.Git("show", "HEAD:greeting.txt"), w.Git("status", "--porcelain"); got != "hello, world" || status != "" {
		t.Errorf("the base has %q, and the status %q", got, status)
	}
}

func TestClaudeAsLeadGuidesARun(t *testing.T) {
	const remark, instruction = "Say it in French", "Write the greeting in French."
	w := newWorld(t, claude)
	w.Commit("README", "A project.\n")
	w.Staff(claude.name)

	barrier := w.hold(implementing)
	w.onBrief([]string{implementing, instruction}, model.Write("greeting.txt", "bonjour\n"), succeeds)
	w.onBrief([]string{leading, remark}, model.Read("README"), reports(board.Report{
		Reply:    "I have passed that on.",
		Decision: board.Decision{Kind: board.DecideGuide, Guidance: []board.Guidance{{Action: "implement", Instruction: instruction}}},
	}))

	item := w.Must("work", "add", "Greet the world", "--risk", "low", "--workflow", "oneshot", "--approve")
	w.awaitModel(barrier)
	if reply := w.Must("work", "say", item, remark, "--wait"); reply != "I have passed that on.\n→ stopped and guided implement" {
		t.Errorf("the lead has said %q", reply)
	}
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.wantRuns(it, "claude implement replaced", "claude lead succeeded", "claude implement succeeded")
	if got := w.Git("show", it.Branch+":greeting.txt"); got != "bonjour" {
		t.Errorf("the branch has %q", got)
	}
}
