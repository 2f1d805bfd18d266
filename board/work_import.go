package board

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Candidate is an issue, as the draft that it would become.
type Candidate struct {
	Issue Issue `json:"issue"`
	Contract
	Priority int `json:"priority,omitempty"`
	// After has the keys of issues that are imported with it, or were before.
	After []string `json:"after,omitempty"`
	// Line is its number, if it came as a line of text.
	Line int `json:"line,omitempty"`
	// Item is the one that it has already become. The coordinator fills it in, and no rule reads it.
	Item ItemID `json:"item,omitempty"`
}

// Import drafts an item for each issue that has none yet, or else for none of them. The
// result names the first new item, if there is one.
type Import struct {
	Candidates []Candidate
	// Checks and Terms are the person's, for all of them. An issue's priority counts on top.
	Checks []string
	Terms
	Facts DirFacts
}

func (Import) Kind() Kind { return "work_import" }

// ErrTooManyIssues refuses an import of more than [MaxImport].
var ErrTooManyIssues = &Refusal{Code: TooLarge, Message: fmt.Sprintf("at most %d issues can be imported at once", MaxImport)}

func (c Import) apply(tx *tx) error {
	if len(c.Candidates) > MaxImport {
		return ErrTooManyIssues
	}
	ids, err := c.known(tx.state)
	if err != nil || tx.state.Lacking() {
		return err
	}
	var fresh []Candidate
	for _, candidate := range c.Candidates {
		if ids[candidate.Issue.Key] != 0 {
			continue
		}
		add := AddItem{Contract: candidate.contract(c.Checks), Terms: c.Terms, Facts: c.Facts}
		add.Priority += candidate.Priority
		if err := add.apply(tx); err != nil {
			return candidate.blame(err)
		}
		tx.state.items[tx.Result.Item].Issue = Issue{Tracker: candidate.Issue.Tracker, Key: candidate.Issue.Key, URL: candidate.Issue.URL}
		ids[candidate.Issue.Key], fresh = tx.Result.Item, append(fresh, candidate)
	}
	for _, candidate := range slices.Backward(fresh) { // now that all have ids
		it := tx.state.items[ids[candidate.Issue.Key]]
		tx.Result.Item = it.ID
		if err := tx.putAfter(it, candidate.After, ids); err != nil {
			return candidate.blame(err)
		}
	}
	return nil
}

// known checks the candidates, and returns the items of the keys that they have or name.
func (c Import) known(s *State) (map[string]ItemID, error) {
	ids, seen, find := map[string]ItemID{}, map[string]bool{}, s.ImportedIn(c.Facts.Place)
	for _, candidate := range c.Candidates {
		issue := candidate.Issue
		if err := candidate.Check(); err != nil {
			return nil, err
		}
		if seen[issue.Key] {
			return nil, candidate.blame(Refuse(Invalid, "the key %q is given twice", issue.Key))
		}
		seen[issue.Key], ids[issue.Key] = true, find(issue)
		for _, key := range candidate.After {
			ids[key] = find(Issue{Tracker: issue.Tracker, Key: key})
		}
	}
	return ids, nil
}

func (tx *tx) putAfter(it *Item, keys []string, ids map[string]ItemID) error {
	for _, key := range keys {
		switch id := ids[key]; {
		case id == 0:
			return Refuse(Invalid, "it comes after %q, which is neither among these issues nor imported already", key)
		case tx.state.comesAfter(id, it.ID, map[ItemID]bool{}):
			return Refuse(Invalid, "it cannot come after %q: that would be a cycle", key)
		case !slices.Contains(it.After, id):
			it.After = with(it.After, id)
		}
	}
	return nil
}

// ImportedIn returns a function that finds the item, archived or not, that an issue has
// become so far, or else zero. A key of GitHub's means one issue everywhere, and any other only in its repository.
func (s *State) ImportedIn(place Place) func(Issue) ItemID {
	type name struct {
		tracker Tracker
		key     string
	}
	ids := map[name]ItemID{}
	for _, it := range s.items {
		if it.Issue.Tracker == TrackerGitHub || cmp.Or(it.Place.Git, it.Place.Dir) == cmp.Or(place.Git, place.Dir) {
			ids[name{it.Issue.Tracker, it.Issue.Key}] = it.ID
		}
	}
	return func(issue Issue) ItemID {
		s.Need(Want{Issue: issue.Key})
		return ids[name{issue.Tracker, issue.Key}]
	}
}

// Check refuses what could not be drafted, whatever else there is.
func (c Candidate) Check() error {
	switch key := c.Issue.Key; {
	case blank(key):
		return c.blame(Refuse(Invalid, "the key is empty"))
	case len(key) > MaxKeyBytes || len(c.Issue.URL) > MaxURLBytes:
		return c.blame(Refuse(TooLarge, "a key can have at most %d bytes, and a url %d", MaxKeyBytes, MaxURLBytes))
	case Plain(key) != key || Plain(c.Issue.URL) != c.Issue.URL:
		return c.blame(Refuse(Invalid, "a key or url must be one line of plain text"))
	}
	return c.blame(c.contract(nil).Check())
}

// contract has no attachments, and no check that came from the text.
func (c Candidate) contract(checks []string) Contract {
	contract := Contract{Title: withoutTags(c.Title), Goal: withoutTags(c.Goal), Checks: slices.Concat(c.Checks, checks)}
	for _, criterion := range c.Criteria {
		contract.Criteria = append(contract.Criteria, withoutTags(criterion))
	}
	if len(c.Criteria) == 0 {
		contract.Criteria = OpenTasks(contract.Goal)
	}
	return contract
}

var unicodeTags = lazily(`[\x{E0000}-\x{E007F}]+`)

// withoutTags removes Unicode's invisible copy of ASCII, which a model reads and the person who approves does not.
func withoutTags(text string) string { return unicodeTags().ReplaceAllString(text, "") }

// blame names the line or the issue that a refusal is about.
func (c Candidate) blame(err error) error {
	refusal, refused := errors.AsType[*Refusal](err)
	switch {
	case !refused:
		return err
	case c.Line != 0:
		return Refuse(refusal.Code, "line %d: %s", c.Line, refusal)
	}
	return Refuse(refusal.Code, "%s: %s", Summarize(c.Issue.Key), refusal)
}
