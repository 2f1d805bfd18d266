package board

import (
	"strings"
)

// Relocate says that a directory has been moved, with the repositories in it. The
// coordinator has made sure that From is gone and that To is there.
type Relocate struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (Relocate) Kind() Kind { return "relocate" }

func (c Relocate) apply(tx *tx) error {
	found := false
	for _, v := range tx.state.Views() {
		if place := c.place(v.Place); place != v.Place || c.path(v.Dir) != v.Dir {
			v, found = tx.open(v.ID), true
			v.Place, v.Dir = place, c.path(v.Dir)
			tx.log(Event{Subject: v.ID.String(), Detail: Summarize(c.To)})
		}
	}
	for _, it := range tx.state.Items() {
		if place := c.place(it.Place); place != it.Place {
			it, found = tx.openItem(it.ID), true
			it.Place = place
			tx.log(Event{Subject: it.ID.String(), Detail: Summarize(c.To)})
		}
	}
	if !found {
		return Refuse(NotFound, "no view or WorkItem on the board was in %s", c.From)
	}
	return nil
}

func (c Relocate) place(p Place) Place {
	p.Dir, p.Repo, p.Git = c.path(p.Dir), c.path(p.Repo), c.path(p.Git)
	return p
}

func (c Relocate) path(old string) string {
	if old == "" || !under(old, c.From) {
		return old
	}
	return c.To + strings.TrimPrefix(old, c.From)
}
