package git

import (
	"fmt"
	"os"
	"path/filepath"
)

// Stamp returns a text that changes whenever one of some refs does, however the repository stores them.
func (d Dir) Stamp(refs ...string) (stamp string) {
	loose := true
	for _, ref := range refs {
		commit := d.read(ref)
		stamp, loose = stamp+commit+" ", loose && commit != ""
	}
	if loose {
		return stamp
	}
	if packed, err := os.Stat(filepath.Join(string(d), "packed-refs")); err == nil {
		stamp += fmt.Sprint(packed.Size(), packed.ModTime().UnixNano())
	}
	return stamp + d.read("reftable/tables.list")
}

// FoldersOf lists those in which something happens when a ref moves. They need not exist.
func (d Dir) FoldersOf(ref string) []string {
	return []string{filepath.Dir(filepath.Join(string(d), ref)), filepath.Join(string(d), "reftable")}
}
