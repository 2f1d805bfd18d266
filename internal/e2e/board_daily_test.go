package e2e

import (
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/vt"
	"muster/internal/rig"
	"muster/internal/rig/script"
)

func TestBoardActsOnSeveralRows(t *testing.T) {
	r := parallelRig(t)
	one, two, three := r.Idle(rig.Generic, "--name", "one"), r.Idle(rig.Generic, "--name", "two"), r.Idle(rig.Generic, "--name", "three")
	b := openBoard(r, 80, 24, "IDLE 3")
	step(b, "vjv rebase", "Follow-up to 2 rows", "one, three")
	b.Press("Enter")
	drains(r, one, "rebase")
	drains(r, three, "rebase")
	expect(r, "prompts of the row left out", len(r.Prompts(two)), 0)

	b.AwaitText("IDLE 3")
	step(b, "Vd", "DONE 3")
	step(b, "Vx", "Archive 3 rows?", "two: The agent")
	step(b, "y", "No sessions yet")
	step(b, "A", "ARCHIVED 3")
	step(b, "vvx", "ARCHIVED 1")
	step(b, "A", "DONE 2")
	expect(r, "the third is archived", r.View(three).Archived, true)
}

func TestBoardGroupsByRepositoryAndRemembersChoices(t *testing.T) {
	r := parallelRig(t)
	web := r.Mkdir("web/client")
	r.Idle(rig.Generic, "--name", "here")
	b := openBoard(r, 160, 30, "IDLE 1")
	step(b, "n", "● claude")
	step(b, "\t\t\x15"+web+"\tthere\topus-x\r", "IDLE 2")
	step(b, "o", "web/client 1", "project 1")
	r.Must("archive", "there")
	b.Type("q")
	expect(r, "exit code", b.Exit(), 0)

	b = openBoard(r, 160, 30, "project 1")
	step(b, "n", "● claude", "Model         opus-x")
	step(b, "\t\t\x15/", "web/client")
	b.Press("Right", "Enter")
	b.AwaitText("web/client 1")
	v := r.View("v3")
	expect(r, "the new view", []string{v.Dir, v.Model}, []string{web, "opus-x"})
}

func TestBoardOpensAShellInTheRowsDirectory(t *testing.T) {
	r := parallelRig(t)
	r.Idle(rig.Generic, "--dir", r.Mkdir("else where"))
	b := openBoard(r, 200, 24, "IDLE")
	step(b, "t", "A shell in")
	step(b, `echo "[${PWD##*/}]"`+"\r", "[else where]")
	step(b, "exit 3\r", "? help")
	step(b, "p", "★")
}

func TestBoardHopsToTheSessionsThatNeedThePerson(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Match: "one", Permission: "make one"}, script.Turn{Match: "two", Permission: "make two"})
	calm := r.Idle(rig.Claude, "--name", "calm")
	b := openBoard(r, 80, 24, "▸○ calm")
	first, second := r.Must("new", "--agent", rig.Claude, "one"), r.Must("new", "--agent", rig.Claude, "two")
	b.AwaitText("2 need you")
	step(b, "\r", "stand-in 80x24")
	step(b, "\x1d", "run make one?")
	b.AwaitGone("Sessions")
	b.Press("Enter")
	r.AwaitState(first, board.StateIdle)
	step(b, "\x1b[93;5u", "run make two?") // ctrl+] as the kitty protocol has it
	b.AwaitGone("Sessions")
	step(b, "\x1d", "? help", "nothing else needs you")
	expectNo(r, second, script.Approved)
	expect(r, "the key reached a session", strings.Contains(r.Received(calm), "\x1d"), false)
}

func TestBoardReportsItsStateAndRings(t *testing.T) {
	r := parallelRig(t)
	r.Set("notify.terminal", "osc")
	view := heldInTurn(r, "job")
	b := r.TerminalFor(r.Command(), 60, 15, func(screen *vt.Terminal) { _, _ = screen.Write([]byte("\x1b]2;mine\a")) })
	says := func(title string, sequences ...string) {
		b.Await("the title "+title, func(screen *vt.Terminal) bool { return screen.Title() == title })
		for _, sequence := range sequences {
			r.Await("the sequence "+sequence, func() bool { return strings.Contains(b.Output(), "\x1b]"+sequence) })
		}
	}
	says("muster: 1 working", "7501;state=working")
	r.Release("go")
	says("muster", "7501;state=idle", "9;muster: job: "+script.DefaultReply)
	b.AwaitText("•")
	b.Type("z")
	r.AwaitView(view, "read", func(v api.View) bool { return !v.Unread })
	r.Must("send", view, "risky")
	says("muster: 1 needs you", "7501;state=blocked:msg=MSBuZWVkcyB5b3U")
	b.Type("q")
	says("mine", "7501;state=clear")
}

func TestBoardTakesThePersonsKeysAndTheme(t *testing.T) {
	r := parallelRig(t)
	r.Idle(rig.Generic)
	r.Set("board.theme", "light")
	r.Set("keys.view.done", []string{"ctrl+x"})
	b := r.TerminalFor(r.Command(), 160, 24, func(screen *vt.Terminal) { screen.SetColors("rgb:ffff/ffff/ffff", "rgb:0000/0000/0000") })
	b.AwaitText("ctrl+x done")
	step(b, "dp", "★", "IDLE")
	step(b, "\x18", "DONE")
	b.Await("the light accent", func(screen *vt.Terminal) bool { return strings.Contains(screen.Styled()[0], "38;5;55") })

	for key, mistake := range map[string]string{"keys.view.pin": `"j" is also the key of keys.list.down`, "keys.view.pinn": `unknown action; did you mean "pin"?`} {
		r.Set(key, []string{"j"})
		b := r.Terminal(300, 24)
		expect(r, "it opened", b.Exit() == 0, false)
		expectIn(r, "the mistake", b.Output(), "config.toml:6: "+key+": "+mistake)
		r.Unset(key)
	}
}

func TestBoardSuspends(t *testing.T) {
	r := parallelRig(t)
	r.Idle(rig.Generic)
	b := r.TerminalFor(r.Program("sh", "-i"), 80, 24)
	step(b, "muster\r", "IDLE")
	step(b, "\x1a", "Stopped")
	expect(r, "modes", b.Modes(), vt.Modes{})
	step(b, "echo $((6*7))x\r", "42x")
	step(b, "fg; echo \"status $?\"\r", "IDLE")
	step(b, "p", "★")
	step(b, "q", "status 0")
	b.Type("exit\r")
	expect(r, "exit code", b.Exit(), 0)
}
