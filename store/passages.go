package store

import (
	"cmp"

	"muster/board"
)

var passages = table[board.Passage]{"passages", 0, func(p *board.Passage) []column {
	return []column{
		{"view", &p.View}, {"item", &p.Item}, {"kind", &p.Kind}, {"message", &p.Message}, {"time", moment{&p.At}}, {"text", &p.Text},
	}
}}

// The table has no index. What is looked up in it is recent, so it is read from its end.
const newest = " ORDER BY id DESC LIMIT 1"

func (w *write) putPassages(all []board.Passage) {
	for _, p := range all {
		if p.Revises {
			w.exec("UPDATE passages SET text = '' WHERE id = (SELECT id FROM passages WHERE (view, item, kind, message) = (?, ?, ?, ?)"+newest+")",
				p.View, p.Item, p.Kind, p.Message)
		}
		put(w, passages, &p)
	}
}

// Reply returns the last reply to a message, or what stands in its place. It has no kind if there is neither.
func (s *Store) Reply(to board.MessageID) (board.Passage, error) {
	found, err := passages.read(s.reader, "WHERE message = ?"+newest, to)
	if len(found) == 0 || found[0].Kind == board.PassagePrompt {
		return board.Passage{}, s.failure("read", err)
	}
	return *found[0], nil
}

// Passage returns one that a search has found.
func (s *Store) Passage(id board.PassageID) (board.Passage, error) {
	found, err := passages.read(s.reader, "WHERE id = ? AND text <> ''", id)
	if len(found) == 0 {
		return board.Passage{}, cmp.Or(s.failure("read", err), board.Refuse(board.NotFound, "that text has since been changed or pruned"))
	}
	return *found[0], nil
}

// Replies returns a view's latest replies, newest first.
func (s *Store) Replies(view board.ViewID, limit int) ([]board.Passage, error) {
	found, err := passages.read(s.reader, "WHERE view = ? AND kind = ? ORDER BY id DESC LIMIT ?", view, board.PassageReply, limit)
	return values(found), s.failure("read", err)
}
