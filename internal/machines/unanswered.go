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
	files, err := os.ReadDir(dir)
	if err != nil {
		return "", nil, err
	}
	sum := sha256.Sum256(request)
	prefix := hex.EncodeToString(sum[:16]) + "-"
	for _, file := range files {
		if earlier, same := strings.CutPrefix(file.Name(), prefix); same {
			if done, err := hold(filepath.Join(dir, file.Name()), os.O_RDONLY); err == nil {
				return board.CommandID(earlier), done, nil
			}
		}
	}
	// It is locked before it has a name that another process would take up.
	fresh := rand.Text()
	staged, path := filepath.Join(dir, fresh), filepath.Join(dir, prefix+fresh)
	release, err := hold(staged, os.O_RDONLY|os.O_CREATE)
	if err != nil {
		return "", nil, err
	}
	done = func(answered bool) {
		if answered {
			os.Remove(path)
		}
		release(false)
	}
	if err := errors.Join(os.Rename(staged, path), home.SyncDir(dir)); err != nil {
		done(true)
		return "", nil, err
	}
	return board.CommandID(fresh), done, nil
}

// hold locks a file that nobody holds, and that its last holder has not removed.
func hold(path string, flag int) (done func(remove bool), err error) {
	lock := flock.New(path, flock.SetFlag(flag), flock.SetPermissions(home.FileMode))
	if ours, err := lock.TryLock(); !ours {
		return nil, errors.Join(err, os.ErrExist)
	}
	if _, err := os.Stat(path); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func(remove bool) {
		if remove {
			os.Remove(path)
		}
		lock.Close()
	}, nil
}
