package store

import (
	"context"
	"database/sql"
	"errors"
	"math"

	"muster/board"
	"muster/internal/search"
)

// Match is a passage that was found, with what is shown of its row.
type Match struct {
	ID board.PassageID
	board.Passage
	// Name is the view's, or the item's title. Of is the item whose Run the view is.
	Name     string
	Of       board.ItemID
	Archived bool
}

// Search gives each the passages that a query finds, newest first, up to a limit. It first
// brings the index up to date, which takes seconds if that has a year's words to take in.
func (s *Store) Search(ctx context.Context, query search.Query, limit int, each func(Match)) error {
	s.index.Lock()
	defer s.index.Unlock()
	for before, mended := int64(math.MaxInt64), false; limit > 0; {
		ids, err := s.lookUp(ctx, query, before, limit)
		if errors.Is(err, errIndex) && !mended { // whatever is wrong with it, it can be made again
			if mended, err = true, s.index.discard(); err == nil {
				continue
			}
		}
		if err != nil || len(ids) == 0 {
			return err
		}
		last := len(ids) < limit
		if err := s.matches(ids, func(m Match) { limit--; each(m) }); err != nil || last {
			return err
		}
		before = ids[len(ids)-1] // some had been revised
	}
	return nil
}

func (s *Store) lookUp(ctx context.Context, query search.Query, before int64, limit int) ([]int64, error) {
	if err := s.catchUp(ctx); err != nil || len(query) == 0 {
		return nil, err
	}
	return s.index.find(query, before, limit)
}

func (s *Store) matches(ids []int64, each func(Match)) error {
	return s.eachRow(func(rows *sql.Rows) error {
		var m Match
		err := rows.Scan(append(passages.fields(&m.Passage), &m.ID, &m.Name, &m.Of, &m.Archived)...)
		if err == nil {
			each(m)
		}
		return err
	}, `SELECT p.view, p.item, p.kind, p.message, p.time, p.text, p.id, coalesce(v.name, i.title), coalesce(v.item, 0), coalesce(v.archived, i.archived)
		FROM passages AS p LEFT JOIN views AS v ON v.id = p.view LEFT JOIN items AS i ON i.id = p.item
		WHERE p.id`+among+` AND p.text <> '' ORDER BY p.id DESC`, numbers(ids))
}

// The index takes in this much at a time. What it has taken stays, if the search is given up.
const (
	indexBatch      = 10_000
	indexBatchBytes = 8 << 20
)

var errBatchFull = errors.New("the batch is full")

// catchUp has the index take in the passages that it lacks.
func (s *Store) catchUp(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := s.index.open(); err != nil {
			return err
		}
		var batch []indexed
		size, through := 0, s.index.through
		err := s.eachRow(func(rows *sql.Rows) error {
			var p indexed
			if err := rows.Scan(&p.id, &p.time, &p.kind, &p.text); err != nil {
				return err
			}
			if batch, size = append(batch, p), size+len(p.text); size > indexBatchBytes {
				return errBatchFull
			}
			return nil
		}, "SELECT id, time, kind, iif(id > ?1, text, '') FROM passages WHERE id >= ?1 ORDER BY id LIMIT ?2", through.id, indexBatch)
		switch known := len(batch) > 0 && batch[0].place == through; {
		case err != nil && !errors.Is(err, errBatchFull):
			return err
		case !known && through != place{}: // it is of another database, or its ids have been given out again
			err = s.index.discard()
		case known && len(batch) == 1, len(batch) == 0:
			return nil
		case known:
			err = s.index.add(batch[1:])
		default:
			err = s.index.add(batch)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *Store) eachRow(each func(*sql.Rows) error, query string, args ...any) error {
	rows, err := s.reader.Query(query, args...)
	if err != nil {
		return s.failure("read", err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return s.failure("read", rows.Err())
}

// DiscardIndex deletes the index, with the words of pruned rows. The next search makes another.
func (s *Store) DiscardIndex() error {
	s.index.Lock()
	defer s.index.Unlock()
	return s.index.discard()
}
