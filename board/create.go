package board

import (
	"cmp"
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
	// Conversation, if any, is carried on or, with Fork, copied.
	Conversation Conversation
	Fork         bool
	// Topic, if any, is what that was about, to name the view after.
	Topic string
	// Prompt, if any, is the view's first message.
	Prompt string
}

func (Create) Kind() Kind { return "new" }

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
		c.Name = tx.state.freeName(suggestName(c))
	}
	name, err := checkName(c.Name)
	if err != nil {
		return err
	}
	if err := tx.roomForSession(); err != nil {
		return err
	}
	v := &View{Name: name, Dir: c.Dir, Branch: c.Branch, Program: c.Program, Size: size, Environment: c.Environment}
	if err := tx.takeUp(v, c.Conversation, c.Fork); err != nil {
		return err
	}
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

// ForkOf makes the new view a copy of another, in the person's own mode.
func (c *Create) ForkOf(s *State, id ViewID) error {
	v := s.views[id]
	if v == nil {
		return Refuse(NotFound, "there is no view %s", id)
	}
	c.Dir, c.Size, c.Program, c.Conversation, c.Fork = v.Dir, cmp.Or(c.Size, v.Size), v.Program, v.Conversation, true
	if c.Program.Access != "" {
		c.Program.Access, c.Program.Allowed = AccessOwn, nil
	}
	if c.Name == "" && c.Prompt == "" {
		c.Name = s.freeName(shorten(v.Name, MaxNameLength/2, "") + "-fork")
	}
	return nil
}

// takeUp gives a new view an earlier conversation. Two sessions must not write to one.
func (tx *tx) takeUp(v *View, conversation Conversation, fork bool) error {
	switch {
	case conversation.ID == "" && !fork:
		return nil
	case !v.Program.builtin():
		return Refuse(Invalid, "only the conversations of built-in agents can be forked or adopted")
	case conversation.ID == "":
		return Refuse(Invalid, "there is no conversation to fork yet")
	}
	if err := tx.state.checkUnowned(conversation); err != nil && !fork {
		return err
	}
	v.Conversation, v.Continues, v.Forks = conversation, true, fork
	return nil
}

// checkUnowned refuses a conversation that a view on the board has.
func (s *State) checkUnowned(conversation Conversation) error {
	if owner := find(s.Views(), func(v *View) bool { return !v.Archived && !v.Forks && v.Conversation.ID == conversation.ID }); owner != nil {
		return Refuse(Invalid, "that conversation is already %s (%s); fork it instead", owner.Name, owner.ID)
	}
	return nil
}

func (tx *tx) addView(v *View) {
	v.ID, v.Created = tx.state.lastView+1, tx.Now
	tx.putView(v)
	tx.log(Event{Kind: Create{}.Kind(), Subject: v.ID.String(), Detail: v.Program.Agent})
	tx.launch(v)
}

// freeName numbers a name that is already on the board.
func (s *State) freeName(name string) string {
	taken := map[string]bool{}
	for _, v := range s.views {
		if !v.Archived && len(v.Name) >= len(name) && v.Name[:len(name)] == name {
			taken[v.Name] = true
		}
	}
	return numbered(name, func(name string) bool { return taken[name] || looksLikeID().MatchString(name) })
}

// numbered returns the first of name, name-2, name-3 and so on that is not taken.
func numbered(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + "-" + strconv.Itoa(n)
	}
	return free
}

var looksLikeID = lazily(`^[vw][0-9]+$`)

func checkName(name string) (string, error) {
	switch name = Plain(name); {
	case name == "":
		return "", Refuse(Invalid, "the name is empty")
	case utf8.RuneCountInString(name) > MaxNameLength:
		return "", Refuse(TooLarge, "a name can have at most %d characters", MaxNameLength)
	case looksLikeID().MatchString(name):
		return "", Refuse(Invalid, "%q would be mistaken for an id", name)
	}
	return name, nil
}
