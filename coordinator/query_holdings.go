package coordinator

import (
	"context"
	"io/fs"
	"path/filepath"
	"time"

	"muster/coordinator/api"
	"muster/internal/home"
)

// measureTime bounds the adding up of sizes for one request.
const measureTime = 5 * time.Second

// holdings describes what the home holds. It does not use the loop.
func (c *coordinator) holdings() (h api.Holdings, err error) {
	if h.Census, err = c.store.Census(); err != nil {
		return h, err
	}
	h.SetAside = c.ownersOfSetAside()
	ctx, cancel := context.WithTimeout(c.life, measureTime)
	defer cancel()
	database := measure(ctx, c.home.Database())
	for _, suffix := range []string{"-wal", home.IndexSuffix, home.IndexSuffix + "-wal"} {
		database.Bytes += measure(ctx, c.home.Database()+suffix).Bytes
	}
	h.Sizes = []api.Size{database}
	for _, dir := range []string{c.home.Sessions(), c.home.Attachments(), c.home.Kept(), c.home.Worktrees(), c.home.Checks(), c.home.Files()} {
		h.Sizes = append(h.Sizes, measure(ctx, dir))
	}
	return h, nil
}

// measure adds up the files at or under a path. What cannot be read counts as nothing.
func measure(ctx context.Context, path string) api.Size {
	size := api.Size{Path: path}
	size.Partial = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if file, err := entry.Info(); err == nil {
				size.Bytes += file.Size()
			}
		}
		return ctx.Err()
	}) != nil
	return size
}
