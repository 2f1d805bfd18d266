//go:build cgo

package store

import (
	"errors"

	"github.com/mattn/go-sqlite3"
)

// isDamage tells a file that is not sound from one that cannot be read just now.
func isDamage(err error) bool {
	failure, _ := errors.AsType[sqlite3.Error](err)
	return failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrNotADB
}
