package workspace

import (
	"crypto/sha256"
	"fmt"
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

func (n notes) made() note       { return n.named("made") }       // what setup and copy have made, with stamps
func (n notes) unignored() note  { return n.named("artefacts") }  // those of them that git does not ignore
func (n notes) before() note     { return n.named("before") }     // what was uncommitted when they began
func (n notes) copied() note     { return n.named("copied") }     // the entries of the repo config that are done
func (n notes) setUp() note      { return n.named("setup") }      // the inputs of the last good setup
func (n notes) attributes() note { return n.named("attributes") } // those with which the files were written
func (n notes) merging() note    { return n.named("merging") }    // a merge of muster's own is under way
func (n notes) conflict() note   { return n.named("conflict") }   // a merge that was left to a Run

// index is muster's own index for the checks' checkout, or for a submodule of it.
func (n notes) index(dir string) string {
	return string(n.named(fmt.Sprintf("index-%.8x", sha256.Sum256([]byte(dir)))))
}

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
