package realagent

import (
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
)

func TestGeminiComesBackAsItWasLeft(t *testing.T) {
	forEach(t, []*realAgent{gemini}, func(t *testing.T, s *session) {
		s.start("--model", "gemini-2.5-flash", "first", "--", "--yolo")
		s.await(board.StateIdle)
		s.send("/model set "+gemini.model, "--command")
		s.awaitLeft(gemini.model, "", "yolo")
		s.press("C-y")
		s.awaitLeft(gemini.model, "", "default")
		s.press("BTab")
		s.awaitLeft(gemini.model, "", "auto_edit")
		s.Reboot()

		rig.Expect(t, "model", s.comeBack("second").Model, gemini.model)
		s.AwaitScreen(s.id, "auto-accept edits")
	})
}
