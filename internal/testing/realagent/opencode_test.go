package realagent

import (
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/agent"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

// In opencode, an agent's own permissions come after those for all agents. A
// shared service has the settings that it was started with.
func TestOpencodeReaderHoldsAgainstThePersonsSettings(t *testing.T) {
	forEach(t, []*realAgent{opencode}, func(t *testing.T, s *session) {
		s.write(filepath.Join(s.Dir, "opencode.json"), `{"default_agent":"mine","agent":{"mine":{"mode":"primary","permission":{"*":"allow","read":{"*private*":"deny"}}}}}`)
		s.write(filepath.Join(s.Dir, "private.txt"), "not for models")
		s.write(filepath.Join(s.Dir, "notes.txt"), "the secret word")
		shell, file := "bash", `"filePath"`
		if s.isOpencode2() {
			shell, file = "shell", `"path"`
			if result := s.Start(s.Program("opencode", "service", "start")).Wait(); result.Code != 0 {
				t.Fatalf("opencode service start: %s", result)
			}
		}
		// The model calls these whether or not they are on offer.
		s.runAlone(board.AccessRead, nil,
			model.Call("write", `{`+file+`:"`+filepath.Join(s.Dir, "new.txt")+`","content":"text"}`),
			model.Call(shell, `{"command":"touch made","description":"Make a file"}`),
			model.Read("notes.txt"), model.Read("private.txt"))
		results := s.lastRequest().Results
		if s.exists("new.txt") || s.exists("made") || !agent.Echoes(results[2], "the secret word") || agent.Echoes(results[3], "not for models") {
			t.Errorf("the tools said %q", results)
		}
	})
}

func TestOpencodeComesBackAsItWasLeft(t *testing.T) {
	forEach(t, []*realAgent{opencode}, func(t *testing.T, s *session) {
		s.start("--model", "scripted/scripted-model", "first")
		s.await(board.StateIdle)
		nextAgent := "Tab"
		if s.isOpencode2() {
			nextAgent = "BTab"
		}
		s.press(nextAgent)
		s.AwaitView(s.id, "left planning", func(v api.View) bool { return v.Mode == board.ModePlan })
		s.choose(opencode.menu, opencode.menuShows)
		s.press("other-m")
		s.Await("the search in the menu", func() bool { return strings.Count(s.Must("peek", s.id), "other-m") > 1 })
		s.pressFor("Select variant", "Enter")
		s.press("Down", "Enter")
		if !s.isOpencode2() { // which records a model only with a prompt
			s.comeBack("with the other model")
		}
		s.awaitLeft(opencode.model, "low", board.ModePlan)
		s.Reboot()

		request := s.comeBack("second")
		rig.Expect(t, "model and effort", request.Model+" "+request.Effort, "other-model low")
		s.AwaitScreen(s.id, "Plan · other-model")
	})
}

func TestOpencodeNamesItsBackgroundWork(t *testing.T) {
	forEach(t, []*realAgent{opencode}, func(t *testing.T, s *session) {
		if !s.isOpencode2() {
			t.Skip("opencode 1 runs nothing in the background")
		}
		s.model.On("serve", model.Call("shell", `{"command":"sleep 300","background":true}`), model.Say("It runs."))
		s.start("serve", "--", "--auto")
		s.AwaitView(s.id, "idle beside its command", func(v api.View) bool {
			return v.State == board.StateIdle && v.Reply == "It runs." && v.Background == "sleep 300" && v.Mode == "build auto"
		})
		s.comeBack("a follow-up")
	})
}
