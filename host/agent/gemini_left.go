package agent

import (
	"cmp"
	"slices"
	"strings"

	"muster/board"
	"muster/host/vt"
)

// geminiChoices is what the screen has shown. No hook tells of a choice, and
// Gemini does not take one from a conversation that it resumes.
type geminiChoices struct {
	// first is the model that the footer named at first, which need not be the
	// name that it was given, and changed whether it has named another since.
	first   string
	changed bool
}

const geminiYolo = "yolo"

// geminiModes are the hints above the input box, by approval mode.
var geminiModes = []struct {
	hint pattern
	mode string
}{
	{newPattern(`^\s*auto-accept edits `), "auto_edit"},
	{newPattern(`^\s*plan \S+ to manual`), board.ModePlan},
	{newPattern(`^\s*YOLO `), geminiYolo},
	{newPattern(`^\s*\S+ to accept edits`), "default"},
}

// geminiHintRows is how far above the prompt the hint may be.
const geminiHintRows = 3

func (a *gemini) Left(t *vt.Terminal) (left board.Left) {
	rows := t.Text()
	prompt := slices.IndexFunc(rows, geminiPlaceholder().MatchString)
	if prompt < 0 {
		return left
	}
	for _, row := range rows[max(prompt-geminiHintRows, 0):prompt] {
		for _, m := range geminiModes {
			if m.hint().MatchString(row) {
				left.Mode = m.mode
			}
		}
	}
	if model := geminiModelShown(rows[prompt:]); model != "" {
		c := &a.choices
		c.first = cmp.Or(c.first, model)
		if c.changed = c.changed || model != c.first; c.changed {
			left.Model = model
		}
	}
	return left
}

var geminiModel = newPattern(`(?:^|\s\s)(Auto(?: \(Gemini [\d.]+\))?|(?:gemini|gemma)-[\w.-]+)(?:\s\s|\s*$)`)

// geminiModelShown is the model in the footer, as --model takes it.
func geminiModelShown(footer []string) string {
	for _, row := range slices.Backward(footer) {
		if found := geminiModel().FindAllStringSubmatch(row, -1); found != nil { // after the directory and the branch
			return strings.NewReplacer(" (", "-", " ", "-", ")", "").Replace(strings.ToLower(found[len(found)-1][1]))
		}
	}
	return ""
}

// geminiAsLeft puts the mode that the person chose in the place of the one that they
// began with. Only a flag of their own brings back YOLO.
func geminiAsLeft(argv []string, l Launch) []string {
	mode := l.leftMode(func(mode string) bool { return mode == board.ModePlan })
	if mode == "" || mode == geminiYolo {
		return argv
	}
	return append(withoutFlags(withoutSwitches(argv, "--yolo", "-y"), "--approval-mode"), "--approval-mode", mode)
}
