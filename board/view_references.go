package board

import (
	"cmp"
	"slices"
	"strings"
)

// RecordPull records a pull request that a client has opened itself, as the boards
// of earlier releases do.
type RecordPull struct {
	View ViewID `json:"view,omitempty"`
	Item ItemID `json:"item,omitempty"`
	URL  string `json:"url"`
}

func (RecordPull) Kind() Kind { return "pull_request" }

func (c RecordPull) apply(tx *tx) error {
	url := Summarize(c.URL)
	if c.Item != 0 {
		it, err := tx.item(c.Item)
		if err != nil {
			return err
		}
		it.Reference = url
	} else {
		v, err := tx.view(c.View)
		if err != nil {
			return err
		}
		v.Reference = url
	}
	tx.log(Event{Detail: url})
	return nil
}

var reference = lazily(`https?://[\w.:-]+(?:/[\w.-]+){2,6}?/(?:pull|issues|merge_requests)/\d{1,9}\b|(?:^|[\s(])((?:[\w.-]+/[\w.-]+)?#[1-9]\d{0,4})\b`)

// placeholder is what an agent shows for a pasted thing: "[Image #1]", "[Pasted text #2 +40 lines]".
var placeholder = lazily(`(?i)\[(?:image|audio|video|paste|pasted (?:text|content|image)(?::? \d+ \w+)?|(?:\.\.\.|…)?truncated text) #\d+[^\]#\n]{0,40}\]`)

// References lists the issues and pull requests that a text names, the most
// recently named last.
func References(text string) (found []string) {
	if !strings.Contains(text, "#") && !strings.Contains(text, "://") {
		return nil // the pattern is slow, and every message passes here
	}
	for _, match := range reference().FindAllStringSubmatch(placeholder().ReplaceAllString(text, "[]"), -1) {
		name := cmp.Or(match[1], match[0])
		found = append(slices.DeleteFunc(found, func(earlier string) bool { return earlier == name }), name)
	}
	return found
}

var referenceNumber = lazily(`\d+$`)

// ShortReference is a reference as a row has room for it: "#12".
func ShortReference(reference string) string {
	if number := referenceNumber().FindString(reference); number != "" {
		return "#" + number
	}
	return ""
}

func (v *View) noteReferences(text string) {
	const searched = 8 << 10 // bytes, at its end
	if found := References(Tail(text, searched)); len(found) > 0 {
		v.Reference = Summarize(found[len(found)-1])
	}
}
