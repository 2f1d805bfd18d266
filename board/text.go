package board

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// lazily compiles a pattern on first use: every hook pays for what is done at start.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var escapeSequence = lazily(`\x1b(\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b]*(\x07|\x1b\\)?|[ -/]*[0-~])`)

// Printable removes escape sequences and whatever else could act on a
// terminal. Line feeds and tabs stay.
func Printable(text string) string {
	if strings.Contains(text, "\x1b") {
		text = escapeSequence().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		if acts(r) {
			return -1
		}
		return r
	}, text)
}

// Plain makes text one printable line.
func Plain(text string) string {
	if isPlainASCII(text) {
		return text
	}
	return strings.Join(strings.Fields(Printable(text)), " ")
}

// isPlainASCII is true of most names and summaries, which are made plain for
// every row and every frame.
func isPlainASCII(text string) bool {
	last := byte(' ')
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == ' ' && last == ' ' {
			return false
		}
		last = b
	}
	return last != ' '
}

// Summarize makes text one printable line of at most [MaxSummaryLength].
func Summarize(text string) string {
	const enough = 8 * MaxSummaryLength // bytes; spares a long reply the full treatment
	text = strings.TrimSpace(text)
	if len(text) > enough {
		text = strings.ToValidUTF8(text[:enough], "")
	}
	return shorten(Plain(text), MaxSummaryLength, "…")
}

func shorten(text string, length int, ellipsis string) string {
	if len(text) <= length {
		return text
	}
	var count, cut int
	for at := range text {
		count++
		if count > length {
			return text[:cut] + ellipsis
		}
		cut = at
	}
	return text
}

// Tail returns at most the last n bytes of text, without splitting a character.
func Tail(text string, n int) string {
	start := max(len(text)-n, 0)
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// asks reports whether a reply ends in a question.
func asks(reply string) bool {
	reply = strings.TrimRight(reply, " \t\r\n*_`\")")
	return strings.HasSuffix(reply, "?") || strings.HasSuffix(reply, "？")
}

var command = lazily(`^(/[\pL\d_:-]+(\s|$)|!)`)

// LooksLikeCommand reports whether an agent would run text rather than read
// it, were it typed as it stands.
func LooksLikeCommand(text string) bool { return command().MatchString(text) }

// fingerprint identifies plain data.
func fingerprint(parts ...any) string {
	data, _ := json.Marshal(parts) // plain data cannot fail
	return digest(string(data))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// Visible is [Printable] for text that must be judged: what could act on a
// terminal is spelled out, as ^[ or <U+202E>, and not removed.
func Visible(text string) string {
	var shown strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case !acts(r):
			shown.WriteRune(r)
		case r < ' ' || r == 0x7f:
			shown.WriteString("^" + string(r^0x40))
		default:
			fmt.Fprintf(&shown, "<%U>", r)
		}
	}
	return shown.String()
}

// acts reports whether a character could do more on a terminal than be shown.
func acts(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}
