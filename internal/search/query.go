package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxTerms is how many of a query's terms count.
	maxTerms = 64
	// minPrefix is the length from which a word also finds those that begin with it.
	minPrefix = 3
)

// Query finds the texts that have all its phrases. One with none finds nothing.
type Query []Phrase

// Phrase is terms that must follow one another.
type Phrase struct {
	Terms []string
	// Open is set if the last term may be only the beginning of a word.
	Open bool
}

// Parse takes any text. Each part between spaces is a phrase, and so are words in double quotes.
// Should that find nothing, the same words without their signs are worth a try, if there were any.
func Parse(typed string) (exact, bare Query) {
	room, signs := maxTerms, false
	for part, quoted := range parts(typed) {
		var whole, word Phrase
		scan(part, func(t *term) bool {
			if room--; room < 0 {
				return false
			}
			open := !quoted && t.class == letter && utf8.RuneCount(t.text) >= minPrefix
			whole = Phrase{append(whole.Terms, string(t.text)), open}
			if t.class == sign {
				bare, word, signs = bare.with(word), Phrase{}, true
			} else {
				word = Phrase{append(word.Terms, string(t.text)), open}
			}
			return true
		})
		exact, bare = exact.with(whole), bare.with(word)
	}
	if !signs {
		return exact, nil
	}
	return exact, bare
}

func (q Query) with(p Phrase) Query {
	if len(p.Terms) == 0 {
		return q
	}
	return append(q, p)
}

// parts has whether each part was in quotes. A quote that does not enclose whole words is a sign like any other.
func parts(typed string) func(yield func(string, bool) bool) {
	return func(yield func(string, bool) bool) {
		for words := strings.Fields(typed); len(words) > 0; {
			part, taken := words[0], 0
			if rest, opens := strings.CutPrefix(part, `"`); opens {
				taken = 1 + slices.IndexFunc(slices.Concat([]string{rest}, words[1:min(len(words), maxTerms)]), func(word string) bool { return strings.HasSuffix(word, `"`) })
			}
			if taken > 0 {
				part = strings.Join(words[:taken], " ")
				part = cmp.Or(part[1:len(part)-1], part)
			}
			if !yield(part, taken > 0) {
				return
			}
			words = words[max(taken, 1):]
		}
	}
}

// Find returns the first few places at which one of the phrases occurs, in order and apart from each other.
func (q Query) Find(text string, most int) (found []Span) {
	// begun holds, for each phrase, where the matches of its first one, two… terms began, or else -1.
	begun := make([][]int, len(q))
	for i, p := range q {
		begun[i] = slices.Repeat([]int{-1}, len(p.Terms))
	}
	scan(text, func(t *term) bool {
		for i, p := range q {
			from := p.advance(begun[i], t)
			if from < 0 {
				continue
			}
			for len(found) > 0 && found[len(found)-1].To > from {
				from, found = min(from, found[len(found)-1].From), found[:len(found)-1]
			}
			found = append(found, Span{from, t.To})
		}
		return len(found) < most
	})
	return found
}

// advance takes in a text's next term, and returns where the phrase began if that completes it, or else -1.
func (p Phrase) advance(begun []int, t *term) int {
	last := len(p.Terms) - 1
	for n := last; n >= 0; n-- {
		from, want, got := t.From, p.Terms[n], t.text
		if n > 0 {
			from = begun[n-1]
		}
		if n == last && p.Open {
			got = got[:min(len(got), len(want))]
		}
		if begun[n] = -1; string(got) == want {
			begun[n] = from
		}
	}
	return begun[last]
}
