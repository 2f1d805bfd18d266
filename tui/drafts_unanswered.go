package tui

import (
	"slices"
	"strings"
)

// try is a text that has been sent to a far machine, whose answer has not come. It may
// have arrived all the same, so it is only ever sent again by itself, and with its key.
type try struct {
	About string `json:"about"`
	Text  string `json:"text"`
	Key   string `json:"key"`
	// Failed is set once the text is back in the draft.
	Failed bool `json:"failed,omitempty"`
}

func (n *machineNotes) setTries(tries []try) {
	if !slices.Equal(n.Tries, tries) {
		n.Tries = tries
		n.edits++
	}
}

func (n *machineNotes) beginTry(about string, d draft) {
	n.setTries(append(slices.Clone(n.Tries), try{About: about, Text: d.Text, Key: d.Key}))
}

func (n *machineNotes) dropTries(over func(try) bool) {
	n.setTries(slices.DeleteFunc(slices.Clone(n.Tries), over))
}

func (n *machineNotes) endTry(key string) { n.dropTries(func(t try) bool { return t.Key == key }) }

// failTry puts a text back in its draft, after those that were sent before it. It reports whether there was such a try.
func (n *machineNotes) failTry(key string) bool {
	at := slices.IndexFunc(n.Tries, func(t try) bool { return t.Key == key && !t.Failed })
	if at < 0 {
		return false
	}
	tries := slices.Clone(n.Tries)
	failed := &tries[at]
	parts := n.parts(failed.About, n.Drafts[failed.About].Text)
	var texts []string
	for _, part := range parts {
		texts = append(texts, part.Text)
	}
	place := len(parts)
	if place > 0 && parts[place-1].Key == "" {
		place--
	}
	n.setDraft(failed.About, draft{Text: strings.Join(slices.Insert(texts, place, failed.Text), draftGap)})
	failed.Failed = true
	n.setTries(tries)
	return true
}

// recoverTries is for a board that opens: the one before may have ended with texts on their way.
func (n *machineNotes) recoverTries() {
	n.dropTries(func(t try) bool { return t.Failed && !strings.Contains(n.Drafts[t.About].Text, t.Text) })
	for _, t := range n.Tries {
		n.failTry(t.Key)
	}
}

// parts splits a text into the failed tries that stand in it as paragraphs, with their keys,
// and what has been written around them, without.
func (n *machineNotes) parts(about, text string) (parts []draft) {
	add := func(d draft) {
		if strings.TrimSpace(d.Text) != "" {
			parts = append(parts, d)
		}
	}
	for _, t := range n.Tries {
		if t.About != about || !t.Failed {
			continue
		}
		if before, after, found := strings.Cut("\n"+text+"\n", "\n"+t.Text+"\n"); found {
			add(draft{Text: strings.Trim(before, "\n")})
			add(draft{t.Text, t.Key})
			text = strings.Trim(after, "\n")
		} else if strings.TrimSpace(text) == strings.TrimSpace(t.Text) {
			return append(parts, draft{t.Text, t.Key})
		}
	}
	add(draft{Text: text})
	return parts
}

// mayHaveArrived reports whether a text holds one whose answer never came.
func (n *machineNotes) mayHaveArrived(about, text string) bool {
	return slices.ContainsFunc(n.parts(about, text), func(d draft) bool { return d.Key != "" })
}
