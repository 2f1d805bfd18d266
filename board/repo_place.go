package board

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Place is where work happens.
type Place struct {
	// Dir is the directory that the person named.
	Dir string `json:"dir"`
	// Repo is the top of the checkout that Dir is in. Outside git it is empty,
	// as is the rest, and work is done in Dir itself.
	Repo string `json:"repo,omitempty"`
	// Git is the directory that all of the repository's worktrees share.
	Git  string `json:"git,omitempty"`
	Base string `json:"base,omitempty"`
	// Remote is set if Base is a remote-tracking branch, such as origin/main.
	Remote string `json:"remote,omitempty"`
	// Branch and Worktree are muster's own.
	Branch   string `json:"branch,omitempty"`
	Worktree string `json:"worktree,omitempty"`
}

// Isolated reports whether work happens away from the person's own files.
func (p Place) Isolated() bool { return p.Repo != "" }

// contains reports whether a directory is in the place's worktree, or in one of
// those beside it.
func (p Place) contains(dir string) bool { return p.Worktree != "" && under(dir, path.Dir(p.Worktree)) }

func under(dir, top string) bool { return strings.HasPrefix(dir+"/", top+"/") }

// BranchPrefix begins the name of every branch that muster makes.
const BranchPrefix = "muster/"

// DirFacts is what the coordinator has found out about a directory.
type DirFacts struct {
	// Place has neither Branch nor Worktree yet.
	Place      Place
	RepoConfig RepoConfig
	Lag        Lag
	// Root is the directory for all worktrees, and Branches are those that exist.
	Root     string
	Branches []string
}

// placeFor gives a view or an item a worktree, and a safe branch name of any title.
func (s DirFacts) placeFor(id, title string) Place {
	const maxLength = 40
	words := strings.FieldsFunc(strings.ToLower(id+" "+title), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	branch := BranchPrefix + strings.TrimRight(shorten(strings.Join(words, "-"), maxLength, ""), "-")
	s.Place.Worktree = path.Join(s.Root, id, "tree")
	s.Place.Branch = numbered(branch, func(name string) bool {
		return slices.ContainsFunc(s.Branches, func(taken string) bool {
			return taken == name || strings.HasPrefix(taken, name+actionBranchMark) || strings.HasPrefix(taken, name+"/")
		})
	})
	return s.Place
}

// Workspace returns the place's own worktree.
func (p Place) Workspace() Workspace { return p.at(p.Worktree, p.Branch) }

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

// Cleanup follows the removal of the worktrees and branches that muster made.
type Cleanup struct {
	Due bool `json:"due,omitempty"`
	// Kept says what was left because removing it would lose work, and where.
	Kept string `json:"kept,omitempty"`
	// Soon is set while it is kept for a sidecar that is being closed, after which it is looked at again.
	Soon bool `json:"soon,omitempty"`
	// SetAside says which files were moved out before a worktree went, and where to.
	SetAside string `json:"set_aside,omitempty"`
}

// Settled reports whether nothing more is about to happen.
func (c Cleanup) Settled() bool { return !c.Due && !c.Soon }

// Note says in one line what is left, and where.
func (c Cleanup) Note() string { return strings.TrimSpace(c.Kept + " " + c.SetAside) }

// cleanupOf calls for the removal of a place's worktrees, unless something on the
// board, such as a fork, still runs in one of them or has branched from one.
func (s *State) cleanupOf(p Place) Cleanup {
	if !p.Isolated() {
		return Cleanup{}
	}
	if sidecar := find(s.Views(), func(v *View) bool { return v.Sidecar.Kind != "" && !v.left() && p.contains(v.Dir) }); sidecar != nil {
		soon := slices.ContainsFunc(s.Views(), func(v *View) bool { return v.leaving() && p.contains(v.Dir) })
		return Cleanup{Kept: "kept " + p.Worktree + " until " + sidecar.Name + " has ended", Soon: soon}
	}
	if guest := find(s.Views(), func(v *View) bool { return !v.Archived && v.Item == 0 && p.contains(v.Dir) }); guest != nil {
		return Cleanup{Kept: "kept " + p.Worktree + ", where " + guest.Name + " still works"}
	}
	if branched := find(s.Views(), func(v *View) bool { return !v.Archived && p.contains(v.Place.Repo) }); branched != nil {
		return Cleanup{Kept: "kept " + p.Worktree + ", from which " + branched.Name + " has branched"}
	}
	if branched := find(s.Items(), func(it *Item) bool { return !it.Phase.Over() && p.contains(it.Place.Repo) }); branched != nil {
		return Cleanup{Kept: "kept " + p.Worktree + ", from which " + branched.ID.String() + " has branched"}
	}
	return Cleanup{Due: true}
}

func (j JobResult) cleanup() Cleanup {
	return Cleanup{Kept: cmp.Or(j.Fault, j.Kept), SetAside: j.SetAside}
}

// left reports whether a view is off the board, and has no more use for any worktree.
func (v *View) left() bool {
	return v.Archived && v.Session.Life == Over && !v.Cleanup.Due && !v.Pulling.UnderWay()
}

// left reports whether an item has no more use for the worktree that it branched from.
func (it *Item) left() bool { return it.Phase.Over() && !it.hasLiveRun() && !it.Cleanup.Due }

// reconsiderKept looks again at the worktrees that were kept for the sake of a
// view or an item which has just left, or has turned out to stay.
func (tx *tx) reconsiderKept() {
	var vacated []string
	for _, id := range tx.opened {
		if v, old := tx.state.views[id], tx.before[id]; v.Item == 0 && old != nil && (v.left() && !old.left() || old.leaving() && !v.leaving()) {
			vacated = append(vacated, cmp.Or(v.Place.Repo, v.Dir))
		}
	}
	for _, it := range tx.items {
		if it.left() && it.before != nil && !it.before.left() {
			vacated = append(vacated, it.Place.Repo)
		}
	}
	if len(vacated) == 0 {
		return
	}
	for _, v := range tx.state.Views() {
		if v.Archived && v.Cleanup.Kept != "" && slices.ContainsFunc(vacated, v.Place.contains) {
			tx.open(v.ID).Cleanup = tx.state.cleanupOf(v.Place)
		}
	}
	for _, it := range tx.state.Items() {
		if it.Cleanup.Kept != "" && slices.ContainsFunc(vacated, it.Place.contains) {
			tx.openItem(it.ID).Cleanup = tx.state.cleanupOf(it.Place)
		}
	}
}
