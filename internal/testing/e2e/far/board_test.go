package far

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// step types keys, and waits for what they lead to.
func step(terminal *rig.Terminal, keys string, texts ...string) {
	terminal.Type(keys)
	terminal.AwaitText(texts...)
}

// openBoard returns once every machine has answered.
func (l *laptop) openBoard() *rig.Terminal {
	b := l.terminal()
	b.AwaitText("? help")
	b.AwaitGone("connecting")
	return b
}

func TestTheMainJobThroughTheBoard(t *testing.T) {
	l := newLaptop(t)
	box := l.add("box")
	box.Script(script.Turn{Match: "risky", Hold: "go", Permission: "npm test"})
	l.Set("notify.command", []string{"/bin/sh", "-c", `echo "$MUSTER_SUBJECT $MUSTER_OCCASION $MUSTER_DIALOG_VIEW $MUSTER_DIALOG" >>` + l.Scratch("notified")})
	b, second := l.openBoard(), l.openBoard()

	step(b, "nsomething risky\t ", "● box", "● claude")
	step(b, "\t\t\x15"+box.Dir+"\r", "box/something-risky", "npm test", "Do you want")
	l.Await("the notification", func() bool { return rig.Exists(l.Scratch("notified")) })
	second.AwaitText("1 needs you")
	step(b, " one\r", "queued for box/")
	step(b, " two\r", "+2")
	step(b, "y", "answered box/something-risky")
	b.AwaitGone("needs you")
	box.Release("go")
	box.AwaitDrained("v1", "something risky", "one", "two")
	rig.Expect(t, "notifications of the dialog, with two boards open", strings.Count(l.ReadRoot("notified"), "box/v1 needs_you box/v1 v1.1.1"), 1)
	second.Kill()

	// An attached terminal comes back, without what was typed meanwhile.
	b.AwaitText("IDLE")
	b.Press("Enter")
	b.AwaitGone("IDLE")
	b.Type("by hand\r")
	box.AwaitDrained("v1", "something risky", "one", "two", "by hand")
	box.line.Refuse()
	b.AwaitText("box is out of reach")
	step(b, "lost\r", "What you typed was dropped")
	box.Converse("v1", "while it was away")
	box.line.Restore()
	b.AwaitText("while it was away")
	b.AwaitGone("out of reach")
	b.Type("again\r")
	prompts := []string{"something risky", "one", "two", "by hand", "while it was away", "again"}
	box.AwaitDrained("v1", prompts...)
	box.line.Refuse()
	b.AwaitText("box is out of reach")
	step(b, "\x11", "box is silent", "box/something-risky")
	step(b, " kept\r", "your text is kept as a draft")
	box.line.Restore()
	b.Type("C")
	b.AwaitGone("silent")
	step(b, " \r", "queued for box/")

	// A follow-up arrives, and its board is killed before the answer does.
	box.line.Stall()
	b.Type(" in doubt\r")
	l.Await("the follow-up to be on its way", func() bool {
		ids, _ := filepath.Glob(filepath.Join(l.Home.Machine("box"), "unanswered", "*")) // the pattern is well formed
		return len(ids) > 0 && strings.Contains(l.ReadRoot(strings.TrimPrefix(l.Home.Dir, l.Root)+"/board.json"), `"text":"in doubt","key"`)
	})
	b.Kill()
	box.line.Restore()
	b = l.openBoard()
	step(b, " ", "cannot arrive twice")
	step(b, "\r", "queued for box/")
	box.AwaitDrained("v1", append(prompts, "kept", "in doubt")...)

	// Its shell is there, and cannot ask for this terminal's clipboard.
	b.Type("t")
	b.AwaitGone("? help")
	step(b, `printf '\033]52;c;?\a'; echo "in $PWD."`+"\r", "in "+box.Dir+".")
	rig.ExpectNotIn(t, "what the terminal got", b.Output(), "\x1b]52;")
	step(b, "exit\r", "1 of 1")
	box.AwaitView("v2", "archived", func(v api.View) bool { return v.Archived })
	step(b, "Sby hand", "box/v1 something-risky", "1 hit")
	step(b, "\r", "▏by hand")
	b.AwaitGone("Search conversations")
	step(b, "d", "DONE")
	box.AwaitState("v1", board.StateDone)
	b.Type("q")
	rig.Expect(t, "the exit code", b.Exit(), 0)
}

func TestAWorkItemToItsMergeThroughTheBoard(t *testing.T) {
	l := newLaptop(t)
	box := l.add("box")
	box.Script(rig.When("seventy", rig.Implements("echo 70 > limit.txt")), rig.Implements("echo 60 > limit.txt"), rig.Reviews())
	l.Check(os.Remove(filepath.Join(box.line.Dir, "known_hosts")))
	b := l.openBoard()
	b.AwaitText("box has a host key that ssh does not know")
	step(b, "C", "fingerprint")
	step(b, "yes\r", "? help")
	b.AwaitGone("host key")
	b.AwaitGone("connecting")

	step(b, "wRaise the limit\t\t\ttest -s limit.txt\t ", "● box")
	step(b, "\t\x15"+box.Dir+"\x13", "box/w1 Raise the limit", "◆")
	step(b, "D", "+60")
	step(b, "njjc", "Comment on limit.txt:1")
	step(b, "make it seventy\rS", "Send box/w1 Raise the limit back?")
	step(b, "y", "+70")
	box.AwaitPhase("w1", board.PhaseAccepted)
	step(b, "V", "✓ read")
	step(b, ".", "Nothing is new since you read it.")
	step(b, "[[U", "box/w1 Raise the limit is up to date with main", "◆ accepted")
	step(b, "B", "Import issues into "+box.Dir+" on box")
	b.Press("Escape")
	b.AwaitGone("Import issues")
	step(b, "T", "Ready to merge", "box/w1")
	step(b, "m", "Merge box/w1 Raise the limit into main?")
	step(b, "y", "merged box/w1")
	rig.Expect(t, "what was merged", box.Read("limit.txt"), "70\n")
}

// Nothing tells either side of a stall, so the keys are already on their way when it is noticed.
func TestKeysTypedIntoAStalledLinkNeverArrive(t *testing.T) {
	l := newLaptop(t)
	box := l.add("box")
	box.Idle(rig.Claude, "first")
	typist, leaver := l.terminal("attach", "box/v1"), l.terminal("attach", "box/v1")
	typist.AwaitText(script.DefaultReply)
	leaver.AwaitText(script.DefaultReply)
	box.Await("the host to record them", func() bool { return box.attached("v1") })

	box.line.Stall()
	typist.Type("late\r")
	leaver.Type("\x11")
	rig.Expect(t, "the exit code of a detach", leaver.Exit(), 0)
	typist.AwaitText("What you typed was dropped")
	box.Await("the host to give both up, since nobody is told of a session that is attached", func() bool { return !box.attached("v1") })
	box.line.Restore()
	typist.AwaitGone("out of reach")
	typist.AwaitText(script.DefaultReply)
	typist.Type("in time\r")
	box.AwaitDrained("v1", "first", "in time")
}
