package board

import (
	"cmp"
	"slices"
)

// mayPark reports whether stopping a session would go unnoticed, as far as the
// board can tell. The host has the last word: only it sees processes that the agent has not named.
func (s *State) mayPark(v *View) bool {
	status := v.Session.Status
	return v.Session.Life == Live && v.Program.Resumes && v.Run == 0 && !v.Pinned && len(s.queues[v.ID]) == 0 &&
		status.Input == InputOpen && !status.Attached && status.Background == "" && v.Failure.Kind == ""
}

func (tx *tx) park(v *View) {
	v.Session.ParkAt = tx.Now
	tx.instruct(v, Order{Kind: OrderPark})
}

// parkSurplus parks the sessions that have been idle longest, beyond the cap.
func (tx *tx) parkSurplus() {
	limit := tx.Policy.MaxIdleSessions
	if limit == 0 {
		return
	}
	var idle []*View
	for _, v := range tx.state.views {
		if tx.state.mayPark(v) {
			idle = append(idle, v)
		}
	}
	slices.SortFunc(idle, func(a, b *View) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID)) })
	for _, v := range idle[:max(len(idle)-limit, 0)] {
		tx.park(tx.open(v.ID))
	}
}
