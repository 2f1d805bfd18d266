package rig

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// Fill takes all the room that is left on a small disk, with a file named filler.
func (r *Rig) Fill(dir string) (makeRoom func()) {
	r.T.Helper()
	file, err := os.Create(filepath.Join(dir, "filler"))
	r.Check(err)
	defer file.Close()
	for block := make([]byte, 1<<20); err == nil; {
		_, err = file.Write(block)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		r.T.Fatal(err)
	}
	return func() { r.Check(os.Remove(file.Name())) }
}
