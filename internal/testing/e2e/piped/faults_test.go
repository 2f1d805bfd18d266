package piped

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
)

// breakAt takes the line down for good once the machine says a text.
func (w *world) breakAt(text string) {
	var broken atomic.Bool
	w.tamper.Store(new(func(data []byte) []byte {
		if broken.Load() || bytes.Contains(data, []byte(text)) {
			broken.Store(true)
			return nil
		}
		return data
	}))
}

// replace changes what the machine says. Within a frame, the two texts must have one length.
func (w *world) replace(pairs ...string) {
	replacer := strings.NewReplacer(pairs...)
	w.tamper.Store(new(func(data []byte) []byte { return []byte(replacer.Replace(string(data))) }))
}

func (w *world) run(args ...string) rig.Result { return w.Start(w.plainClient(args...)).Wait() }

func TestACommandThatIsRunAgainAfterABreakAddsNothingTwice(t *testing.T) {
	w := newWorld(t)
	view := w.Idle(rig.Claude)
	sketch := w.Scratch("sketch")
	w.Check(os.WriteFile(sketch, []byte("a sketch"), 0o600))
	for _, c := range []struct {
		lost, id string
		args     []string
	}{
		{`"message":"m1"`, "far/m1", []string{"send", "far/v1", "go on"}},
		{`"snapshot"`, "far/m2", []string{"send", "far/v1", "go on", "--wait", "confirmed"}}, // after it was acknowledged
		{`"view":"v2"`, "far/v2", []string{"new", "--machine", far, "--", "cat"}},
		{`"item":"w1"`, "far/w1", []string{"work", "add", "Paint", "--machine", far, "--dir", w.Dir, "--attach", sketch}},
	} {
		w.breakAt(c.lost)
		broken := w.run(c.args...)
		rig.Expect(t, "the exit code without "+c.lost, broken.Code, 1)
		rig.ExpectIn(t, "the error", broken.Stderr, "(unreachable)")
		w.tamper.Store(nil)
		again := w.run(c.args...)
		rig.Expect(t, "the same command again", rig.Result{Code: again.Code, Stdout: again.Stdout}, rig.Result{Stdout: c.id + "\n"})
		rig.ExpectIn(t, "its warning", again.Stderr, "far already had this")
	}
	rig.Expect(t, "the same words, once they have been answered", w.run("send", "far/v1", "go on"), rig.Result{Stdout: "far/m3\n"})
	w.AwaitDrained(view, "go on", "go on", "go on")
	rig.Expect(t, "views", len(w.Views()), 2)
	rig.Expect(t, "items", len(rig.JSON[[]api.Item](w.Rig, "work", "ls")[0]), 1)
}

func TestWhatAMachineSaysIsOnlyText(t *testing.T) {
	w := newWorld(t)
	const hidden = "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
	view := w.Must("new", "--name", hidden, "--", "sh", "-c", "echo "+hidden+"; exec cat")
	w.AwaitScreen(view, hidden)
	w.AddItem(hidden)
	clipboard := `\u001b]52;c;?\u0007\u009b6nxxxxx`
	w.replace(hidden, clipboard, `"source":"user"`, `"source":"\b\b"`, "/muster.db", `/m\u009bdb`)
	for _, args := range [][]string{
		{"ls"}, {"ls", "--json"}, {"status", "--json"}, {"show", "far/v1"}, {"peek", "far/v1", "--ansi"}, {"events"}, {"digest"}, {"work", "ls"}, {"work", "show", "far/w1"}, {"pin", "far/v1"},
	} {
		result := w.run(args...)
		rig.Expect(t, fmt.Sprint("the exit code of ", args, result), result.Code, 0)
		rig.ExpectNotIn(t, fmt.Sprint(args), result.Stdout+result.Stderr, "\x1b", "\a", "\b", "\u009b", hidden)
	}

	w.replace(`"views":[`, `"vie_s":[`)
	for _, args := range [][]string{{"show", "far/v1"}, {"wait", "far/v1", "--state", "idle"}} {
		result := w.run(args...)
		rig.Expect(t, fmt.Sprint("the exit code of ", args, " with no view in the answer"), result.Code, 1)
		rig.ExpectNotIn(t, "the error", result.Stderr, "goroutine")
	}
}

func TestTheGreetingSaysWhichSideIsTooOld(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct{ said, instead, state, advice string }{
		{`"oldest":1`, `"oldest":2`, "needs_upgrade_here", "upgrade this one"},
		{`"version":1,"oldest"`, `"version":0,"oldest"`, "needs_upgrade_there", "muster machines install far"},
		{`{"version":1,"oldest"`, `{"version":7,"unheard_of":true,"oldest"`, "up", ""},
		{`{"version":1,"oldest"`, `[`, "silent", "its greeting makes no sense"},
		{"muster-relay ", strings.Repeat("chatter\n", 1<<18), "silent", "prints without end"},
	} {
		w.replace(c.said, c.instead)
		rig.ExpectIn(t, "the machines", w.run("machines").Stdout, "  "+c.state+" ", c.advice)
	}
	w.replace(`"file",`, "")
	rig.ExpectIn(t, "a request that it cannot serve", w.run("work", "add", "Paint", "--machine", far, "--attach", w.own.Config).Stderr, "muster machines install far")
}

func TestASilentMachineIsWaitedForOnlyOnce(t *testing.T) {
	w := newWorld(t)
	w.AwaitState(w.Must("new", "--name", "fix", "--", "cat"), board.StateIdle)
	rig.ExpectIn(t, "a list by a far name", w.run("ls", "far/fix").Stdout, "far/v1")
	rig.ExpectIn(t, "a file that is missing here", w.run("send", "far/v1", "--file", "nothing").Stderr, "muster: the attachment")

	config, err := os.ReadFile(w.own.Config)
	w.Check(err)
	tries := w.Scratch("tries")
	config = fmt.Appendf(config, "machines.mute.via = ['/bin/sh', '-c', 'echo >>%s; sleep 1.1']\n", tries)
	w.Check(os.WriteFile(w.own.Config, config, 0o600))
	pinned := w.run("pin", "mute/v1", "far/v1", "mute/v2")
	rig.Expect(t, "the exit code", pinned.Code, 1)
	rig.ExpectIn(t, "the row in reach", pinned.Stdout, "far/v1")
	first := w.run("wait", "mute/v1", "far/v1", "--any", "--state", "idle")
	rig.Expect(t, "the first of the others", rig.Result{Code: first.Code, Stdout: first.Stdout}, rig.Result{Stdout: "far/v1 idle\n"})
	rig.ExpectIn(t, "the warning", first.Stderr, "mute does not answer")
	tried, err := os.ReadFile(tries)
	w.Check(err)
	rig.Expect(t, "tries", len(tried), 1)
}

func TestAFetchTakesNoCommitOffThePersonsBranch(t *testing.T) {
	w := newWorld(t)
	w.Commit("mine.txt", "mine\n")
	view, clone := far+"/"+w.Must("new", "--", "cat"), w.Mkdir("clone")
	w.Git("clone", "--quiet", w.Dir, clone)
	w.Git("-C", clone, "switch", "--quiet", "--detach")
	fetch := func() string {
		cmd := w.plainClient("fetch", view)
		cmd.Dir = clone
		return w.Start(cmd).Wait().Stdout
	}
	rig.Expect(t, "the first fetch", fetch(), "main\n")
	w.Commit("more.txt", "more\n")
	rig.Expect(t, "a step forward", fetch(), "main\n")
	w.Git("reset", "--quiet", "--hard", "HEAD~2")
	rig.Expect(t, "a step back", fetch(), "far/main\n")
	rig.Expect(t, "main here", w.Git("-C", clone, "show", "main:mine.txt"), "mine")
}

func TestNothingWaitsForASilentMachineLongerThanItMust(t *testing.T) {
	w := newWorld(t)
	w.AwaitState(w.Must("new", "--", "cat"), board.StateIdle)
	config, err := os.ReadFile(w.own.Config)
	w.Check(err)
	// mute says nothing until the test ends it. Its script is its input, which it leaves unread.
	ended := w.Scratch("ended")
	config = fmt.Appendf(config, "machines.mute.via = ['/bin/sh', '-c', 'until test -e %s; do sleep 0.2; done; echo ended >&2']\n", ended)
	w.Check(os.WriteFile(w.own.Config, config, 0o600))
	rig.Expect(t, "a view here", w.run("new", "--name", "mine", "--dir", "/", "--", "cat").Stdout, "v1\n")
	t.Cleanup(func() { w.run("stop", "mine") })

	hurried := w.Start(w.plainClient("ask", "mute/v1", "well?", "--timeout", "1s"))
	sending := w.Start(w.plainClient("send", "mute/fix", "hello", "--also", "far/v1", "--also", "mine", "--also", "v1"))
	w.AwaitScreen("v1", "hello")
	w.Await("the follow-up here", func() bool { return strings.Contains(w.run("queue", "mine", "--all").Stdout, "hello") })
	for _, view := range []string{"v1", "far/v1"} {
		rig.Expect(t, "the first of two", w.run("wait", "mute/v1", view, "--any", "--state", "idle"), rig.Result{Stdout: view + " idle\n"})
	}
	rig.Expect(t, "a short timeout", hurried.Wait(), rig.Result{Code: 1, Stderr: "muster: mute does not answer: gave up after 3s (unreachable)\n"})
	w.Check(os.WriteFile(ended, nil, 0o600))
	rig.Expect(t, "the send", sending.Wait(), rig.Result{Code: 1, Stdout: "far/m1\nm1\n", Stderr: "muster: mute does not answer: ended (unreachable)\n"})
}
