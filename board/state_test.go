package board_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"muster/board"
)

func worldAfter(lines ...string) *world {
	w := newWorld()
	w.doAll(line{}, lines...)
	return w
}

func TestFind(t *testing.T) {
	w := worldAfter("new name=api", "new name=twin", "new name=twin", "new name=api", "new name=old", "archive v1", "archive v5")
	for ref, want := range map[string]string{
		"v1": "v1", "api": "v4", "old": "v5",
		"twin": "invalid", "v9": "not_found", "v01": "not_found", "ap": "not_found", "": "not_found",
	} {
		v, err := w.state.Find(ref)
		got := string(board.CodeOf(err))
		if err == nil {
			got = v.ID.String()
		}
		if got != want {
			t.Errorf("%q finds %s, want %s", ref, got, want)
		}
	}
}

func TestOnlyProgressIsPassing(t *testing.T) {
	for action, want := range map[string]bool{
		`host progress "Bash"`: true, `host reply "Done."`: false, "host working attached": false, "pin": false,
	} {
		w := worldAfter("given working")
		w.decide = func(r board.Request) board.Outcome {
			outcome := w.state.Apply(r)
			if outcome.Unstored != want || outcome.Changes.Empty() {
				t.Errorf("%s: passing is %v with the changes %+v", action, outcome.Unstored, outcome.Changes)
			}
			return outcome
		}
		w.doAll(line{}, action)
	}
}

func TestTheOldestResultIsForgotten(t *testing.T) {
	w := worldAfter("given idle")
	pin := func(id int) board.Outcome {
		return w.state.Apply(board.Request{ID: board.CommandID(fmt.Sprint(id)), Source: board.SourceUser, Command: board.Pin{View: 1}})
	}
	remembers := func(id int) bool {
		outcome := pin(id)
		defer outcome.Undo()
		return len(outcome.Events) == 0
	}
	for id := range board.KeptResults {
		pin(id)
	}
	newest := pin(board.KeptResults)
	if remembers(0) || !remembers(1) || !remembers(board.KeptResults) {
		t.Error("the oldest result should have made room, and no other")
	}
	newest.Undo()
	if !remembers(0) || remembers(board.KeptResults) {
		t.Error("undo should have brought the oldest result back, in place of the newest")
	}
}

func TestTheEndOfALongReplyIsKept(t *testing.T) {
	reply := strings.Repeat("日", board.MaxReplyBytes) + " Shall I go on?"
	w := worldAfter("given working", fmt.Sprintf("host reply %q", reply))
	kept := w.state.View(1).Reply
	if len(kept) > board.MaxReplyBytes || !strings.HasPrefix(kept, "日") || !strings.HasSuffix(reply, kept) {
		t.Errorf("kept %d bytes, from %.12q", len(kept), kept)
	}
}

func TestReached(t *testing.T) {
	stages := []board.Stage{board.Queued, board.Accepted, board.Applied, board.Confirmed, board.Unknown}
	for record, want := range map[string]string{
		"declined m1":      "queued",
		"accepted m1":      "queued, accepted",
		"applied m1":       "queued, accepted, applied",
		"applied m1 final": "queued, accepted, applied, confirmed",
		"confirmed m1":     "queued, accepted, applied, confirmed",
		"unknown m1":       "queued, unknown",
	} {
		m := worldAfter("given idle", `send "one"`, "host "+record).state.Message(1)
		reached := slices.DeleteFunc(slices.Clone(stages), func(stage board.Stage) bool { return !m.Reached(stage) })
		if got := list(reached, func(stage board.Stage) string { return string(stage) }); got != want {
			t.Errorf("after %s: reached %s, want %s", record, got, want)
		}
	}
}
