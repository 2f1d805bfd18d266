package agent

import (
	"cmp"
	"strings"

	"muster/board"
	"muster/host/vt"
)

// Signs are what the screen shows of an agent, beside its input box. The lack
// of a sign proves little: agents hide their hints while a reply streams in.
type Signs struct {
	// Starting is set while the box is drawn but takes no prompt yet.
	Starting bool
	// Working is a sign of a turn, such as a spinner.
	Working bool
	// Rested is set when a sign that lasts as long as any turn is known to be off.
	Rested bool
	// Dialog has the phase [Blocked] if the screen ends in one. It means nothing while the box is in view.
	Dialog State
	// Background names the work that goes on between turns.
	Background string
}

// dialogRows is how many rows from its end a dialog is looked for in, and
// hintRows how many of those may have the hints that end one.
const (
	dialogRows = 24
	hintRows   = 3
)

var (
	dialogHint     = newPattern(`\b(esc|enter)( to)? (cancel|confirm|select|continue|submit|quit|skip|go back|close)\b`)
	selectedChoice = newPattern(`^[│ ]*[❯›●] \d+\. `)
	questionAsked  = newPattern(`[\pL\pN]\?( |$)`)
	asksPermission = newPattern(`\b(trust|proceed|allow|approve|would you like to|do you want to)\b`)
)

// dialogOn finds a dialog by its hints or its selected choice, and describes it
// by its question and any command, or else its first row.
func dialogOn(t *vt.Terminal) State {
	var question, command, first string
	var found bool
	_, rows := t.Size()
	for y, read := rows-1, 0; y >= 0 && read < dialogRows; y-- {
		row := t.Line(y)
		if row == "" {
			continue
		}
		if found && (isRule(t, y) || strings.HasPrefix(row, "▔")) {
			break
		}
		found = found || read < hintRows && dialogHint().MatchString(row) || selectedChoice().MatchString(row)
		if command == "" && strings.HasPrefix(row, "  $ ") {
			command = row
		}
		asks := strings.Contains(row, "?") && questionAsked().MatchString(row) // a costly pattern to compile
		if found && asks && asksPermission().MatchString(row) {
			return State{Source: board.FromScreen, Phase: Blocked, Dialog: board.ReasonPermission, Detail: dialogLine(row + command)}
		}
		if question == "" && asks {
			question = row
		}
		if first, read = row, read+1; read == dialogRows || y == 0 {
			first = "" // no rule marks where the dialog begins
		}
	}
	if !found {
		return State{}
	}
	return State{Source: board.FromScreen, Phase: Blocked, Dialog: board.ReasonQuestion, Detail: dialogLine(cmp.Or(question, first))}
}

func dialogLine(row string) string { return oneLine(strings.Trim(row, "│ "), maxDetailRunes) }

// rowsBetween joins the rows from one to another, as far as the screen has them.
func rowsBetween(t *vt.Terminal, first, last int) string {
	var rows []string
	_, height := t.Size()
	for y := max(first, 0); y <= min(last, height-1); y++ {
		rows = append(rows, t.Line(y))
	}
	return strings.Join(rows, "\n")
}

// nameAll makes one line of the names of background work.
func nameAll(names []string) string { return oneLine(strings.Join(names, "; "), 2*maxDetailRunes) }
