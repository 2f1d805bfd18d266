package realagent

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"muster/board"
	"muster/internal/home"
)

// envWithout names a source of state that Claude Code and Codex run without, in every case.
const envWithout = "MUSTER_TEST_WITHOUT"

// source is one of the two by which those agents report.
type source string

const (
	statusReports source = "status"
	hooks         source = "hooks"
)

func turnedOff() source { return source(os.Getenv(envWithout)) }

// turnOff does it as a person would, where the agent has a setting.
func (w *world) turnOff(a *realAgent, off source) {
	w.T.Helper()
	if a.name != claude.name && a.name != codex.name || off == "" || w.without(a, off) {
		return
	}
	w.off = append(w.off, a.name+" "+string(off))
	switch {
	case off != statusReports && off != hooks:
		w.T.Fatalf("%s is %q; want %s or %s", envWithout, off, statusReports, hooks)
	case a.name == claude.name && off == statusReports:
		w.Setenv("CLAUDE_CODE_DISABLE_TERMINAL_TITLE", "1")
	case a.name == claude.name:
		w.write(filepath.Join(w.UserHome, a.settings), `{"disableAllHooks":true,`+w.readHome(a.settings)[1:])
	case off == statusReports:
		w.Setenv("PATH", w.mutedCodex()+":"+home.Getenv(w.Env, "PATH"))
	default:
		w.write(filepath.Join(w.UserHome, a.settings), codexWithoutHooks+w.readHome(a.settings))
	}
}

const codexWithoutHooks = "features.hooks = false\n"

func (w *world) without(a *realAgent, off source) bool {
	return slices.Contains(w.off, a.name+" "+string(off))
}

// needs skips a case that docs/agents.md lists as needing a source which is off.
func (s *session) needs(needed source) {
	s.T.Helper()
	if s.without(s.agent, needed) {
		s.T.Skipf("this needs %s's %s", s.agent.name, needed)
	}
}

// wantSources checks what a view's state came from at the end of an ordinary turn, and that
// the row owns up to what is missing. An older agent has no status reports to turn off.
func (s *session) wantSources(source board.StateSource, degraded string) {
	s.T.Helper()
	standsIn := source == board.FromHooks || source == board.FromTranscript
	switch {
	case s.without(s.agent, statusReports) || (s.agent == claude || s.agent == codex) && !s.reportsStatus():
		if standsIn && degraded != "" {
			return
		}
	case source == s.agent.source && (degraded != "") == s.without(s.agent, hooks):
		return
	}
	s.T.Errorf("the state is from %s, and degraded is %q", source, degraded)
}

// reportsStatus looks for the sequence in the agent's program.
func (s *session) reportsStatus() bool { return s.programHas(s.agent, "7501;state=") }

func (w *world) programHas(a *realAgent, text string) bool {
	w.T.Helper()
	program, err := os.ReadFile(w.nativeProgram(a))
	w.Check(err)
	return bytes.Contains(program, []byte(text))
}

func (w *world) readHome(name string) string {
	w.T.Helper()
	text, err := os.ReadFile(filepath.Join(w.UserHome, name))
	w.Check(err)
	return string(text)
}

// nativeProgram is the largest file of an agent's installation.
func (w *world) nativeProgram(a *realAgent) (path string) {
	w.T.Helper()
	var largest int64
	w.Check(filepath.WalkDir(filepath.Join(os.Getenv(envAgents), a.name)+"/", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.Size() > largest {
			path, largest = name, info.Size()
		}
		return err
	}))
	return path
}

// mutedCodex returns a folder with a Codex that sends no status, for which it has no setting.
// That is a copy whose reports have another number, kept beside the original to find its tools.
func (w *world) mutedCodex() string {
	w.T.Helper()
	original := w.nativeProgram(codex)
	muted := filepath.Join(filepath.Dir(original), "muted")
	if _, err := os.Stat(muted); err != nil {
		program, err := os.ReadFile(original)
		w.Check(err)
		w.Check(home.Write(muted, bytes.ReplaceAll(program, []byte("]7501;"), []byte("]7599;"))))
	}
	w.Check(os.Chmod(muted, home.DirMode))
	dir := w.Mkdir("muted")
	w.Check(os.Symlink(muted, filepath.Join(dir, codex.name)))
	return dir
}
