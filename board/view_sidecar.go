package board

import "cmp"

// Sidecar marks a view that is the shell, or the running project, of another row: its Parent, or else Item.
// A sidecar holds up no merge, and leaves the board when it ends.
type Sidecar struct {
	Kind SidecarKind `json:"kind"`
	Item ItemID      `json:"item,omitempty"`
}

// SidecarKind says what a sidecar runs.
type SidecarKind string

const (
	SidecarShell  SidecarKind = "shell"
	SidecarServer SidecarKind = "run" // the repo config's run command
)

// Owner names a view or an item.
type Owner struct {
	View ViewID `json:"view,omitempty"`
	Item ItemID `json:"item,omitempty"`
}

func (o Owner) String() string { return cmp.Or(o.Item.String(), o.View.String()) }

// Owner returns the row that a view is the sidecar of, or else the zero one.
func (v *View) Owner() Owner {
	if v.Sidecar.Kind == "" {
		return Owner{}
	}
	return Owner{View: v.Parent, Item: v.Sidecar.Item}
}

// Site is where a row's sidecars run.
type Site struct {
	Owner Owner
	Place Place
	// Dirs are those for a shell, best first. A worktree may be gone, or yet to be made.
	Dirs []string
}

// SiteOf returns the site of a row. A sidecar stands for its owner, and a Run's view for its item.
func (s *State) SiteOf(row Owner) (Site, error) {
	if row.Item != 0 {
		it, err := s.FindItem(row.Item)
		if err != nil {
			return Site{}, err
		}
		return Site{Owner{Item: it.ID}, it.Place, []string{it.Place.Workspace().Dir, it.Place.Dir}}, nil
	}
	v, err := s.FindView(row.View)
	if err != nil {
		return Site{}, err
	}
	owner := cmp.Or(v.Owner(), Owner{Item: v.Item})
	if owner == (Owner{}) || owner.View >= v.ID {
		place := s.PlaceOf(v)
		return Site{row, place, []string{v.Dir, place.Dir}}, nil
	}
	site, err := s.SiteOf(owner)
	if v.Sidecar.Kind == SidecarShell || v.Role == RoleImplement { // a reader's worktree is thrown away
		site.Dirs = append([]string{v.Dir}, site.Dirs...)
	}
	return site, err
}

// SidecarsOf lists those of a row that are on the board.
func (s *State) SidecarsOf(owner Owner) (sidecars []*View) {
	for _, v := range s.Views() {
		if !v.Archived && v.Sidecar.Kind != "" && v.Owner() == owner {
			sidecars = append(sidecars, v)
		}
	}
	return sidecars
}

// ServerOf returns the view in which a row's project is running, or nil.
func (s *State) ServerOf(owner Owner) *View {
	return find(s.SidecarsOf(owner), func(v *View) bool { return v.Sidecar.Kind == SidecarServer && v.Session.Running() })
}

// ToRun is what the person accepts before the run command starts. The other commands are accepted apart from it.
func (r RepoConfig) ToRun() RepoConfig { return RepoConfig{Setup: []string{r.Run}} }

// OpenSidecar makes sure that a row's shell, or its project, is running. The result names that view.
type OpenSidecar struct {
	Owner
	Sidecar SidecarKind `json:"sidecar"`
	Size    Size        `json:"size,omitzero"`

	// The coordinator fills these in: for a shell its Program, and otherwise the RepoConfig that Place has.
	Dir         string     `json:"-"`
	Environment string     `json:"-"`
	Program     Program    `json:"-"`
	Place       Place      `json:"-"`
	RepoConfig  RepoConfig `json:"-"`
}

func (OpenSidecar) Kind() Kind { return "open_sidecar" }

func (c OpenSidecar) apply(tx *tx) error {
	v := &View{Dir: c.Dir, Size: cmp.Or(c.Size, DefaultSize), Program: c.Program, Parent: c.View, Sidecar: Sidecar{c.Sidecar, c.Item}}
	if err := cmp.Or(c.settle(tx, v), v.Size.check()); err != nil {
		return err
	}
	old := find(tx.state.SidecarsOf(c.Owner), func(old *View) bool { return old.Sidecar == v.Sidecar && old.Dir == v.Dir })
	if old != nil && old.Session.Running() {
		tx.Result = Result{View: old.ID}
		return nil
	}
	if err := tx.roomForSession(); err != nil {
		return err
	}
	if old == nil {
		v.Name, v.Environment = tx.state.freeName(string(c.Sidecar)+"-"+c.String()), c.Environment
		tx.addView(v)
	} else {
		program := v.Program
		v = tx.open(old.ID)
		v.Program, v.Verdict, v.Session.Again = program, "", true
		tx.replaceEnvironment(v, c.Environment)
		tx.log(Event{Kind: Resume{}.Kind(), Subject: v.ID.String()})
	}
	tx.Result = Result{View: v.ID}
	return nil
}

// settle checks that the owner can have the sidecar now, and gives a server its command and its owner's ports.
func (c OpenSidecar) settle(tx *tx, v *View) error {
	var ports *Ports
	var dir string
	var archived, unready bool
	if c.Item != 0 {
		it, err := tx.item(c.Item)
		if err != nil {
			return err
		}
		ports, dir, archived, unready = &it.Ports, it.Place.Workspace().Dir, it.Archived, it.Cleanup.Due
	} else {
		owner, err := tx.view(c.View)
		if err != nil {
			return err
		}
		ports, dir, archived = &owner.Ports, owner.Dir, owner.Archived
		unready = owner.Cleanup.Due || owner.preparing() && c.Sidecar == SidecarServer
	}
	if !archived {
		tx.state.givePorts(ports, dir)
	}
	switch {
	case unready:
		return Refuse(Busy, "%s's worktree is being made or cleared up; wait for that", c.Owner)
	case c.Sidecar == SidecarShell:
		return nil
	case c.Sidecar != SidecarServer:
		return Refuse(Invalid, "%q is neither %q nor %q", c.Sidecar, SidecarShell, SidecarServer)
	case archived:
		return Refuse(Invalid, "%s is archived; unarchive it first", c.Owner)
	case !tx.state.controls.Accepts(c.RepoConfig.ToRun(), c.Place):
		return c.RepoConfig.ToRun().Unaccepted()
	case ports.First == 0:
		return Refuse(TooLarge, "all %d blocks of ports are taken; archive some rows", MaxPortBlocks)
	}
	v.Ports.First = ports.First
	v.Program = Program{Agent: AgentCommand, Argv: []string{"/bin/sh", "-c", "export PORT=$MUSTER_PORT; " + c.RepoConfig.Run}}
	return nil
}

// serve says on a server's row, and on its owner's, whether it is running.
func (tx *tx) serve(v *View, served bool) {
	if v.Sidecar.Kind != SidecarServer {
		return
	}
	v.Ports.Served = served
	if it := tx.state.anyItem(v.Sidecar.Item); it != nil {
		tx.openItem(it.ID).Ports.Served = served
	} else if owner := tx.state.anyView(v.Parent); owner != nil {
		tx.open(owner.ID).Ports.Served = served
	}
}

// endSidecar archives one whose session is over, unless its last screen may say what went wrong.
func (tx *tx) endSidecar(v *View) {
	tx.serve(v, false)
	ending := v.Session.Ending
	telling := ending == EndUnborn || v.Sidecar.Kind == SidecarServer && (ending == EndExited || ending == EndCrashed || ending == EndKilled)
	if v.Sidecar.Kind != "" && !v.Session.Again && !telling {
		tx.archive(v)
	}
}

// closeSidecars ends those of a row that is finished. A shell is only asked: its host refuses if it has
// a job, a draft or a viewer. The worktree is kept until they have all ended.
func (tx *tx) closeSidecars(owner Owner) {
	for _, v := range tx.state.SidecarsOf(owner) {
		switch v = tx.open(v.ID); {
		case v.Sidecar.Kind == SidecarServer || !v.Session.Running():
			tx.archive(v)
		case len(tx.state.queues[v.ID]) == 0:
			v.Session.ParkAt, v.Session.Dismissed = tx.Now, true
			tx.instruct(v, Order{Kind: OrderDismiss})
		}
	}
}

// leaving reports whether a view is a sidecar that is being closed.
func (v *View) leaving() bool {
	return v.Sidecar.Kind != "" && !v.left() && (v.Archived || v.Session.Dismissed && v.Session.Life != Over)
}

// sidecarRow keeps a server at rest whatever it prints, since it has no turn to finish.
func (s *State) sidecarRow(v *View, row Row) Row {
	owner, it := s.views[v.Parent], s.items[v.Sidecar.Item]
	switch {
	case v.Session.Life != Live || v.Verdict != "" || row.State == StateNeedsInput:
	case v.Sidecar.Kind == SidecarServer:
		return Row{State: StateIdle, Summary: v.Ports.Address()}
	case owner != nil && owner.Archived && owner.Cleanup.Kept != "", it != nil && it.Cleanup.Kept != "":
		row.Summary = "keeps " + v.Owner().String() + "'s worktree until you exit it"
	}
	return row
}
