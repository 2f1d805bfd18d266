// Package journal is a host's numbered record of what it did and saw: one JSON
// object a line, each behind its checksum. The coordinator reads it from a
// cursor, through the host or, once that is dead, from the disk.
package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"muster/board"
	"muster/internal/home"
)

// compactAt is the size past which a journal sheds the records that the
// coordinator has stored.
const compactAt = 1 << 20

// Journal is the writing end. It is not safe for concurrent use.
type Journal struct {
	file  *os.File
	path  string
	size  int64
	first board.Record
	last  int64
	// unstored records are those that the coordinator may still ask for.
	unstored []board.Record
	// unwritten lines could not be written yet. They go before any other, so
	// that the file never has a gap.
	unwritten []byte
}

// Create starts a journal. It fails if the session has had one, so no session
// is ever started twice.
func Create(path string) (*Journal, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, home.FileMode)
	if err != nil {
		return nil, err
	}
	dir := filepath.Dir(path)
	if err := errors.Join(home.SyncDir(dir), home.SyncDir(filepath.Dir(dir))); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Journal{file: file, path: path}, nil
}

// Append adds an observation. If the disk fails it is still served from
// memory, and written with the next record.
func (j *Journal) Append(r board.Record) error {
	j.add(r)
	return j.flush()
}

// Commit adds a record that must be on disk before the host acts on it. If
// that fails, the record is not added.
func (j *Journal) Commit(r board.Record) error {
	if err := j.flush(); err != nil {
		return err
	}
	size := j.size
	j.add(r)
	err := j.flush()
	if err == nil {
		err = j.file.Sync()
	}
	if err != nil {
		j.last, j.unstored = j.last-1, j.unstored[:len(j.unstored)-1]
		j.size, j.unwritten = size, nil
		return errors.Join(err, j.file.Truncate(size))
	}
	return nil
}

func (j *Journal) add(r board.Record) {
	j.last++
	r.Seq = j.last
	if r.Seq == 1 {
		j.first = r
	}
	j.unstored = append(j.unstored, r)
	j.unwritten = appendLine(j.unwritten, r)
}

func (j *Journal) flush() error {
	if _, err := j.file.WriteAt(j.unwritten, j.size); err != nil {
		return err
	}
	j.size, j.unwritten = j.size+int64(len(j.unwritten)), nil
	return nil
}

func appendLine(lines []byte, r board.Record) []byte {
	body, _ := json.Marshal(r) // a record holds nothing that cannot be marshalled
	return fmt.Appendf(lines, "%s %s\n", checksum(body), body)
}

func checksum(body []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(body)) }

// After returns up to limit records that follow a cursor.
func (j *Journal) After(cursor int64, limit int) []board.Record {
	records := j.unstored[j.index(cursor):]
	return slices.Clone(records[:min(len(records), limit)])
}

// index is the place in unstored of the record that follows a cursor.
func (j *Journal) index(cursor int64) int {
	return len(j.unstored) - int(min(max(j.last-cursor, 0), int64(len(j.unstored))))
}

// Release lets go of the records up to a cursor, which the coordinator has
// stored. The first record stays in the file: it names the processes.
func (j *Journal) Release(cursor int64) error {
	j.unstored = slices.Clone(j.unstored[j.index(cursor):])
	if j.size < compactAt || len(j.unstored) > 0 {
		return nil
	}
	kept := appendLine(nil, j.first)
	if err := j.file.Truncate(int64(len(kept))); err != nil {
		return err
	}
	j.size, j.unwritten = int64(len(kept)), nil
	return j.file.Sync()
}
