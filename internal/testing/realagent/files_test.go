package realagent

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

// noise is a picture that does not compress.
func (w *world) noise(name string, side int) string {
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix) // it never fails
	var file bytes.Buffer
	w.Check(png.Encode(&file, picture))
	path := filepath.Join(w.UserHome, name)
	w.write(path, file.String())
	return path
}

var pictureInRequest = regexp.MustCompile(`"type":"(input_)?image"`)

func TestPicturesReachTheModel(t *testing.T) {
	forEach(t, []*realAgent{claude, codex, pi}, func(t *testing.T, s *session) {
		pictures := func() int { return len(pictureInRequest.FindAll(s.lastRequest().Body, -1)) }
		s.start("What is this?", "--file", s.noise("first shot", 8))
		s.AwaitStage(s.id, "m1", board.Confirmed)
		s.await(board.StateIdle)
		rig.Expect(t, "pictures with the first prompt", pictures(), 1)

		notes := filepath.Join(s.UserHome, "notes.txt")
		s.write(notes, "the header is cut off")
		named := regexp.MustCompile(`/\S+notes\.txt`)
		s.model.On("Compare", model.Compute(func(r model.Request) model.Step {
			return model.Read(named.FindString(strings.Join(r.Prompts, " ")))
		}), model.Say("Compared."))
		s.send("Compare these\nwith the notes", "--file", s.noise("large.png", 500), "--file", s.noise("small.PNG", 9), "--file", notes, "--wait", "confirmed")
		rig.Expect(t, "the reply", s.await(board.StateIdle).Summary, "Compared.")
		last := s.lastRequest()
		rig.Expect(t, "pictures in all", pictures(), 3)
		rig.ExpectIn(t, "what it read, with no dialog", strings.Join(last.Results, ""), "the header is cut off")
		rig.Expect(t, "copies of the text", strings.Count(strings.Join(last.Prompts, ""), "Compare these"), 1)
		s.wantAllConfirmed()
	})
}
