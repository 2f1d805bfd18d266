package machines

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"muster/board"
	"muster/internal/home"
)

// unansweredLife is how long the id of an unanswered request is kept.
const unansweredLife = 24 * time.Hour

// Identify keeps an empty file for each request that has not been answered, named for the request's hash and its id.
// Its sender holds a lock on it, so that the same words from two commands at once are two requests.
func (m *Machine) Identify(request []byte) (id board.CommandID, done func(answered bool), err error) {
	if m.barred {
		return "", nil, errBarred
	}
	dir := filepath.Join(m.home.Machine(m.Name), "unanswered")
	if err := os.MkdirAll(dir, home.DirMode); err != nil {
		return "", nil, err
	}
	home.RemoveOlder(dir, unansweredLife)
	sum := sha256.Sum256(request)
	prefix := hex.EncodeToString(sum[:16]) + "-"
	name, lock := takeUp(dir, prefix)
	if lock == nil {
		if name, lock, err = begin(dir, prefix); err != nil {
			return "", nil, err
		}
	}
	return board.CommandID(strings.TrimPrefix(name, prefix)), func(answered bool) {
		defer lock.Close()
		if path := filepath.Join(dir, name); answered && os.Remove(path) == nil {
			m.mu.Lock()
			defer m.mu.Unlock()
			if !m.kept { // a board shows each answer at once
				m.answered = append(m.answered, path)
			}
		}
	}, nil
}

// takeUp locks the file of the same request, if there is one that nobody holds.
func takeUp(dir, prefix string) (name string, _ *flock.Flock) {
	files, _ := os.ReadDir(dir) // if it cannot be read, begin fails too
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), prefix) {
			continue
		}
		lock := flock.New(filepath.Join(dir, file.Name()), flock.SetFlag(os.O_RDONLY))
		if ours, _ := lock.TryLock(); ours {
			if _, err := os.Stat(lock.Path()); err == nil { // or else its last holder got an answer
				return file.Name(), lock
			}
			lock.Close()
		}
	}
	return "", nil
}

// begin locks a new file before that has a name which another process would take up.
func begin(dir, prefix string) (name string, _ *flock.Flock, _ error) {
	id := rand.Text()
	lock := flock.New(filepath.Join(dir, id), flock.SetPermissions(home.FileMode))
	if err := errors.Join(lock.Lock(), os.Rename(lock.Path(), filepath.Join(dir, prefix+id)), home.SyncDir(dir)); err != nil {
		return "", nil, errors.Join(err, lock.Close())
	}
	return prefix + id, lock, nil
}

// ExpectRepeat is for a command that fails as unreachable after some of its requests were answered.
// The person will run it again, so those count as unanswered too.
func (s *Set) ExpectRepeat() (err error) {
	for _, m := range s.machines {
		m.mu.Lock()
		for _, path := range m.answered {
			err = errors.Join(err, home.WriteDurably(path, nil))
		}
		m.mu.Unlock()
	}
	return err
}
