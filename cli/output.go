package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"

	"golang.org/x/term"

	"muster/board"
)

// output is a command's standard output, for a script or for a person.
type output struct {
	json   bool
	stdout *bufio.Writer
	// width is the terminal's, or zero if the output goes elsewhere.
	width   int
	colored bool
}

func newOutput() output {
	width, _, _ := term.GetSize(int(os.Stdout.Fd())) // zero unless it is a terminal
	colored := width > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return output{stdout: bufio.NewWriter(os.Stdout), width: width, colored: colored}
}

// emit prints the value under --json, and otherwise has forPeople print.
func (o *output) emit(value any, forPeople func()) error {
	if o.json {
		encoder := json.NewEncoder(o.stdout)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			return err
		}
	} else {
		forPeople()
	}
	return o.stdout.Flush()
}

// list keeps an empty list from being printed as null.
func list[T any](values []T) []T { return append([]T{}, values...) }

func (o *output) println(words ...any) { fmt.Fprintln(o.stdout, words...) }

// printID prints a new id at once, so that it is known whatever happens next.
func (o *output) printID(id fmt.Stringer) error {
	if !o.json {
		o.println(id)
	}
	return o.stdout.Flush()
}

// watched reports whether a person is reading the output as it comes.
func (o *output) watched() bool { return o.width > 0 && !o.json }

// hint tells a person something that a script has no use for.
func (o *output) hint(text string) {
	if o.watched() {
		o.println(o.paint(faint, board.Plain(text)))
	}
}

// style is the parameter of an SGR sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

func (o *output) paint(s style, text string) string {
	if !o.colored || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

// cell makes any text fit for a table: one line that cannot act on a terminal.
func (o *output) cell(s style, text any) string { return o.paint(s, board.Plain(fmt.Sprint(text))) }
