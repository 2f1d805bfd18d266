package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// LookPath finds a program as a shell in dir with that PATH would.
func LookPath(program, dir, path string) (string, error) {
	candidates := []string{program}
	if !strings.Contains(program, "/") {
		candidates = nil
		for _, entry := range filepath.SplitList(path) {
			candidates = append(candidates, filepath.Join(entry, program))
		}
	}
	problem := "was not found"
	for _, candidate := range candidates {
		if !filepath.IsAbs(candidate) {
			candidate = filepath.Join(dir, candidate)
		}
		if info, err := os.Stat(candidate); err != nil || info.IsDir() {
			continue
		}
		if unix.Access(candidate, unix.X_OK) == nil {
			return candidate, nil
		}
		problem = "is not executable"
	}
	return "", fmt.Errorf("the program %q %s", program, problem)
}
