package tui

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/internal/home"
)

func TestADroppedFileIsKnownHoweverTheTerminalWritesIt(t *testing.T) {
	dir := t.TempDir()
	term := &realTerminal{home: home.At(filepath.Join(dir, "home"))}
	for name, data := range map[string]string{"it's a shot.png": "\x89PNG\r\n\x1a\n", "b.txt": "b", "repo/main.go": "go", "repo/logo": "GIF89a"} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(data), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	shot, both := []string{"it's a shot.png"}, []string{"it's a shot.png", "b.txt"}
	for paste, want := range map[string][]string{
		dir + "/it's a shot.png":                                             shot,
		dir + `/it\'s\ a\ shot.png `:                                         shot,
		`'` + dir + `/it'\''s a shot.png' `:                                  shot,
		`"` + dir + `/it's a shot.png" ` + dir + "/b.txt":                    both,
		"file://" + dir + "/it's%20a%20shot.png\r\nfile://" + dir + "/b.txt": both,
		"file://localhost" + dir + "/b.txt":                                  {"b.txt"},
		dir + "/repo/logo":                                                   {"logo"},
		dir + "/repo/main.go":                                                nil, // the agent has it, and may be meant to change it
		dir + "/b.txt is wrong":                                              nil,
		dir + "/b.txt " + dir + "/missing":                                   nil,
		`'` + dir + "/b.txt":                                                 nil,
		dir:                                                                  nil,
		"/dev/zero":                                                          nil,
		"/compact":                                                           nil,
	} {
		files, err := term.CopyDropped(droppedPaths(paste), dir+"/repo")
		var got []string
		for _, f := range files {
			if _, labelled := splitFiles(f.label()); len(labelled) == 1 && labelled[0] == f {
				_, err = os.Stat(term.PathOf(f))
				got = append(got, f.name)
			}
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %q, %v; want %q", paste, got, err, want)
		}
	}
}

func TestAPictureStaysWithItsText(t *testing.T) {
	picture := []string{"/drafts/clipboard.png"}
	play(t, 80, 24, busyDay, func(h *harness) {
		h.pick(working)
		h.press("space")
		h.write("compare ")
		release := h.hold()
		h.press("ctrl+v")
		h.write("with this")
		release()
		h.press("esc space")
		h.see("compare ⟦clipboard.png #abcdef⟧ with this")
		h.press("enter")
		h.wantAsked(board.Send{View: working, Text: "compare [clipboard.png] with this", Attach: picture})

		h.press("space")
		h.send(tea.PasteMsg{})
		h.write("look")
		h.press("ctrl+v backspace backspace enter")
		h.wantAsked(board.Send{View: working, Text: "look", Attach: picture})
	})
}

func TestAnEnterDoesNotSendWithoutThePictureThatFailed(t *testing.T) {
	play(t, 80, 24, busyDay, func(h *harness) {
		h.pick(working)
		h.press("space")
		h.write("look")
		h.fake.fail = errors.New("there is no picture on the clipboard")
		release := h.hold()
		h.press("ctrl+v enter")
		release()
		h.see("look", "there is no picture")
		h.wantAsked()
	})
}
