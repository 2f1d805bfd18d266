package store

import (
	"math/rand/v2"
	"testing"
	"time"

	"muster/board"
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

var reports = map[board.Role][]string{
	board.RolePlan: {`{"actions": [{"id": "a", "kind": "implement", "objective": "x"}, {"id": "b", "kind": "implement", "objective": "y"},
		{"id": "c", "kind": "research", "objective": "z"}]}`},
	board.RoleResearch:  {`{"outcome": "success", "summary": "x"}`, `{"outcome": "blocked", "question": "x"}`},
	board.RoleImplement: {`{"outcome": "success", "summary": "x"}`, `{"outcome": "success", "summary": "y"}`, `{"outcome": "failure", "summary": "x"}`},
	board.RoleReview:    {`{"findings": []}`, `{"findings": [{"severity": "blocking", "note": "x"}]}`, "nonsense"},
	board.RoleLead: {
		`{"reply": "x", "decision": {"kind": "ask", "question": "x"}}`,
		`{"reply": "x", "decision": {"kind": "replan", "contract": {"criteria": []}, "actions": [{"id": "d", "kind": "implement", "objective": "x"}]}}`,
	},
}

// hostStep is the next thing that a session's host and agent would report.
func hostStep(random *rand.Rand, s *board.State, v *board.View) board.Command {
	session, queue := v.SessionID(), s.Queue(v.ID)
	records := []board.Record{
		{Kind: board.RecordStarted},
		{Kind: board.RecordStatus, Status: board.Status{Activity: board.ActivityIdle, Input: board.InputOpen}},
	}
	switch {
	case v.Session.Life == board.Sweeping:
		return board.Swept{Session: session}
	case v.Session.Life == board.Stopping || random.IntN(20) == 0:
		return board.HostGone{Session: session}
	case len(queue) > 0 && queue[0].InFlight():
		records = []board.Record{
			{Kind: board.RecordConfirmed, Ticket: queue[0].Ticket()},
			{Kind: board.RecordReply, Text: "```json\n" + pick(random, reports[v.Role]...) + "\n```"},
			{Kind: board.RecordTurnEnded},
		}
	}
	for i := range records {
		records[i].Seq = v.Session.Cursor + int64(i) + 1
	}
	return board.Observe{Session: session, Records: records}
}

func nextCommand(random *rand.Rand, s *board.State) board.Command {
	resources := board.RunResources{Environment: "secrets", Staff: board.Staff{}}
	for _, role := range board.Roles {
		resources.Staff[role] = []board.Program{{Agent: "claude", Argv: []string{"claude"}, Resumes: true}}
	}
	id := board.ItemID(1 + random.IntN(len(s.Items())+1))
	commands := []board.Command{pick[board.Command](random,
		board.Approve{Item: id, RunResources: resources}, board.Approve{Item: id, RunResources: resources}, board.Merge{Item: id},
		pick[board.Command](random, board.Say{Item: id, Text: "x", RunResources: resources}, board.Cancel{Item: id}, board.ArchiveItem{Item: id}),
		board.AddItem{
			Contract: board.Contract{Title: "x"}, Terms: board.Terms{Workflow: pick(random, board.Workflows...), AutoMerge: true},
			Facts: board.DirFacts{Place: board.Place{Dir: "/r", Repo: "/r", Git: "/r/.git", Base: "main"}},
		},
	)}
	for _, it := range s.Items() {
		for _, job := range s.Jobs(it) {
			commands = append(commands, board.JobFinished{Key: job.Key, Result: board.JobResult{Commit: "c", Checks: []board.Check{{Command: "x"}}}})
		}
	}
	for _, v := range s.Views() {
		if v.Session.Life != board.Over {
			commands = append(commands, hostStep(random, s, v))
		}
	}
	return pick(random, commands...)
}

// TestWhatTheRulesProduceCanBeStored commits in batches, as the coordinator does.
func TestWhatTheRulesProduceCanBeStored(t *testing.T) {
	merged := 0
	for seed := range uint64(4) {
		random, s, state := rand.New(rand.NewPCG(seed, 0)), opened(t, newPath(t)), board.NewState(board.Changes{})
		for second := range int64(60) {
			var batch board.Outcome
			for range 1 + random.IntN(20) {
				request := board.Request{Source: board.SourceUser, Now: time.Unix(second+1, 0), Policy: board.DefaultPolicy(), Command: nextCommand(random, state)}
				switch request.Command.(type) {
				case board.Observe, board.HostGone, board.Swept, board.JobFinished:
					request.Source = board.SourceSystem
				}
				outcome := state.Apply(request)
				batch.Changes.Add(outcome.Changes)
				batch.Events = append(batch.Events, outcome.Events...)
			}
			must(t, s.Commit(batch.Changes, batch.Events))
		}
		merged += count(t, s, "count(*) FROM items WHERE merge_step = 'landed'")
		stored := board.NewState(loaded(t, s))
		same(t, stored.Items(), state.Items())
		same(t, stored.Views(), state.Views())
		for _, v := range state.Views() {
			same(t, append(stored.Finished(v.ID), stored.Queue(v.ID)...), append(state.Finished(v.ID), state.Queue(v.ID)...))
		}
	}
	if merged == 0 {
		t.Error("no item went all the way")
	}
}
