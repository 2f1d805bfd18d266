package board

// Rename gives a view another name.
type Rename struct {
	View ViewID `json:"view"`
	Name string `json:"name"`
}

// Pin keeps a view at the top of its group, and its session from being parked.
type Pin struct {
	View ViewID `json:"view"`
}

// Unpin undoes [Pin].
type Unpin struct {
	View ViewID `json:"view"`
}

// Archive stops a view's session and takes the view off the board.
type Archive struct {
	View ViewID `json:"view"`
}

// Unarchive puts a view back on the board. Archiving removed its environment,
// so it gets that of the command.
type Unarchive struct {
	View        ViewID `json:"view"`
	Environment string `json:"-"`
}

func (Rename) Kind() Kind    { return "rename" }
func (Pin) Kind() Kind       { return "pin" }
func (Unpin) Kind() Kind     { return "unpin" }
func (Archive) Kind() Kind   { return "archive" }
func (Unarchive) Kind() Kind { return "unarchive" }

func (c Rename) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if v.Name, err = checkName(c.Name); err != nil {
		return err
	}
	tx.log(Event{Detail: v.Name})
	return nil
}

func (c Pin) apply(tx *tx) error   { return tx.pin(c.View, true) }
func (c Unpin) apply(tx *tx) error { return tx.pin(c.View, false) }

func (tx *tx) pin(id ViewID, pinned bool) error {
	v, err := tx.view(id)
	if err != nil {
		return err
	}
	v.Pinned = pinned
	tx.log(Event{})
	return nil
}

func (c Archive) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if err := tx.leftToItsRun(v); err != nil {
		return err
	}
	if v.Merging.UnderWay() {
		return Refuse(Busy, "%s is being merged", v.Name)
	}
	if v.Updating.UnderWay {
		return Refuse(Busy, "%s is being updated; wait for that", v.Name)
	}
	if v.Pulling.UnderWay() {
		return Refuse(Busy, "%s is being pushed; wait for that", v.Name)
	}
	tx.log(Event{})
	tx.archive(v)
	return nil
}

func (tx *tx) archive(v *View) {
	if !v.Archived {
		v.ArchivedAt = tx.Now
	}
	v.Archived, v.Unread = true, false
	tx.closeSidecars(Owner{View: v.ID})
	v.Cleanup = tx.state.cleanupOf(v.Place)
	tx.stop(v, PausedByArchive)
	tx.replaceEnvironment(v, "")
}

func (c Unarchive) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if !v.Archived {
		return nil
	}
	if v.Cleanup.Due {
		return Refuse(Busy, "%s's worktree is still being cleared up", v.Name)
	}
	if v.Conversation.ID != "" && v.Item == 0 && !v.Forks {
		if err := tx.state.checkUnowned(v.Conversation); err != nil {
			return err
		}
	}
	tx.log(Event{})
	tx.state.reclaimPorts(&v.Ports, v.Dir)
	v.Archived, v.Cleanup.Soon = false, false
	tx.replaceEnvironment(v, c.Environment)
	return nil
}

func (tx *tx) replaceEnvironment(v *View, name string) {
	if v.Item != 0 {
		return // it has its item's
	}
	if v.Environment != "" && v.Environment != name {
		tx.start(ForgetEnvironment{Name: v.Environment})
	}
	v.Environment = name
}

// TakesInput refuses a view that is off the board, or whose Run is over.
func (s *State) TakesInput(v *View) error {
	if r := s.RunOf(v); r != nil && r.Status != RunRunning {
		return Refuse(StaleRun, "%s was the session of %s, which has ended; talk to %s instead", v.Name, r.ID, v.Item)
	}
	if v.Archived {
		return Refuse(Invalid, "%s is archived; unarchive it first", v.Name)
	}
	return nil
}
