package daily

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

const picture = "\x89PNG\r\n\x1a\npixels"

func (w world) contents(f board.File) string {
	w.T.Helper()
	data, err := os.ReadFile(f.Path)
	w.Check(err)
	return string(data)
}

func (w world) folders(dir string) int {
	entries, _ := os.ReadDir(dir)
	return len(entries)
}

func TestAFileLastsAsLongAsItsMessage(t *testing.T) {
	w := newWorld(t)
	w.Script(rig.Held("first", script.Turn{Match: "Read this"}))
	notes := w.Write("notes.txt", "one")
	view := w.Must("new", "--agent", rig.Generic, "Read this", "--file", "notes.txt")
	w.AwaitState(view, board.StateWorking)

	shot := w.Write("it's $(a) shot", picture)
	send := []string{"send", view, "Compare them", "--id", "k", "--file", shot, "--file", w.Write("other/notes.txt", "two")}
	second := w.Must(send...)
	expect(w, "the same again", w.Must(send...), second)
	w.Write("other/notes.txt", "owt")
	w.expectIn(w.Run(send...).Stderr, "was not sent", "other files")
	alone := w.Must("send", view, "--file", notes)
	w.Must("queue", "edit", alone, "")
	w.expectIn(w.Must("queue", view), "[it's $(a) shot] [notes.txt] Compare them")

	w.expectIn(w.refused(board.Invalid, "send", view, "x", "--file", notes, "--file", "missing.png"), "missing.png", "does not exist")
	w.expectIn(w.refused(board.Invalid, "new", "--agent", rig.Generic, "--file", w.Dir), "is not a file")
	w.expectIn(w.refused(board.TooLarge, "send", view, "--file", w.Write("large", strings.Repeat("x", board.MaxAttachmentBytes+1))), "10 MiB")
	w.refused(board.TooLarge, append([]string{"send", view}, slices.Repeat([]string{"--file", notes}, board.MaxAttachments+1)...)...)
	w.refused(board.NotFound, "send", "v9", "--file", notes)
	w.expectIn(w.fails(2, "send", view), "TEXT is missing")
	expect(w, "folders of files", w.folders(w.Home.Files()), 3)

	w.Check(os.Remove(shot))
	w.Write("notes.txt", "changed")
	w.Kill(w.Status().CoordinatorPID)
	w.Must("queue", "edit", alone, "And this")
	w.Release("first")
	queue := w.Queue(view)
	first, pair, last := queue[0].Files[0], queue[1].Files, queue[2].Files[0]
	w.AwaitDrained(view, "Read this "+first.Path, "Compare them "+pair[0].Path+" "+pair[1].Path, "And this "+last.Path)
	expect(w, "the stage", w.Message(view, second).Stage, board.Confirmed)
	expect(w, "the picture", pair[0], board.File{
		Name: filepath.Base(shot), Path: filepath.Dir(pair[0].Path) + "/1-it-s-a-shot.png", Size: int64(len(picture)), Image: "image/png",
		SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(picture))),
	})
	expect(w, "the copies", []string{w.contents(pair[0]), w.contents(pair[1]), w.contents(last)}, []string{picture, "two", "one"})

	w.Must("archive", view)
	w.AwaitState(view, board.StateStopped)
	w.Must("prune", "--older-than", "0s", "--yes")
	expect(w, "folders after the pruning", w.folders(w.Home.Files()), 0)
}
