package home

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

// AwaitFile blocks until ok reports true, asking it at once and again whenever
// the file, or the directory that holds it, changes.
func AwaitFile(ctx context.Context, path string, ok func() bool) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	// The file itself is watched where it exists: its directory may be busy.
	// A file that is held open still reports its removal, as a change of links.
	if err := watcher.Add(path); err != nil {
		if err := watcher.Add(filepath.Dir(path)); err != nil && !ok() {
			return err
		}
	}
	for !ok() {
		select {
		case event := <-watcher.Events:
			if event.Name == path && !event.Has(fsnotify.Write) {
				_ = watcher.Add(filepath.Dir(path)) // it may have been replaced; ok tells if it is gone
			}
		case <-watcher.Errors:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// AwaitRemoval blocks until the file that is now at a path no longer is.
func AwaitRemoval(ctx context.Context, path string) error {
	original, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return AwaitFile(ctx, path, func() bool {
		now, err := os.Stat(path)
		return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(original, now)
	})
}
