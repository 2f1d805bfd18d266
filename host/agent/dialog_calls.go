package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
)

// call is a use of a tool that has not ended, and that a dialog may be about.
type call struct {
	// subject is its command or one of its questions, if it has any, and whole all that would be approved.
	subject, whole string
	// line is for the row.
	line string
	// signs are texts of which one shows even in a dialog that is too long for the screen.
	signs []string
	// asked is set once a hook has said that the person is asked about it.
	asked bool
}

// openCalls are kept from the hooks. Several may be open at once, and no report
// says which of them the dialog on the screen is about.
type openCalls []call

// maxOpenCalls bounds them. The oldest is forgotten.
const maxOpenCalls = 32

var patchedFile = newPattern(`(?m)^\*\*\* \w+ File: (.*)$`)

func callsOf(p hookPayload) (calls []call) {
	in, asked := p.Input, p.Event == hookPermission
	for _, q := range in.Questions {
		calls = append(calls, call{q.Question, q.Question, oneLine(q.Question, maxDetailRunes), edges(q.Question), true})
	}
	if calls != nil {
		return calls
	}
	c := call{line: in.dialog(p.Tool).Detail, asked: asked}
	removed, added := in.Old+in.CamelOld, in.Content+in.New+in.CamelNew
	switch file := cmp.Or(in.FilePath, in.CamelPath, in.Notebook, in.Path); {
	case in.Command != "":
		c.subject, c.whole, c.signs = in.Command, in.Command, edges(in.Command)
		for _, match := range patchedFile().FindAllStringSubmatch(in.Command, maxOpenCalls) {
			c.signs = append(c.signs, filepath.Base(match[1]))
		}
	case in.Plan != "":
		c.whole, c.line, c.signs = in.Plan, "approve plan", []string{"Would you like to proceed?"}
	case file != "" && removed+added != "":
		c.whole = file + "\n" + marked("- ", removed) + marked("+ ", added)
		c.signs = []string{filepath.Base(file)}
	default:
		c.whole = strings.TrimSuffix(p.Tool+": "+cmp.Or(in.Pattern, file, in.URL), ": ")
	}
	c.whole = c.whole[:min(len(c.whole), board.MaxDialogBytes+1)] // which is enough to be too long
	return []call{c}
}

// edges returns the first and the last 40 bytes of a text.
func edges(text string) []string {
	text = squeeze(text)
	n := min(len(text), 40)
	return []string{text[:n], text[len(text)-n:]}
}

func marked(mark, text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(mark + strings.TrimSuffix(line, "\n") + "\n")
	}
	return lines.String()
}

// note follows the calls through the hooks.
func (calls *openCalls) note(p hookPayload) {
	switch p.Event {
	case hookBeforeTool, geminiHookBeforeTool, hookPermission:
		*calls = append(*calls, callsOf(p)...)
		*calls = slices.Delete(*calls, 0, max(len(*calls)-maxOpenCalls, 0))
	case hookAfterTool, hookToolFailed:
		for _, ended := range callsOf(p) {
			for _, asked := range []bool{false, true} { // one of each: the same call may be open twice
				if at := slices.IndexFunc(*calls, func(c call) bool { return c.whole == ended.whole && c.asked == asked }); at >= 0 {
					*calls = slices.Delete(*calls, at, at+1)
				}
			}
		}
	case hookStop, hookStopFailure, hookInterrupt, hookPrompt, geminiHookPrompt:
		if p.Subagent == "" {
			*calls = nil
		}
	default:
	}
}

// candidates are the different calls that the person is asked about, or else all.
func (calls openCalls) candidates() (distinct openCalls) {
	anyAsked := slices.ContainsFunc(calls, func(c call) bool { return c.asked })
	for _, c := range calls {
		if c.asked == anyAsked && !slices.ContainsFunc(distinct, func(d call) bool { return d.whole == c.whole }) {
			distinct = append(distinct, c)
		}
	}
	return distinct
}

var gutter = newPattern(`^(│|\$ )`)

// unwrap puts a call's own text in the place of the rows that spell it out. The
// longest counts, and no other row is lost, so a wrong call hides nothing.
func (calls openCalls) unwrap(head []string) (best call, restored []string) {
	bare := make([]string, len(head))
	for i, row := range head {
		bare[i] = squeeze(gutter().ReplaceAllString(row, ""))
	}
	for _, c := range calls {
		if len(c.subject) <= len(best.subject) {
			continue
		}
		want := squeeze(c.subject)
		for first := range head {
			rest, end := want, first
			for ; end < len(head) && rest != "" && strings.HasPrefix(rest, bare[end]); end++ {
				rest = rest[len(bare[end]):]
			}
			if rest == "" && end > first {
				best, restored = c, slices.Concat(head[:first], []string{c.subject}, head[end:])
				break
			}
		}
	}
	return best, restored
}

// cutShort reports whether rows have the beginning of a command that is asked about, and the whole of none.
func (calls openCalls) cutShort(head []string) bool {
	var shown strings.Builder
	for _, row := range head {
		shown.WriteString(squeeze(gutter().ReplaceAllString(row, "")))
	}
	begun := false
	for _, c := range calls {
		if c.subject == "" || !strings.Contains(shown.String(), c.signs[0]) {
			continue
		}
		if Echoes(shown.String(), c.subject) {
			return false
		}
		begun = begun || c.asked
	}
	return begun
}

var numberedGutter = newPattern(`^(│|\$ |\d+( +[-+]?|$))`)

// maxRowsBesideCommand is how many rows of its own a dialog may have, with a heading and a warning.
const maxRowsBesideCommand = 12

// complete fills in a dialog that the screen shows only a part of, if one call fits that part best.
func (calls openCalls) complete(head, screen []string) (call, []string) {
	var shown strings.Builder
	for _, row := range screen {
		shown.WriteString(squeeze(gutter().ReplaceAllString(strings.TrimSpace(row), "")))
	}
	fitting := slices.DeleteFunc(slices.Clone(calls), func(c call) bool {
		return !slices.ContainsFunc(c.signs, func(sign string) bool { return strings.Contains(shown.String(), squeeze(sign)) }) ||
			c.subject != "" && len(c.amid(head)) > maxRowsBesideCommand
	}).candidates()
	// A short command is found within a longer one, but leaves more of the dialog unexplained.
	slices.SortFunc(fitting, func(a, b call) int { return len(a.amid(head)) - len(b.amid(head)) })
	if len(fitting) == 0 || len(fitting) > 1 && len(fitting[0].amid(head)) == len(fitting[1].amid(head)) {
		return call{}, nil
	}
	return fitting[0], fitting[0].amid(head)
}

// amid puts the whole of a call in the place of the rows that show a part of it, or else before them.
func (c call) amid(head []string) (rows []string) {
	whole, at := squeeze(c.whole), -1
	for _, row := range head {
		if !strings.Contains(whole, squeeze(numberedGutter().ReplaceAllString(row, ""))) {
			if !omission().MatchString(row) {
				rows = append(rows, row)
			}
		} else if at < 0 {
			at = len(rows)
		}
	}
	return slices.Insert(rows, max(at, 0), strings.TrimSuffix(c.whole, "\n"))
}
