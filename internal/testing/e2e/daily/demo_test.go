package daily

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"muster/board"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/testing/rig"
)

// demo is a running `muster demo`, and the directory that it has made.
type demo struct {
	world
	*rig.Terminal
	sandbox string
}

func (w world) startDemo() demo {
	w.T.Helper()
	d := w.beginDemo()
	d.AwaitText("login-loop", "gift-cards", "readme-typos")
	return d
}

// beginDemo returns once the demo's first session is on its way.
func (w world) beginDemo() demo {
	w.T.Helper()
	w.Need("git")
	w.Setenv("TMPDIR", w.Mkdir("tmp"))
	w.Setenv("SOME_API_KEY", "secret")
	d := demo{world: w, Terminal: w.Terminal(140, 40, "demo", "--pace", "20ms")}
	w.Await("the demo's directory", func() bool {
		sessions, _ := filepath.Glob(w.Root + "/tmp/*/.muster/sessions/*")
		d.sandbox, _, _ = strings.Cut(strings.Join(sessions, ""), "/.muster")
		return d.sandbox != ""
	})
	return d
}

func (d demo) processes() []board.Process { return proc.Family("HOME="+d.sandbox, board.Process{}) }

// inside returns a rig whose commands go to the demo's home.
func (d demo) inside() world {
	r := *d.Rig
	r.Setenv(home.EnvHome, filepath.Join(d.sandbox, ".muster"))
	r.Dir = filepath.Join(d.sandbox, "shop")
	return world{&r}
}

func (d demo) leftovers() (files []string) {
	for _, dir := range []string{"tmp", "user", "project", "state"} {
		found, _ := filepath.Glob(filepath.Join(d.Root, dir, "*"))
		files = append(files, found...)
	}
	return files
}

func (d demo) expectNoTrace() {
	d.T.Helper()
	expect(d.world, "files", d.leftovers(), []string{d.Home.Config})
	expect(d.world, "processes", len(d.processes())+len(d.Processes()), 0)
}

func TestTheDemoTellsItsStory(t *testing.T) {
	d := newWorld(t).startDemo()
	w := d.inside()
	export := w.AwaitPhase("w1", board.PhaseDone)
	w.expectIn(w.Must("work", "show", "w1"), "merged into main", "failed with exit 1", "blocking")
	expect(w, "Runs", len(export.Runs), 5)
	w.expectIn(w.Read("lib/export.sh"), "gsub")
	w.Must("work", "merge", w.AwaitPhase("w2", board.PhaseAccepted).ID.String())

	expect(w, "queued behind the dialog", w.AwaitState("login-loop", board.StateNeedsInput).Queued, 2)
	expect(w, "plan", w.AwaitState("gift-cards", board.StateNeedsInput).Reason, board.ReasonApproach)
	expect(w, "question", w.AwaitState("old-orders", board.StateIdle).Reason, board.ReasonAsked)
	expect(w, "done", w.View("readme-typos").State, board.StateDone)

	d.Press("g")
	d.AwaitText("May I run sh test.sh?", "Press y")
	d.Press("y")
	w.expectIn(w.AwaitState("login-loop", board.StateIdle).Summary, "Ready to merge")
	w.Must("merge", "login-loop")
	w.Must("approve", "gift-cards")
	w.expectIn(w.AwaitState("gift-cards", board.StateIdle).Summary, "as planned")
	w.expectIn(w.turn("old-orders", "anything\nelse").Summary, "only a script")
	expect(w, "the shop's tests", w.Start(w.Program("sh", "test.sh")).Wait().Code, 0)

	stored, _ := filepath.Glob(filepath.Join(d.sandbox, ".muster", "env", "*"))
	env, err := os.ReadFile(stored[0])
	w.Check(err)
	expect(w, "the person's key is in a session", strings.Contains(string(env), "secret"), false)

	d.Press("q")
	d.AwaitText("Merged", "CSV export", "Daily total", "Time and tokens")
	expect(w, "exit", d.Exit(), 0)
	d.expectNoTrace()
	expect(w, "the terminal is as it was", d.Cooked(), true)
}

func TestTheDemoLeavesNothingHoweverItEnds(t *testing.T) {
	t.Parallel()
	signal := func(s syscall.Signal) func(demo) { return func(d demo) { d.Check(d.Cmd.Process.Signal(s)) } }
	for name, end := range map[string]func(demo){
		"ctrl+c": func(d demo) { d.Press("C-c") }, "hang-up": signal(syscall.SIGHUP), "kill -9": signal(syscall.SIGKILL),
	} {
		t.Run(name, func(t *testing.T) {
			d := newWorld(t).startDemo()
			expect(d.world, "it has processes", len(d.processes()) > 0, true)
			end(d)
			if d.Wait().Code < 0 {
				d.world.Await("the janitor", func() bool { return len(d.Processes()) == 0 })
			}
			d.expectNoTrace()
		})
	}
}

func TestTheDemoLeavesNothingIfItIsCutOffAsItStarts(t *testing.T) {
	d := newWorld(t).beginDemo()
	d.Terminal.Kill()
	d.world.Await("the janitor", func() bool { return len(d.Processes()) == 0 })
	d.expectNoTrace()
}

func TestTheDemoNeedsATerminal(t *testing.T) {
	w := newWorld(t)
	w.expectIn(w.fails(1, "demo"), "terminal")
	w.fails(2, "demo", "--pace", "-1s")
}
