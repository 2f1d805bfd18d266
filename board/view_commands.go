package board

import (
	"cmp"
	"regexp"
	"strconv"
	"unicode/utf8"
)

// Create makes a view and starts its first session.
type Create struct {
	Name        string
	Dir         string
	Branch      string
	Program     Program
	Size        Size
	Environment string
	// Site is set if the view is to have a worktree of its own.
	Site Site
	// Prompt, if any, is the view's first message.
	Prompt string
}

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

func (Create) Kind() Kind    { return "new" }
func (Rename) Kind() Kind    { return "rename" }
func (Pin) Kind() Kind       { return "pin" }
func (Unpin) Kind() Kind     { return "unpin" }
func (Archive) Kind() Kind   { return "archive" }
func (Unarchive) Kind() Kind { return "unarchive" }

func (c Create) apply(tx *tx) error {
	size := cmp.Or(c.Size, DefaultSize)
	if size.Cols < 1 || size.Rows < 1 {
		return Refuse(Invalid, "a terminal cannot be %dx%d", size.Cols, size.Rows)
	}
	if size.Cols > MaxCols || size.Rows > MaxRows {
		return Refuse(TooLarge, "a terminal can be at most %dx%d", MaxCols, MaxRows)
	}
	if len(c.Program.Argv) == 0 {
		return Refuse(Invalid, "there is no program to run")
	}
	if c.Name == "" {
		c.Name = tx.freeName(suggestName(c))
	}
	name, err := checkName(c.Name)
	if err != nil {
		return err
	}
	if err := tx.roomForSession(); err != nil {
		return err
	}
	v := &View{Name: name, Dir: c.Dir, Branch: c.Branch, Program: c.Program, Size: size, Environment: c.Environment}
	if c.Site.Place.Isolated() {
		if err := tx.giveWorktree(v, c.Site); err != nil {
			return err
		}
	}
	tx.addView(v)
	tx.subject, tx.Result.View = v.ID.String(), v.ID
	if c.Prompt == "" {
		return nil
	}
	return Send{View: v.ID, Text: c.Prompt}.apply(tx)
}

func (tx *tx) addView(v *View) {
	v.ID, v.Created = tx.state.lastView+1, tx.Now
	tx.putView(v)
	tx.log(Event{Kind: Create{}.Kind(), Subject: v.ID.String(), Detail: v.Program.Agent})
	tx.launch(v)
}

// freeName numbers a name that is already on the board.
func (tx *tx) freeName(name string) string {
	taken := map[string]bool{}
	for _, v := range tx.state.views {
		if !v.Archived && len(v.Name) >= len(name) && v.Name[:len(name)] == name {
			taken[v.Name] = true
		}
	}
	return numbered(name, func(name string) bool { return taken[name] || looksLikeID.MatchString(name) })
}

// numbered returns the first of name, name-2, name-3 and so on that is not taken.
func numbered(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + "-" + strconv.Itoa(n)
	}
	return free
}

var looksLikeID = regexp.MustCompile(`^[vw][0-9]+$`)

func checkName(name string) (string, error) {
	switch name = Plain(name); {
	case name == "":
		return "", Refuse(Invalid, "the name is empty")
	case utf8.RuneCountInString(name) > MaxNameLength:
		return "", Refuse(TooLarge, "a name can have at most %d characters", MaxNameLength)
	case looksLikeID.MatchString(name):
		return "", Refuse(Invalid, "%q would be mistaken for an id", name)
	}
	return name, nil
}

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
	if err := tx.fence(v); err != nil {
		return err
	}
	if err := tx.leftToItsRun(v); err != nil {
		return err
	}
	tx.log(Event{})
	tx.archive(v)
	return nil
}

func (tx *tx) archive(v *View) {
	v.Archived, v.Cleanup.Due = true, v.Place.Worktree != ""
	tx.stop(v, "the view was archived")
	tx.replaceEnvironment(v, "")
}

func (c Unarchive) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if err := tx.fence(v); err != nil || !v.Archived {
		return err
	}
	if v.Cleanup.Due {
		return Refuse(Busy, "%s's worktree is still being cleared up", v.Name)
	}
	tx.log(Event{})
	v.Archived = false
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

// takesInput refuses a view that is off the board, or whose Run is over.
func (tx *tx) takesInput(v *View) error {
	if r := tx.state.RunOf(v); r != nil && r.Status != RunRunning {
		return Refuse(StaleRun, "%s was the session of %s, which has ended; talk to %s instead", v.Name, r.ID, v.Item)
	}
	if v.Archived {
		return Refuse(Invalid, "%s is archived; unarchive it first", v.Name)
	}
	return nil
}
