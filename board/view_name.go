package board

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var looksLikeID = lazily(`^[vw][0-9]+$`)

func checkName(name string) (string, error) {
	switch name = Plain(name); {
	case name == "":
		return "", Refuse(Invalid, "the name is empty")
	case utf8.RuneCountInString(name) > MaxNameLength:
		return "", Refuse(TooLarge, "a name can have at most %d characters", MaxNameLength)
	case looksLikeID().MatchString(name):
		return "", Refuse(Invalid, "%q would be mistaken for an id", name)
	}
	return name, nil
}

// freeName numbers a name that is already on the board.
func (s *State) freeName(name string) string {
	taken := map[string]bool{}
	for _, v := range s.views {
		if !v.Archived && strings.HasPrefix(v.Name, name) {
			taken[v.Name] = true
		}
	}
	return numbered(name, func(name string) bool { return taken[name] || looksLikeID().MatchString(name) })
}

// numbered returns the first of name, name-2, name-3 and so on that is not taken.
func numbered(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + "-" + strconv.Itoa(n)
	}
	return free
}

var fillerWords = []string{"a", "an", "the", "please", "to", "of", "in", "on", "for", "and", "can", "could", "you", "i", "my", "this", "that"}

// suggestName names a view after the first words of its prompt, or else after
// its program.
func suggestName(prompt string, p Program) string {
	const maxWords, maxLength = 3, 24
	words := strings.FieldsFunc(strings.ToLower(Summarize(prompt)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(fillerWords, word) })
	program := p.Agent
	if p.Plain() {
		program = Plain(path.Base(p.Argv[0]))
	}
	name := cmp.Or(strings.Join(words[:min(len(words), maxWords)], "-"), program, "view")
	return strings.TrimRight(shorten(name, maxLength, ""), "-")
}
