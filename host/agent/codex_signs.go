package agent

import (
	"slices"
	"strconv"
	"strings"

	"muster/host/vt"
)

const (
	// codexStatusRows is how far above its box Codex says what it is doing, and
	// codexFooterRows how far below the cursor its hints may be.
	codexStatusRows = 8
	codexFooterRows = 5
	// maxOpenCommands bounds the commands that are remembered as perhaps still running.
	maxOpenCommands = 64
)

var (
	codexSpinner   = newPattern(`^[⠁-⣿]`)
	codexWorking   = newPattern(`(?m)^\S .*\(\d+[hms][^()]* to interrupt\)`)
	codexTerminals = newPattern(`(?m)^  ((\d+) background terminals?) running · `)
	codexInserting = newPattern(`(?m)Vim: Insert$|  (?-i:INSERT)( ·|$)`)
)

// Signs prefers the title's spinner, which turns all through a turn, unless the person has turned it off.
func (a *codex) Signs(t *vt.Terminal) Signs {
	signs := a.Base.Signs(t)
	signs.Working = codexSpinner().MatchString(t.Title())
	a.spins = a.spins || signs.Working
	signs.Rested = a.spins && !signs.Working
	first, inView := codexBox(t)
	if !inView {
		a.inserting.Store(false)
		return signs
	}
	above, footer := rowsBetween(t, first-codexStatusRows, first-1), codexFooter(t)
	a.inserting.Store(codexInserting().MatchString(footer))
	signs.Working = signs.Working || !a.spins && codexWorking().MatchString(above)
	// It draws its box at once, and may ask about trust seconds later. The title and the status line follow that.
	signs.Starting = t.Title() == "" && !strings.Contains(footer, " · /") && !strings.Contains(footer, " · ~")
	a.terminals = 0
	if shown := codexTerminals().FindStringSubmatch(above); shown != nil {
		a.terminals, _ = strconv.Atoi(shown[2]) // they are digits
		signs.Background = shown[1]
	}
	if a.terminals > 0 && a.terminals == len(a.open) {
		var names []string
		for _, call := range a.open {
			names = append(names, call.Input.Command)
		}
		signs.Background = nameAll(names)
	}
	return signs
}

func codexFooter(t *vt.Terminal) string {
	return rowsBetween(t, t.Cursor().Y+1, t.Cursor().Y+codexFooterRows)
}

// noteCommand keeps the commands that have begun and not ended. No hook tells when
// one ends in the background, so they name its terminals only while the numbers agree.
func (a *codex) noteCommand(p hookPayload) {
	switch {
	case p.Event == hookPrompt && a.terminals == 0:
		a.open = nil
	case p.Event == hookBeforeTool && p.Tool == "Bash" && len(a.open) < maxOpenCommands:
		a.open = append(a.open, p)
	case p.Event == hookAfterTool:
		a.open = slices.DeleteFunc(a.open, func(call hookPayload) bool { return call.Input.Command == p.Input.Command })
	}
}

// codexBox finds the first row of the main conversation's box, by the cursor, which
// menus hide. A side conversation has a box too, in a pane or in the other's place.
func codexBox(t *vt.Terminal) (first int, inView bool) {
	cursor := t.Cursor()
	first = cursor.Y
	for first > 0 && t.Cell(0, first).Text == " " {
		first--
	}
	inSide := strings.Contains(textBetween(t, 0, cursor.X, cursor.Y), "│›") ||
		strings.HasSuffix(t.Line(cursor.Y), "› Ask a follow-up question") || strings.Contains(codexFooter(t), "Side from main thread")
	return first, cursor.Visible && !inSide && slices.Contains([]string{"›", "»", "!"}, t.Cell(0, first).Text)
}
