package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/textutil"
)

// leastRoom is what must be free for muster to go on working.
const leastRoom = 1 << 20

// checkDisk writes to each folder that may be on a disk of its own. A count of
// free blocks would miss quotas, and a disk that is out of inodes.
func checkDisk(h home.Home) []api.Finding {
	for _, dir := range []string{h.Dir, h.Sessions(), h.Worktrees()} {
		if err := tryWriting(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			remedy := "free some space on that disk; until then muster can store nothing new"
			if errors.Is(err, fs.ErrPermission) {
				remedy = textutil.CommandLine([]string{"chmod", "u+rwx", dir})
			}
			if failure, ok := errors.AsType[*fs.PathError](err); ok {
				err = failure.Err
			}
			return []api.Finding{api.Fault("disk", fmt.Errorf("cannot write to %s: %w", home.Abbreviate(dir), err), remedy)}
		}
	}
	return nil
}

func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, ".doctor-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if _, err := file.Write(make([]byte, leastRoom)); err != nil {
		return err
	}
	return file.Sync()
}
