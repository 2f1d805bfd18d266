package store

import (
	"encoding/json"

	"muster/board"
)

// prune deletes rows with all that belongs to them. An item's views are among those named.
func (w *write) prune(rows board.Rows) {
	if rows.Empty() {
		return
	}
	viewIDs, itemIDs, subjects := numbers(rows.Views), numbers(rows.Items), rows.IDs()
	w.exec("UPDATE pruned_ids SET (view, message, item, run) = (" + lastIDs + ")")
	w.exec("DELETE FROM events WHERE subject"+among, document{&subjects})
	w.exec("DELETE FROM messages WHERE view"+among, viewIDs)
	w.exec("DELETE FROM spending WHERE view"+among, viewIDs)
	w.exec("DELETE FROM passages WHERE view"+among+" OR item"+among, viewIDs, itemIDs)
	w.exec("DELETE FROM views WHERE id"+among, viewIDs)
	w.exec("DELETE FROM briefs WHERE run IN (SELECT id FROM runs WHERE item"+among+")", itemIDs)
	for _, parts := range []string{actions.name, runs.name, findings.name, remarks.name, plans.name} {
		w.exec("DELETE FROM "+parts+" WHERE item"+among, itemIDs)
	}
	w.exec("DELETE FROM items WHERE id"+among, itemIDs)
}

// numbers is a list of ids as the database has them, for [among].
func numbers[ID ~int64](ids []ID) string {
	plain := make([]int64, len(ids))
	for i, id := range ids {
		plain[i] = int64(id)
	}
	list, _ := json.Marshal(plain) // numbers cannot fail
	return string(list)
}

// Compact gives the room of deleted rows back to the disk. Only the writer may call it.
func (s *Store) Compact() error {
	if damage := s.damage.Load(); damage != nil {
		return *damage
	}
	_, err := s.writer.Exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
	return s.failure("compact", err)
}

// Pruned returns those of the rows that have been pruned.
func (s *Store) Pruned(rows board.Rows) (board.Rows, error) {
	return s.rowsFrom(`
		SELECT 'v' || value FROM json_each(?), pruned_ids WHERE value <= view AND value NOT IN (SELECT id FROM views) UNION ALL
		SELECT 'w' || value FROM json_each(?), pruned_ids WHERE value <= item AND value NOT IN (SELECT id FROM items)`,
		numbers(rows.Views), numbers(rows.Items))
}

// rowsFrom runs a query for ids as they are written.
func (s *Store) rowsFrom(query string, args ...any) (rows board.Rows, err error) {
	found, err := s.reader.Query(query, args...)
	if err != nil {
		return rows, s.failure("read", err)
	}
	defer found.Close()
	for found.Next() {
		var id string
		if err := found.Scan(&id); err != nil {
			return rows, err
		}
		rows.Add(id)
	}
	return rows, s.failure("read", found.Err())
}

// Census counts all that is stored.
func (s *Store) Census() (c board.Census, err error) {
	err = s.reader.QueryRow(`SELECT
		(SELECT count(*) FROM views), (SELECT count(*) FROM views WHERE archived),
		(SELECT count(*) FROM items), (SELECT count(*) FROM items WHERE archived),
		(SELECT count(*) FROM messages), (SELECT count(*) FROM events)`,
	).Scan(&c.Views, &c.ArchivedViews, &c.Items, &c.ArchivedItems, &c.Messages, &c.Events)
	if err != nil {
		return c, s.failure("read", err)
	}
	c.Kept, err = s.rowsFrom("SELECT 'v' || id FROM views WHERE kept <> '' UNION ALL SELECT 'w' || id FROM items WHERE kept <> ''")
	return c, err
}
