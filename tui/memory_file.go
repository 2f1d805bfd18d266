package tui

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"muster/internal/home"
)

const (
	// notesLockWait bounds the wait for another board that is writing its notes.
	notesLockWait    = 2 * time.Second
	notesLockRecheck = 10 * time.Millisecond
)

// notesFile is board.json, which all the boards of a home share.
type notesFile struct {
	mu sync.Mutex
	// kept is this board's notes as it last read or wrote them.
	kept notes
}

func (t *realTerminal) notesPath() string { return filepath.Join(t.home.Dir, "board.json") }

// recall returns the notes that a board starts with.
func (t *realTerminal) recall() notes {
	n, _ := t.readNotes() // missing or damaged ones are no reason to stay shut
	t.notes.kept = n.snapshot()
	t.discardAbandoned()
	return n
}

func (t *realTerminal) readNotes() (n notes, ok bool) {
	if data, err := os.ReadFile(t.notesPath()); err != nil || json.Unmarshal(data, &n) != nil {
		return notes{}, false
	}
	return n.snapshot(), true
}

// Keep writes what has changed in the notes, unless these, or later ones, have been written.
func (t *realTerminal) Keep(n notes) error {
	t.notes.mu.Lock()
	defer t.notes.mu.Unlock()
	if n.version() <= t.notes.kept.version() {
		return nil
	}
	if err := t.writeNotes(n); err != nil && !errors.Is(err, fs.ErrNotExist) { // a deleted home wants nothing kept
		return fmt.Errorf("cannot keep drafts: %w", err)
	}
	t.notes.kept = n
	return nil
}

// lockNotes keeps the home's other boards waiting.
func (t *realTerminal) lockNotes() (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), notesLockWait)
	defer cancel()
	lock := flock.New(filepath.Join(t.home.Dir, "board.lock"), flock.SetPermissions(home.FileMode))
	_, err = lock.TryLockContext(ctx, notesLockRecheck)
	return func() { lock.Close() }, err
}

func (t *realTerminal) writeNotes(n notes) error {
	unlock, err := t.lockNotes()
	if err != nil {
		return err
	}
	defer unlock()
	if stored, ok := t.readNotes(); ok {
		n = stored.withChanges(t.notes.kept, n)
	}
	data, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return home.Write(t.notesPath(), data)
}
