package home

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"muster/board"
)

// Write replaces a file in one step, so that no reader sees half of it.
func Write(path string, data []byte) error { return write(path, data, false) }

// WriteDurably is [Write] that also survives a power cut.
func WriteDurably(path string, data []byte) error {
	if err := write(path, data, true); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

func write(path string, data []byte, sync bool) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err == nil && sync {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// SyncDir makes the names in a directory durable.
func SyncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

// ReadAttachment reads a file that the person gives to go with an item or a message.
func ReadAttachment(file string) ([]byte, error) {
	switch info, err := os.Stat(file); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, board.Refuse(board.Invalid, "the attachment %q does not exist", file)
	case err != nil:
		return nil, board.Refuse(board.Invalid, "%s", err)
	case !info.Mode().IsRegular():
		return nil, board.Refuse(board.Invalid, "the attachment %q is not a file", file)
	case info.Size() > board.MaxAttachmentBytes:
		return nil, board.Refuse(board.TooLarge, "the attachment %q is larger than the limit of %d MiB", file, board.MaxAttachmentBytes>>20)
	}
	return os.ReadFile(file)
}

// RemoveOlder removes what has not changed for a time from a directory. What it cannot remove waits for the next call.
func RemoveOlder(dir string, age time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
