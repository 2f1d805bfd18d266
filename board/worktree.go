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

func (p Place) at(worktree, branch string) Workspace {
	if !p.Isolated() {
		return Workspace{Place: p, Path: p.Dir, Dir: p.Dir}
	}
	return Workspace{Place: p, Path: worktree, Dir: path.Join(worktree, strings.TrimPrefix(p.Dir, p.Repo)), Branch: branch}
}

// giveWorktree moves a view that is about to be added into a worktree of its own.
func (tx *tx) giveWorktree(v *View, site Site) error {
	if !tx.state.desk.Accepts(site.Recipe, site.Place) && len(site.Recipe.Setup) > 0 {
		return site.Recipe.Unaccepted()
	}
	v.Place, v.Recipe = site.placeFor((tx.state.lastView+1).String(), v.Name), site.Recipe
	v.Dir, v.Branch = v.Place.Workspace().Dir, v.Place.Branch
	return nil
}

// preparing reports whether a session is waiting for its worktree.
func (v *View) preparing() bool {
	return v.Session.Life == Launching && v.Place.Isolated() && !v.Prepared
}

// ViewJobs lists those that a view is waiting for.
func (s *State) ViewJobs(v *View) []Job {
	var task Task
	epoch := int(v.Session.Instance)
	w := v.Place.Workspace()
	switch w.Recipe = v.Recipe; {
	case v.preparing():
		task = Prepare{Workspace: w}
	case v.Merging.UnderWay():
		task, epoch = v.mergeTask(w), v.Merging.Epoch
	case v.Cleanup.Due && v.Session.Life == Over:
		task = Tidy{Workspaces: []Workspace{w}}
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
	_, err = tx.finished(tx.state.ViewJobs(v), key, y)
	switch s := &v.Session; {
	case err != nil:
	case v.Merging.UnderWay():
		tx.advanceMerge(v, y)
	case !v.preparing():
		v.Cleanup, v.Prepared = y.cleanup(), false
	case y.Fault != "":
		s.Life, s.Ending, s.EndNote = Over, EndUnborn, Summarize(y.Fault)
		tx.pause(v, tx.Now, sessionEnded)
	default:
		v.Prepared, v.Cleanup = true, Cleanup{}
		tx.start(Follow{View: v})
	}
	return err
}

func (y Yield) cleanup() Cleanup { return Cleanup{Kept: cmp.Or(y.Fault, y.Kept)} }

// guestIn returns a view on the board whose session runs in a directory, or nil.
func (s *State) guestIn(dir string) *View {
	return find(s.Views(), func(v *View) bool { return !v.Archived && v.runsIn(dir) })
}

func (v *View) runsIn(dir string) bool { return dir != "" && strings.HasPrefix(v.Dir+"/", dir+"/") }

// ItemAround returns the item that a view works for, or in whose worktree it runs, or nil.
func (s *State) ItemAround(v *View) *Item {
	return find(s.Items(), func(it *Item) bool { return it.ID == v.Item || v.runsIn(it.Place.Worktree) })
}

// PlaceOf returns the place of the worktree of muster's that a view runs in: its
// own, its item's or, for a fork, another view's. Anywhere else it has only Dir.
func (s *State) PlaceOf(v *View) Place {
	if owner := find(s.Views(), func(owner *View) bool { return v.runsIn(owner.Place.Worktree) }); owner != nil {
		return owner.Place
	}
	if it := s.ItemAround(v); it != nil {
		return it.Place
	}
	return Place{Dir: v.Dir}
}

// Undisturbed refuses while a view, or an agent beside it, may be changing its
// files, so that half-done work is not committed.
func (s *State) Undisturbed(v *View) error {
	dir := cmp.Or(s.PlaceOf(v).Worktree, v.Dir)
	for _, other := range s.Views() {
		if other.ID != v.ID && (other.Program.Plain() || !other.runsIn(dir)) {
			continue
		}
		if other.Merging.UnderWay() {
			return Refuse(Busy, "%s is being merged; wait for that", other.Name)
		}
		if doing := s.busyWith(other); doing != "" {
			return Refuse(Busy, "%s %s; wait, or interrupt it first", other.Name, doing)
		}
	}
	return nil
}
