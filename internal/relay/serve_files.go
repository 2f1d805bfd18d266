package relay

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"

	"muster/board"
	"muster/internal/home"
)

// incomingLife is how long a file waits for the request that names it, for which the coordinator makes its own copy.
const incomingLife = time.Hour

// keepIncoming names the file's folder for its contents, so that a request that is made again is the same.
func keepIncoming(h home.Home, f file) (string, error) {
	if !filepath.IsLocal(f.Name) || f.Name != filepath.Base(f.Name) {
		return "", board.Refuse(board.Invalid, "%q is not the name of a file", f.Name)
	}
	home.RemoveOlder(h.Incoming(), incomingLife)
	sum := sha256.Sum256(f.Data)
	dir := filepath.Join(h.Incoming(), hex.EncodeToString(sum[:16]))
	if err := os.MkdirAll(dir, home.DirMode); err != nil {
		return "", err
	}
	path := filepath.Join(dir, f.Name)
	return path, home.Write(path, f.Data)
}
