package search

import (
	"strings"
	"unicode/utf8"
)

// Excerpt returns a text, or of one that is longer than length characters the part around its
// first match, on one line and with at most lead of those characters before the match.
func (q Query) Excerpt(text string, lead, length int) string {
	start := 0
	if found := q.Find(text, 1); len(found) > 0 && utf8.RuneCountInString(text) > length {
		match := found[0].From
		for start = match; start > 0 && lead > 0; lead-- {
			_, size := utf8.DecodeLastRuneInString(text[:start])
			start -= size
		}
		if gap := strings.IndexAny(text[start:match], " \n"); start > 0 && gap >= 0 {
			start += gap + 1
		}
	}
	end := start
	for ; end < len(text) && length > 0; length-- {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	excerpt := strings.Join(strings.Fields(text[start:end]), " ")
	if start > 0 {
		excerpt = "…" + excerpt
	}
	if end < len(text) {
		excerpt += "…"
	}
	return excerpt
}
