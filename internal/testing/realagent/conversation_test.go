package realagent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/agent"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

const (
	opening      = "add the file and run the checks"
	openingReply = "One check has failed."
)

// One case has all of these, because each start of an agent is dear.
func TestAdoptForkAndPlan(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		s.Commit("check.sh", `exit "$1"`)
		if historian, ok := agent.New(s.agent.name).(agent.Historian); ok {
			s.adopt(s.converseOutside(historian))
			s.wantActivity()
		} else {
			s.start()
			s.converse(opening)
		}
		fork := s.forkAndRestart()
		s.planFirst()
		if s.lastRequest().Recalls("in the fork") || s.View(s.id).Conversation == fork.Conversation {
			t.Errorf("the original has heard %q", s.lastRequest().Prompts)
		}
		s.askAmongOthers()
	})
}

// askAmongOthers asks while a turn is running, with another follow-up behind the question.
func (s *session) askAmongOthers() {
	s.T.Helper()
	barrier := s.hold("before the question")
	s.model.On("the question itself", model.Say("The quokka answers."))
	s.send("before the question")
	s.awaitModel(barrier)
	s.send("the question itself", "--id", "question")
	s.send("after the question")
	asking := s.Start(s.Command("ask", s.id, "the question itself", "--id", "question"))
	barrier.Release()
	rig.Expect(s.T, "the reply", asking.Wait().Stdout, "The quokka answers.\n")
	s.awaitQueueTaken()
	s.await(board.StateIdle)
	rig.Expect(s.T, "hits for the reply", len(rig.JSON[[]api.Hit](s.Rig, "search", "quokka")[0]), 1)
}

// awaitQueueTaken gives a slow start a deadline apart from that of the turn.
func (s *session) awaitQueueTaken() {
	s.T.Helper()
	queue := s.Queue(s.id)
	s.AwaitStage(s.id, queue[len(queue)-1].ID.String(), board.Confirmed)
}

func (s *session) converse(text string) api.View {
	s.T.Helper()
	s.send(text)
	s.awaitQueueTaken()
	return s.await(board.StateIdle)
}

// converseOutside has one turn with the agent, and ends it.
func (s *session) converseOutside(historian agent.Historian) (past agent.Past) {
	s.T.Helper()
	write := model.Write("new.txt", "text")
	if s.agent == codex { // which does not take a shell's writes for edits
		write = model.Shell("apply_patch <<'END'\n*** Begin Patch\n*** Add File: new.txt\n+text\n*** End Patch\nEND")
	}
	s.model.On(opening, write, model.Shell("sh check.sh 0"), model.Shell("sh check.sh 3"), model.Say(openingReply))
	s.startAlone(board.AccessWrite, []string{"sh check.sh 0", "sh check.sh 3"}, opening).AwaitText(openingReply)
	defer s.Reboot()
	s.Await("the whole turn in the transcript", func() bool {
		recent := historian.Recent(s.Env)
		if len(recent) != 1 {
			return false
		}
		past = recent[0]
		history, err := historian.History(past.Conversation)
		s.Check(err)
		return history.Usage.Output == 4*scriptedOutput
	})
	return past
}

// The tokens of each answer of the scripted model.
const scriptedInput, scriptedOutput = 100, 10

func (s *session) adopt(past agent.Past) {
	s.T.Helper()
	if past.Agent != s.agent.name || past.Dir != s.Dir || past.Title != opening {
		s.T.Fatalf("the conversation is listed as %+v", past)
	}
	s.id = s.Must("adopt", past.ID)
	if v := s.converse("and now"); v.Conversation != past.ID || !s.lastRequest().Recalls(opening) {
		s.T.Fatalf("%s was adopted as %s, with %q", past.ID, v.Conversation, s.lastRequest().Prompts)
	}
}

// activity returns a view's activity once it has that many answers, with each entry as a line.
func (s *session) activity(view string, answers int64) (a api.Activity, lines []string) {
	s.T.Helper()
	s.Await("the last answer in the transcript", func() bool {
		a = rig.JSON[api.Activity](s.Rig, "activity", view)[0]
		return a.Usage.Output >= answers*scriptedOutput
	})
	for _, e := range a.Entries {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s: %s %s %s", e.Kind, e.Text, e.Ending, e.Detail)))
		if e.At.IsZero() {
			s.T.Errorf("%+v has no time", e)
		}
	}
	return a, lines
}

func (s *session) wantActivity() {
	s.T.Helper()
	const answers = 5
	a, got := s.activity(s.id, answers)
	file := filepath.Join(s.Dir, "new.txt")
	want := []string{
		"prompt: " + opening, "edit: " + file + " ok", "command: sh check.sh 0 ok", "command: sh check.sh 3 failed exit 3",
		"reply: " + openingReply, "prompt: and now", "reply: " + model.DefaultReply,
	}
	if !slices.Equal(got, want) || !slices.Equal(a.Files, []string{file}) {
		s.T.Errorf("the activity is %q, with the files %q\nwant %q", got, a.Files, want)
	}
	if want := (board.Usage{Input: answers * scriptedInput, Output: answers * scriptedOutput}); a.Usage != want {
		s.T.Errorf("the tokens are %+v, want %+v", a.Usage, want)
	}
}

// forkAndRestart forks, into a worktree if it can, and stops the fork before its
// first prompt and again after it.
func (s *session) forkAndRestart() api.View {
	s.T.Helper()
	if s.agent == gemini { // which does not extend its trust to a worktree
		s.writeHome(".gemini/trustedFolders.json", `{"`+s.Root+`":"TRUST_FOLDER"}`)
	}
	args := []string{"fork", s.id, "--worktree"}
	if s.agent == opencode {
		if result := s.Run(args...); !strings.Contains(result.Stderr, "cannot have a worktree") {
			s.T.Fatalf("muster fork --worktree: %s", result)
		}
		args = args[:2]
	}
	fork := &session{world: s.world, agent: s.agent, id: s.Must(args...)}
	stopThenSend := func(text string) api.View {
		s.Must("stop", fork.id)
		fork.await(board.StateStopped)
		return fork.converse(text)
	}
	fork.await(board.StateIdle)
	first, second := stopThenSend("in the fork"), stopThenSend("still in the fork")
	request := s.lastRequest()
	if first.Conversation != second.Conversation || !request.Recalls(opening) || !slices.ContainsFunc(request.Prompts, func(p string) bool { return sameWords(p, "in the fork") }) {
		s.T.Errorf("the fork %s came back as %s, with %q", first.Conversation, second.Conversation, request.Prompts)
	}
	if !strings.HasPrefix(request.Dir(), second.Dir) {
		s.T.Errorf("the fork works in %s, want %s", request.Dir(), second.Dir)
	}
	if _, ok := agent.New(s.agent.name).(agent.Historian); ok {
		if _, lines := s.activity(fork.id, 2); lines[0] != "prompt: "+opening || !slices.Contains(lines, "prompt: in the fork") {
			s.T.Errorf("the fork's activity is %q", lines)
		}
	}
	s.Must("stop", fork.id)
	return second
}

// planFirst has the model try the same write before and after the approval.
func (s *session) planFirst() {
	s.T.Helper()
	before := s.View(s.id).Conversation
	for _, prompt := range []string{"move to tokens", "plan is approved"} {
		s.model.On(prompt, model.Write("planned.txt", "text"), model.Say("That is all."))
	}
	s.Must("plan", s.id, "move to tokens")
	s.awaitQueueTaken()
	if v := s.await(board.StateNeedsInput); v.Reason != board.ReasonApproach || v.Conversation != before || s.exists("planned.txt") {
		s.T.Fatalf("while planning, it waits for %s in %s, and the tools said %q", v.Reason, v.Conversation, s.lastRequest().Results)
	}

	s.Must("approve", s.id)
	s.awaitQueueTaken()
	if s.agent == gemini || s.agent == opencode { // the others were in a mode that does not ask
		s.AwaitView(s.id, "asking", func(v api.View) bool { return v.Reason == board.ReasonPermission })
		s.Stays(aWhile, "nothing is written unasked", func() bool { return !s.exists("planned.txt") })
		s.press("Enter")
	}
	v, request := s.await(board.StateIdle), s.lastRequest()
	if !s.exists("planned.txt") || v.Conversation != before || !request.Recalls(opening) || !request.Recalls("move to tokens") {
		s.T.Errorf("once approved, it is in %s with %q, and the tools said %q", v.Conversation, request.Prompts, request.Results)
	}
}
