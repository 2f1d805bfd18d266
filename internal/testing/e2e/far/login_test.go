package far

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"muster/internal/testing/rig"
)

func TestNothingPromptsUntilSSHIsGivenTheTerminal(t *testing.T) {
	l := newLaptop(t)
	box := l.add("box")
	knownHosts, key := filepath.Join(box.line.Dir, "known_hosts"), filepath.Join(box.line.Dir, "key")
	l.Check(os.Remove(knownHosts))
	l.configureSSH("Host *\nSessionType none\n")
	_, err := openSSH.MakeKey(key, "open sesame")
	l.Check(err)
	l.Setenv("DISPLAY", ":0")
	l.Setenv("SSH_ASKPASS_REQUIRE", "force")
	l.Setenv("SSH_ASKPASS", l.WriteProgram("askpass", "touch "+l.Scratch("asked")))

	show := l.terminal("show", "box/v1")
	rig.Expect(t, "a command's exit code", show.Exit(), 1)
	show.AwaitText("muster machines login box")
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

	// A refused login is tried again only after minutes, or after a wake.
	following := l.terminal("events", "--follow")
	following.AwaitText("box is left out", "passphrase")
	box.Idle(rig.Generic)
	_, err = openSSH.MakeKey(key, "")
	l.Check(err)
	tried := box.line.Connections()
	l.Check(following.Cmd.Process.Signal(syscall.SIGSTOP))
	l.Stays(5*time.Second, "no try during the sleep", func() bool { return box.line.Connections() == tried })
	l.Check(following.Cmd.Process.Signal(syscall.SIGCONT))
	following.AwaitText("box/v1")
	following.Kill()

	_, err = openSSH.MakeKey(filepath.Join(box.line.Dir, "host_key"), "")
	l.Check(err)
	box.line.Cut()
	l.Await("the other host key to be seen", func() bool { return l.state("box").State == "needs_host_key" })
	rig.ExpectIn(t, "ssh's words", l.state("box").Words, "has changed")
	login = l.terminal("machines", "login", "box")
	rig.Expect(t, "a login with another host key", login.Exit(), 1)
}

func TestASilentMachineHoldsUpOneList(t *testing.T) {
	l := newLaptop(t)
	box, lab := l.add("box"), l.add("lab")
	box.Idle(rig.Generic)
	lab.Idle(rig.Generic)
	l.must("pin", "box/v1", "lab/v1") // which has more time to connect than a list
	rig.Expect(t, "the list", ids(decode[[]row](l, "ls")), []string{"box/v1", "lab/v1"})
	following := l.Start(l.command("events", "--follow"))
	l.Await("both machines' events", func() bool {
		return strings.Contains(following.Stdout(), "box/v1") && strings.Contains(following.Stdout(), "lab/v1")
	})
	following.Kill()

	box.line.Stall()
	leftOut := func(args ...string) {
		result := l.run(args...)
		rig.Expect(t, "the exit code", result.Code, 0)
		rig.ExpectIn(t, "the warning", result.Stderr, "box is left out: box does not answer")
		rig.ExpectIn(t, "the list", result.Stdout, "lab")
	}
	leftOut("ls")
	box.line.Cut()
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

func TestThePersonsJumpHostAndSharedConnectionAreUsed(t *testing.T) {
	l := newLaptop(t)
	box, gate := l.add("box"), l.add("gate")
	l.Unset("machines.gate")
	l.configureSSH("Host box\nProxyJump gate\nControlPath " + l.Scratch("own") + "\n")
	l.fails(3, []string{"(not_found)"}, "show", "box/v1")
	l.fails(3, []string{"(not_found)"}, "show", "box/v1")
	rig.Expect(t, "connections through the jump host", gate.line.Connections(), 1)
	rig.Expect(t, "muster took the person's socket", rig.Exists(l.Scratch("own")), false)

	gate.line.Cut()
	l.Await("muster's shared connection to end", func() bool { left, _ := os.ReadDir(l.Home.Masters()); return len(left) == 0 })
	l.Start(l.program("ssh", "-M", "-N", "box"))
	l.Await("the person's shared connection", func() bool { return rig.Exists(l.Scratch("own")) })
	l.fails(3, []string{"(not_found)"}, "show", "box/v1")
	rig.Expect(t, "connections", box.line.Connections(), 2)
}
