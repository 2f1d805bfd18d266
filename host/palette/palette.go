// Package palette tells how many colours a terminal has, and reduces a
// program's output to those.
package palette

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// Depth is how many colours a terminal has.
type Depth int

const (
	Full    Depth = iota // 24 bits
	Indexed              // 256
	Basic                // 16
)

// Of returns the depth of the terminal that an environment describes. With no terminal it is
// [Full], as it is in tmux, which reduces colours itself.
func Of(env []string) Depth {
	if slices.ContainsFunc(env, func(entry string) bool {
		return strings.HasPrefix(entry, "TMUX=/") || strings.HasPrefix(entry, "TERM=tmux")
	}) {
		return Full
	}
	// NO_COLOR is for each program to obey, and says nothing about the terminal.
	switch colorprofile.Env(append(slices.Clip(env), "NO_COLOR=")) {
	case colorprofile.ANSI256:
		return Indexed
	case colorprofile.ANSI:
		return Basic
	default:
		return Full
	}
}

// Writer returns a writer that gives out the nearest colours that the terminal has. Each
// write must be of whole sequences.
func (d Depth) Writer(terminal io.Writer) io.Writer {
	if d == Full {
		return terminal
	}
	return &reducer{terminal: terminal, depth: d}
}

// reducer is not colorprofile's Writer, which parses all text, and turns the subparameter of a
// curly underline into italics.
type reducer struct {
	terminal io.Writer
	depth    Depth
	out      []byte
}

func (r *reducer) Write(p []byte) (int, error) {
	r.out = r.out[:0]
	copied := 0
	for at := 0; ; {
		next := bytes.Index(p[at:], []byte("\x1b["))
		if next < 0 {
			break
		}
		start := at + next + 2
		for at = start; at < len(p) && p[at] >= '0' && p[at] <= ';'; {
			at++
		}
		if at < len(p) && p[at] == 'm' && r.mayExceed(p[start:at]) {
			r.out = r.appendReduced(append(r.out, p[copied:start]...), string(p[start:at]))
			copied = at
		}
	}
	if copied == 0 {
		return r.terminal.Write(p)
	}
	r.out = append(r.out, p[copied:]...)
	_, err := r.terminal.Write(r.out)
	return len(p), err
}

// mayExceed is a quick test for the 38, 48 or 58 of a colour that the terminal lacks.
func (r *reducer) mayExceed(params []byte) bool {
	for i := 0; i+2 < len(params); i++ {
		if params[i] == '8' && params[i+1] >= ':' && (params[i+2] != '5' || r.depth == Basic) {
			return true
		}
	}
	return false
}

const foreground, background, underline = 38, 48, 58

// appendReduced appends the parameters of one SGR sequence.
func (r *reducer) appendReduced(out []byte, params string) []byte {
	for rest := strings.Split(params, ";"); len(rest) > 0; out = append(out, ';') {
		layer, index, used := readColor(rest)
		switch {
		case used == 0:
			out, used = append(out, rest[0]...), 1
		case r.depth == Indexed:
			out = strconv.AppendInt(append(strconv.AppendInt(out, int64(layer), 10), ";5;"...), int64(index), 10)
		case layer == underline: // it has no basic form
			out = append(out, "59"...)
		default:
			const bright, brightOffset = 8, 60
			basic := int(ansi.Convert16(index))
			out = strconv.AppendInt(out, int64(layer-8+basic%bright+basic/bright*brightOffset), 10)
		}
		rest = rest[used:]
	}
	return out[:len(out)-1]
}

// readColor reads the colour that params start with, and counts the parameters that it takes. That is zero if there is none.
func readColor(params []string) (layer int, index ansi.IndexedColor, used int) {
	fields, joined := params, strings.Contains(params[0], ":")
	if joined {
		fields = strings.Split(params[0], ":")
		if len(fields) > 5 { // the third is a colour space
			fields = slices.Delete(fields, 2, 3)
		}
	}
	number := func(i int) uint8 {
		n, _ := strconv.Atoi(fields[i]) // one that is left out is zero
		return uint8(min(n, 255))
	}
	switch layer = int(number(0)); {
	case layer != foreground && layer != background && layer != underline:
	case len(fields) >= 3 && number(1) == 5:
		index, used = ansi.IndexedColor(number(2)), 3
	case len(fields) >= 5 && number(1) == 2:
		index, used = ansi.Convert256(ansi.RGBColor{R: number(2), G: number(3), B: number(4)}), 5
	}
	if joined {
		used = min(used, 1)
	}
	return layer, index, used
}
