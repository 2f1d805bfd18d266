package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"muster/internal/home"
)

// within returns a test for being one of some paths, or under one of them.
func within(paths []string) func(string) bool {
	set := make(map[string]bool, len(paths))
	for _, p := range paths {
		set[path.Clean(p)] = true
	}
	return func(p string) bool {
		for p = path.Clean(p); p != "." && p != "/"; p = path.Dir(p) {
			if set[p] {
				return true
			}
		}
		return false
	}
}

func not(test func(string) bool) func(string) bool { return func(p string) bool { return !test(p) } }

func without(paths, others []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), within(others))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// isDir and isRegular follow no link.
func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// removeAll also removes the read-only directories that tools leave.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, home.DirMode) // the removal says what is still wrong
		}
		return nil
	})
	return os.RemoveAll(path)
}

// makeWritable lets files be taken out of a folder that a tool has left read-only.
func makeWritable(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.Mode()&0o200 == 0 {
		_ = os.Chmod(dir, info.Mode()|0o200) // what follows says what is still wrong
	}
}

// matchesAny takes a repo config's patterns, which are known to be well formed.
func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(path.Clean(pattern), name)
		return matched
	})
}
