package board

import (
	"cmp"
)

// Create makes a view and starts its first session.
type Create struct {
	Name        string
	Dir         string
	Branch      string
	Program     Program
	Size        Size
	Environment string
	// Worktree is set if the view is to have a worktree of its own.
	Worktree *DirFacts
	// Fork, if set, takes the place of Dir and Program.
	Fork *Fork
	// Adopt, if any, is a conversation to carry on, and Topic what it was about.
	Adopt Conversation
	Topic string
	// Prompt and Files, if any, are the view's first message.
	Prompt string
	Files  []File
	// Plan makes the prompt a task to plan, as [AskApproach] would.
	Plan bool
}

func (Create) Kind() Kind { return "new" }

func (c Create) apply(tx *tx) error {
	v := &View{Name: c.Name, Dir: c.Dir, Branch: c.Branch, Program: c.Program, Size: c.Size, Environment: c.Environment}
	if err := tx.giveConversation(v, c); err != nil {
		return err
	}
	v.Size = cmp.Or(v.Size, DefaultSize)
	if err := v.Size.check(); err != nil {
		return err
	}
	if len(v.Program.Argv) == 0 {
		return Refuse(Invalid, "there is no program to run")
	}
	if v.Name == "" {
		v.Name = tx.state.freeName(suggestName(cmp.Or(c.Prompt, c.Topic), v.Program))
	}
	var err error
	if v.Name, err = checkName(v.Name); err != nil {
		return err
	}
	if c.Plan {
		if err := v.checkPlans(c.Prompt); err != nil {
			return err
		}
		tx.enterMode(v, ApproachAsked, AccessRead)
		c.Prompt = render("plan first", c.Prompt)
	}
	if err := tx.roomForSession(); err != nil {
		return err
	}
	if c.Worktree != nil {
		if err := tx.giveWorktree(v, *c.Worktree); err != nil {
			return err
		}
	}
	if tx.Source == SourceAgent {
		v.Parent = tx.From
	}
	tx.addView(v)
	tx.subject, tx.Result.View = v.ID.String(), v.ID
	if c.Prompt == "" && len(c.Files) == 0 {
		return nil
	}
	return Send{View: v.ID, Text: c.Prompt, Files: c.Files}.apply(tx)
}

func (s Size) check() error {
	switch {
	case s.Cols < 1 || s.Rows < 1:
		return Refuse(Invalid, "a terminal cannot be %dx%d", s.Cols, s.Rows)
	case s.Cols > MaxCols || s.Rows > MaxRows:
		return Refuse(TooLarge, "a terminal can be at most %dx%d", MaxCols, MaxRows)
	}
	return nil
}

func (tx *tx) addView(v *View) {
	v.ID, v.Created = tx.state.lastView+1, tx.Now
	tx.putView(v)
	tx.log(Event{Kind: Create{}.Kind(), Subject: v.ID.String(), Detail: v.Program.Agent})
	tx.launch(v)
}
