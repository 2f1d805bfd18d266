package main

import (
	"fmt"
	"strings"
	"time"

	"muster/board"
	"muster/store"
)

// musterWith returns a muster whose store has that many views, each with a
// message and its events, and a tenth as many WorkItems. None is archived, and
// nothing runs.
func (l *lab) musterWith(views int) muster {
	m := l.muster()
	m.store(history(m.dir, views, 1))
	return m
}

func history(dir string, views, messagesEach int) (past board.Changes, events []board.Event) {
	for n := 1; n <= views; n++ {
		v := pastView(board.ViewID(n), dir)
		past.Views = append(past.Views, v)
		for range messagesEach {
			past.Messages = append(past.Messages, &board.Message{
				ID: board.MessageID(len(past.Messages) + 1), View: v.ID, Author: board.SourceUser, Text: prose(1),
				Created: v.Created, Stage: board.Confirmed, Finished: true, Attempt: 1,
			})
		}
		for _, kind := range []board.Kind{board.Create{}.Kind(), board.Send{}.Kind(), board.Stop{}.Kind()} {
			events = append(events, board.Event{Time: v.Created, Kind: kind, Source: board.SourceUser, Subject: v.ID.String()})
		}
	}
	for n := 1; n <= views/10; n++ {
		past.Items = append(past.Items, pastItem(board.ItemID(n), past.Views[views-2*n:][:2]))
	}
	return past, events
}

func (m muster) store(past board.Changes, events []board.Event) {
	check(m.home.Create())
	db := must(store.Open(m.home.Database()))
	defer db.Close()
	check(db.Commit(past, events))
}

func prose(sentences int) string {
	return strings.Repeat("The watcher missed a rename, so the test now waits for the second event. ", sentences)
}

// pastView is of an agent that cannot resume, so a follow-up waits in its queue.
func pastView(id board.ViewID, dir string) *board.View {
	at := time.Now().Add(-time.Hour - time.Duration(manyViews-id)*time.Minute)
	v := &board.View{
		ID: id, RowVersion: 12, Name: fmt.Sprintf("fix-the-watcher-%d", id), Dir: dir, Branch: "main", Created: at, Since: at,
		Program: board.Program{Agent: "agent", Argv: []string{"false"}}, Size: board.DefaultSize, Reply: prose(3),
		Conversation: board.Conversation{ID: fmt.Sprintf("%036x", int64(id)), Transcript: fmt.Sprintf("%s/transcripts/%036x.jsonl", dir, int64(id))},
		Session: board.Session{
			Instance: 1, Life: board.Over, Ending: board.EndStopped, Cursor: 9, Offers: 1,
			Status: board.Status{Activity: board.ActivityIdle, Input: board.InputClosing, Source: board.FromStatus},
		},
	}
	if id%3 == 0 {
		v.Verdict, v.VerdictAt = board.VerdictDone, at
	}
	return v
}

// pastItem has been implemented in one of the views and reviewed in the other.
func pastItem(id board.ItemID, views []*board.View) *board.Item {
	at := views[0].Created
	it := &board.Item{
		ID: id, RowVersion: 20, Created: at, Since: at, Phase: board.PhaseDone, Epoch: 3, Place: board.Place{Dir: views[0].Dir},
		Contract: board.Contract{Title: "Export the orders", Goal: prose(2), Criteria: []string{prose(1)}, Checks: []string{"go test ./..."}},
		Terms:    board.Terms{Risk: board.RiskMedium, Workflow: board.Reviewed},
	}
	if id%10 == 0 {
		it.Phase = board.PhaseAccepted
	}
	for n, kind := range []board.ActionKind{board.ActionImplement, board.ActionVerify, board.ActionReview} {
		it.Actions = append(it.Actions, &board.Action{ID: board.ActionID(kind), Kind: kind, Status: board.ActionSucceeded, Generation: 1, Epoch: n + 1, Result: prose(1)})
	}
	for n, role := range []board.Role{board.RoleImplement, board.RoleReview} {
		v := views[n]
		v.Item, v.Run, v.Role = id, board.RunID(2*int(id)+n), role
		it.Runs = append(it.Runs, &board.Run{
			ID: v.Run, Role: role, Action: board.ActionID(role), Generation: 1, Epoch: 2*n + 1, Program: v.Program,
			Status: board.RunSucceeded, Started: at, Ended: at, View: v.ID, Report: &board.Report{Summary: prose(1)},
		})
	}
	return it
}
