package store

import (
	"context"
	"database/sql/driver"

	"github.com/mattn/go-sqlite3"
)

// source makes connections to the database that it names.
type source string

func (source) Driver() driver.Driver { return &sqlite3.SQLiteDriver{} }

// Connect turns on fullfsync, for which the driver has no option. Without it a commit on macOS
// reaches only the drive's cache. Elsewhere it does nothing.
func (s source) Connect(context.Context) (driver.Conn, error) {
	conn, err := s.Driver().Open(string(s))
	if err != nil {
		return nil, err
	}
	if _, err := conn.(driver.ExecerContext).ExecContext(context.Background(), "PRAGMA fullfsync = ON", nil); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}
