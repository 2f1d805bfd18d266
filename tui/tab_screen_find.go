package tui

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// historyText is a history as its program wrote it: without styles, and with no
// break where a row wraps.
type historyText struct {
	text string
	// starts has each row's offset in text, and then the text's length.
	starts []int
}

// span is a range of offsets in a historyText.
type span struct{ from, to int }

func newHistoryText(rows []string, wraps map[int]int) historyText {
	var text strings.Builder
	starts := make([]int, 1, len(rows)+1)
	for i, row := range rows {
		end := "\n"
		if spaces, wrapped := wraps[i]; wrapped {
			end = strings.Repeat(" ", max(spaces, 0))
		}
		text.WriteString(ansi.Strip(row))
		text.WriteString(end)
		starts = append(starts, text.Len())
	}
	return historyText{text.String(), starts}
}

// row leaves out the line break.
func (h historyText) row(i int) span {
	from := h.starts[i]
	return span{from, from + len(strings.TrimSuffix(h.text[from:h.starts[i+1]], "\n"))}
}

// finder looks for one text in a history. A capital makes it match case.
type finder struct {
	historyText
	query   string
	fold    func(string) string
	pattern *regexp.Regexp
	// reach is the most bytes that an occurrence can take, in any case.
	reach int
}

// find returns nil for a text that cannot be looked for.
func (h historyText) find(query string) *finder {
	f := &finder{historyText: h, query: query, reach: utf8.UTFMax * utf8.RuneCountInString(query)}
	expression := regexp.QuoteMeta(query)
	f.fold = func(text string) string { return text }
	if query == strings.ToLower(query) {
		// İ is the one capital that ToLower knows and a pattern does not.
		expression, f.fold = "(?i)"+strings.ReplaceAll(expression, "i", "[iİ]"), strings.ToLower
	}
	var err error
	if f.pattern, err = regexp.Compile(expression); err != nil || query == "" {
		return nil
	}
	return f
}

// rows lists those in which an occurrence begins.
func (f *finder) rows() (rows []int) {
	for i := range len(f.starts) - 1 {
		if _, ok := f.first(i); ok {
			rows = append(rows, i)
		}
	}
	return rows
}

// first returns the first occurrence that begins in a row.
func (f *finder) first(i int) (span, bool) {
	row := f.row(i)
	text := f.text[row.from:f.after(row)]
	if !strings.Contains(f.fold(text), f.query) { // much quicker than the pattern
		return span{}, false
	}
	at := f.pattern.FindStringIndex(text)
	if at == nil {
		return span{}, false
	}
	return span{row.from + at[0], row.from + at[1]}, row.from+at[0] < row.to
}

// touching returns the occurrences of which a row has any part.
func (f *finder) touching(row span) (spans []span) {
	from := max(row.from-f.reach, 0)
	for _, at := range f.pattern.FindAllStringIndex(f.text[from:f.after(row)], -1) {
		if found := (span{from + at[0], from + at[1]}); found.to > row.from && found.from < row.to {
			spans = append(spans, found)
		}
	}
	return spans
}

// after is the furthest that an occurrence can go if it begins in a row.
func (f *finder) after(row span) int {
	rest, _, _ := strings.Cut(f.text[row.to:min(row.to+f.reach, len(f.text))], "\n")
	return row.to + len(rest)
}
