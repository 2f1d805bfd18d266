package coordinator

import (
	"log/slog"
	"os"

	"muster/board"
	"muster/internal/config"
)

// settings is the configuration as it last stood without mistakes.
type settings struct {
	path   string
	file   os.FileInfo // nil while there is none
	config config.Config
	policy board.Policy
}

func newSettings(path string) settings {
	return settings{path: path, config: config.Default(), policy: config.Default().Policy()}
}

// refresh reads the file again if it has changed, and reports whether it did.
func (s *settings) refresh() bool {
	file, _ := os.Stat(s.path) // Load says what is wrong with a file that cannot be read
	if unchanged(s.file, file) {
		return false
	}
	s.file = file
	loaded, err := config.Load(s.path)
	if err != nil {
		slog.Warn("keeping the earlier settings", "error", err)
		return false
	}
	s.config, s.policy = loaded, loaded.Policy()
	return true
}

func unchanged(before, after os.FileInfo) bool {
	if before == nil || after == nil {
		return before == after
	}
	return os.SameFile(before, after) && before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
}
