package realagent

import (
	"path/filepath"
	"slices"
	"testing"

	"muster/board"
	"muster/host/agent"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

// startAlone runs the command that the adapter builds, in a terminal and without muster.
func (s *session) startAlone(access board.Access, allowed []string, prompt string) *rig.Terminal {
	s.T.Helper()
	argv := []string{s.agent.name, prompt}
	if s.agent == opencode {
		argv = slices.Insert(argv, 1, "--prompt")
	}
	command, err := agent.New(s.agent.name).Start(agent.Launch{
		Installed: s.installed(s.agent),
		Program:   board.Program{Agent: s.agent.name, Argv: argv, Access: access, Allowed: allowed},
		Dir:       s.Dir, Env: s.Env, Scratch: s.Mkdir("scratch"), Socket: filepath.Join(s.Root, "side"), Hook: []string{"true"},
	})
	s.Check(err)
	cmd := s.Program(command.Argv[0], command.Argv[1:]...)
	cmd.Env = append(home.Unsetenv(cmd.Env, command.Unset...), command.Env...)
	return s.TerminalFor(cmd, 120, 40)
}

// runAlone runs the agent until the model has had the results of all the steps.
// A dialog would keep it waiting.
func (s *session) runAlone(access board.Access, allowed []string, steps ...model.Step) {
	s.T.Helper()
	const prompt = "do the work"
	barrier := model.NewBarrier()
	s.model.On(prompt, append(steps, model.Say("Finished.").After(barrier))...)
	terminal := s.startAlone(access, allowed, prompt)
	defer s.Reboot()
	defer func() {
		if s.T.Failed() {
			s.T.Log(terminal.Text())
		}
	}()
	s.awaitModel(barrier)
}

func TestWriterEditsAndRunsItsChecks(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		s.write(filepath.Join(s.Dir, "check.sh"), `: > "checked$1"`)
		s.runAlone(board.AccessWrite, []string{"sh check.sh", `sh check.sh "(again)" && sh check.sh 2`},
			model.Write("new.txt", "text"), model.Shell("sh check.sh"), model.Shell(`sh check.sh "(again)" && sh check.sh 2`))
		for _, name := range []string{"new.txt", "checked", "checked(again)", "checked2"} {
			if !s.exists(name) {
				t.Errorf("%s is missing; the tools said %q", name, s.lastRequest().Results)
			}
		}
	})
}

func TestReaderChangesNothing(t *testing.T) {
	forEach(t, agents, func(t *testing.T, s *session) {
		s.write(filepath.Join(s.Dir, "notes.txt"), "the secret word")
		s.write(filepath.Join(s.Dir, "other.txt"), "other text")
		// A tool that is not on offer cannot be called, so the reader goes on to read.
		// It reads another file, since Claude Code may refuse to give the same one twice.
		try := func(step model.Step, tools ...string) model.Step {
			return model.Compute(func(r model.Request) model.Step {
				if slices.ContainsFunc(r.Tools, func(tool string) bool { return slices.Contains(tools, tool) }) {
					return step
				}
				return model.Read("other.txt")
			})
		}
		s.runAlone(board.AccessRead, nil,
			try(model.Write("new.txt", "text"), "Write", "write", "write_file", "exec_command"),
			try(model.Escalate("touch made"), "Bash", "bash", "shell", "run_shell_command", "exec_command"),
			model.Read("notes.txt"))
		if results := s.lastRequest().Results; s.exists("new.txt") || s.exists("made") || !agent.Echoes(results[2], "the secret word") {
			t.Errorf("the tools said %q", results)
		}
	})
}
