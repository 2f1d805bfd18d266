package piped

import (
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestTheBoard(t *testing.T) {
	w := newWorld(t)
	w.Commit(".muster.toml", `setup = ["echo prepared"]`+"\n")
	w.Script(script.Turn{Match: "sixty", Run: "echo 60 > limit.txt", Reply: "Sixty now."})

	b := w.terminal()
	b.AwaitText("? help")
	b.AwaitGone("connecting")
	step(b, "nsixty\t ", "● "+far, "● claude", rig.Generic)
	step(b, "\t\t\x15"+w.Dir+"\t\t\t\t \r", "Accept these commands?", "$ echo prepared")
	step(b, "y", "IDLE", "Sixty now.", "The stand-in is ready.")

	step(b, " more\r", "queued for")
	w.AwaitDrained("v1", "sixty", "more")
	b.Press("Enter")
	b.AwaitGone("IDLE")
	b.Type("by hand\r")
	w.AwaitDrained("v1", "sixty", "more", "by hand")
	step(b, "\x11", "IDLE")

	step(b, "O", "open a pull request?")
	step(b, "\r", "opened "+pullURL)
	b.AwaitText("#12?") // the first look at it changes the row, which a merge must have seen
	step(b, "my", "merged far/sixty into main")
	rig.Expect(t, "what was merged", w.Read("limit.txt"), "60\n")

	// The board brings back a coordinator that died, and waits for one that was shut down.
	w.Kill(w.Status().CoordinatorPID)
	w.Must("rename", "v1", "revived")
	b.AwaitText("revived")
	w.Must("shutdown")
	b.AwaitText("shut down")
	w.Must("rename", "v1", "restarted")
	b.AwaitText("restarted")
	b.Type("q")
	rig.Expect(t, "exit code", b.Exit(), 0)
}

func TestTheBoardReadsTheMachine(t *testing.T) {
	w := newWorld(t)
	w.Commit("go.mod", "module api\n")
	w.Commit("zebra/stripes", "")
	w.Write("README", "Another project.\n")
	w.Git("config", "core.pager", "echo the machine chose this")
	w.Setenv("PAGER", "sed 's/^/paged: /'; read line </dev/tty")
	view := w.Idle(rig.Claude, "look around")
	w.Must("stop", view)
	w.AwaitState(view, board.StateStopped)

	for keys, texts := range map[string][]string{
		"":            {"The stand-in is ready."}, // the last screen
		"D":           {"M README", "+Another project."},
		"]]]":         {"look around", "confirmed"},
		"w\t\t\t\t ":  {"go test ./..."},
		"n\t \t\t/ze": {"zebra/"},
		"N":           {"No recent conversation is left to adopt."},
	} {
		b := w.terminal()
		b.AwaitText(far + "/")
		step(b, keys, texts...)
		if keys == "D" {
			step(b, "o", "paged: +Another project.")
		}
		b.Kill()
	}
}
