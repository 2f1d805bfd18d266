package rig

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"muster/internal/home"
)

// Write puts a file in the rig's directory, and returns its path.
func (r *Rig) Write(name, text string) string {
	r.T.Helper()
	path := filepath.Join(r.Dir, name)
	r.Check(writeFile(path, []byte(text), 0o600))
	return path
}

// Read returns a file of the rig's directory. One that is not there is empty.
func (r *Rig) Read(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.Dir, name))
	return string(data)
}

// Mkdir makes a directory under Root, and returns its path.
func (r *Rig) Mkdir(name string) string {
	r.T.Helper()
	path := filepath.Join(r.Root, name)
	r.Check(os.MkdirAll(path, home.DirMode))
	return path
}

// ReadRoot returns a file under Root. One that is not there is empty.
func (r *Rig) ReadRoot(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.Root, name))
	return string(data)
}

// WriteProgram makes a shell script under Root, and returns its path.
func (r *Rig) WriteProgram(name, body string) string {
	r.T.Helper()
	path := filepath.Join(r.Root, name)
	r.Check(writeFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700))
	return path
}

func copyProgram(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, data, 0o700)
}

func writeFile(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// A child forked meanwhile would hold the file open, and it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, data, mode)
}
