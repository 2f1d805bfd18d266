package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"muster/host/vt"
)

// claudeFooterRows is how far below its box Claude Code's hints may be, and
// claudeSpinnerRows how far above it the spinner, with a to-do list between.
const (
	claudeFooterRows  = 4
	claudeSpinnerRows = 16
)

var (
	claudeSpinner   = newPattern(`^[·✢✳✶✻✽*] \S.*…`)
	claudeInterrupt = newPattern(`\b(esc|ctrl\+c) to interrupt`)
	claudeTaskCount = newPattern(`\b\d+ (shell|monitor|background task)s?\b`)
)

func (a *claude) Signs(t *vt.Terminal) Signs {
	signs := a.Base.Signs(t)
	box := a.Box(t)
	a.inDialog.Store(box == BoxHidden)
	if !a.hooks.heard && a.processFile == "" {
		a.locate() // before the conversation can change
	}
	if box == BoxHidden {
		return signs
	}
	first, last, _ := framed(t)
	footer := rowsBetween(t, last+2, last+1+claudeFooterRows)
	a.inserting.Store(strings.Contains(footer, "-- INSERT --"))
	signs.Working = claudeInterrupt().MatchString(footer) || claudeSpins(t, first-2)
	count := claudeTaskCount().FindString(footer)
	if box == BoxEmpty { // or else the footer may be showing something else
		a.background.count(count != "")
	}
	signs.Background = nameAll(a.background.names(cmp.Or(count, signs.Background)))
	return signs
}

// claudeSpins looks at the nearest row that is neither indented nor a prompt which waits its turn.
func claudeSpins(t *vt.Terminal, from int) bool {
	for y := from; y >= max(from-claudeSpinnerRows, 0); y-- {
		if row := t.Line(y); row != "" && !strings.HasPrefix(row, " ") && !strings.HasPrefix(row, "❯") {
			return claudeSpinner().MatchString(row)
		}
	}
	return false
}

// claudeBackground is what the last Stop hook said was still to come.
type claudeBackground struct {
	Tasks     []claudeTask                        `json:"background_tasks"`
	Scheduled []struct{ Schedule, Prompt string } `json:"session_crons"`
	// counted is set once the footer has shown a count of them.
	counted bool
}

type claudeTask struct{ Type, Status, Description, Command string }

// count forgets the shells when the footer's count goes: no hook tells of one that the person ends.
func (b *claudeBackground) count(shown bool) {
	if b.counted && !shown {
		b.Tasks = slices.DeleteFunc(b.Tasks, func(task claudeTask) bool { return task.Type == "shell" })
	}
	b.counted = shown
}

// names lists the work. Unnamed stands for tasks that no hook has told of.
func (b *claudeBackground) names(unnamed string) (names []string) {
	for _, task := range b.Tasks {
		switch {
		case slices.Contains([]string{"completed", "failed", "killed"}, task.Status):
		case task.Command != "" && task.Description != "" && task.Command != task.Description:
			names = append(names, fmt.Sprintf("%s (%s)", task.Description, oneLine(task.Command, maxDetailRunes/2)))
		default:
			names = append(names, cmp.Or(task.Description, task.Command, task.Type))
		}
	}
	if names == nil && unnamed != "" {
		names = append(names, unnamed)
	}
	for _, prompt := range b.Scheduled {
		names = append(names, fmt.Sprintf("scheduled prompt %q (%s)", oneLine(prompt.Prompt, maxDetailRunes/2), prompt.Schedule))
	}
	return names
}
