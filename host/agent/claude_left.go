package agent

import (
	"bytes"
	"strings"

	"muster/board"
	"muster/host/vt"
)

// claudeChoices gathers what the person chooses. No one source has it all: a hook
// tells of the model, the transcript of the effort, and only the screen of a mode
// that no prompt has yet been given in.
type claudeChoices struct {
	left       board.Left
	transcript follower
	// switched is set from a change of model until the transcript names the new one.
	switched bool
}

var (
	claudeSetModel  = newPattern(`^<local-command-stdout>Set model to `)
	claudeSetEffort = newPattern(`^<local-command-stdout>(?:Set effort level to|Effort level set to|Set model to .* with) \W?(low|medium|high|xhigh|max|auto)\b`)
)

func (a *claude) Left(t *vt.Terminal) board.Left {
	c := &a.choices
	c.transcript.read(a.hooks.current.Transcript, c.readLine)
	c.left.Mode = claudeModeShown(t)
	return c.left.With(a.hooks.chosen)
}

func (c *claudeChoices) readLine(line []byte) {
	if !c.switched && !bytes.Contains(line, []byte("<local-command-stdout>")) {
		return
	}
	record := decode[struct {
		Type, RequestedModel string
		IsSidechain          bool
		Message              struct{ Content content }
	}](line)
	switch said := string(record.Message.Content); {
	case record.IsSidechain:
	case record.Type == "assistant" && c.switched && record.RequestedModel != "": // for want of the hook
		c.left.Model, c.switched = record.RequestedModel, false
	case record.Type == "user":
		c.switched = c.switched || claudeSetModel().MatchString(said)
		if effort := claudeSetEffort().FindStringSubmatch(said); effort != nil {
			c.left.Effort = strings.Replace(effort[1], "auto", board.OwnDefault, 1)
		}
	}
}

// claudeFooters begin the line under the input box that names the mode.
var claudeFooters = []struct{ text, mode string }{
	{"⏸ manual", "default"},
	{"? for shortcuts", "default"},
	{"⏸ plan", board.ModePlan},
	{"⏵⏵ accept", "acceptEdits"},
	{"⏵⏵ auto", "auto"},
	{"⏵⏵ don", claudeDenies},
	{"⏵⏵ bypass", claudeBypass},
}

// claudeModeShown reads upwards, since the person's status line lies above the footer.
func claudeModeShown(t *vt.Terminal) string {
	_, rows := t.Size()
	first, last, ok := framed(t)
	if !ok || t.Cell(0, first).Text != "❯" {
		return ""
	}
	for y := rows - 1; y > last+1; y-- {
		for _, footer := range claudeFooters {
			if strings.HasPrefix(strings.TrimSpace(t.Line(y)), footer.text) {
				return footer.mode
			}
		}
	}
	return ""
}

// claudeAsLeft puts what the person chose in the place of the flags that they began
// with. Only a flag or setting of their own brings back a bypass.
func claudeAsLeft(argv []string, l Launch) []string {
	const mayBypass = "--allow-dangerously-skip-permissions"
	if l.Left.Effort == board.OwnDefault {
		argv = withoutFlags(argv, "--effort")
	}
	left := l.leftMode(func(mode string) bool { return mode == board.ModePlan })
	if left == "" || left == claudeBypass {
		return argv
	}
	if hasFlag(argv, claudeBypassFlag) {
		argv = append(withoutSwitches(argv, claudeBypassFlag, mayBypass), mayBypass)
	}
	return append(withoutFlags(argv, claudeModeFlag), claudeModeFlag, left)
}
