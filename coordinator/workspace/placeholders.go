package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
)

// A sandbox guards a file that does not exist, such as .bashrc, by mounting over a placeholder.
// It leaves those behind when it is killed.

// isPlaceholder goes by what they are, empty and read-only, because their names change with the agent's version.
func isPlaceholder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() == 0 && info.Mode()&0o222 == 0
}

// clearPlaceholders removes those among the hidden files of a folder in which a writer has run.
func clearPlaceholders(dir string) {
	os.RemoveAll(filepath.Join(dir, ".claude", ".cc-writes"))
	for _, pattern := range []string{".*", ".claude/*"} {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
		for _, name := range names {
			if path := filepath.Join(dir, name); isPlaceholder(path) {
				os.Remove(path)
			}
		}
	}
	for _, name := range []string{".claude", ".codex", ".agents", ".aws"} {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.IsDir() {
			os.Remove(filepath.Join(dir, name)) // which fails unless it is empty
		}
	}
}
