package cli

import (
	"bufio"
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
	// machine is the name of the other machine whose rows are being printed. wary is set once there has been one.
	machine string
	wary    bool
}

func newOutput() output {
	width, _, _ := term.GetSize(int(os.Stdout.Fd())) // zero unless it is a terminal
	colored := width > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return output{stdout: bufio.NewWriter(os.Stdout), width: width, colored: colored}
}

// emit prints the value under --json, and otherwise has forPeople print.
func (o *output) emit(value any, forPeople func()) error {
	if o.json {
		encoded, err := o.encode(value)
		if err != nil {
			return err
		}
		_, _ = o.stdout.Write(append(encoded, '\n')) // Flush reports it
	} else {
		forPeople()
	}
	return o.stdout.Flush()
}

// list keeps an empty list from being printed as null.
func list[T any](values []T) []T { return append([]T{}, values...) }

func (o *output) println(words ...any) {
	for i, word := range words {
		words[i] = o.text(word)
	}
	line := fmt.Sprintln(words...)
	if o.wary {
		line = harmless(line)
	}
	_, _ = o.stdout.WriteString(line) // Flush reports it
}

func (o *output) text(value any) string {
	if isID(value) {
		return o.id(value)
	}
	return fmt.Sprint(value)
}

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
		o.println(o.paint(faint, o.sentence(text)))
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
func (o *output) cell(s style, text any) string { return o.paint(s, board.Plain(o.text(text))) }
