package agent

import (
	"errors"
	"os"

	"muster/board"
	"muster/host/vt"
)

// Keeper is an adapter that can tell what the person has chosen inside the agent.
// The host asks shortly after anything has happened, and stores the answer. The
// next [Launch] has that model and effort in its Program, and the mode in Left.
type Keeper interface {
	// Left leaves empty what it cannot tell now, and so keeps what was known.
	Left(*vt.Terminal) board.Left
}

// Forgetter is an adapter without transcripts. Only by starting its program can it
// learn that a conversation is gone.
type Forgetter interface {
	// Forgot is asked once the program has exited with an error.
	Forgot(*vt.Terminal) bool
}

// ErrGone means that the agent no longer has a conversation that it had stored.
var ErrGone = errors.New("its conversation is gone")

// Resume is [Adapter.Start] for a view as it was left. Where that would lose the
// conversation, it fails with [ErrGone].
func Resume(adapter Adapter, l Launch) (Command, error) {
	if l.WasStored() && !compressed(l.Conversation.Transcript) {
		if found, err := adapter.Holds(l.Conversation.Transcript, 0, ""); !found && err == nil {
			return Command{}, ErrGone
		}
	}
	l.Program = l.Left.Resumed(l.Program)
	return adapter.Start(l)
}

// WasStored reports whether the agent was seen to have stored the conversation.
func (l Launch) WasStored() bool {
	return l.Conversation.ID != "" && l.Left.Stored == l.Conversation.ID
}

// compressed reports whether Codex has packed a transcript, which it can still resume.
func compressed(transcript string) bool {
	_, err := os.Stat(transcript + ".zst")
	return transcript != "" && err == nil
}

// leftMode is the mode to give back, if any. A Run's mode is muster's to choose,
// unless the person has taken it down to the agent's narrowest.
func (l Launch) leftMode(narrowest func(mode string) bool) string {
	if access := l.Program.Access; access == board.AccessRead || access == board.AccessWrite && !narrowest(l.Left.Mode) {
		return ""
	}
	return l.Left.Mode
}

// follower reads what is added to a transcript.
type follower struct {
	path   string
	offset int64
}

// followFrom passes over what a transcript has so far.
func followFrom(path string) follower { return follower{path, fileSize(path)} }

// read passes on the whole lines that are new. Another transcript is read from its start.
func (f *follower) read(path string, each func(line []byte)) {
	if path != f.path {
		*f = follower{path: path}
	}
	size := fileSize(path)
	if size <= f.offset {
		return
	}
	_ = readLines(path, f.offset, func(line []byte) bool { // an unreadable file tells nothing
		end := f.offset + int64(len(line)) + 1
		if end > size { // it is still being written
			return false
		}
		f.offset = end
		each(line)
		return true
	})
}
