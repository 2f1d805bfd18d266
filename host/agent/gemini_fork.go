package agent

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"muster/board"
)

// geminiImport is the path that Gemini is given to copy a conversation from. It
// chooses the copy's id itself, but notes that path at the copy's head.
type geminiImport string

// newGeminiImport links to the original under a name that no other fork has.
func newGeminiImport(l Launch) (geminiImport, error) {
	if err := os.MkdirAll(l.Scratch, 0o700); err != nil {
		return "", err
	}
	link := filepath.Join(l.Scratch, newUUID()+".jsonl")
	return geminiImport(link), os.Symlink(l.Conversation.Transcript, link)
}

// find looks for the copy among the transcripts that were imported, whose names
// have a count of milliseconds where others have a date.
func (link geminiImport) find(dir string) (found board.Conversation, ok bool) {
	names, _ := fs.Glob(os.DirFS(dir), "tmp/*/chats/session-????[0-9]*.jsonl") // the pattern is well formed
	for _, name := range names {
		found = board.Conversation{Transcript: filepath.Join(dir, name)}
		_ = readLines(found.Transcript, 0, func(line []byte) bool { // one that cannot be read is not the copy
			record := decode[geminiLine](line)
			if record.SessionID != "" {
				found.ID = record.SessionID
				return true
			}
			ok = strings.HasSuffix(string(record.Content), string(link))
			return false
		})
		if ok {
			return found, true
		}
	}
	return board.Conversation{}, false
}

// findFork makes the copy the current conversation, once Gemini has written it.
func (a *gemini) findFork() []Signal {
	if a.forking == "" {
		return nil
	}
	found, ok := a.forking.find(a.dir)
	if !ok {
		return nil
	}
	a.hooks.current, a.forking = found, ""
	return []Signal{Assigned(found)}
}
