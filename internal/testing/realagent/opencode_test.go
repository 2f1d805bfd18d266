package realagent

import (
	"path/filepath"
	"testing"

	"muster/board"
	"muster/host/agent"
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
