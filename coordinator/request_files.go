package coordinator

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"muster/board"
	"muster/internal/home"
	"muster/internal/textutil"
)

// askWithFiles makes durable copies of a message's files before the command that names them is given.
func (c *coordinator) askWithFiles(paths []string, ask func([]board.File) (board.Result, error)) (board.Result, error) {
	if len(paths) == 0 {
		return ask(nil)
	}
	if err := board.CheckMessage("", len(paths)); err != nil {
		return board.Result{}, err
	}
	defer c.forgetUnusedFiles()
	c.copying.RLock()
	defer c.copying.RUnlock()
	files, err := copyFiles(c.home, paths)
	if err != nil {
		return board.Result{}, err
	}
	return ask(files)
}

// copyFiles gives the files a folder of their own.
func copyFiles(h home.Home, paths []string) (files []board.File, err error) {
	if err := os.MkdirAll(h.Files(), home.DirMode); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(h.Files(), "")
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		data, err := home.ReadAttachment(path)
		if err != nil {
			return nil, err
		}
		file := board.File{Name: filepath.Base(path), Size: int64(len(data)), SHA256: fmt.Sprintf("%x", sha256.Sum256(data)), Image: textutil.ImageType(data)}
		name := nameOfCopy(file)
		if len(paths) > 1 { // two may have one name
			name = strconv.Itoa(i+1) + "-" + name
		}
		file.Path = filepath.Join(dir, name)
		if err := home.WriteDurably(file.Path, data); err != nil {
			return nil, fmt.Errorf("cannot store %q: %w", file.Name, err)
		}
		files = append(files, file)
	}
	return files, errors.Join(home.SyncDir(h.Files()), home.SyncDir(h.Dir))
}

// nameOfCopy is safe to type. Agents know a picture by its extension, so that is made to fit.
func nameOfCopy(f board.File) string {
	const maxLength = 120 // bytes; the end is kept
	name := strings.Join(strings.FieldsFunc(f.Name, func(r rune) bool { return !board.SafeInName(r) }), "-")
	if kind, isImage := strings.CutPrefix(f.Image, "image/"); isImage {
		name = cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), "image") + "." + strings.Replace(kind, "jpeg", "jpg", 1)
	}
	if name = board.Tail(name, maxLength); strings.Trim(name, ".") == "" {
		return "file"
	}
	return name
}

// forgetUnusedFiles removes the copies that no stored message has: those of a request that was refused,
// repeated or cut off, and of messages that have been forgotten or pruned.
func (c *coordinator) forgetUnusedFiles() {
	c.copying.Lock()
	defer c.copying.Unlock()
	var used []string
	// On the loop, no command can be between its decision and its commit.
	err := c.read(func() (err error) { used, err = c.store.Files(); return err })
	if err == nil {
		for i, path := range used {
			used[i] = filepath.Base(filepath.Dir(path))
		}
		slices.Sort(used)
		for _, folder := range namesIn(c.home.Files()) {
			if _, found := slices.BinarySearch(used, folder); !found {
				err = errors.Join(err, os.RemoveAll(filepath.Join(c.home.Files(), folder)))
			}
		}
	}
	if err != nil {
		slog.Warn("cannot remove unused files", "error", err)
	}
}
