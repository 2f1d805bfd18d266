package textutil

import (
	"slices"
	"strconv"
	"strings"
)

// CommandLine quotes the arguments whose ends would be unclear.
func CommandLine(argv []string) string {
	words := slices.Clone(argv)
	for i, word := range words {
		if quoted := strconv.Quote(word); word == "" || strings.Contains(word, " ") || quoted != `"`+word+`"` {
			words[i] = quoted
		}
	}
	return strings.Join(words, " ")
}
