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

// isRejection tells a row that cannot be stored from a database that cannot be
// written. An error that is not SQLite's comes from converting a value.
func isRejection(err error) bool {
	failure, fromSQLite := errors.AsType[sqlite3.Error](err)
	return err != nil && !fromSQLite ||
		failure.Code == sqlite3.ErrConstraint || failure.Code == sqlite3.ErrMismatch || failure.Code == sqlite3.ErrTooBig
}
