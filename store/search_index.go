package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"muster/board"
	"muster/internal/home"
	"muster/internal/search"
)

// index is SQLite's full-text index of the passages. It has a file of its own, which only a
// search opens or writes, so that no commit and no start waits for it. It holds nothing
// that cannot be made again.
type index struct {
	sync.Mutex
	path string
	db   *sql.DB
	// through is the last passage that it has taken in.
	through place
}

// place tells a passage from one that had its id before.
type place struct{ id, time int64 }

type indexed struct {
	place
	kind board.PassageKind
	text string
}

// The tokenizer only parts the terms that package search has made. A query needs just the ids, newest first.
const indexSchema = `
	CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts4(text, content="", tokenize=simple, languageid=shelf, matchinfo=fts3, order=DESC);
	CREATE TABLE IF NOT EXISTS through AS SELECT ? AS version, 0 AS id, 0 AS time`

// shelfSize is how many passages are indexed together. SQLite reads all the places at which a word
// occurs before it gives the first, so a search goes shelf by shelf, and for a common word needs only the last.
const shelfSize = 1 << 14

var errIndex = errors.New("cannot use the search index")

func (x *index) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w %s: %w", errIndex, x.path, err)
}

func (x *index) open() error {
	if x.db != nil {
		return nil
	}
	file, err := os.OpenFile(x.path, os.O_RDWR|os.O_CREATE, home.FileMode)
	if err != nil {
		return x.failure(err)
	}
	file.Close()
	db := connect(x.path, "_journal_mode=WAL&_synchronous=NORMAL&_locking_mode=EXCLUSIVE", 1)
	if _, err = db.Exec(indexSchema, search.Version); err == nil {
		err = db.QueryRow("SELECT id, time FROM through WHERE version = ?", search.Version).Scan(&x.through.id, &x.through.time)
	}
	if err != nil {
		db.Close()
		return x.failure(err)
	}
	x.db = db
	return nil
}

func (x *index) close() (err error) {
	if x.db != nil {
		err, x.db = x.db.Close(), nil
	}
	return err
}

func (x *index) discard() error {
	_ = x.close() // nothing in it is wanted
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(x.path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return x.failure(err)
		}
	}
	return nil
}

func (x *index) add(batch []indexed) error {
	tx, err := x.db.Begin()
	if err != nil {
		return x.failure(err)
	}
	defer func() { _ = tx.Rollback() }() // which does nothing after a commit
	insert, err := tx.Prepare("INSERT INTO terms (docid, shelf, text) VALUES (?, ?, ?)")
	for _, p := range batch {
		if err == nil && p.kind.Said() {
			_, err = insert.Exec(p.id, p.id/shelfSize, search.Terms(p.text))
		}
	}
	last := batch[len(batch)-1].place
	if err == nil {
		_, err = tx.Exec("UPDATE through SET id = ?, time = ?", last.id, last.time)
	}
	if err == nil {
		err = tx.Commit()
	}
	if err == nil {
		x.through = last
	}
	return x.failure(err)
}

// find returns the ids of the newest passages before one.
func (x *index) find(query search.Query, before int64, limit int) (ids []int64, err error) {
	var match strings.Builder
	for _, phrase := range query {
		match.WriteString(`"` + strings.Join(phrase.Terms, " "))
		if phrase.Open {
			match.WriteString("*")
		}
		match.WriteString(`" `)
	}
	for shelf := min(before, x.through.id) / shelfSize; shelf >= 0 && len(ids) < limit && err == nil; shelf-- {
		var more []int64
		err = x.db.QueryRow(`SELECT json_group_array(docid) FROM (
			SELECT docid FROM terms WHERE terms MATCH ? AND shelf = ? AND docid < ? ORDER BY docid DESC LIMIT ?)`,
			match.String(), shelf, before, limit-len(ids)).Scan(document{&more})
		ids = append(ids, more...)
	}
	return ids, x.failure(err)
}
