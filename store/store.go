// Package store keeps the board's state and its audit trail in SQLite. It holds
// all the SQL and no rules.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"muster/board"
)

// Store is an open database. One goroutine may write while others read events.
type Store struct {
	path           string
	writer, reader *sql.DB
	// recaller reads for the writing goroutine, which must not wait behind the others.
	recaller *sql.DB
	// prepared holds each table's upsert, by the table's name, and other
	// statements by their text.
	prepared  map[string]*sql.Stmt
	lastEvent int64
	// items are as they are stored, so that only their changed parts are written.
	items map[board.ItemID]*board.Item
	// answered has the ids of the commands that earlier coordinators answered, once a command has come.
	answered map[string]struct{}
	// untrimmed counts the commits since old events and answers were last deleted.
	untrimmed int
	index     index
	// damage, once it has been met, stops all writing.
	damage atomic.Pointer[error]
}

// trimEvery is how many commits pass between deletions of old events and answers.
const trimEvery = 256

// Close closes the database.
func (s *Store) Close() error {
	if s.index.TryLock() { // or else a search has it, which has been given up
		defer s.index.Unlock()
		_ = s.index.close() // it can be made again
	}
	return errors.Join(s.reader.Close(), s.recaller.Close(), s.writer.Close())
}

// ErrRejected means that the database is sound and has room, but will not take
// one of the rows, as when it breaks a constraint.
var ErrRejected = errors.New("the database rejects the change")

// Commit stores changes and their events in one durable transaction, or nothing.
func (s *Store) Commit(changes board.Changes, log []board.Event) error {
	if damage := s.damage.Load(); damage != nil {
		return *damage
	}
	w, committed := &write{store: s}, false
	defer func() {
		if !committed {
			_, _ = s.writer.Exec("ROLLBACK") // fails only if SQLite has already rolled back
		}
	}()
	w.exec("BEGIN IMMEDIATE")
	put(w, views, latest(changes.Views, func(v *board.View) board.ViewID { return v.ID })...)
	put(w, messages, latest(changes.Messages, func(m *board.Message) board.MessageID { return m.ID })...)
	for _, id := range changes.Forgotten {
		w.exec("DELETE FROM messages WHERE id = ?", id)
	}
	w.putWork(changes)
	w.putPassages(changes.Passages)
	for _, spent := range changes.Spent {
		put(w, spending, &spent)
	}
	for _, answer := range changes.Answers {
		put(w, answers, &answer)
	}
	last := s.lastEvent
	for _, event := range log {
		last++
		event.Seq = last
		put(w, events, &event)
	}
	w.prune(changes.Pruned)
	s.untrimmed = (s.untrimmed + 1) % trimEvery
	if s.untrimmed == 1 {
		w.exec("DELETE FROM events WHERE seq <= ?", last-board.KeptEvents)
		w.exec("DELETE FROM answers WHERE seq <= (SELECT max(seq) FROM answers) - ?", board.KeptResults)
	}
	w.exec("COMMIT")
	if isRejection(w.err) {
		return fmt.Errorf("%w: %w", ErrRejected, w.err)
	}
	if w.err != nil {
		return s.failure("write to", w.err)
	}
	committed = true
	s.lastEvent = last
	s.noteStored(changes.Items)
	return nil
}

// LastEvent returns the number of the newest event. Only the writer may call it.
func (s *Store) LastEvent() int64 { return s.lastEvent }

// Events returns up to limit events that follow one number and go up to
// another: those about the subjects or, with none, all. It reads the whole span.
func (s *Store) Events(after, through int64, limit int, subjects ...string) ([]board.Event, error) {
	clause, args := "WHERE seq > ? AND seq <= ?", []any{after, through}
	if len(subjects) > 0 {
		clause, args = clause+" AND subject IN (SELECT value FROM json_each(?))", append(args, document{&subjects})
	}
	found, err := events.read(s.reader, clause+" ORDER BY seq LIMIT ?", append(args, limit)...)
	return values(found), s.failure("read", err)
}

// write is a transaction on the one writing connection. After its first error
// it does nothing more.
type write struct {
	store *Store
	err   error
}

func (w *write) exec(query string, args ...any) {
	w.run(query, func() string { return query }, args)
}

func put[Row any](w *write, t table[Row], rows ...*Row) {
	for _, row := range rows {
		w.run(t.name, t.upsert, t.values(row))
	}
}

func (w *write) run(name string, query func() string, args []any) {
	statement := w.store.prepared[name]
	if w.err == nil && statement == nil {
		statement, w.err = w.store.writer.Prepare(query())
		w.store.prepared[name] = statement
	}
	if w.err == nil {
		_, w.err = statement.Exec(args...)
	}
}

// latest keeps the last version of each row.
func latest[Row any, ID comparable](rows []*Row, id func(*Row) ID) []*Row {
	seen := make(map[ID]bool, len(rows))
	var kept []*Row
	for _, row := range slices.Backward(rows) {
		if !seen[id(row)] {
			seen[id(row)], kept = true, append(kept, row)
		}
	}
	return kept
}

func values[Row any](rows []*Row) []Row {
	all := make([]Row, len(rows))
	for i, row := range rows {
		all[i] = *row
	}
	return all
}
