package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"muster/board"
)

// historyBuilder gathers what the lines of a transcript say.
type historyBuilder struct {
	entries []board.Entry
	// at is the time of the line that is being read.
	at time.Time
	// calls has the index of each tool call's entry, and responses the tokens of
	// each answer of the model, by the agent's ids. Agents write both more than once.
	calls     map[string]int
	responses map[string]board.Usage

	// id and dir are the conversation's, and opening is its first prompt.
	id, dir, opening string
	// subagent is set if the conversation is not the person's.
	subagent bool
}

// transcriptFormat adds one line of an agent's transcript to a history.
type transcriptFormat func(b *historyBuilder, line []byte)

func newHistoryBuilder() *historyBuilder {
	return &historyBuilder{calls: map[string]int{}, responses: map[string]board.Usage{}}
}

// excerpt is a transcript up to an offset, or all of it if that is zero.
type excerpt struct {
	path string
	end  int64
}

// history is [Historian.History] for transcripts of JSON lines, oldest first.
func (format transcriptFormat) history(parts ...excerpt) (History, error) {
	skip := int64(-MaxHistoryBytes)
	for i, part := range parts {
		info, err := os.Stat(part.path)
		if err != nil {
			return History{}, err
		}
		parts[i].end = cmp.Or(part.end, info.Size())
		skip += parts[i].end
	}
	b, partial := newHistoryBuilder(), skip > 0
	if partial { // only the beginning says which directory paths are relative to
		b.dir = format.opening(parts[len(parts)-1].path).dir
	}
	for _, part := range parts {
		offset := max(skip, 0)
		err := readLines(part.path, offset, func(line []byte) bool {
			if offset >= part.end {
				return false
			}
			format(b, line) // a line that was cut is no JSON, and says nothing
			offset += int64(len(line)) + 1
			return true
		})
		if err != nil {
			return History{}, err
		}
		skip -= part.end
	}
	return b.history(partial), nil
}

// maxOpeningBytes bounds the search for a transcript's first prompt.
const maxOpeningBytes = 1 << 20

// opening reads a transcript no further than its first prompt.
func (format transcriptFormat) opening(path string) *historyBuilder {
	b, read := newHistoryBuilder(), 0
	_ = readLines(path, 0, func(line []byte) bool { // one that cannot be read has no prompt
		format(b, line)
		read += len(line)
		return b.opening == "" && !b.subagent && read < maxOpeningBytes
	})
	return b
}

func (b *historyBuilder) history(partial bool) History {
	h := History{Entries: b.entries, Partial: partial}
	for _, usage := range b.responses {
		h.Usage = h.Usage.Plus(usage)
	}
	return h
}

// say adds a text, unless it is blank.
func (b *historyBuilder) say(kind board.EntryKind, text string) {
	text = strings.TrimSpace(text)
	if text != "" {
		b.entries = append(b.entries, board.Entry{Kind: kind, At: b.at, Text: text})
	}
}

// prompt adds what the person has asked of the model.
func (b *historyBuilder) prompt(text string) {
	b.opening = cmp.Or(b.opening, strings.TrimSpace(text))
	b.say(board.EntryPrompt, text)
}

// call adds a command or an edit, or puts it in place of that call's earlier entry.
func (b *historyBuilder) call(id string, kind board.EntryKind, text string) {
	if text == "" {
		return
	}
	if kind == board.EntryEdit && !filepath.IsAbs(text) {
		text = filepath.Join(b.dir, text)
	}
	if i, known := b.calls[id]; known {
		b.entries[i].Kind, b.entries[i].Text = kind, text
		return
	}
	b.calls[id] = len(b.entries)
	b.entries = append(b.entries, board.Entry{Kind: kind, At: b.at, Text: text})
}

// use adds the call of a tool, if it is one of [toolKinds].
func (b *historyBuilder) use(id, tool string, in toolInput) {
	switch toolKinds[tool] {
	case board.EntryCommand:
		b.call(id, board.EntryCommand, in.Command)
	case board.EntryEdit:
		b.call(id, board.EntryEdit, cmp.Or(in.FilePath, in.Path, in.Notebook))
	default:
	}
}

// end says how a call ended. The reason counts only if it has failed.
func (b *historyBuilder) end(id string, failed bool, reason string) {
	i, known := b.calls[id]
	if !known {
		return
	}
	entry := &b.entries[i]
	entry.Ending, entry.Detail = board.EndedWell, ""
	if failed {
		entry.Ending, entry.Detail = board.EndedBadly, oneLine(reason, maxDetailRunes)
	}
}

// failureReason is "exit N" if a pattern has matched an exit code, and else the
// output's first line.
func failureReason(exit []string, output string) string {
	if exit != nil {
		return "exit " + exit[1]
	}
	first, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	return first
}
