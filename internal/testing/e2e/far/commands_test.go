package far

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// The login here prints, reads its input and has a banner, and the person's ssh would send and forward all that it can.
func TestSessionsOnAnotherMachine(t *testing.T) {
	l := newLaptop(t)
	l.runAgent()
	box := l.add("box", "AcceptEnv *", "Banner "+l.Write("banner", "Keep out\n"))
	box.Setenv("OF_THE_BOX", "yes")
	box.writeProfile(`echo Welcome; printf 'no newline'; echo warning >&2; read line; printf %s "$SSH_AUTH_SOCK$LAPTOP_SECRET" > ~/got`)
	l.configureSSH("Host *\nSendEnv LAPTOP_* *_TOKEN\nForwardAgent yes\nRequestTTY force\nRemoteCommand false\nStdinNull yes\nSessionType none\nForkAfterAuthentication yes\n")
	l.Setenv("LAPTOP_SECRET", "hunter2")
	l.Setenv("OTHER_SECRET", "hunter2")
	odd := filepath.Join(box.UserHome, `it's $(a) "dir"`)
	l.Check(os.Mkdir(odd, 0o700))

	rig.Expect(t, "what the laptop sees of the box", l.Start(l.program("ls", "-A", box.Root)).Wait().Stdout, "")
	here := l.Idle(rig.Generic)
	l.must("show", here)
	l.must("__complete", "show", "box/")
	l.must("__complete", "show", "--machine", "box", "")
	rig.Expect(t, "connections for local ids and completion", box.line.Connections(), 0)

	made := l.Start(l.program("sh", "-c", `umask 077; ulimit -n 99; exec muster "$@"`, "sh", "new", "--machine", "box", "--name", "env", "--dir", "~/"+filepath.Base(odd), "--",
		"sh", "-c", "{ env; ulimit -n; } > seen; echo written; exec cat")).Wait()
	rig.Expect(t, "the new view: "+made.String(), made.Stdout, "box/v1\n")
	box.AwaitScreen("v1", "written")
	seen, err := os.ReadFile(filepath.Join(odd, "seen"))
	l.Check(err)
	rig.ExpectIn(t, "the session's environment", string(seen), "OF_THE_BOX=yes", "HOME="+box.UserHome)
	rig.ExpectNotIn(t, "the session's environment", string(seen), "hunter2", l.Root, "\n99\n", "MUSTER_SCRIPT")

	rig.Expect(t, "the agent's view", l.must("new", "--machine", "box", "--dir", box.Dir, "--agent", rig.Claude, "--name", "fix"), "box/v2")
	sent := decode[[]row](l, "send", "box/fix", "first", "--also", here, "--wait", "confirmed")
	rig.Expect(t, "the messages", []string{sent[0].ID, sent[0].View, sent[1].ID, sent[1].View}, []string{"box/m1", "box/v2", "m1", here})
	box.AwaitDrained("v2", "first")
	l.AwaitDrained(here, "first")

	views := decode[[]row](l, "ls")
	rig.Expect(t, "the list", ids(views), []string{here, "box/v1", "box/v2"})
	rig.Expect(t, "their machines", []string{views[0].Machine, views[1].Machine}, []string{"", "box"})
	rig.Expect(t, "the box's list", ids(decode[[]row](l, "ls", "--machine", "box", "fix")), []string{"box/v2"})
	rig.Expect(t, "this machine's list", ids(decode[[]row](l, "ls", "--machine", "local")), []string{here})
	rig.Expect(t, "rows of both", ids(decode[[]row](l, "pin", "box/v2", here)), []string{"box/v2", here})
	rig.Expect(t, "a wait for both", ids(decode[[]row](l, "wait", "box/fix", here, "--state", "idle")), []string{"box/v2", here})
	rig.Expect(t, "a wait for either", ids(decode[[]row](l, "wait", "box/fix", here, "--any", "--state", "idle")), []string{here})
	rig.ExpectIn(t, "the digest", l.must("digest", "--json"), `"id":"box/v2"`, `"id":"v1"`)
	rig.ExpectIn(t, "the events", l.must("events", "--json"), `"subject":"box/v2"`, `"message":"box/m1"`, `"subject":"v1"`)
	box.Await("the index", func() bool { return strings.Contains(l.must("search", "first", "--json"), `"subject":"box/v2"`) })
	rig.ExpectIn(t, "the status", l.must("status"), "on box", "2 views")
	l.fails(3, []string{"on box", "(not_found)"}, "show", "box/v9")
	l.fails(3, []string{`no machine is called "lab"`}, "ls", "--machine", "lab")

	l.must("rename", here, "box/fix")
	rig.Expect(t, "a name that a view here has", decode[row](l, "show", "box/fix").ID, here)

	terminal := l.terminal("attach", "box/v2")
	terminal.AwaitText(script.DefaultReply)
	terminal.Type("by hand\r")
	box.AwaitDrained("v2", "first", "by hand")
	terminal.Press("C-q")
	terminal.AwaitText("[detached from box/v2]")
	rig.ExpectIn(t, "an answer", l.must("ask", "box/v2", "And now?", "--json"), `{"view":"box/v2","message":"box/m2"`, script.DefaultReply)

	terminal = l.terminal("shell", "box/env")
	box.Await("the shell", func() bool { return len(box.Views()) == 3 })
	terminal.AwaitText("$")
	terminal.Type("echo in $PWD; exit\r")
	rig.Expect(t, "the shell's exit code", terminal.Exit(), 0)
	rig.ExpectIn(t, "the shell's screen", terminal.Output(), "in "+odd)
	box.Await("the shell is archived", func() bool { return box.View("v3").Archived })

	inside := l.Must("new", "--", "sh", "-c", `muster send box/v2 no; env -u MUSTER_VIEW -u MUSTER_INSTANCE muster stop box/v2; muster ls; echo finished; exec cat`)
	screen := l.AwaitScreen(inside, "finished")
	rig.Expect(t, "refusals in a session", strings.Count(screen, "cannot reach another machine (forbidden)"), 2)
	rig.ExpectNotIn(t, "a session's list", screen, "box/v")
	rig.Expect(t, "connections for all of that", box.line.Connections(), 1)

	rig.Expect(t, "what a login got", box.ReadRoot("user/got"), "")
	l.Start(l.program("ssh", "-T", "-o", "RemoteCommand=none", "-o", "SessionType=default", "-o", "ForkAfterAuthentication=no", "box", "sh -l")).Wait()
	rig.ExpectIn(t, "what one gets from the person's own ssh", box.ReadRoot("user/got"), "/agent.", "hunter2")
}

// runAgent gives ssh something to forward: a key agent that has no keys.
func (l *laptop) runAgent() {
	listener, err := net.Listen("unix", l.Scratch("agent"))
	l.Check(err)
	l.T.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	l.configureSSH("IdentityAgent " + l.Scratch("agent") + "\n")
}

func TestAnItemOnAnotherMachineGoesToItsMerge(t *testing.T) {
	l := newLaptop(t)
	box := l.add("box")
	box.Script(rig.Implements("echo blue > colour.txt"), rig.Reviews())
	l.Check(os.WriteFile(filepath.Join(l.UserHome, "a sketch.txt"), []byte("only on the laptop"), 0o600))
	l.Git("clone", "--quiet", box.Dir, l.Dir)

	l.fails(3, []string{"does not exist"}, "work", "add", "Paint", "--machine", "box", "--dir", box.Dir, "--attach", box.Write("theirs", "not a file here"))
	l.Check(os.Remove(filepath.Join(box.Dir, "theirs")))
	item := l.must("work", "add", "Paint", "--machine", "box", "--dir", box.Dir, "--check", "test -f colour.txt", "--attach", "~/a sketch.txt", "--approve")
	rig.Expect(t, "the item", item, "box/w1")
	carried, err := os.ReadFile(box.Item("w1").Attachments[0])
	l.Check(err)
	rig.Expect(t, "the attachment", string(carried), "only on the laptop")

	box.line.Refuse() // the laptop is shut
	accepted := box.AwaitPhase("w1", board.PhaseAccepted)
	box.line.Restore()
	shown := decode[row](l, "work", "wait", item, "--phase", "accepted")
	rig.Expect(t, "its ids", []string{shown.ID, shown.Machine, shown.Runs[0].ID, shown.Runs[0].View}, []string{item, "box", "box/r1", "box/v1"})
	rig.Expect(t, "its Run's item", decode[row](l, "show", "box/v1").WorkItem, item)
	rig.ExpectIn(t, "the brief", l.must("work", "brief", "box/r1"), "Paint")
	rig.ExpectIn(t, "the diff", l.must("work", "diff", item), "+blue")

	l.fails(3, []string{"box/w1 is on box, but this command acts on this machine"}, "work", "add", "Next", "--after", item)
	rig.Expect(t, "what the next comes after", decode[row](l, "work", "add", "Next", "--machine", "box", "--dir", box.Dir, "--after", item).After, []string{item})

	rig.Expect(t, "the fetched branch", l.must("fetch", item), accepted.Branch)
	rig.Expect(t, "its commit", l.Git("rev-parse", accepted.Branch), accepted.Commit)
	l.Git("switch", "--quiet", accepted.Branch)
	l.Commit("mine.txt", "mine\n")
	l.Git("switch", "--quiet", "main")
	rig.Expect(t, "fetched beside the person's commit", l.must("fetch", item), "box/"+accepted.Branch)
	rig.Expect(t, "that commit", l.Git("show", accepted.Branch+":mine.txt"), "mine")

	rig.ExpectIn(t, "the merge", l.must("work", "merge", item), "box/w1 is done")
	rig.Expect(t, "what was merged", box.Read("colour.txt"), "blue\n")

	// A view in the far checkout is on main, which must not move the person's own.
	view, before := l.must("new", "--machine", "box", "--dir", box.Dir, "--", "cat"), l.Git("rev-parse", "main")
	l.Git("switch", "--quiet", "--detach")
	rig.Expect(t, "the view's branch", l.must("fetch", view), "box/main")
	rig.Expect(t, "main here", l.Git("rev-parse", "main"), before)
	rig.Expect(t, "main there", l.Git("show", "box/main:colour.txt"), "blue")
}
