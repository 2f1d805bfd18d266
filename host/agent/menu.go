package agent

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"muster/board"
	"muster/host/vt"
)

// menu is a list of options on the screen, one of which has a pointer.
type menu struct {
	// top is the row of the first.
	top      int
	options  []board.Option
	selected int
}

// rowsBelowMenu is how many rows of hints and status may follow a menu.
const rowsBelowMenu = 6

var (
	// A pointer further in would be a part of some label.
	pointerRow  = newPattern(`^ {0,4}[❯›●→] +\S`)
	numberedRow = newPattern(`^(\d+)\. +(.*)`)
	shortcut    = newPattern(` \((\pL|esc|shift\+tab)\)$`)
	tickBox     = newPattern(`^\[.\] `)
	submitRow   = newPattern(`^(submit|next)$`)
)

// unframed returns the screen's rows, without the sides of the boxes that are drawn around them.
func unframed(t *vt.Terminal) []string {
	rows := t.Text()
	for y, row := range rows {
		for strings.HasPrefix(row[indentOf(row):], "│ ") && strings.HasSuffix(row, " │") {
			row = strings.TrimRight(strings.TrimSuffix(strings.Replace(row, "│", " ", 1), "│"), " ")
		}
		rows[y] = row
	}
	return rows
}

func indentOf(row string) int { return len(row) - len(strings.TrimLeft(row, " ")) }

// findMenu reads the menu that the rows end in.
func findMenu(rows []string, cols int) (m menu, found bool) {
	at := len(rows) - 1
	for at >= 0 && !pointerRow().MatchString(rows[at]) {
		at--
	}
	if at < 0 {
		return m, false
	}
	rows = slices.Clone(rows)
	indent := indentOf(rows[at])
	pointer, size := utf8.DecodeRuneInString(rows[at][indent:])
	rows[at] = rows[at][:indent] + " " + rows[at][indent+size:]

	column := indent + len("> ")
	numbered := slices.ContainsFunc(rows[max(at-2, 0):at+1], func(row string) bool { return numberAt(row, column) > 0 })
	within := func(y int) bool { return y >= 0 && y < len(rows) && indentOf(rows[y]) >= column }
	m.top = at
	for within(m.top-1) && numberAt(rows[m.top], column) != 1 {
		m.top--
	}
	end := m.top
	isHint := func(y int) bool { return numbered && indentOf(rows[y]) == column && numberAt(rows[y], column) == 0 }
	for ; within(end) && !isHint(end); end++ {
		text := strings.TrimSpace(rows[end])
		switch last := len(m.options) - 1; {
		case numbered && numberAt(rows[end], column) == last+2:
			m.options = append(m.options, optionOf(numberedRow().FindStringSubmatch(text)[2]))
		case !numbered && indentOf(rows[end]) == column, last >= 0 && tickBox().MatchString(m.options[last].Label) && submitRow().MatchString(text):
			m.options = append(m.options, optionOf(text))
		case last < 0:
			return m, false
		case m.options[last].Description == "" && wraps(rows[end-1], text, cols):
			m.options[last].Label += " " + text
		default:
			m.options[last].Description = strings.TrimSpace(m.options[last].Description + " " + text)
		}
		if end == at {
			m.selected = len(m.options)
		}
	}
	for i, o := range m.options {
		m.options[i].Label = shortcut().ReplaceAllString(o.Label, "")
	}
	// Agents put the same signs before the prompts and replies of a conversation.
	below := slices.DeleteFunc(rows[end:], func(row string) bool { return row == "" })
	conversation := !numbered && (pointer == '●' || len(below) > 0 && strings.HasPrefix(below[0], "─"))
	return m, len(m.options) > 1 && len(below) <= rowsBelowMenu && !conversation
}

// numberAt returns the number of an option that begins at a column, or zero.
func numberAt(row string, column int) (number int) {
	if match := numberedRow().FindStringSubmatch(strings.TrimSpace(row)); match != nil && indentOf(row) <= column+1 {
		number, _ = strconv.Atoi(match[1]) // too many digits are no number
	}
	return number
}

// optionOf takes a second column for the description.
func optionOf(text string) board.Option {
	label, description, _ := strings.Cut(text, "  ")
	return board.Option{Label: label, Description: strings.TrimSpace(description)}
}

// wraps reports whether a text's first word would not have fitted on the row before it.
func wraps(row, text string, cols int) bool {
	const margin = 4
	word, _, _ := strings.Cut(text, " ")
	return utf8.RuneCountInString(row+" "+word) > cols-margin
}

var (
	saysYes = newPattern(`^(yes|allow|approve|trust)\b`)
	// widens finds a yes that would hold for more than what is asked.
	widens  = newPattern(`\b(always|again|auto|auto-accept|session|switch|bypass|all|clear|parent|future)\b`)
	saysNo  = newPattern(`^(no|deny|reject|don't|do not)\b`)
	ownWord = newPattern(`^(\[.\] )?(type something|type your own|tell claude what|none of the above|enter a custom value)`)
)

// interpret marks what each option does, as far as its label says.
func interpret(options []board.Option, kind board.Reason) {
	allowed := false
	for i, o := range options {
		o.Allows = !allowed && saysYes().MatchString(o.Label) && !widens().MatchString(o.Label)
		o.Denies = kind == board.ReasonPermission && saysNo().MatchString(o.Label)
		o.Writes = ownWord().MatchString(o.Label)
		options[i], allowed = o, allowed || o.Allows
	}
}
