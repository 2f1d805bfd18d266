package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// chronicle gathers what the lines of a transcript say.
type chronicle struct {
	entries []Entry
	// at is the time of the line that is being read.
	at time.Time
	// calls has the index of each tool call's entry, and responses the tokens of
	// each answer of the model, by the agent's ids. Agents write both more than once.
	calls     map[string]int
	responses map[string]Usage

	id, dir string
	// opening is the first prompt.
	opening  string
	subagent bool
}

// transcriptFormat adds one line of an agent's transcript to a chronicle.
type transcriptFormat func(c *chronicle, line []byte)

func newChronicle() *chronicle {
	return &chronicle{calls: map[string]int{}, responses: map[string]Usage{}}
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
	c, partial := newChronicle(), skip > 0
	if partial { // only the beginning says which directory paths are relative to
		c.dir = format.opening(parts[len(parts)-1].path).dir
	}
	for _, part := range parts {
		offset := max(skip, 0)
		err := readLines(part.path, offset, func(line []byte) bool {
			if offset >= part.end {
				return false
			}
			format(c, line) // a line that was cut is no JSON, and says nothing
			offset += int64(len(line)) + 1
			return true
		})
		if err != nil {
			return History{}, err
		}
		skip -= part.end
	}
	return c.history(partial), nil
}

// maxOpeningBytes bounds the search for a transcript's first prompt.
const maxOpeningBytes = 1 << 20

// opening reads a transcript no further than its first prompt.
func (format transcriptFormat) opening(path string) *chronicle {
	c, read := newChronicle(), 0
	_ = readLines(path, 0, func(line []byte) bool { // one that cannot be read has no prompt
		format(c, line)
		read += len(line)
		return c.opening == "" && !c.subagent && read < maxOpeningBytes
	})
	return c
}

func (c *chronicle) history(partial bool) History {
	h := History{Entries: c.entries, Partial: partial}
	for _, usage := range c.responses {
		h.Usage.Input += usage.Input
		h.Usage.Cached += usage.Cached
		h.Usage.Output += usage.Output
	}
	return h
}

// say adds a text, unless it is blank.
func (c *chronicle) say(kind EntryKind, text string) {
	if text = strings.TrimSpace(text); text != "" {
		c.entries = append(c.entries, Entry{Kind: kind, At: c.at, Text: text})
	}
}

// prompt adds what the person has asked of the model.
func (c *chronicle) prompt(text string) {
	c.opening = cmp.Or(c.opening, strings.TrimSpace(text))
	c.say(EntryPrompt, text)
}

// call adds a command or an edit, or puts it in place of that call's earlier entry.
func (c *chronicle) call(id string, kind EntryKind, text string) {
	if text == "" {
		return
	}
	if kind == EntryEdit && !filepath.IsAbs(text) {
		text = filepath.Join(c.dir, text)
	}
	if i, known := c.calls[id]; known {
		c.entries[i].Kind, c.entries[i].Text = kind, text
		return
	}
	c.calls[id] = len(c.entries)
	c.entries = append(c.entries, Entry{Kind: kind, At: c.at, Text: text})
}

// toolKinds are the tools that run a command or change a file, in any agent.
var toolKinds = map[string]EntryKind{
	"Bash": EntryCommand, "bash": EntryCommand, "run_shell_command": EntryCommand,
	"Write": EntryEdit, "Edit": EntryEdit, "MultiEdit": EntryEdit, "NotebookEdit": EntryEdit,
	"write": EntryEdit, "edit": EntryEdit, "write_file": EntryEdit, "replace": EntryEdit,
}

// use adds the call of a tool, if it is one of [toolKinds].
func (c *chronicle) use(id, tool string, in toolInput) {
	switch toolKinds[tool] {
	case EntryCommand:
		c.call(id, EntryCommand, in.Command)
	case EntryEdit:
		c.call(id, EntryEdit, cmp.Or(in.FilePath, in.Path, in.Notebook))
	}
}

// end says how a call ended. The reason counts only if it has failed.
func (c *chronicle) end(id string, failed bool, reason string) {
	i, known := c.calls[id]
	if !known {
		return
	}
	entry := &c.entries[i]
	entry.Ending, entry.Detail = EndedWell, ""
	if failed {
		entry.Ending, entry.Detail = EndedBadly, oneLine(reason, maxDetailRunes)
	}
}

// exitOr is "exit N" if the pattern found an exit code, and else the output's first line.
func exitOr(found []string, output string) string {
	if found != nil {
		return "exit " + found[1]
	}
	first, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	return first
}

// stamp is a time that is zero, rather than an error, if it is written another way.
type stamp struct{ time.Time }

func (s *stamp) UnmarshalJSON(data []byte) error {
	s.Time = decode[time.Time](data)
	return nil
}
