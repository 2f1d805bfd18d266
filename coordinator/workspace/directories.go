package workspace

import (
	"os"

	"muster/board"
)

// maxDirectories bounds the entries read to complete a path.
const maxDirectories = 2000

// Subdirectories returns the names of the directories in one that are fit to show.
func Subdirectories(dir string) (names []string) {
	if FirstDirectory([]string{dir}) == "" { // opening a named pipe would wait
		return nil
	}
	file, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(maxDirectories) // what could be read is still worth offering
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name == board.Plain(name) {
			names = append(names, name)
		}
	}
	return names
}

// FirstDirectory returns the first path at which there is a directory, or "".
func FirstDirectory(paths []string) string {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return path
		}
	}
	return ""
}
