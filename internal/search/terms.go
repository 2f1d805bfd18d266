// Package search says what a typed text finds. It cuts texts and queries into the same terms, so
// that an index needs to know nothing of scripts or letter case.
//
// A term is a word, a sign such as "+" or an emoji, or one character of a script that is written
// without spaces. What was typed between two spaces must occur as those terms in a row. That is
// how a word is found inside Japanese, and how no sign comes to be an operator.
package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Version rises with every change to what terms a text has, which makes an index useless.
const Version = 1

// maxTermBytes is how much of a word counts.
const maxTermBytes = 64

// class is the part that a character plays in a term.
type class int

const (
	space   class = iota
	ignored       // an accent, or something invisible
	mark          // belongs to the character before it
	letter        // joins the letters and digits around it
	single        // a letter of a script without spaces
	sign
)

// Span is a part of a text, in bytes.
type Span struct{ From, To int }

type term struct {
	text  []byte
	class class
	Span
}

// scan gives a text's terms in order, for as long as they are wanted. The next overwrites each.
func scan(text string, want func(*term) bool) {
	var t term
	add := func(r rune, at Span) bool {
		c := classOf(r)
		if c == ignored && t.class == space {
			return true
		}
		if joins := c == ignored || c == mark && t.class != space || c == letter && t.class == letter; !joins {
			if t.class != space && !want(&t) {
				return false
			}
			t = term{t.text[:0], c, at}
		}
		if t.To = at.To; c != ignored && len(t.text) < maxTermBytes {
			t.text = appendFolded(t.text, r, c)
		}
		return true
	}
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		at := Span{i, i + size}
		if i = at.To; r < utf8.RuneSelf || r == utf8.RuneError || norm.NFKD.IsNormalString(text[at.From:at.To]) {
			if !add(r, at) {
				return
			}
			continue
		}
		for _, part := range norm.NFKD.String(text[at.From:at.To]) {
			if !add(part, at) {
				return
			}
		}
	}
	add(' ', Span{})
}

func classOf(r rune) class {
	const endOfArabic = 0x700 // up to there, marks are accents and vowel signs that writers may leave out
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
		return letter
	case unicode.IsSpace(r), unicode.IsControl(r):
		return space
	case r < utf8.RuneSelf:
		return sign
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector), r < endOfArabic && unicode.IsMark(r):
		return ignored
	case unicode.IsMark(r), 'ᅠ' <= r && r <= 'ᇿ': // the vowel and the end of a Korean syllable
		return mark
	case r == 'ー', unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return single
	case unicode.IsLetter(r), unicode.IsNumber(r):
		return letter
	}
	return sign
}

// appendFolded gives a sign of ASCII as its full-width form, which means nothing to SQLite.
func appendFolded(text []byte, r rune, c class) []byte {
	switch r {
	case 'ß', 'ẞ':
		return append(text, "ss"...)
	case '‘', '’':
		r = '\''
	case '“', '”':
		r = '"'
	}
	if c == sign && r < utf8.RuneSelf {
		return utf8.AppendRune(text, r-'!'+'！')
	}
	return utf8.AppendRune(text, unicode.ToLower(unicode.ToUpper(r)))
}

// Terms returns a text's terms with spaces between them. Of ASCII they have only small letters and digits.
func Terms(text string) string {
	var terms strings.Builder
	terms.Grow(len(text))
	scan(text, func(t *term) bool {
		terms.Write(t.text)
		terms.WriteByte(' ')
		return true
	})
	return terms.String()
}
