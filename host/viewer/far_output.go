package viewer

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"muster/board"
	"muster/host/protocol"
)

// A host keeps queries from a terminal too, but a far one is not relied on for that. What it
// sends passes only if it is listed here, as something that draws or sets how keys are sent.
// Nothing listed makes a terminal answer, read a file or run a program.
var (
	drawingControls = "\a\b\t\n\v\f\r\x0e\x0f\x18"
	drawingEscapes  = "78DEHMNOVWcno=>"
	// drawingSequences are CSI sequences without their parameters.
	drawingSequences = []string{
		"m", "H", "K", "J", "A", "B", "C", "D", "E", "F", "G", "I", "L", "M", "P", "S", "T", "X", "Z", "@", "`", "^",
		"a", "b", "d", "e", "f", "g", "r", "s", "u", "?J", "?K", ">u", "<u", "=u", ">m", ">n", " q", `"q`, "!p", " @", " A", "'}", "'~",
	}
	drawingModes = map[string][]string{
		"":  {"4", "20"},
		"?": strings.Fields("1 5 6 7 9 12 25 45 47 66 1000 1002 1003 1004 1005 1006 1007 1015 1016 1047 1048 1049 2004 2026 2027 2031"),
	}
)

const (
	esc     = 0x1b
	endLink = "\x1b]8;;\x1b\\"
)

// drawer is a terminal that a far session can only draw on. Each write must be of whole
// sequences: one that is cut short is left out, so that no two writes can add up to another.
type drawer struct {
	terminal io.Writer
	kept     []byte
}

func (d *drawer) Write(p []byte) (int, error) {
	d.kept = sift(d.kept[:0], p, appendDrawing)
	_, err := d.terminal.Write(d.kept)
	return len(p), err
}

// Styled returns lines without anything but their text and its styles.
func Styled(lines string) string {
	return string(sift(make([]byte, 0, len(lines)), []byte(lines), func(out, control []byte) []byte {
		if name, _ := sequenceName(control); name == "m" || control[0] == '\n' {
			return append(out, control...)
		}
		return out
	}))
}

// tame makes a far host's screen what [protocol.Screen] promises.
func tame(s protocol.Screen) protocol.Screen {
	s.Size = board.Size{Cols: min(max(s.Size.Cols, 0), board.MaxCols), Rows: min(max(s.Size.Rows, 0), board.MaxRows)}
	s.Rows = s.Rows[:min(len(s.Rows), board.MaxRows)]
	for _, rows := range [][]string{s.Rows, s.History} {
		for i, row := range rows {
			rows[i] = strings.ReplaceAll(Styled(row), "\n", "")
		}
	}
	s.Cursor.X, s.Cursor.Y = min(max(s.Cursor.X, 0), s.Size.Cols), min(max(s.Cursor.Y, 0), len(s.Rows))
	maps.DeleteFunc(s.Wraps, func(_, spaces int) bool { return spaces > board.MaxCols })
	return s
}

// sift appends the text of p, and whatever keep makes of each whole control or sequence.
func sift(out, p []byte, keep func(out, control []byte) []byte) []byte {
	for len(p) > 0 {
		n := textLength(p)
		if n > 0 {
			out = append(out, p[:n]...)
		} else if n = controlLength(p); p[0] < ' ' && (p[0] != esc || n > 1) {
			out = keep(out, p[:n])
		}
		p = p[n:]
	}
	return out
}

// textLength measures the valid UTF-8 without controls that p starts with.
func textLength(p []byte) (n int) {
	const del, afterC1 = 0x7f, 0xa0
	for n < len(p) {
		if p[n] >= ' ' && p[n] < del {
			n++
			continue
		}
		r, size := utf8.DecodeRune(p[n:])
		if r < afterC1 || size == 1 {
			break
		}
		n += size
	}
	return n
}

// controlLength measures the whole sequence that p starts with. It is 1 if there is none.
func controlLength(p []byte) int {
	if p[0] != esc || len(p) == 1 {
		return 1
	}
	end, final := 1, byte('0')
	switch p[1] {
	case ']', 'P', '_', '^', 'X':
		for end = 2; end < len(p) && p[end] >= ' '; {
			end++
		}
		if bytes.HasPrefix(p[end:], []byte("\a")) {
			return end + 1
		} else if bytes.HasPrefix(p[end:], []byte("\x1b\\")) {
			return end + 2
		}
		return 1
	case '[':
		end, final = 2, '@'
	}
	for end < len(p) && p[end] >= ' ' && p[end] < final {
		end++
	}
	if end == len(p) || p[end] < final || p[end] > '~' {
		return 1
	}
	return end + 1
}

// sequenceName takes a CSI sequence apart. The name is empty for anything else.
func sequenceName(control []byte) (name string, params []byte) {
	body, ok := bytes.CutPrefix(control, []byte("\x1b["))
	if !ok {
		return "", nil
	}
	from := 0
	if body[0] >= '<' && body[0] <= '?' {
		from++
	}
	to := from
	for body[to] >= '0' && body[to] <= ';' {
		to++
	}
	if from == 0 && to == len(body)-1 {
		return string(body[to:]), body[:to] // one byte, which takes no allocation
	}
	return string(body[:from]) + string(body[to:]), body[from:to]
}

func appendDrawing(out, control []byte) []byte {
	var draws bool
	switch name, params := sequenceName(control); {
	case len(control) == 1:
		draws = strings.IndexByte(drawingControls, control[0]) >= 0
	case name == "h", name == "l", name == "?h", name == "?l":
		prefix := name[:len(name)-1]
		for mode := range strings.SplitSeq(string(params), ";") {
			if slices.Contains(drawingModes[prefix], mode) {
				out = append(out, "\x1b["+prefix+mode+name[len(prefix):]...)
			}
		}
	case name != "":
		draws = slices.Contains(drawingSequences, name) && (name != "T" || !bytes.Contains(params, []byte(";")))
	case control[1] == ']':
		return appendCommand(out, control)
	case len(control) == 2:
		draws = strings.IndexByte(drawingEscapes, control[1]) >= 0
	case len(control) == 3: // a character set, or the test of alignment
		draws = control[1] >= '(' && control[1] <= '+' || string(control[1:]) == "#8"
	}
	if draws {
		out = append(out, control...)
	}
	return out
}

// appendCommand passes titles, colours, links to the web, notifications, and text for the clipboard.
func appendCommand(out, control []byte) []byte {
	const base64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
	body := bytes.TrimSuffix(bytes.TrimSuffix(control[2:], []byte("\a")), []byte("\x1b\\"))
	code, data, _ := strings.Cut(string(body), ";")
	first, rest, _ := strings.Cut(data, ";")
	var draws bool
	switch code {
	case "0", "1", "2":
		draws = data != "?"
	case "4", "10", "11", "12", "104", "110", "111", "112", "133":
		draws = !strings.Contains(data, "?")
	case "8":
		if draws = rest == "" || strings.HasPrefix(rest, "https://") || strings.HasPrefix(rest, "http://"); !draws {
			return append(out, endLink...) // a path there is not one here
		}
	case "9": // a number chooses a command, of which 4 shows progress
		draws = first == "4" || strings.Trim(first, "0123456789 ") != "" && (rest == "" || first[0] > '9')
	case "52":
		draws = strings.Trim(first, "cpqs01234567") == "" && strings.Trim(rest, base64) == ""
	case "777":
		draws = first == "notify"
	}
	if draws && textLength(body) == len(body) {
		out = append(out, control...)
	}
	return out
}
