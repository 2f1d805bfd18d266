package realagent

import (
	"fmt"
	"slices"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

// wantAnswers waits until a view has counted that many answers of the model, and no more.
func (s *session) wantAnswers(n int64) api.View {
	s.T.Helper()
	v := s.AwaitView(s.id, fmt.Sprint("the tokens of ", n, " answers"), func(v api.View) bool { return v.Usage.Output >= n*scriptedOutput })
	if v.Usage.Input != n*scriptedInput || v.Usage.Output != n*scriptedOutput {
		s.T.Fatalf("%s has used %+v in %d answers", s.id, v.Usage, n)
	}
	return v
}

func TestEachTokenIsCountedOnce(t *testing.T) {
	forEach(t, []*realAgent{claude, codex, pi, gemini}, func(t *testing.T, s *session) {
		first := s.startIdle("look")
		if windows := s.wantAnswers(1).Windows; s.agent == codex && (len(windows) != 1 || windows[0].UsedPercent != model.UsedPercent) {
			t.Errorf("its usage windows are %+v", windows)
		}

		s.Kill(first.HostPID)
		s.AwaitView(s.id, "the end of its session", func(v api.View) bool { return v.HostPID != first.HostPID })
		s.converse("again")
		s.wantAnswers(2)

		fork := &session{world: s.world, agent: s.agent, id: s.Must("fork", s.id, "in the fork")}
		fork.wantAnswers(1)
		s.Must("stop", fork.id, s.id)
		fork.await(board.StateStopped)
		s.await(board.StateStopped)
		rig.Expect(t, "output in all", rig.JSON[board.Digest](s.Rig, "digest")[0].Usage.Output, 3*scriptedOutput)
	})
}

func TestACeilingStopsARunThatRepeatsOneStep(t *testing.T) {
	forEach(t, []*realAgent{claude, codex, pi}, func(t *testing.T, s *session) {
		s.Commit("README", "A project.\n")
		s.Staff(s.agent.name)
		const steps = 3
		s.onBrief([]string{implementing}, append(slices.Repeat([]model.Step{model.Read("README")}, steps), succeeds.After(model.NewBarrier()))...)
		item := s.AddOneshot("Go round", "--max-tokens", fmt.Sprint(steps*(scriptedInput+scriptedOutput)-1))
		it := s.AwaitItem(item, "its Run stopped", func(it api.Item) bool {
			return it.Cause == board.CauseTokensSpent && it.Runs[0].Status == board.RunCancelled
		})
		rig.Expect(t, "its output", it.Usage.Output, steps*scriptedOutput)
	})
}

func TestASubagentsTokensCount(t *testing.T) {
	forEach(t, []*realAgent{claude, codex}, func(t *testing.T, s *session) {
		spawn := model.Call("Agent", `{"description":"Help","prompt":"a part","subagent_type":"general-purpose"}`)
		if s.agent == codex {
			spawn = model.Call("multi_agent_v1.spawn_agent", `{"message":"a part","fork_context":true}`)
		}
		s.model.On("delegate", spawn, model.Say("It is under way."))
		s.startIdle("first")
		s.send("delegate")
		s.Await("the subagent's request", func() bool { return slices.Contains(s.model.Prompts(), "a part") })
		s.Await("every answer to be counted", func() bool {
			v := s.View(s.id)
			return v.State == board.StateIdle && v.Usage.Output == int64(len(s.model.Requests()))*scriptedOutput
		})
	})
}
