package agent

import (
	"strings"

	"muster/board"
	"muster/host/vt"
)

// opencodeAuto follows the agent's name in a mode in which opencode approves everything.
const opencodeAuto = " auto"

// Left has the model from the plugin. The mode is opencode's agent, which only the
// last row of the input box names before it has been given a prompt.
func (a *opencode) Left(t *vt.Terminal) board.Left {
	left := a.hooks.chosen
	if x, found := opencodeBar(t); found && a.Box(t) == BoxEmpty {
		cols, _ := t.Size()
		if shown, _, whole := strings.Cut(textBetween(t, x+1, cols, t.Cursor().Y+2), " · "); whole {
			name, auto := strings.CutSuffix(strings.TrimSpace(shown), opencodeAuto)
			left.Mode = strings.ToLower(name) // it is shown with capitals
			if strings.EqualFold(name, a.prompted) {
				left.Mode = a.prompted
			}
			if auto {
				left.Mode += opencodeAuto
			}
		}
	}
	return left
}

// opencodeAgent is the agent to give back, if any, and whether it approved everything.
func opencodeAgent(l Launch) (name string, auto bool) {
	return strings.CutSuffix(l.leftMode(func(mode string) bool { return strings.TrimSuffix(mode, opencodeAuto) == board.ModePlan }), opencodeAuto)
}

// opencodeAsLeft takes out the flag to approve everything, if the person has turned that off.
func opencodeAsLeft(argv []string, l Launch) []string {
	if name, auto := opencodeAgent(l); name == "" || auto {
		return argv
	}
	return withoutSwitches(argv, "--auto", "--yolo", "--dangerously-skip-permissions")
}

// Forgot goes by opencode 1's last words, and by the plugin's in opencode 2.
func (a *opencode) Forgot(t *vt.Terminal) bool {
	return a.missing || a.prompted == "" && strings.Contains(strings.Join(t.Text(), ""), "Session not found")
}
