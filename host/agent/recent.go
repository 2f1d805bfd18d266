package agent

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"muster/board"
)

// Limits on the search for recent conversations.
const (
	maxRecentOpened = 1000 // transcripts, newest first
	maxTitleRunes   = 200
)

// transcriptFolder is where an agent keeps its transcripts.
type transcriptFolder struct {
	agent  string
	format transcriptFormat
	// pattern finds them, relative to root.
	root, pattern string
	// place, if set, fills in what only a transcript's path tells.
	place func(b *historyBuilder, transcript string)
}

// recent is [Historian.Recent]. It opens only the newest transcripts, and reads
// each no further than its first prompt.
func (f transcriptFolder) recent() (recent []Past) {
	names, _ := fs.Glob(os.DirFS(f.root), f.pattern) // the pattern is well formed
	var files []Past
	for _, name := range names {
		path := filepath.Join(f.root, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, Past{Agent: f.agent, Conversation: board.Conversation{Transcript: path}, At: info.ModTime()})
		}
	}
	slices.SortStableFunc(files, func(a, b Past) int { return b.At.Compare(a.At) })
	for _, past := range files[:min(len(files), maxRecentOpened)] {
		if f.describe(&past) && !slices.ContainsFunc(recent, func(newer Past) bool { return newer.ID == past.ID }) {
			recent = append(recent, past)
		}
		if len(recent) == MaxRecent {
			break
		}
	}
	return recent
}

// describe reads a transcript's opening, and reports whether it is a person's conversation.
func (f transcriptFolder) describe(past *Past) bool {
	b := f.format.opening(past.Transcript)
	if f.place != nil {
		f.place(b, past.Transcript)
	}
	past.ID, past.Dir, past.Title = b.id, b.dir, oneLine(b.opening, maxTitleRunes)
	return !b.subagent && past.ID != "" && filepath.IsAbs(past.Dir) && past.Title != ""
}
