package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"muster/coordinator/git"
	"muster/internal/home"
)

// note is a file with a short list in it, which survives a power cut.
type note string

// notes is the directory of a worktree's notes. It is inside the worktree's git
// directory, and so goes when that does, and marks the worktree as muster's.
type notes string

func notesIn(own git.Dir) notes { return notes(filepath.Join(string(own), "muster")) }

func (n notes) named(name string) note { return note(filepath.Join(string(n), name)) }

func (n notes) artefacts() note { return n.named("artefacts") } // paths that are not work
func (n notes) before() note    { return n.named("before") }    // what was untracked when a command began
func (n notes) copied() note    { return n.named("copied") }    // the entries of the recipe that are done
func (n notes) setUp() note     { return n.named("setup") }     // the fingerprint of the last good setup
func (n notes) merging() note   { return n.named("merging") }   // a merge of muster's own is under way
func (n notes) conflict() note  { return n.named("conflict") }  // a merge that was left to a Run
func (n notes) removing() note  { return n.named("removing") }  // it was clean, and is being removed

// excludes is the file, in git's format, of the artefacts and what the person ignores.
func (n notes) excludes() string { return string(n.named("excludes")) }

func (n note) exists() bool { return exists(string(n)) }

// read returns nothing for a note that is not there.
func (n note) read() ([]string, error) {
	data, err := os.ReadFile(string(n))
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 }), unlessMissing(err)
}

func (n note) write(entries ...string) error {
	return home.WriteDurably(string(n), []byte(strings.Join(entries, "\x00")))
}

func (n note) remove() error {
	if err := os.Remove(string(n)); err != nil {
		return unlessMissing(err)
	}
	return home.SyncDir(filepath.Dir(string(n)))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
