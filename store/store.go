// Package store keeps the board's state and its audit trail in SQLite. It holds
// all the SQL and no rules.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"muster/board"
)

// Store is an open database. One goroutine may write while others read events.
type Store struct {
	writer, reader *sql.DB
	// prepared holds each table's upsert, by the table's name, and other
	// statements by their text.
	prepared  map[string]*sql.Stmt
	lastEvent int64
	// items are as they are stored, so that only their changed parts are written.
	items map[board.ItemID]*board.Item
	// unpruned counts the commits since old rows were last deleted.
	unpruned int
}

// pruneEvery is how many commits pass between deletions of old events and answers.
const pruneEvery = 256

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// Load returns everything that the rules need.
func (s *Store) Load() (all board.Changes, err error) {
	if all.Views, err = views.read(s.writer, ""); err != nil {
		return all, err
	}
	if all.Messages, err = messages.read(s.writer, ""); err != nil {
		return all, err
	}
	if all.Items, all.Desk, err = s.loadWork(); err != nil {
		return all, err
	}
	remembered, err := answers.read(s.writer, "ORDER BY seq")
	all.Answers = values(remembered)
	return all, err
}

// ErrRejected means that the database is sound and has room, but will not take
// one of the rows, as when it breaks a constraint.
var ErrRejected = errors.New("the database rejects the change")

// Commit stores changes and their events in one durable transaction, or nothing.
func (s *Store) Commit(changes board.Changes, log []board.Event) error {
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
	for _, answer := range changes.Answers {
		put(w, answers, &answer)
	}
	last := s.lastEvent
	for _, event := range log {
		last++
		event.Seq = last
		put(w, events, &event)
	}
	s.unpruned = (s.unpruned + 1) % pruneEvery
	if s.unpruned == 1 {
		w.exec("DELETE FROM events WHERE seq <= ?", last-board.KeptEvents)
		w.exec("DELETE FROM answers WHERE seq <= (SELECT max(seq) FROM answers) - ?", board.KeptResults)
	}
	w.exec("COMMIT")
	if isRejection(w.err) {
		return fmt.Errorf("%w: %w", ErrRejected, w.err)
	}
	if w.err != nil {
		return fmt.Errorf("cannot write to the database: %w", w.err)
	}
	committed = true
	s.lastEvent = last
	for _, it := range changes.Items {
		s.items[it.ID] = it
	}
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
	return values(found), err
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
