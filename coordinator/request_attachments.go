package coordinator

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"muster/board"
	"muster/internal/home"
)

// copyAttachments copies files into a directory of their own, all or none.
func (c *coordinator) copyAttachments(files []string) (copies []string, err error) {
	if len(files) == 0 {
		return nil, nil
	}
	if err := os.MkdirAll(c.home.Attachments(), home.DirMode); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(c.home.Attachments(), "")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		target := filepath.Join(dir, filepath.Base(file))
		for n := 2; slices.Contains(copies, target); n++ {
			target = filepath.Join(dir, strconv.Itoa(n)+"-"+filepath.Base(file))
		}
		data, err := home.ReadAttachment(file)
		if err == nil {
			err = home.WriteDurably(target, data)
		}
		if err != nil {
			os.RemoveAll(dir)
			return nil, err
		}
		copies = append(copies, target)
	}
	return copies, nil
}

// forgetUnattached removes the copies of a request that was refused, or was a repeat.
func (c *coordinator) forgetUnattached(item board.ItemID, copies []string) {
	if len(copies) == 0 {
		return
	}
	_ = c.read(func() error { // if this one is stopping, the copies are only left over
		if it := c.state.Item(item); it == nil || !slices.Contains(it.Attachments, copies[0]) {
			c.carryOut(board.ForgetAttachments{Paths: copies})
		}
		return nil
	})
}

func (c *coordinator) forgetAttachments(copies []string) {
	for _, file := range copies {
		if dir := filepath.Dir(file); filepath.Dir(dir) != c.home.Attachments() {
			continue
		} else if err := os.RemoveAll(dir); err != nil {
			slog.Warn("cannot remove attachments", "error", err)
		}
	}
}
