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

// Relocation is what a [Relocate] does to one view or item.
type Relocation struct {
	Row      string
	Archived bool
	// Place is the row's place afterwards. A view without a worktree has none.
	Place Place
}

// Moves lists what the command would change.
func (c Relocate) Moves(s *State) (moves []Relocation) {
	views, items := c.rows(s)
	for _, v := range views {
		moves = append(moves, Relocation{v.ID.String(), v.Archived, c.place(v.Place)})
	}
	for _, it := range items {
		moves = append(moves, Relocation{it.ID.String(), it.Archived, c.place(it.Place)})
	}
	return moves
}

// rows includes archived ones, which can be brought back and may have kept a worktree.
func (c Relocate) rows(s *State) (views []*View, items []*Item) {
	s.Need(Want{AllViews: true})
	s.Need(Want{AllItems: true})
	for _, v := range s.Views() {
		if c.place(v.Place) != v.Place || c.path(v.Dir) != v.Dir {
			views = append(views, v)
		}
	}
	for _, it := range s.Items() {
		if c.place(it.Place) != it.Place {
			items = append(items, it)
		}
	}
	return views, items
}

func (c Relocate) apply(tx *tx) error {
	views, items := c.rows(tx.state)
	if len(views)+len(items) == 0 {
		return Refuse(NotFound, "no view or WorkItem was in %s", c.From)
	}
	for _, v := range views {
		c.keepAccepted(tx, v.RepoConfig, v.Place)
		v = tx.open(v.ID)
		v.Place, v.Dir = c.place(v.Place), c.path(v.Dir)
		tx.log(Event{Subject: v.ID.String(), Detail: Summarize(c.To)})
	}
	for _, it := range items {
		c.keepAccepted(tx, it.RepoConfig, it.Place)
		it = tx.openItem(it.ID)
		it.Place = c.place(it.Place)
		tx.log(Event{Subject: it.ID.String(), Detail: Summarize(c.To)})
	}
	return nil
}

// keepAccepted is needed because commands are accepted for a repository at one path.
func (c Relocate) keepAccepted(tx *tx, config RepoConfig, old Place) {
	if controls, place := tx.state.Controls(), c.place(old); controls.Accepts(config, old) && !controls.Accepts(config, place) {
		tx.changeControls(func(d *WorkControls) { d.accept(config.Fingerprint(place)) })
	}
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
