package board

import (
	"testing"
	"time"
)

// halfDone is a rule that panics after it has changed a view and its queue.
type halfDone struct{ Send }

func (c halfDone) apply(tx *tx) error {
	tx.open(c.View).Name = "half done"
	if err := c.Send.apply(tx); err != nil {
		return err
	}
	panic("half done")
}

func TestRuleThatPanicsLeavesTheStateAsItWas(t *testing.T) {
	view := &View{ID: 1, Name: "whole", Session: Session{Life: Over}}
	state := NewState(Changes{Views: []*View{view}})
	defer func() {
		if recover() == nil || state.View(1) != view || view.Name != "whole" || len(state.Queue(1)) > 0 || state.lastMessage != 0 {
			t.Errorf("want a panic and no change; the view is %+v, with the queue %v", state.View(1), state.Queue(1))
		}
	}()
	state.Apply(Request{Source: SourceUser, Now: time.Unix(1, 0), Command: halfDone{Send{View: 1, Text: "text"}}})
}
