package board

import "cmp"

// Fork names the view whose conversation a new one is to copy, with what the
// coordinator has found out about its agent.
type Fork struct {
	Of ViewID
	// Unrecorded is set if the agent has named the conversation but not stored it.
	Unrecorded bool
	// InPlace is set if the agent keeps a copy in the original's directory.
	InPlace bool
}

var errNotBuiltin = Refuse(Invalid, "only the conversations of built-in agents can be forked or adopted")

// giveConversation has a new view fork or adopt a conversation, if that was asked for.
func (tx *tx) giveConversation(v *View, c Create) error {
	switch {
	case c.Fork != nil:
		return tx.fork(v, c)
	case c.Adopt.ID == "":
		return nil
	case !v.Program.Builtin():
		return errNotBuiltin
	}
	v.Conversation, v.Continues = c.Adopt, true
	return tx.state.checkUnowned(c.Adopt)
}

// fork makes a new view a copy of another, in the person's own mode.
func (tx *tx) fork(v *View, c Create) error {
	original, err := tx.state.FindView(c.Fork.Of)
	switch {
	case err != nil:
		return err
	case !original.Program.Builtin():
		return errNotBuiltin
	case original.Conversation.ID == "":
		return Refuse(Invalid, "there is no conversation to fork yet")
	case c.Fork.Unrecorded:
		return Refuse(Invalid, "there is no conversation to fork: the agent has no record of one")
	case c.Worktree != nil && c.Fork.InPlace:
		return Refuse(Invalid, "%s keeps a fork in the original's directory, so it cannot have a worktree", original.Program.Agent)
	case tx.state.inThrowaway(original):
		return Refuse(Invalid, "%s's worktree is thrown away when its Run ends, and a fork's work would go with it; talk to %s instead", original.Name, original.Item)
	}
	v.Dir, v.Program, v.Size = original.Dir, original.Program, cmp.Or(v.Size, original.Size)
	v.Conversation, v.Continues, v.Forks = original.Conversation, true, true
	if v.Left = original.Left; original.Program.Access == AccessWrite {
		v.Left.Mode = "" // which was a writer's
	}
	if v.Program.Access != "" {
		v.Program.Access, v.Program.Allowed = AccessOwn, nil
		v.Program.Containment, v.Program.Granted = ContainmentUnknown, nil
	}
	if v.Name == "" && c.Prompt == "" {
		v.Name = tx.state.freeName(shorten(original.Name, MaxNameLength/2, "") + "-fork")
	}
	return nil
}

// inThrowaway reports whether a view is a reader's, in a worktree made for that Run alone.
func (s *State) inThrowaway(v *View) bool {
	return v.Item != 0 && v.Role != RoleImplement && s.items[v.Item].Place.Isolated()
}

// checkUnowned refuses a conversation that a view on the board has. Two sessions
// must not write to one.
func (s *State) checkUnowned(conversation Conversation) error {
	if owner := find(s.Views(), func(v *View) bool { return !v.Archived && !v.Forks && v.Conversation.ID == conversation.ID }); owner != nil {
		return Refuse(Invalid, "that conversation is already %s (%s); fork it instead", owner.Name, owner.ID)
	}
	return nil
}
