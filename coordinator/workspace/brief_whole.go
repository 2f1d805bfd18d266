package workspace

import (
	"errors"
	"os"
	"path/filepath"

	"muster/board"
	"muster/internal/home"
)

// wholeDir is where a Run finds all that is asked of it. That is under its own directory,
// where it reads without asking. Outside git, Runs share the person's.
func wholeDir(place board.Place, run board.RunID) string {
	if place.Isolated() {
		return ".muster/task"
	}
	return ".muster/task-" + run.String()
}

// writeWhole returns the path of the file with a Run's whole task, if it has one.
func writeWhole(task board.Prepare) (string, error) {
	if task.Whole == "" {
		return "", nil
	}
	root, err := os.OpenRoot(task.Dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	dir := wholeDir(task.Place, task.Run)
	file := filepath.Join(dir, "task.md")
	return filepath.Join(task.Dir, file), errors.Join(root.RemoveAll(dir), root.MkdirAll(dir, home.DirMode),
		root.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), home.FileMode), root.WriteFile(file, []byte(task.Whole+"\n"), home.FileMode))
}

// removeWhole takes that file out of the person's directory again. What cannot be removed does no harm.
func removeWhole(task board.Collect) {
	root, err := os.OpenRoot(task.Dir)
	if err != nil {
		return
	}
	defer root.Close()
	dir := wholeDir(task.Place, task.Run)
	if _, err := root.Lstat(dir); err == nil {
		_, _ = root.RemoveAll(dir), root.Remove(filepath.Dir(dir))
	}
}
