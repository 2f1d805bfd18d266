package board

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// BranchPrefix begins the name of every branch that muster makes.
const BranchPrefix = "muster/"

// Site is what the coordinator has found out about a directory.
type Site struct {
	// Place has neither Branch nor Worktree yet.
	Place  Place
	Recipe Recipe
	// Root is the directory for all worktrees, and Branches are those that exist.
	Root     string
	Branches []string
}

// placeFor gives a view or an item a worktree, and a safe branch name of any title.
func (s Site) placeFor(id, title string) Place {
	const maxLength = 40
	words := strings.FieldsFunc(strings.ToLower(id+" "+title), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	branch := BranchPrefix + strings.TrimRight(shorten(strings.Join(words, "-"), maxLength, ""), "-")
	s.Place.Worktree = path.Join(s.Root, id, "tree")
	s.Place.Branch = numbered(branch, func(name string) bool {
		return slices.ContainsFunc(s.Branches, func(taken string) bool {
			return taken == name || strings.HasPrefix(taken, name+apartMark) || strings.HasPrefix(taken, name+"/")
		})
	})
	return s.Place
}

// Workspace returns the place's own worktree.
func (p Place) Workspace() Workspace { return p.at(p.Worktree, p.Branch) }

// scratch returns the worktree in which a merge is staged.
func (p Place) scratch(recipe Recipe) Workspace {
	w := p.beside("merge", "")
	w.Recipe = recipe
	return w
}

// beside returns another worktree, next to the place's own.
func (p Place) beside(name, branch string) Workspace {
	return p.at(path.Join(path.Dir(p.Worktree), name), branch)
}

func (p Place) at(worktree, branch string) Workspace {
	if !p.Isolated() {
		return Workspace{Place: p, Path: p.Dir, Dir: p.Dir}
	}
	return Workspace{Place: p, Path: worktree, Dir: path.Join(worktree, strings.TrimPrefix(p.Dir, p.Repo)), Branch: branch}
}

// giveWorktree moves a view that is about to be added into a worktree of its own.
func (tx *tx) giveWorktree(v *View, site Site) error {
	switch {
	case !site.Place.Isolated():
		return Refuse(Invalid, "%s is not in a git repository, so it cannot have a worktree", v.Dir)
	case len(site.Recipe.Setup) > 0 && !tx.state.desk.Accepts(site.Recipe, site.Place):
		return site.Recipe.Unaccepted() // its checks can wait until a merge
	}
	v.Place, v.Recipe = site.placeFor((tx.state.lastView+1).String(), v.Name), site.Recipe
	v.Dir, v.Branch = v.Place.Workspace().Dir, v.Place.Branch
	return nil
}

// preparing reports whether a session is waiting for its worktree.
func (v *View) preparing() bool {
	return v.Session.Life == Launching && v.Place.Isolated() && !v.Prepared
}

// ViewJobs lists those that a view is waiting for. A merge goes before a session
// that was resumed meanwhile.
func (s *State) ViewJobs(v *View) []Job {
	var task Task
	epoch, own := int(v.Session.Instance), v.Place.Workspace()
	own.Recipe = v.Recipe
	switch {
	case v.Merging.UnderWay():
		task, epoch = v.mergeTask(own), v.Merging.Epoch
	case v.preparing():
		task = Prepare{Workspace: own}
	case v.Cleanup.Due && v.Session.Life == Over:
		task = Tidy{Workspaces: []Workspace{own}}
	default:
		return nil
	}
	return []Job{{Key: JobKey{View: v.ID, Kind: task.Kind(), Epoch: epoch}, Task: task, Environment: v.Environment}}
}

func (tx *tx) finishForView(key JobKey, y Yield) error {
	v, err := tx.view(key.View)
	if err != nil {
		return err
	}
	task, err := tx.finished(tx.state.ViewJobs(v), key, y)
	switch task.(type) {
	case Prepare:
		tx.viewPrepared(v, y)
	case Verify, StageMerge, Land:
		tx.advanceMerge(v, y)
	case Tidy:
		v.Cleanup, v.Prepared = y.cleanup(), false
	}
	return err
}

func (tx *tx) viewPrepared(v *View, y Yield) {
	if y.Fault != "" {
		v.Session.Life, v.Session.Ending, v.Session.EndNote = Over, EndUnborn, Summarize(y.Fault)
		tx.pause(v, tx.Now, sessionEnded)
		return
	}
	v.Prepared, v.Cleanup = true, Cleanup{}
	tx.start(Follow{View: v})
}

func (y Yield) cleanup() Cleanup { return Cleanup{Kept: cmp.Or(y.Fault, y.Kept)} }

// cleanupOf calls for the removal of a place's worktrees, unless a view on the
// board, such as a fork, still runs in one of them.
func (s *State) cleanupOf(p Place) Cleanup {
	if !p.Isolated() {
		return Cleanup{}
	}
	if guest := find(s.Views(), func(v *View) bool { return !v.Archived && v.Item == 0 && p.contains(v.Dir) }); guest != nil {
		return Cleanup{Kept: "kept " + p.Worktree + ", where " + guest.Name + " still works"}
	}
	return Cleanup{Due: true}
}

// contains reports whether a directory is in the place's worktree, or in one of
// those beside it.
func (p Place) contains(dir string) bool { return p.Worktree != "" && under(dir, path.Dir(p.Worktree)) }

func under(dir, top string) bool { return strings.HasPrefix(dir+"/", top+"/") }

// ItemAround returns the item that a view works for, or in whose worktree it runs, or nil.
func (s *State) ItemAround(v *View) *Item {
	return find(s.Items(), func(it *Item) bool { return it.ID == v.Item || it.Place.contains(v.Dir) })
}

// PlaceOf returns the place of the worktree of muster's that a view runs in: its
// own, its item's or, for a fork, another view's. Anywhere else it has only Dir.
func (s *State) PlaceOf(v *View) Place {
	if owner := find(s.Views(), func(owner *View) bool { return owner.Place.contains(v.Dir) }); owner != nil {
		return owner.Place
	}
	if it := s.ItemAround(v); it != nil {
		return it.Place
	}
	return Place{Dir: v.Dir}
}

// Undisturbed refuses while muster, a view or an agent beside it may be changing
// the view's files, so that half-done work is not committed.
func (s *State) Undisturbed(v *View) error {
	for _, other := range s.sharingFiles(v) {
		switch {
		case other.Merging.UnderWay():
			return Refuse(Busy, "%s is being merged; wait for that", other.Name)
		case other.preparing() || other.Cleanup.Due:
			return Refuse(Busy, "%s's worktree is being made or cleared up; wait for that", other.Name)
		}
	}
	return s.checkNoTurn(v)
}

// checkNoTurn refuses while a view, or an agent beside it, has a turn to finish.
func (s *State) checkNoTurn(v *View) error {
	for _, other := range s.sharingFiles(v) {
		if err := s.checkNotBusy(other); err != nil {
			return err
		}
		if head := s.head(other.ID); head != nil && head.Purpose == PurposeContinue {
			return Refuse(Busy, "%s is about to continue a turn that was cut off; wait, or interrupt it first", other.Name)
		}
	}
	return nil
}

// sharingFiles lists a view, and the agents that run in its worktree or directory.
func (s *State) sharingFiles(v *View) []*View {
	top := cmp.Or(s.PlaceOf(v).Worktree, v.Dir)
	return slices.DeleteFunc(s.Views(), func(other *View) bool {
		return other.ID != v.ID && (other.Program.Plain() || !under(other.Dir, top))
	})
}
