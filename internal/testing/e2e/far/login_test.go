package far

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/internal/testing/rig"
)

func TestNothingPromptsUntilSSHIsGivenTheTerminal(t *testing.T) {
	l := newLaptop(t)
	box := l.add("box")
	knownHosts, key := filepath.Join(box.line.Dir, "known_hosts"), filepath.Join(box.line.Dir, "key")
	l.Check(os.Remove(knownHosts))
	_, err := openSSH.MakeKey(key, "open sesame")
	l.Check(err)
	l.Setenv("DISPLAY", ":0")
	l.Setenv("SSH_ASKPASS_REQUIRE", "force")
	l.Setenv("SSH_ASKPASS", l.WriteProgram("askpass", "touch "+l.Scratch("asked")))

	list := l.terminal("ls")
	rig.Expect(t, "a list's exit code", list.Exit(), 0)
	list.AwaitText("box is left out", "muster machines login box")
	rig.Expect(t, "the state", l.state("box").State, "needs_host_key")
	rig.Expect(t, "a key was taken on trust, or a window opened", rig.Exists(knownHosts) || rig.Exists(l.Scratch("asked")), false)

	l.Setenv("SSH_ASKPASS_REQUIRE", "never")
	login := l.terminal("machines", "login", "box")
	login.AwaitText("fingerprint")
	login.Type("yes\r")
	login.AwaitText("passphrase")
	login.Type("open sesame\r")
	rig.Expect(t, "the login's exit code", login.Exit(), 0)
	rig.Expect(t, "the state after it", l.state("box").State, "up")

	box.line.Cut()
	l.Await("the need of a passphrase", func() bool { return l.state("box").State == "needs_passphrase" })
	l.fails(1, []string{"passphrase", "(unreachable)"}, "show", "box/v1")

	_, err = openSSH.MakeKey(filepath.Join(box.line.Dir, "host_key"), "")
	l.Check(err)
	changed := l.state("box")
	rig.Expect(t, "the state with another host key", changed.State, "needs_host_key")
	rig.ExpectIn(t, "ssh's words", changed.Words, "has changed")
	login = l.terminal("machines", "login", "box")
	rig.Expect(t, "a login with another host key", login.Exit(), 1)
}

func TestASilentMachineHoldsUpOneList(t *testing.T) {
	l := newLaptop(t)
	box, lab := l.add("box"), l.add("lab")
	box.Idle(rig.Generic)
	lab.Idle(rig.Generic)
	rig.Expect(t, "the list", ids(decode[[]row](l, "ls")), []string{"box/v1", "lab/v1"})
	following := l.Start(l.command("events", "--follow"))
	l.Await("both machines' events", func() bool {
		return strings.Contains(following.Stdout(), "box/v1") && strings.Contains(following.Stdout(), "lab/v1")
	})

	box.line.Stall()
	leftOut := func(args ...string) {
		result := l.run(args...)
		rig.Expect(t, "the exit code", result.Code, 0)
		rig.ExpectIn(t, "the warning", result.Stderr, "box is left out: box does not answer")
		rig.ExpectIn(t, "the list", result.Stdout, "lab")
	}
	leftOut("ls")
	following.Kill()
	box.line.Refuse()
	box.line.Restore()
	tried := box.line.Connections()
	leftOut("ls")
	leftOut("status")
	rig.Expect(t, "connections to a machine that is known to be silent", box.line.Connections(), tried)

	l.Await("the box to be back", func() bool { return l.state("box").State == "up" })
	rig.Expect(t, "the list after that", ids(decode[[]row](l, "ls")), []string{"box/v1", "lab/v1"})

	lab.line.Refuse()
	rig.ExpectIn(t, "the JSON of a failure", l.run("send", "lab/v1", "hello", "--json").Stdout, `"code":"unreachable"`)
	l.fails(1, []string{"lab does not answer", "(unreachable)"}, "ls", "--machine", "lab")
}
