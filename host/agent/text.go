package agent

import (
	"strings"
	"unicode"
)

// The marks around a bracketed paste.
const (
	PasteStart = "\x1b[200~"
	PasteEnd   = "\x1b[201~"
)

// Clean makes text safe to type: line ends become LF, and every other control
// character but tab becomes a visible stand-in, so that nothing can end a
// paste or act as a key.
func Clean(text string) string {
	const controlPictures, deletePicture = '␀', '␡'
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return '\n'
		case r < ' ':
			return controlPictures + r
		case r == 0x7f:
			return deletePicture
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Echoes reports whether a program's account of a prompt contains the text that
// was sent. Programs trim, wrap and re-indent, so white space does not count.
func Echoes(account, sent string) bool {
	return strings.Contains(squeeze(account), squeeze(sent))
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// oneLine makes printable text of at most limit runes, on one line.
func oneLine(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > limit {
		line = append(line[:limit-1], '…')
	}
	return string(line)
}
