package store

import (
	"database/sql"
	"errors"
	"strings"

	"muster/board"
)

// The conditions of the indexes live_views and live_items.
const (
	liveViews = "WHERE NOT archived OR life <> 'over' OR cleanup_due OR pulling ->> 'step' IS NOT NULL"
	liveItems = "WHERE NOT archived OR cleanup_due OR pulling ->> 'step' IS NOT NULL OR issue ->> 'closing' = 'due'"
	// among takes a list of ids.
	among = " IN (SELECT value FROM json_each(?))"
)

const lastIDs = `SELECT
	max(view, coalesce((SELECT max(id) FROM views), 0)), max(message, coalesce((SELECT max(id) FROM messages), 0)),
	max(item, coalesce((SELECT max(id) FROM items), 0)), max(run, coalesce((SELECT max(id) FROM runs), 0))
FROM pruned_ids`

// Load returns the live state. The rest is for [Store.Recall].
func (s *Store) Load() (*board.State, error) {
	r, last := &reading{db: s.recaller}, board.LastIDs{}
	r.views(liveViews)
	r.items(liveItems)
	stored := get(r, controls, "")
	if r.err == nil {
		r.err = s.recaller.QueryRow(lastIDs).Scan(&last.View, &last.Message, &last.Item, &last.Run)
	}
	if r.err == nil && len(stored) == 0 {
		r.err = sql.ErrNoRows
	}
	if r.err != nil {
		return nil, s.failure("read", r.err)
	}
	r.Controls = stored[0]
	s.noteStored(r.Items)
	state := board.NewLiveState(r.Changes, last)
	if _, err := s.Recall(state); err != nil {
		return nil, err
	}
	// Only now is the file opened for writing. Closing that connection folds the log into it.
	return state, s.failure("write to", s.writer.Ping())
}

// Recall meets all of a state's wants, and returns the rows that were new to it.
// Only the writer may call it.
func (s *Store) Recall(state *board.State) (taken board.Changes, err error) {
	for state.Lacking() {
		past, err := s.fetch(state.TakeWants())
		if err != nil {
			return taken, s.failure("read", err)
		}
		taken.Add(state.Recall(past))
	}
	return taken, nil
}

func (s *Store) fetch(wants []board.Want) (board.Changes, error) {
	r := &reading{db: s.recaller}
	var rows board.Rows
	for _, w := range wants {
		switch {
		case w.View != 0:
			rows.Views = append(rows.Views, w.View)
		case w.Item != 0:
			rows.Items = append(rows.Items, w.Item)
		case w.Message != 0:
			r.messages("WHERE id = ?", w.Message)
			r.views("WHERE archived AND id = (SELECT view FROM messages WHERE id = ?)", w.Message)
		case w.FinishedOf != 0:
			r.messages("WHERE view = ? AND finished = 1", w.FinishedOf)
		case w.Name != "":
			r.views("WHERE archived AND name = ?", w.Name)
		case w.Prefix != "":
			// No UTF-8 has the byte FF, so it sorts after all that begins with the prefix.
			r.views("WHERE archived AND name >= ?1 AND name < ?1 || x'ff'", w.Prefix)
			if w.Prefix == "v" || board.RowNamed(w.Prefix).View != 0 {
				r.views("WHERE id IN (SELECT id FROM views WHERE archived AND instr('v' || id, ?) = 1)", w.Prefix)
			}
		case !w.ArchivedSince.IsZero():
			r.views("WHERE archived AND archived_at >= ?", moment{&w.ArchivedSince})
			r.items("WHERE archived AND archived_at >= ?", moment{&w.ArchivedSince})
		case w.Issue != "":
			r.items("WHERE archived AND issue IS NOT NULL AND issue ->> 'key' = ?", w.Issue)
		case w.AllViews:
			r.views("WHERE archived")
		case w.AllItems:
			r.items("WHERE archived")
		case w.Answer != "" && s.mayHaveAnswered(r, w.Answer):
			r.Answers = append(r.Answers, values(get(r, answers, "WHERE command = ?", w.Answer))...)
		}
	}
	if len(rows.Views) > 0 {
		r.views("WHERE id"+among, numbers(rows.Views))
	}
	if len(rows.Items) > 0 {
		r.items("WHERE id"+among, numbers(rows.Items))
	}
	return r.Changes, r.err
}

// mayHaveAnswered spares nearly every command a search of the answers. An index would do
// that too, but ids are random, so it would cost each commit a page for each command.
func (s *Store) mayHaveAnswered(r *reading, id board.CommandID) bool {
	const separator = "\n"
	if s.answered == nil && r.err == nil {
		var all string
		if r.err = r.db.QueryRow("SELECT coalesce(group_concat(command, ?), '') FROM answers", separator).Scan(&all); r.err != nil {
			return false
		}
		s.answered = make(map[string]struct{}, strings.Count(all, separator)+1)
		for id := range strings.SplitSeq(all, separator) {
			s.answered[id] = struct{}{}
		}
	}
	start, _, _ := strings.Cut(string(id), separator)
	_, found := s.answered[start]
	return found
}

// LaterSession returns one of the sessions that came after all that the database knows
// of its archived view, or else the zero id.
func (s *Store) LaterSession(sessions []board.SessionID) (later board.SessionID, err error) {
	const instanceBits = 24
	packed := make([]int64, len(sessions))
	for i, id := range sessions {
		packed[i] = int64(id.View)<<instanceBits | int64(min(id.Instance, 1<<instanceBits-1))
	}
	err = s.reader.QueryRow(`SELECT views.id, value - (views.id << ?2) AS later
		FROM json_each(?1) CROSS JOIN views INDEXED BY archived_views_sessions ON archived AND views.id = value >> ?2
		WHERE later > instance`, numbers(packed), instanceBits).Scan(&later.View, &later.Instance)
	if errors.Is(err, sql.ErrNoRows) {
		return later, nil
	}
	return later, s.failure("read", err)
}

// reading gathers rows. After its first error it does nothing more.
type reading struct {
	db *sql.DB
	board.Changes
	err error
}

func get[Row any](r *reading, t table[Row], clause string, args ...any) (rows []*Row) {
	if r.err == nil {
		rows, r.err = t.read(r.db, clause, args...)
	}
	return rows
}

func (r *reading) messages(clause string, args ...any) {
	r.Messages = append(r.Messages, get(r, messages, clause, args...)...)
}

// views reads their unfinished messages too.
func (r *reading) views(clause string, args ...any) {
	var ids []board.ViewID
	for _, v := range get(r, views, clause, args...) {
		r.Views, ids = append(r.Views, v), append(ids, v.ID)
	}
	if len(ids) > 0 {
		r.messages("WHERE finished = 0 AND view"+among, numbers(ids))
	}
}

// items reads all their parts too.
func (r *reading) items(clause string, args ...any) {
	found := map[board.ItemID]*board.Item{}
	var ids []board.ItemID
	for _, it := range get(r, items, clause, args...) {
		r.Items, ids, found[it.ID] = append(r.Items, it), append(ids, it.ID), it
	}
	if len(ids) == 0 {
		return
	}
	for _, p := range partsIn(r, actions, ids) {
		found[p.item].Actions = append(found[p.item].Actions, &p.value)
	}
	for _, p := range partsIn(r, runs, ids) {
		found[p.item].Runs = append(found[p.item].Runs, &p.value)
	}
	for _, p := range partsIn(r, findings, ids) {
		found[p.item].Findings = append(found[p.item].Findings, p.value)
	}
	for _, p := range partsIn(r, remarks, ids) {
		found[p.item].Conversation = append(found[p.item].Conversation, p.value)
	}
	for _, p := range partsIn(r, plans, ids) {
		found[p.item].PlanChanges = append(found[p.item].PlanChanges, p.value)
	}
}

func partsIn[T any](r *reading, t table[part[T]], items []board.ItemID) []*part[T] {
	return get(r, t, "WHERE item"+among+" ORDER BY item, position", numbers(items))
}
