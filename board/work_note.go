package board

import "cmp"

// Note adds the person's words to the brief of an Action that has not started.
type Note struct {
	Item   ItemID   `json:"item"`
	Action ActionID `json:"action"`
	Text   string   `json:"text"`
}

func (Note) Kind() Kind { return "work_note" }

func (c Note) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err != nil {
		return err
	}
	if err := cmp.Or(it.TakesNote(c.Action), it.checkRemark(c.Text)); err != nil {
		return err
	}
	tx.log(Event{Detail: string(c.Action)})
	a := it.Action(c.Action)
	a.Guidance = with(a.Guidance, c.Text)
	tx.remark(it, Remark{Author: SpeakerUser, Text: c.Text, Effect: "noted for " + string(a.ID)})
	return nil
}

// TakesNote refuses an Action that no agent is yet to be briefed for.
func (it *Item) TakesNote(id ActionID) error {
	switch a := it.Action(id); {
	case len(it.Actions) == 0:
		return Refuse(NotFound, "%s has no Actions until it is approved; edit its goal instead", it.ID)
	case a == nil:
		return Refuse(NotFound, "%s has no Action %q", it.ID, id)
	case a.Kind == ActionVerify || a.Kind == ActionIntegrate:
		return Refuse(Invalid, "muster does %s itself, so no agent would read the note", a.ID)
	case a.Finished():
		return Refuse(Invalid, "%s is already %s", a.ID, a.Status)
	case a.Status == ActionRunning:
		return Refuse(Busy, "%s has started; send its session a follow-up", a.ID)
	case a.Stuck():
		return Refuse(Invalid, "%s is %s; retry it with your text", a.ID, a.Status)
	}
	return nil
}
