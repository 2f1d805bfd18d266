package board

import (
	"strings"
	"testing"
)

func TestPullBodyTellsOfTheLastChecksAndReview(t *testing.T) {
	review := func(severity Severity, note string) *Run {
		return &Run{
			Role: RoleReview, Status: RunSucceeded, Program: Program{Agent: "codex"}, Commit: "abc",
			Report: &Report{Summary: "Read it.", Findings: []Finding{{Severity: severity, Note: note}}},
		}
	}
	it := &Item{
		Contract: Contract{Title: "CSV", Goal: "Export CSV.", Criteria: []string{"Quotes commas"}, Checks: []string{"make"}},
		Place:    Place{Repo: "/api"},
		Head:     "abc",
		Actions: []*Action{
			{Kind: ActionImplement, Status: ActionSucceeded, Result: "Wrote it.\nTwice."},
			{Kind: ActionImplement, Status: ActionSucceeded, Result: "Fixed it.", Revises: true},
			{ID: ActionID(ActionVerify), Kind: ActionVerify, Commit: "abc", Checks: []Check{{Command: "make"}}},
		},
		Runs: []*Run{review(Blocking, "Wrong."), review(Advisory, "Long.")},
	}
	want := "Export CSV.\n\nWrote it.\nTwice.\n\n### Acceptance criteria\n\n- [ ] Quotes commas\n\n" +
		"### Testing\n\n- `make` passed\n\nReviewed by an agent (codex). It noted:\n\n- Long."
	if body := it.PullText(PullSource{}).Body; body != want {
		t.Errorf("got\n%s\nwant\n%s", body, want)
	}
	it.Head = "revised"
	if body := it.PullText(PullSource{}).Body; strings.Contains(body, "passed") || !strings.Contains(body, "No checks have run") || strings.Contains(body, "Reviewed") {
		t.Errorf("the checks of an earlier commit are passed off as these:\n%s", body)
	}
	it.Runs = append(it.Runs, &Run{Role: RoleImplement, Status: RunClosing})
	if err := NewState(Changes{}).MayPullItem(it); CodeOf(err) != Busy {
		t.Errorf("got %v while a writer is at work", err)
	}
}

func TestPullBodySaysWhenMoreIsPushedThanWasChecked(t *testing.T) {
	for pushed, warns := range map[string]bool{"abc": false, "by hand": true} {
		p := Pulling{Step: PullPushing, Commit: pushed}
		body := p.job(JobKey{}, Place{}, Pull{}, (&View{}).PullText, "abc").Task.(PushAndOpen).Body
		if strings.Contains(body, "has changed since abc") != warns {
			t.Errorf("pushing %q: %s", pushed, body)
		}
	}
}

func TestPullOfViewWaitsForItsWorktree(t *testing.T) {
	v := &View{ID: 1, Dir: "/work/v1/tree", Place: Place{Repo: "/api", Worktree: "/work/v1/tree"}, Session: Session{Life: Launching}}
	if err := NewState(Changes{Views: []*View{v}}).MayPullView(v); CodeOf(err) != Busy {
		t.Errorf("got %v while the worktree is being made", err)
	}
}
