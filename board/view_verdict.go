package board

// Done is the person's verdict that a view's work is finished.
type Done struct {
	View ViewID `json:"view"`
}

// Hold is the person's verdict that a view's work is to wait.
type Hold struct {
	View ViewID `json:"view"`
}

// Reopen lifts a verdict. The messages that it paused stay paused.
type Reopen struct {
	View ViewID `json:"view"`
}

func (Done) Kind() Kind   { return "done" }
func (Hold) Kind() Kind   { return "hold" }
func (Reopen) Kind() Kind { return "reopen" }

func (c Done) apply(tx *tx) error { return tx.giveVerdict(c.View, VerdictDone, PausedByDone) }
func (c Hold) apply(tx *tx) error { return tx.giveVerdict(c.View, VerdictHeld, PausedByHold) }

func (tx *tx) giveVerdict(id ViewID, verdict Verdict, why MessageCause) error {
	v, err := tx.view(id)
	if err != nil {
		return err
	}
	if v.Verdict == verdict {
		return nil
	}
	if err := tx.leftToItsRun(v); err != nil {
		return err
	}
	if err := tx.state.checkNotBusy(v); err != nil {
		return err
	}
	tx.log(Event{})
	v.Verdict, v.VerdictAt, v.Since = verdict, tx.Now, tx.Now
	v.Session.Again, v.Unread = false, false
	v.Recovery = Recovery{}
	tx.pause(v, tx.Now, why)
	return nil
}

func (c Reopen) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	tx.log(Event{})
	tx.liftVerdict(v)
	return nil
}

func (tx *tx) liftVerdict(v *View) {
	if v.Verdict != "" {
		v.Verdict, v.VerdictAt, v.Since = "", never, tx.Now
	}
}

// needsReopening refuses what would deliver a message under a verdict without
// being one of the acts that lift it.
func (tx *tx) needsReopening(v *View) error {
	if v.Verdict != "" {
		return Refuse(ManualFence, "%s is marked %s; reopen it first", v.Name, v.Verdict)
	}
	return tx.state.TakesInput(v)
}
