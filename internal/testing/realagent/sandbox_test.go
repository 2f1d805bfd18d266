package realagent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

func TestMusterInsideASandboxSaysSo(t *testing.T) {
	forEach(t, sandboxed, func(t *testing.T, s *session) {
		s.needSandbox()
		s.writeHome(".claude/settings.json", `{"permissions":{"defaultMode":"dontAsk","allow":["Bash"]},
			"sandbox":{"enabled":true,"autoAllowBashIfSandboxed":true,"allowUnsandboxedCommands":false}}`)
		unused := filepath.Join(s.Dir, "unused-home") // in which a coordinator could be started
		commands := []string{"ls", "send v1 hello", "peek v1", "doctor", "shutdown", "work ls"}
		var script strings.Builder
		for _, command := range commands {
			script.WriteString(rig.Binary() + " " + command + " 2>&1; echo \"exit $?\"\n")
		}
		for _, other := range []string{unused, filepath.Join(s.UserHome, "read-only-home")} {
			script.WriteString(home.EnvHome + "=" + other + " " + rig.Binary() + " ls 2>&1; echo \"exit $?\"\n")
		}
		s.model.On("look", model.Shell(script.String()), model.Say("Done."))
		s.start("look")
		s.await(board.StateIdle)

		answers := strings.SplitAfter(strings.TrimSpace(s.toolsSaid()), "exit 1")
		if len(answers) != len(commands)+3 {
			t.Fatalf("not every command failed:\n%s", s.toolsSaid())
		}
		for _, answer := range answers[:len(answers)-1] {
			rig.ExpectIn(t, "the answer", answer, "a sandbox is in the way", "outside")
			rig.ExpectNotIn(t, "the answer", answer, "kill", "afresh")
		}
		if _, err := os.Stat(home.At(unused).Database()); err == nil {
			t.Error("a coordinator was started inside the sandbox")
		}
	})
}
