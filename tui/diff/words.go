package diff

import (
	"slices"
	"strings"
	"unicode"
)

// maxWords bounds the comparison, whose cost is the square of this.
const maxWords = 120

// Part is a piece of a line.
type Part struct {
	Text    string
	Changed bool
}

// Parts splits a line where it begins and ceases to differ from its counterpart.
// A line that has little in common with that is one unchanged part: emphasis
// on everything says nothing.
func (l Line) Parts() []Part {
	whole := []Part{{Text: l.Text}}
	if l.Counterpart == "" {
		return whole
	}
	ours, theirs := words(l.Text), words(l.Counterpart)
	if max(len(ours), len(theirs)) > maxWords {
		return whole
	}
	var parts []Part
	var alike int
	for i, shared := range common(ours, theirs) {
		if shared {
			alike += len(strings.TrimSpace(ours[i]))
		}
		if last := len(parts) - 1; last >= 0 && parts[last].Changed != shared {
			parts[last].Text += ours[i]
		} else {
			parts = append(parts, Part{ours[i], !shared})
		}
	}
	if 3*alike < min(len(strings.TrimSpace(l.Text)), len(strings.TrimSpace(l.Counterpart))) {
		return whole
	}
	return parts
}

// words splits a text into runs of letters and digits, and single other
// characters, up to one more than [maxWords].
func words(text string) (all []string) {
	start, inWord := 0, false
	for i, r := range text {
		letter := unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || unicode.IsDigit(r) || r == '_'
		if i > 0 && (!letter || !inWord) && !unicode.IsMark(r) && len(all) < maxWords {
			all, start = append(all, text[start:i]), i
		}
		inWord = letter
	}
	return append(all, text[start:])
}

// common marks those of our words that are in a longest common subsequence.
func common(ours, theirs []string) []bool {
	width := len(theirs) + 1
	longest := make([]uint8, (len(ours)+1)*width)
	for i, our := range slices.Backward(ours) {
		for j, their := range slices.Backward(theirs) {
			if at := i*width + j; our == their {
				longest[at] = longest[at+width+1] + 1
			} else {
				longest[at] = max(longest[at+width], longest[at+1])
			}
		}
	}
	shared := make([]bool, len(ours))
	for i, j := 0, 0; i < len(ours) && j < len(theirs); {
		switch at := i*width + j; {
		case ours[i] == theirs[j]:
			shared[i], i, j = true, i+1, j+1
		case longest[at+width] >= longest[at+1]:
			i++
		default:
			j++
		}
	}
	return shared
}
