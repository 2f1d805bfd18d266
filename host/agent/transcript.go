package agent

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"muster/board"
)

// maxTranscriptLine bounds one record of a transcript. Longer ones are skipped.
const maxTranscriptLine = 16 << 20

// promptReader returns the prompt that a line of a transcript records, if any.
type promptReader func(line []byte) string

// holds is [Adapter.Holds] for a transcript of JSON lines.
func (read promptReader) holds(transcript string, offset int64, text string) (found bool, err error) {
	var skipped bool
	err = readLinesOrNil(transcript, offset, func(line []byte) bool {
		skipped = skipped || line == nil
		prompt := read(line)
		found = prompt != "" && Echoes(prompt, text)
		return !found
	})
	if skipped && !found && err == nil { // it may be the prompt, with its pictures
		err = errors.New("a record of the transcript is too long to read")
	}
	return found, err
}

// stored reports whether a transcript has any prompt. Agents refuse to resume
// a conversation that has none.
func (read promptReader) stored(transcript string) bool {
	found, err := read.holds(transcript, 0, "")
	return found || err != nil // let the agent say what is wrong with the file
}

// readLines passes each line past the offset to more, until that returns false.
// A file that does not exist has no lines.
func readLines(path string, offset int64, more func(line []byte) bool) error {
	return readLinesOrNil(path, offset, func(line []byte) bool { return line == nil || more(line) })
}

// readLinesOrNil is [readLines] that passes nil for a line that is too long.
func readLinesOrNil(path string, offset int64, more func(line []byte) bool) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return err
	}
	reader := bufio.NewReader(file)
	for line := []byte{}; ; {
		piece, unfinished, err := reader.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if len(line) <= maxTranscriptLine {
			line = append(line, piece...)
		}
		if unfinished {
			continue
		}
		whole := line
		if len(line) > maxTranscriptLine {
			whole = nil
		}
		if !more(whole) {
			return nil
		}
		line = line[:0]
	}
}

// writeRecheck is the pause between looks at a transcript that is about to be written.
const writeRecheck = 10 * time.Millisecond

// awaitWrite returns once written reports true, or at the deadline, which must be
// near: the host waits too. It cannot watch the file, whose folder may not exist yet.
func awaitWrite(deadline time.Time, written func() bool) {
	for time.Now().Before(deadline) && !written() {
		time.Sleep(writeRecheck)
	}
}

// Stored reports whether the agent has stored a text since it was accepted at
// a mark. The conversation may have moved to another transcript meanwhile, or
// been given its first. An agent that keeps transcripts but has named none has
// stored nothing that a resume could bring back.
func Stored(adapter Adapter, mark board.TranscriptMark, now board.Conversation, text string) (found bool, err error) {
	found, err = adapter.Holds(mark.Transcript, mark.Offset, text)
	if !found && now.Transcript != "" && now.Transcript != mark.Transcript {
		return adapter.Holds(now.Transcript, 0, text)
	}
	return found, err
}
