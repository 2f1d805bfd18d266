package agent

import (
	"cmp"
	"slices"
	"strings"

	"muster/board"
	"muster/host/vt"
)

// Dialog is a dialog as the screen shows it now. Keys act on that, so the screen
// says which one is open. Hooks only supply what it has wrapped or left out.
type Dialog struct {
	// Dialog has no ID.
	board.Dialog
	// Selected is the number of the option that Enter would take.
	Selected int
	// Sideways is set if the options stand in a row.
	Sideways bool
	// FieldShut is set if the selected option takes the person's own words only after an Enter.
	FieldShut bool
	// Call is a line about the call that it asks about, and Subject that call's command or question.
	Call, Subject string
}

// Same reports whether two readings are of the same words, wherever their lines break.
func (d Dialog) Same(other Dialog) bool {
	return d.AsksSame(other) && slices.EqualFunc(d.Options, other.Options, func(a, b board.Option) bool {
		return squeeze(a.Label+a.Description) == squeeze(b.Label+b.Description)
	})
}

// AsksSame is [Dialog.Same], the options aside.
func (d Dialog) AsksSame(other Dialog) bool {
	return d.Kind == other.Kind && d.Partial == other.Partial && squeeze(d.Text) == squeeze(other.Text)
}

// Toward names the key that moves the pointer toward an option or, once it is there, opens its field.
func (d Dialog) Toward(option int) string {
	switch back := option < d.Selected; {
	case option == d.Selected:
		return "Enter"
	case d.Sideways && back:
		return "Left"
	case d.Sideways:
		return "Right"
	case back:
		return "Up"
	}
	return "Down"
}

// Dialog reads a program of which nothing is known. What it has reported comes first.
func (*Base) Dialog(t *vt.Terminal, reported State) Dialog {
	d := readDialog(t, reported, nil, paragraphAbove)
	if !Echoes(d.Text, reported.Detail) {
		d.Text = reported.Detail + "\n" + d.Text
	}
	return d
}

// topFinder returns the row at which a dialog begins, given those above its options.
// It reports false if that is off the screen.
type topFinder func(rows []string) (top int, inView bool)

func isEdge(row string) bool {
	row = strings.TrimSpace(row)
	return strings.HasPrefix(row, "──") || strings.HasPrefix(row, "▔▔") || strings.HasPrefix(row, "╭─")
}

// belowEdge passes over an indented line, which a command could hold.
func belowEdge(rows []string) (top int, inView bool) {
	for y, row := range slices.Backward(rows) {
		if isEdge(row) && indentOf(row) == 0 {
			return y + 1, true
		}
	}
	return 0, false
}

func paragraphAbove(rows []string) (top int, inView bool) {
	top = len(rows)
	for top > 0 && rows[top-1] == "" {
		top--
	}
	for top > 0 && rows[top-1] != "" && !isEdge(rows[top-1]) {
		top--
	}
	return top, true
}

var (
	// omission is a dialog's note that it leaves rows out.
	omission = newPattern(`(?m)^ *(↑|↓|\[?…|\.\.\.) (first |last )?\+?\d+ (more )?lines?\b`)
	// aboutAbove finds one that asks about what stands above it.
	aboutAbove = newPattern(`(?m)^ *would\s+you\s+like\s+to\s+(proceed|make\s+the\s+following\s+edits)\?`)
)

func readDialog(t *vt.Terminal, reported State, calls openCalls, findTop topFinder) Dialog {
	cols, _ := t.Size()
	return readRows(unframed(t), cols, reported, calls, findTop)
}

func readRows(rows []string, cols int, reported State, calls openCalls, findTop topFinder) Dialog {
	d := Dialog{Dialog: board.Dialog{Kind: cmp.Or(reported.Dialog, board.ReasonQuestion), Text: reported.Detail}}
	m, found := findMenu(rows, cols)
	if !found {
		only := calls.candidates()
		if d.Partial = len(only) != 1 || !only[0].asked && !Echoes(only[0].whole, d.Text); !d.Partial {
			d.Text = only[0].whole
		}
		return d
	}
	interpret(m.options, d.Kind)
	d.Options, d.Selected = m.options, m.selected

	top, inView := findTop(rows[:m.top])
	var head []string
	for _, row := range rows[top:m.top] {
		if strings.Trim(row, " ╌─│╭╮╰╯") != "" {
			head = append(head, strings.TrimSpace(row))
		}
	}
	c, restored := calls.unwrap(head)
	if all := strings.Join(rows[top:], "\n"); !inView || omission().MatchString(all) || aboutAbove().MatchString(all) || calls.cutShort(head) {
		c, restored = calls.complete(head, rows)
		d.Partial = restored == nil
	}
	if restored != nil {
		head, d.Call, d.Subject = restored, c.line, c.subject
	}
	d.Text = cmp.Or(strings.Join(head, "\n"), d.Text)
	return d
}

func (a *claude) Dialog(t *vt.Terminal, reported State) Dialog {
	return readDialog(t, reported, a.hooks.calls, func(rows []string) (int, bool) {
		if last := len(rows) - 3; last >= 0 && isEdge(rows[last]) { // that of a plan is indented
			return last + 1, true
		}
		return belowEdge(rows)
	})
}

var codexHeading = newPattern(`^  (would you like to |do you want to |question \d+/\d+|folder access$|hooks need review)`)

// Dialog takes the uppermost heading below the conversation, since a command could hold another.
func (a *codex) Dialog(t *vt.Terminal, reported State) Dialog {
	return readDialog(t, reported, a.hooks.calls, func(rows []string) (top int, inView bool) {
		for y, row := range slices.Backward(rows) {
			if row != "" && indentOf(row) == 0 {
				if !inView {
					return paragraphAbove(rows)
				}
				break
			}
			if codexHeading().MatchString(row) {
				top, inView = y, true
			}
		}
		return top, inView
	})
}

func (a *pi) Dialog(t *vt.Terminal, reported State) Dialog {
	return readDialog(t, reported, a.hooks.calls, belowEdge)
}

func (a *gemini) Dialog(t *vt.Terminal, reported State) Dialog {
	return readDialog(t, reported, a.hooks.calls, belowEdge)
}
