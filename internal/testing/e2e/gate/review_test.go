package gate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func reviewing(report string) script.Turn { return rig.Reports(board.RoleReview, report) }

func TestTheReviewerGetsSourceFirstAndCanReachAllOfTheDiff(t *testing.T) {
	w := inRepository(t)
	w.Script(
		rig.Implements(`seq -f '"dependency-%g": "1.0.0",' 22000 >package-lock.json; mkdir src; printf 'the\tsource \r\n' >src/z.js`),
		rig.Held(rig.Never, rig.Reviews()),
	)
	item := w.AddItem("Write")
	brief := w.Brief(w.AwaitHeld(item, "review", 1))
	w.expectIn("the brief", brief, "+the")
	before, _, _ := strings.Cut(brief, "+the")
	w.expectNotIn("what comes before the source", before, `+"dependency-`)

	paths := regexp.MustCompile("/[^\\s`]*\\w").FindAllString(brief, -1)
	i := slices.IndexFunc(paths, func(path string) bool { return strings.Contains(read(path), "diff --git") })
	if i < 0 {
		t.Fatalf("the brief names no file with the diff, only %q", paths)
	}
	w.Git("apply", "--index", paths[i])
	expect(w, "the tree that the diff gives", w.Git("write-tree"), w.Git("rev-parse", w.Item(item).Branch+"^{tree}"))
}

var criteria = []string{"It is fast", "It is small", "It is documented", "It is tested", "It is blue"}

func (w world) withCriteria() string {
	w.T.Helper()
	var flags []string
	for _, criterion := range criteria {
		flags = append(flags, "--criterion", criterion)
	}
	return w.AddItem("Write", flags...)
}

// assessing is a review that finds every criterion met, but for the last.
func assessing(last board.AssessmentResult) (script.Turn, []board.Assessment) {
	var all []board.Assessment
	for i, criterion := range criteria {
		all = append(all, board.Assessment{Criterion: criterion, Result: board.Met, Evidence: fmt.Sprint("see line ", i)})
	}
	all[len(all)-1].Result = last
	return reviewing(rig.Encode(board.Report{Summary: "I read it.", Findings: []board.Finding{}, Assessments: all})), all
}

func TestACustomAgentsBareReviewLeavesEachCriterionUnverified(t *testing.T) {
	w := inRepository(t)
	w.Script(rig.Implements("touch code"), reviewing(`{"findings": []}`))
	item := w.withCriteria()
	w.AwaitPhase(item, board.PhaseAccepted)
	assessments := w.Item(item).Assessments
	expect(w, "assessments", len(assessments), len(criteria))
	for i, a := range assessments {
		expect(w, "an assessment", []string{a.Criterion, string(a.Result)}, []string{criteria[i], "unverified"})
	}
	w.expectIn("work show", w.Must("work", "show", item), "unverified")
}

func TestABuiltInAgentIsCorrectedUntilItAssessesEachCriterion(t *testing.T) {
	w := inRepository(t)
	w.Staff(rig.Claude)
	review, want := assessing(board.Unverified)
	w.Script(rig.Implements("touch code"), rig.Once(reviewing(`{"findings": []}`)), review)
	item := w.withCriteria()
	prompts := w.Prompts(w.AwaitPhase(item, board.PhaseAccepted).Runs[1].View.String())
	expect(w, "the reviewer's prompts", len(prompts), 2)
	w.expectIn("the brief", prompts[0], "assessments", "not_met")
	w.expectIn("the correction", prompts[1], "assessments")
	expect(w, "assessments", w.Item(item).Assessments, want)
	w.expectIn("work show", w.Must("work", "show", item), "see line 3", "unverified")
}

func TestACriterionThatIsNotMetIsABlockingFinding(t *testing.T) {
	w := inRepository(t)
	first, _ := assessing(board.NotMet)
	second, want := assessing(board.Met)
	w.Script(rig.Implements("echo more >>code"), rig.Once(first), second)
	item := w.withCriteria()
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.ExpectRuns(it, "implement succeeded", "review succeeded", "revise succeeded", "review succeeded")
	expect(w, "the finding", []string{it.Findings[0].Criterion, string(it.Findings[0].Severity)}, []string{"It is blue", "blocking"})
	w.expectIn("the revision's brief", w.Brief(it.Runs[2]), "see line 4")
	expect(w, "assessments", w.Item(item).Assessments, want)
}

func TestAReportWithASentenceAfterItIsTakenOrExplained(t *testing.T) {
	const sentence = "\n\nTell me if you want {more}."
	each(t, map[string]script.Turn{
		rig.Claude:  {Reply: "Done.\n```json\n" + rig.Success + "\n```" + sentence},
		rig.Generic: {Report: rig.Success + sentence},
	}, func(w world, turn script.Turn) {
		if turn.Reply != "" {
			w.Staff(rig.Claude)
		}
		turn.Run = "touch code"
		w.Script(rig.Once(turn), rig.Implements(""))
		it := w.AwaitPhase(w.AddOneshot("Write"), board.PhaseAccepted)
		w.ExpectRuns(it, "implement succeeded")
		for _, correction := range w.Prompts(it.Runs[0].View.String())[1:] {
			w.expectNotIn("the correction", correction, "no report")
			w.expectIn("the correction", correction, "after")
		}
	})
}

// disputed scripts a review that blocks, a writer that disputes it and changes
// nothing, and then these reviews.
func (w world) disputed(reviews ...script.Turn) string {
	w.T.Helper()
	w.Script(append([]script.Turn{
		rig.Once(rig.Implements("touch code")),
		rig.Once(rig.Reviews(rig.Blocking("It needs a lock"))),
		rig.Reports(board.RoleImplement, `{"outcome": "success", "summary": "No change.", "disputes": [{"finding": "It needs a lock", "reason": "Only one thread runs it"}]}`),
	}, reviews...)...)
	return w.AddItem("Write")
}

func TestTheNextReviewAnswersADispute(t *testing.T) {
	w := inRepository(t)
	item := w.disputed(reviewing(`{"findings": [], "rulings": [{"dispute": 1, "stands": false, "reason": "I had missed that"}]}`))
	it := w.AwaitPhase(item, board.PhaseAccepted)
	w.ExpectRuns(it, "implement succeeded", "review succeeded", "revise succeeded", "review succeeded")
	w.expectIn("the revision's brief", w.Brief(it.Runs[2]), "disputes")
	w.expectIn("the second review's brief", w.Brief(it.Runs[3]), "It needs a lock", "Only one thread runs it", "rulings")
	w.expectIn("disputes", fmt.Sprint(it.Disputes), "Only one thread runs it", "I had missed that")
	w.expectIn("work show", w.Must("work", "show", item), "Only one thread runs it", "I had missed that")
}

func TestAFindingThatStandsBlocksUntilThePersonOverrules(t *testing.T) {
	w := inRepository(t)
	w.Set("work.promote", false)
	item := w.disputed(reviewing(`{"findings": [], "rulings": [{"dispute": 1, "stands": true, "reason": "A timer runs it too"}]}`))
	w.AwaitPhase(item, board.PhaseEscalated)
	w.expectIn("work show", w.Must("work", "show", item), "A timer runs it too")
	w.Must("work", "overrule", item)
	w.expectIn("reason", w.AwaitPhase(item, board.PhaseAccepted).Reason, "accepted by you")
	w.expectIn("overruled", strings.Join(w.Item(item).Overruled, "\n"), "It needs a lock")

	// What was overruled was one commit.
	w.Script(rig.Implements("echo lock >code"), rig.Reviews())
	w.Must("comment", item, "code:1", "Add the lock after all")
	w.expectNotIn("reason", w.AwaitPhase(item, board.PhaseAccepted).Reason, "accepted by you")
	expect(w, "overruled", len(w.Item(item).Overruled), 0)
}

func TestEscapeSequencesInADiffAreShownAsText(t *testing.T) {
	w := inRepository(t)
	const work = `printf 'first\n\033[1A\033[2Ksecond\n\033[8mthird\nfourth\rfifth\n\033]52;c;c2l4dGg=\007\n\302\2332Jsixth\n' >code`
	item := w.gateOf(work)
	for _, command := range [][]string{{"diff", w.worked(work).ID.String()}, {"work", "diff", item}} {
		terminal := w.Terminal(80, 40, command...)
		expect(w, "exit code", terminal.Exit(), 0)
		terminal.AwaitText("first", "[1A", "[2Ksecond", "[8mthird", "fourth", "fifth", "]52;c;", "2Jsixth")
		w.expectNotIn("what the terminal got", terminal.Output(), "\x1b[1A", "\x1b[8m", "\x1b]52", "\a", "\u009b")
	}
}
