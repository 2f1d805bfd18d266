package store

import (
	"time"

	"muster/board"
)

var spending = table[board.Spending]{"spending", 0, func(s *board.Spending) []column {
	return []column{
		{"view", &s.View}, {"time", moment{&s.At}},
		{"tokens_in", &s.Input}, {"tokens_cached", &s.Cached}, {"tokens_out", &s.Output}, {"cost", &s.Cost},
	}
}}

// Spent returns what each view has used since a time.
func (s *Store) Spent(since time.Time) (map[board.ViewID]board.Usage, error) {
	rows, err := s.reader.Query(`SELECT view, sum(tokens_in), sum(tokens_cached), sum(tokens_out), sum(cost)
		FROM spending WHERE time >= ? GROUP BY view`, moment{&since})
	if err != nil {
		return nil, s.failure("read", err)
	}
	defer rows.Close()
	spent := map[board.ViewID]board.Usage{}
	for rows.Next() {
		var view board.ViewID
		var u board.Usage
		if err := rows.Scan(&view, &u.Input, &u.Cached, &u.Output, &u.Cost); err != nil {
			return nil, s.failure("read", err)
		}
		spent[view] = u
	}
	return spent, s.failure("read", rows.Err())
}
