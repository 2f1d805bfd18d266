package realagent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/agent"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

// aWhile is long enough for a message that should wait to be typed by mistake.
const aWhile = 700 * time.Millisecond

// world is a rig in which real agents are installed and logged in to a scripted
// model. Its directory is a git repository that they trust.
type world struct {
	*rig.Rig
	model *model.Server
	// off has an agent's name and a source, for each that is turned off.
	off []string
}

func newWorld(t *testing.T, with ...*realAgent) *world {
	t.Helper()
	for _, a := range with {
		need(t, a)
	}
	w := &world{model: model.New(t), Rig: rig.NewIn(t, rig.OutsideTmp)} // in this order, the agents end before the model
	w.Unset("agents")
	w.Unset("timing.settle")
	w.Setenv("PATH", installed()+":"+home.Getenv(w.Env, "PATH"))
	w.Setenv("SHELL", w.Need("bash"))
	w.Setenv("TMPDIR", w.Mkdir("tmp"))
	w.git("init", "--quiet")
	for _, a := range with {
		a.logIn(w)
		w.turnOff(a, turnedOff())
	}
	return w
}

func (w *world) git(args ...string) {
	w.T.Helper()
	if result := w.Start(w.Program("git", args...)).Wait(); result.Code != 0 {
		w.T.Fatalf("git %s: %s", args[0], result)
	}
}

// writeHome writes a file of the person's, filling in {model}, {dir} and {home}.
func (w *world) writeHome(name, text string) {
	w.T.Helper()
	w.write(filepath.Join(w.UserHome, name), strings.NewReplacer("{model}", w.model.URL, "{dir}", w.Dir, "{home}", w.UserHome).Replace(text))
}

func (w *world) write(path, text string) {
	w.T.Helper()
	w.Check(os.MkdirAll(filepath.Dir(path), home.DirMode))
	w.Check(os.WriteFile(path, []byte(text), home.FileMode))
}

// exists reports whether the project has a file.
func (w *world) exists(name string) bool {
	_, err := os.Stat(filepath.Join(w.Dir, name))
	return err == nil
}

// hold scripts a turn whose answer waits for the gate.
func (w *world) hold(prompt string) *model.Barrier {
	barrier := model.NewBarrier()
	w.model.On(prompt, model.Say("Finished.").After(barrier))
	return barrier
}

func (w *world) awaitModel(barrier *model.Barrier) {
	w.T.Helper()
	select {
	case <-barrier.Reached():
	case <-time.After(rig.Patience):
		w.T.Fatalf("the model was not asked; it has seen %.200q", w.model.Prompts())
	}
}

// wantPrompts checks that the model has seen exactly these prompts, once each
// and in order, white space aside.
func (w *world) wantPrompts(want ...string) {
	w.T.Helper()
	if got := w.model.Prompts(); !slices.EqualFunc(got, want, sameWords) {
		w.T.Fatalf("the model has seen %.200q\nwant %.200q", got, want)
	}
}

func sameWords(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

func (w *world) lastRequest() model.Request {
	w.T.Helper()
	requests := w.model.Requests()
	if len(requests) == 0 {
		w.T.Fatal("the model has not been asked")
	}
	return requests[len(requests)-1]
}

// session is one view of one real agent.
type session struct {
	*world
	agent *realAgent
	id    string
}

// forEach runs a case against each agent, in a world of its own.
func forEach(t *testing.T, agents []*realAgent, test func(*testing.T, *session)) {
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) { test(t, &session{world: newWorld(t, a), agent: a}) })
	}
}

// start passes its arguments to `muster new`.
func (s *session) start(args ...string) {
	s.T.Helper()
	s.id = s.Must(append([]string{"new", "--agent", s.agent.name}, args...)...)
}

// startIdle starts the agent and sees its first turn through.
func (s *session) startIdle(prompt string) api.View {
	s.T.Helper()
	s.start(prompt)
	return s.await(board.StateIdle)
}

// startHeld starts the agent, and keeps it in its first turn until the gate is released.
func (s *session) startHeld(prompt string) *model.Barrier {
	s.T.Helper()
	barrier := s.hold(prompt)
	s.start(prompt)
	s.awaitModel(barrier)
	s.AwaitStage(s.id, s.Queue(s.id)[0].ID.String(), board.Confirmed)
	return barrier
}

// await passes over "unclear", which an agent is while a busy machine keeps it from drawing its first screen.
func (s *session) await(state board.ViewState) (v api.View) {
	s.T.Helper()
	s.Await(s.id+" to be clearly "+string(state), func() bool {
		v = s.AwaitState(s.id, state)
		return v.Reason != board.ReasonUnclear
	})
	return v
}

// send queues a text and returns the message's id.
func (s *session) send(text string, flags ...string) string {
	s.T.Helper()
	result := s.Pipe(text, append([]string{"send", s.id, "-"}, flags...)...)
	if result.Code != 0 {
		s.T.Fatalf("muster send: %s", result)
	}
	return strings.TrimSpace(result.Stdout)
}

func (s *session) press(keys ...string) {
	s.T.Helper()
	s.Must(append([]string{"keys", s.id}, keys...)...)
}

// typeText types without submitting, and waits until the agent shows it.
func (s *session) typeText(text string) {
	s.T.Helper()
	s.press(text)
	s.AwaitScreen(s.id, text)
}

// wantWaiting checks that a message stays queued, and says why.
func (s *session) wantWaiting(message, why string) {
	s.T.Helper()
	s.AwaitMessage(s.id, message, "waits because of "+why, func(m api.Message) bool { return strings.Contains(m.Reason, why) })
	s.Stays(aWhile, message+" is queued", func() bool { return s.Message(s.id, message).Stage == board.Queued })
}

func (s *session) wantAllConfirmed() {
	s.T.Helper()
	for _, m := range s.Queue(s.id) {
		if m.Stage != board.Confirmed && !m.Command {
			s.T.Errorf("%s (%.40q) is %s: %s", m.ID, m.Text, m.Stage, m.Reason)
		}
	}
}

// answers has what each agent's program has said of itself, since asking is slow.
var answers = map[string]agent.Installed{}

func (w *world) installed(a *realAgent) agent.Installed {
	w.T.Helper()
	if _, asked := answers[a.name]; !asked {
		builtin, _ := agent.Find(a.name)
		installed, err := agent.Probe{Agent: builtin, Command: []string{a.name}, Dir: w.Dir, Env: w.Env, Answers: w.Mkdir("answers")}.Ask(w.T.Context())
		w.Check(err)
		answers[a.name] = installed
	}
	return answers[a.name]
}

// isOpencode2 reports whether the opencode that is installed is not opencode 1.
func (w *world) isOpencode2() bool {
	return slices.Contains(w.installed(&realAgent{name: "opencode"}).Flags, "--standalone")
}
