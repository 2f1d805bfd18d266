package piped

import (
	"os"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
)

func TestFilesAreCarriedOver(t *testing.T) {
	const picture = "\x89PNG\r\n\x1a\npixels"
	w := newWorld(t)
	shot := w.Scratch("client/a shot.png")
	w.Check(os.WriteFile(shot, []byte(picture), 0o600))
	// Only the client can see this one, so the machine could not have read it for itself.
	private := w.client("new", "--agent", rig.Generic, "Look", "--file", w.Dir+"/private.txt")
	private.Args = append(private.Args[:len(w.blind):len(w.blind)], append([]string{"sh", "-c", `echo mine >"$0"; exec "$@"`, w.Dir + "/private.txt"}, private.Args[len(w.blind):]...)...)
	view := w.saysAs(private, far+"/v1", "new")
	w.AwaitStage(view, "m1", board.Confirmed)

	// A draft keeps its files from one board to the next, whatever becomes of the originals.
	w.WriteProgram("tools/xclip", `printf 'GIF89a copied'`)
	open := func() *rig.Terminal {
		cmd := w.plainClient()
		cmd.Env = append(cmd.Env, "PATH="+w.Scratch("tools")+":"+os.Getenv("PATH"))
		b := w.TerminalFor(cmd, 80, 24)
		b.AwaitText("IDLE", far+"/look")
		return b
	}
	b := open()
	b.Paste(strings.ReplaceAll(shot, " ", `\ `) + " ")
	step(b, "\x16Compare", "⟦a shot.png #", "⟦clipboard.gif #", "Compare")
	b.Press("Escape")
	b.AwaitGone("Follow-up to")
	b.Type("q")
	b.Exit()
	w.Check(os.Remove(shot))
	step(open(), " \r", "queued for")
	sent := w.AwaitStage(view, "m2", board.Confirmed)

	var got []string
	for _, f := range append(w.Message(view, "m1").Files, sent.Files...) {
		data, err := os.ReadFile(f.Path)
		w.Check(err)
		rig.ExpectIn(t, "where it is", f.Path, w.Home.Files())
		got = append(got, f.Name, string(data))
	}
	rig.Expect(t, "the files", got, []string{"private.txt", "mine\n", "a shot.png", picture, "clipboard.gif", "GIF89a copied"})
	rig.Expect(t, "the prompt", w.Prompts(view)[1:], []string{"Compare " + sent.Files[0].Path + " " + sent.Files[1].Path})
	w.Await("the draft's copies are gone", func() bool { left, _ := os.ReadDir(w.own.Drafts()); return len(left) == 0 })
}
