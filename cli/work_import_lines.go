package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"muster/board"
	"muster/internal/textutil"
)

// maxImportBytes leaves room in a request for the escaping of what is read.
const maxImportBytes = 4 << 20

// issueLine is one line of what `work import -` reads.
type issueLine struct {
	Key      issueKey   `json:"key"`
	Title    string     `json:"title"`
	Goal     string     `json:"goal"`
	Criteria []string   `json:"criteria"`
	Checks   []string   `json:"checks"`
	Priority int        `json:"priority"`
	After    []issueKey `json:"after"`
	URL      string     `json:"url"`
}

var issueFieldKinds = map[string]string{"criteria": "a list of texts", "checks": "a list of texts", "after": "a list of keys", "priority": "a whole number"}

// issueKey may be written as a number, as many trackers do.
type issueKey string

func (k *issueKey) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil && json.Unmarshal(data, (*json.Number)(&text)) != nil {
		return errors.New("a key should be a text or a number")
	}
	*k = issueKey(strings.TrimSpace(text))
	return nil
}

func readIssueLines() (all []board.Candidate, err error) {
	text, err := readInput(maxImportBytes)
	if err != nil {
		return nil, err
	}
	if len(text) > maxImportBytes {
		return nil, board.Refuse(board.TooLarge, "at most %d MiB can be imported at once", maxImportBytes>>20)
	}
	for i, line := range strings.Split(textutil.WithLF(text), "\n") {
		if line = strings.TrimSpace(strings.TrimPrefix(line, textutil.BOM)); line == "" { // files may have been joined
			continue
		}
		candidate, err := parseIssueLine(line)
		if err != nil {
			return nil, board.Refuse(board.Invalid, "line %d: %s", i+1, board.Summarize(err.Error()))
		}
		candidate.Line = i + 1
		if err := candidate.Check(); err != nil {
			return nil, err
		}
		all = append(all, candidate)
	}
	return all, nil
}

func parseIssueLine(text string) (c board.Candidate, err error) {
	var line issueLine
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&line)
	switch wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err); {
	case !utf8.ValidString(text):
		return c, errors.New("the text is not valid UTF-8")
	case text[0] != '{' || !json.Valid([]byte(text)):
		return c, errors.New("it should be one whole JSON object")
	case mistyped:
		field, _, _ := strings.Cut(wrong.Field, ".")
		return c, fmt.Errorf("%q should be %s", field, cmp.Or(issueFieldKinds[field], "a text"))
	case err != nil:
		return c, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	c.Issue, c.Priority = board.Issue{Tracker: board.TrackerOther, Key: string(line.Key), URL: strings.TrimSpace(line.URL)}, line.Priority
	c.Contract = board.Contract{Title: line.Title, Goal: textutil.WithLF(line.Goal), Criteria: line.Criteria, Checks: line.Checks}
	c.After = asStrings(line.After)
	return c, nil
}
