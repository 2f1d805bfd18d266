package agent

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"muster/board"
)

// Counter is an adapter whose program records its tokens. Like a [Historian], it is
// never started.
type Counter interface {
	// Count reads on from a meter. A transcript that cannot be read adds nothing.
	Count(meter board.Meter, current board.Conversation) board.Reading
}

// Count includes the subagents, whose transcripts lie beside the conversation's.
func (*claude) Count(m board.Meter, c board.Conversation) board.Reading {
	if folder, ok := strings.CutSuffix(c.Transcript, ".jsonl"); ok {
		m = withSubagents(m, filepath.Join(folder, "subagents"))
	}
	return count(m, c, func(b *historyBuilder, line []byte) {
		if record := decode[claudeLine](line); record.Type == "assistant" {
			b.at, b.responses[record.Message.ID] = record.Timestamp.Time, record.usage()
		}
	})
}

// Count includes the subagents, whose transcripts lie in a folder with the conversation's id.
func (*gemini) Count(m board.Meter, c board.Conversation) board.Reading {
	if c.Transcript != "" && c.ID != "" {
		m = withSubagents(m, filepath.Join(filepath.Dir(c.Transcript), c.ID))
	}
	return count(m, c, geminiFormat)
}

func (*pi) Count(m board.Meter, c board.Conversation) board.Reading { return count(m, c, piFormat) }

// withSubagents marks the transcripts below a folder that may have something to count.
func withSubagents(m board.Meter, folder string) board.Meter {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // mostly there is none
		if err == nil && strings.HasSuffix(path, ".jsonl") {
			if info, err := entry.Info(); err == nil && !info.ModTime().Before(m.Floor) {
				m = m.With(board.MeterMark{Transcript: path, Subagent: true})
			}
		}
		return nil
	})
	return m
}

func count(m board.Meter, current board.Conversation, format transcriptFormat) (r board.Reading) {
	m.Marks = slices.Clone(m.Marks)
	counted := m.Floor // a conversation may begin with a copy of one before it
	for i := range m.Marks {
		mark := &m.Marks[i]
		from := m.Floor
		if !mark.Subagent {
			from = counted
		}
		r.Added = r.Added.Plus(countOn(mark, from, format))
		if after := mark.Through.Add(time.Nanosecond); !mark.Subagent && after.After(counted) {
			counted = after
		}
	}
	r.Meter = m.Trimmed(current.Transcript)
	return r
}

// countedWords tell the lines that are worth decoding. Most of a transcript is what tools have printed.
var countedWords = [...]string{`usage"`, `"tokens"`, `"rate_limits"`, `"spawn_agent"`}

// countOn moves a mark to the last whole line of its transcript. Until it has counted
// a response, it leaves out those from before a time.
func countOn(mark *board.MeterMark, from time.Time, format transcriptFormat) (added board.Usage) {
	info, err := os.Stat(mark.Transcript)
	if err != nil || !info.Mode().IsRegular() || info.Size() == mark.Offset {
		return added
	}
	if info.Size() < mark.Offset { // it has been written anew
		mark.Offset = 0
	}
	if !mark.Through.IsZero() {
		from = mark.Through
	}
	mark.Offset = wholeLines(mark.Transcript, mark.Offset, func(line []byte) {
		if !slices.ContainsFunc(countedWords[:], func(word string) bool { return bytes.Contains(line, []byte(word)) }) {
			return
		}
		b := newHistoryBuilder()
		b.id, b.subagent = filepath.Base(mark.Transcript), mark.Subagent
		format(b, line)
		for id, usage := range b.responses {
			switch {
			case usage == board.Usage{}:
				continue
			case id != "" && id == mark.Response:
				usage = usage.Beyond(mark.Counted)
			case !b.at.IsZero() && b.at.Before(from):
				continue
			default:
				mark.Response, mark.Counted = id, board.Usage{}
				usage = usage.Beyond(board.Usage{})
			}
			added, mark.Counted = added.Plus(usage), mark.Counted.Plus(usage)
			if b.at.After(mark.Through) {
				mark.Through, from = b.at, b.at
			}
		}
	})
	return added
}

// wholeLines visits the lines past an offset, but for one that is still being
// written, and returns the offset after them.
func wholeLines(path string, offset int64, visit func(line []byte)) int64 {
	file, err := os.Open(path)
	if err != nil {
		return offset
	}
	defer file.Close()
	reader := bufio.NewReaderSize(io.NewSectionReader(file, offset, 1<<62), 64<<10)
	var line []byte
	for length := 0; ; {
		piece, err := reader.ReadSlice('\n')
		if length += len(piece); length <= maxTranscriptLine {
			line = append(line, piece...)
		}
		switch {
		case err == nil:
			visit(line) // one that was cut is no JSON, and says nothing
			offset, line, length = offset+int64(length), line[:0], 0
		case !errors.Is(err, bufio.ErrBufferFull):
			return offset
		}
	}
}
