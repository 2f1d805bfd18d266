package home

import (
	"errors"
	"os"
	"path/filepath"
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
