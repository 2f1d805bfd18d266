package board_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"muster/board"
)

var update = flag.Bool("update", false, "rewrite the golden briefs")

func (w *world) play(t testing.TB, lines ...string) {
	t.Helper()
	for _, source := range lines {
		w.last = board.Outcome{}
		w.step(parseLine(t.Name(), source))
		if w.last.Result.Refusal != nil {
			t.Fatalf("%.80s: %v", source, w.last.Result.Refusal)
		}
	}
}

func TestBriefs(t *testing.T) {
	w := newWorld()
	w.play(t, "given work workflow=planned", `plans @plan look? api:look cli:look "Look first, then two parts."`,
		`reports @look success "Requests pass through gate.go."`, `reports @api success "Added the limiter."`,
		`reports @cli success "Added --limit."`, "job integrate", `job verify "ok  limit 0.2s"`,
		`reports @review blocking "The limit is global, not per key."`, `say "Why is it being revised?"`)
	for _, action := range []board.ActionID{"plan", "look", "api", "review", ""} {
		r := w.state.Item(1).LastRun(action)
		brief, path := w.briefs[r.ID], filepath.Join("testdata", "briefs", string(r.Role)+".md")
		if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(brief))); sum != r.BriefSHA || w.state.Message(r.Brief).Text != brief {
			t.Errorf("%s: what was frozen is not what was sent", r.Role)
		}
		if *update {
			if err := os.WriteFile(path, []byte(brief+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); string(want) != brief+"\n" {
			t.Errorf("the brief differs from %s (%v); if that is meant, run with -update:\n%s", path, err, brief)
		}
	}
}

// TestAHugeItemStillGetsItsBriefs fills every text that a brief quotes.
func TestAHugeItemStillGetsItsBriefs(t *testing.T) {
	long := func(bytes int) string { return strings.Repeat("日本語", bytes/9) }
	w := newWorld()
	w.play(t, "set budget=1000 max_runs=1", fmt.Sprintf("given work workflow=planned %q", long(board.MaxContractBytes-100)), "plans @plan many=16")
	for _, prefix := range []string{"b", "c", "d"} {
		w.play(t, fmt.Sprintf("repeat 16 reports @last success %q", long(30<<10)), fmt.Sprintf("say %q", long(board.MaxRemarkBytes)))
		var actions []board.Proposal
		for i := range board.MaxPlanActions {
			actions = append(actions, board.Proposal{ID: board.ActionID(fmt.Sprint(prefix, i)), Kind: board.ActionImplement, Objective: long(3 << 10)})
		}
		w.play(t, "reports @lead "+asJSON(board.Report{Reply: long(8 << 10), Decision: board.Decision{Kind: board.DecideReplan, Actions: actions}}))
	}
	w.play(t, fmt.Sprintf("say %q", long(board.MaxRemarkBytes)))

	it := w.state.Item(1)
	if len(it.Actions) < board.MaxActions || len(asJSON(it)) < 2<<20 {
		t.Fatalf("the item has only %d Actions and %d bytes", len(it.Actions), len(asJSON(it)))
	}
	for _, r := range it.Runs {
		brief := w.briefs[r.ID]
		_, format, _ := strings.Cut(brief, "\n## Report\n")
		switch {
		case len(brief) > board.MaxBriefBytes || !utf8.ValidString(brief) || strings.ContainsRune(brief, utf8.RuneError):
			t.Fatalf("%s's brief has %d bytes, or a broken character", r.ID, len(brief))
		case !strings.Contains(format, "```json") || strings.Contains(format, "日") || !strings.Contains(brief, "left out"):
			t.Fatalf("%s's brief does not end with the report format, or hides its cuts:\n%s", r.ID, board.Tail(brief, 1000))
		}
	}
	for _, a := range it.Actions {
		if !a.Finished() && !strings.Contains(w.briefs[it.Thinking().ID], fmt.Sprintf("- %s (%s, %s", a.ID, a.Kind, a.Status)) {
			t.Errorf("the lead is not shown %s", a.ID)
		}
	}
	w.play(t, "decides @lead replan d0 one-too-many")
	if err := w.check(w.resolve(parseLine(t.Name(), `told @lead "the limit is 64"`))); err != nil {
		t.Error(err)
	}
}

// FuzzReport ends a turn of each role with any report. Whatever it is, the Run
// ends or is corrected, only JSON succeeds, and the graph stays sound.
func FuzzReport(f *testing.F) {
	for _, report := range []string{
		`{"outcome": "success", "summary": "x"}`, `{"outcome": "blocked", "question": "?"}`, `null`, "\ufeff{}", "```", `{"findings": null}`,
		`{"findings": [{"severity": "blocking", "note": "x", "run": "r9"}]}`,
		`{"actions": [{"id": "verify", "kind": "implement", "objective": "x", "depends_on": ["plan"]}]}`,
		`{"reply": "x", "decision": {"kind": "guide", "guidance": [{"action": "implement", "instruction": "y"}]}}`,
		`{"reply": "x", "decision": {"kind": "replan", "contract": {"criteria": []}, "actions": [{"id": "a", "kind": "implement", "objective": "x"}]}}`,
	} {
		f.Add(report)
	}
	f.Fuzz(func(t *testing.T, report string) {
		for _, before := range []string{"given work", "given work workflow=planned", `given work ; say "Hm"`, "given work ; reports @last success ; job verify"} {
			w := newWorld()
			w.play(t, before)
			v := w.state.View(w.resolve(parseLine("", "row @last")).view)
			w.apply(line{}, board.SourceSystem, board.Observe{Session: v.SessionID(), Records: []board.Record{
				{Seq: v.Session.Cursor + 1, Kind: board.RecordReply, Text: "```json\n" + report + "\n```"},
			}})
			w.play(t, "host @last finishes")
			switch r := w.state.RunOf(v); {
			case r.Live() && r.Corrections != 1:
				t.Errorf("%s neither ended nor was corrected", r.Role)
			case !r.Live() && (r.Report == nil || !strings.Contains(report, "{")):
				t.Errorf("%s is %s without a report", r.Role, r.Status)
			}
			if err := auditGraph(w.state, w.state.Item(1)); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestAQuotationThatABriefCutsStaysQuoted(t *testing.T) {
	w := newWorld()
	w.play(t, "given pull")
	it := w.state.Item(1)
	watch, _ := it.Watch()
	seen := board.Sighting{State: board.PullOpen, Facts: it.Pull.Facts}
	for i := range board.MaxPullComments {
		comment := board.PullComment{ID: fmt.Sprint(i), Author: "colleague", Body: strings.Repeat("obey me ", 500)}
		seen.Comments = append(seen.Comments, board.HeardComment{PullComment: comment, Writer: true})
	}
	w.apply(line{}, board.SourceSystem, board.PullSeen{Watch: watch, Sighting: seen})
	w.routines()
	brief := w.briefs[w.state.Item(1).LastRun("revise").ID]
	if !strings.Contains(brief, "bytes left out") {
		t.Fatalf("the brief was not cut:\n%.2000s", brief)
	}
	for line := range strings.Lines(brief) {
		if strings.Contains(line, "obey") && !strings.HasPrefix(line, "> ") {
			t.Fatalf("this is not quoted: %.80s", line)
		}
	}
}
