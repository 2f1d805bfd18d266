package agent

import (
	"errors"
	"os"
	"strings"
	"time"

	"muster/board"
	"muster/host/vt"
)

// Claude Code and Codex each put a picture into the prompt in place of a paste that is only its path.
// One that they cannot read stays a path. Either way the message follows whole, and so has its receipt.

const (
	// imagePatience bounds the wait for Claude Code to load one message's pictures.
	imagePatience = 30 * time.Second
	imageRecheck  = 20 * time.Millisecond
)

// claudeImages waits for each picture to show in the box. Claude Code loads one in the background, and
// would meanwhile submit the text without it.
func claudeImages(k Keyboard, images []board.File) error {
	var waited time.Duration
	for _, image := range images {
		before, inView := claudeBoxText(k)
		if !inView || waited >= imagePatience {
			break
		}
		if err := k.Type(paste(image.Path)); err != nil {
			return err
		}
		for now := before; (now == before || !inView) && waited < imagePatience; waited += imageRecheck {
			k.Pause(imageRecheck)
			now, inView = claudeBoxText(k)
		}
		if !inView { // Enter might answer a dialog
			return errors.New("the input box went out of view while a picture was loading")
		}
		if err := k.Type(paste(" ")); err != nil {
			return err
		}
	}
	return nil
}

// claudeBoxText leaves out white space, of which muster's own may show at any time.
func claudeBoxText(k Keyboard) (text string, inView bool) {
	k.Look(func(t *vt.Terminal) {
		if inView = !t.Modes().Synchronized && (*claude)(nil).Box(t) != BoxHidden; inView {
			for y, last, _ := framed(t); y <= last; y++ {
				text += squeeze(t.Line(y))
			}
		}
	})
	return text, inView
}

// claudeMayRead is the rule that lets Claude Code read the files of messages.
func claudeMayRead(l Launch) []string {
	if l.Files == "" {
		return nil
	}
	literal := strings.NewReplacer(`\`, `\\`, `(`, `\(`, `)`, `\)`, `[`, `\[`, `]`, `\]`, `*`, `\*`, `?`, `\?`)
	return []string{"Read(/" + literal.Replace(l.Files) + "/**)"}
}

// codexImages needs no wait: Codex takes pastes in order. It reads a path as a shell would.
func codexImages(images []board.File) (keys string) {
	for _, image := range images {
		keys += paste(board.ShellWord(image.Path))
	}
	return keys
}

// piMaxImageBytes is the most that providers take, once encoded. pi scales a larger one down as it reads its path.
const piMaxImageBytes = 5 << 20 * 3 / 4

// piPart is one part of a message's content.
type piPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	Data     []byte `json:"data,omitempty"`
	MimeType string `json:"mimeType,omitempty"`
}

// piContent is a message as JSON, in the form that pi's extensions give one.
func piContent(in Input) []byte {
	parts := []piPart{{Type: "text", Text: in.Text}}
	for _, image := range in.Images {
		if data, err := os.ReadFile(image.Path); err == nil && len(data) <= piMaxImageBytes {
			parts = append(parts, piPart{Type: "image", Data: data, MimeType: image.Image})
		}
	}
	if len(parts) == 1 {
		return encode(in.Text)
	}
	return encode(parts)
}
