package vt

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxTitleBytes = 1 << 10
	maxTitleDepth = 10
)

// osc handles an operating system command and reports whether to forward it.
func (t *Terminal) osc(body []byte, terminator string) bool {
	number, data, _ := bytes.Cut(body, []byte(";"))
	code, ok := parseNumber(number)
	if !ok {
		return true
	}
	switch code {
	case 0, 2:
		t.setTitle(printable(data, maxTitleBytes))
	case 1: // the icon's name
	case 8:
		t.setLink(data)
	case 4:
		return t.paletteCommand(data, terminator)
	case 10, 11, 12:
		return t.dynamicColorCommand(code, data, terminator)
	case 104:
		t.colors.resetPalette(data)
	case 110, 111, 112:
		delete(t.colors.changed, foreground+colorSlot(code-110))
	default:
		withheld := isWithheldOSC(code, data)
		consumed := t.options.OSC != nil && t.options.OSC(code, data)
		return !withheld && !consumed
	}
	return true
}

func parseNumber(text []byte) (int, bool) {
	const maxDigits = 9
	if len(text) > maxDigits {
		return 0, false
	}
	n, err := strconv.Atoi(string(text))
	return n, err == nil && n >= 0
}

// isWithheldOSC reports whether a command would make a real terminal answer,
// or draw text that the emulator knows nothing of.
func isWithheldOSC(code int, data []byte) bool {
	has := func(s string) bool { return bytes.Contains(data, []byte(s)) }
	starts := func(s string) bool { return bytes.HasPrefix(data, []byte(s)) }
	switch code {
	case 9, 52, 777: // notifications are free text, and the clipboard may be read
		return false
	case 60, 61, 62, 66, 5522: // xterm's features, sized text, kitty's clipboard
		return true
	case 21:
		return has("=?")
	case 99:
		metadata, _, _ := bytes.Cut(data, []byte(";"))
		return bytes.Contains(metadata, []byte("p=?")) || bytes.Contains(metadata, []byte("p=alive"))
	case 1337:
		return starts("Report") || starts("Request") && !starts("RequestAttention") || starts("Capabilities")
	}
	return starts("?") || has(";?")
}

// printable returns at most limit bytes of text, as valid UTF-8 without controls.
func printable(text []byte, limit int) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(string(text[:min(len(text), limit)]), ""))
}

func (t *Terminal) setTitle(title string) {
	t.title, t.titled = title, true
	if t.options.Title != nil {
		t.options.Title(title)
	}
}

// The stack of titles is the emulator's alone. That of the real terminal stays
// free for whoever attaches it, and needs no unwinding.
func (t *Terminal) pushTitle() {
	if len(t.titles) == maxTitleDepth {
		t.titles = slices.Delete(t.titles, 0, 1)
	}
	t.titles = append(t.titles, t.title)
}

func (t *Terminal) popTitle() {
	if n := len(t.titles); n > 0 {
		t.setTitle(t.titles[n-1])
		t.titles = t.titles[:n-1]
		t.forward([]byte(titleSequence(t.title)))
	}
}

func titleSequence(title string) string { return "\x1b]2;" + title + st }

// setLink starts or ends a hyperlink. Data is "params;target".
func (t *Terminal) setLink(data []byte) {
	t.cursor.pen.link = 0
	if len(data) > maxLinkBytes {
		return
	}
	if link := printable(data, maxLinkBytes); linkTarget(link) != "" {
		t.tidySymbols()
		t.cursor.pen.link = t.symbols.link([]byte(link))
	}
}
