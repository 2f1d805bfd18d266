package store

import (
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"

	"muster/board"
	"muster/internal/home"
)

// Migrations are numbered from 1 and only ever added. A database's user_version
// counts those that it has had.
//
//go:embed migrations/*.sql
var migrations embed.FS

const (
	forWriting = "_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_busy_timeout=5000"
	forReading = "mode=ro&_busy_timeout=5000"
	maxReaders = 2
	// checkedAtOpen is the size up to which a database is read through whenever it is opened.
	checkedAtOpen = 1 << 20
)

// Open opens a database, creating or migrating it if need be. One that is
// damaged, or from a newer muster, is refused and left untouched. A large one is
// read through only before a migration, so its damage may be met later.
func Open(path string) (*Store, error) { return open(path, migrations) }

func open(path string, migrations fs.FS) (*Store, error) {
	steps, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	// This comes first: SQLite gives its other files the mode of this one.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, home.FileMode)
	if err != nil {
		return nil, fmt.Errorf("cannot write to the database: %w", err)
	}
	file.Close()
	version, err := examine(path, len(steps), false)
	if err != nil {
		return nil, err
	}

	s := &Store{
		path: path, writer: connect(path, forWriting, 1), reader: connect(path, forReading, maxReaders), recaller: connect(path, forReading, 1),
		prepared: map[string]*sql.Stmt{}, items: map[board.ItemID]*board.Item{}, index: index{path: path + home.IndexSuffix},
	}
	if version > 0 && version < len(steps) {
		err = s.backUp(fmt.Sprintf("%s.v%d.backup", path, version))
	}
	for ; err == nil && version < len(steps); version++ {
		err = s.migrate(migrations, steps[version], version+1)
	}
	if err == nil {
		err = s.recaller.QueryRow("SELECT coalesce(max(seq), 0) FROM events").Scan(&s.lastEvent)
	}
	if err != nil {
		s.Close()
		if isDamage(err) {
			return nil, damaged(path, err.Error())
		}
		return nil, fmt.Errorf("cannot open the database %s: %w", path, err)
	}
	return s, nil
}

// Check examines a database thoroughly, and changes nothing. None is no fault.
func Check(path string) error {
	steps, err := migrations.ReadDir("migrations")
	if err == nil {
		_, err = examine(path, len(steps), true)
	}
	return err
}

// examine returns the version of a sound database that is not too new.
func examine(path string, newest int, thorough bool) (version int, err error) {
	file, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	db := connect(path, forReading, 1)
	defer db.Close()
	finding := "ok"
	switch err = db.QueryRow("PRAGMA user_version").Scan(&version); {
	case err != nil || version > newest:
	case thorough:
		err = db.QueryRow("PRAGMA integrity_check(1)").Scan(&finding)
	case version < newest || file.Size() <= checkedAtOpen:
		err = db.QueryRow("PRAGMA quick_check(1)").Scan(&finding)
	}
	switch {
	case isDamage(err):
		finding = err.Error()
	case err != nil:
		return 0, fmt.Errorf("cannot read the database %s: %w", path, err)
	case version > newest:
		return 0, fmt.Errorf("the database %s is from a newer muster (format %d; this one knows %d); use that muster", path, version, newest)
	case finding == "ok":
		return version, nil
	}
	return 0, damaged(path, finding)
}

func damaged(path, finding string) error {
	return fmt.Errorf("the database %s is damaged (%.80q) and has been left as it is; muster doctor says how to start afresh", path, finding)
}

// failure explains the error, if any, of an attempt to read or to write.
func (s *Store) failure(attempt string, err error) error {
	switch {
	case err == nil:
		return nil
	case isDamage(err):
		err = damaged(s.path, err.Error())
		s.damage.Store(&err)
		return err
	}
	return fmt.Errorf("cannot %s the database: %w", attempt, err)
}

// connect keeps its connections for good, so that a transaction can be plain
// statements on the only one.
func connect(path, options string, connections int) *sql.DB {
	db := sql.OpenDB(source("file:" + (&url.URL{Path: path}).EscapedPath() + "?" + options))
	db.SetMaxOpenConns(connections)
	return db
}

func (s *Store) backUp(path string) error {
	if err := os.WriteFile(path, nil, home.FileMode); err != nil {
		return err
	}
	_, err := s.writer.Exec("VACUUM INTO ?", path)
	return err
}

func (s *Store) migrate(migrations fs.FS, step string, version int) error {
	script, err := fs.ReadFile(migrations, step)
	if err != nil {
		return err
	}
	tx, err := s.writer.Begin()
	if err != nil {
		return err
	}
	if _, err := tx.Exec(fmt.Sprintf("%s\nPRAGMA user_version = %d", script, version)); err != nil {
		return errors.Join(fmt.Errorf("%s: %w", step, err), tx.Rollback())
	}
	return tx.Commit()
}
