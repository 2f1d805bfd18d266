package agent

import (
	"cmp"
	"os"
	"path/filepath"

	"muster/internal/home"
)

// agentHome is where an agent keeps its files: the directory that variable
// names, or else a folder of the person's home.
func agentHome(env []string, variable, folder string) string {
	return cmp.Or(home.Getenv(env, variable), filepath.Join(home.Getenv(env, "HOME"), folder))
}

// writeFile writes an owner-only file, making its folder if need be.
func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// fileSize is zero for a file that cannot be read.
func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
