package board

import (
	"cmp"
	"slices"
)

// Origin is what an item has taken over from the view that it was made from.
type Origin struct {
	View ViewID `json:"view"`
	// Asked is what the person told the view's agent, oldest first, and Outcome the end of its last reply, or else its screen.
	Asked   []string `json:"asked,omitempty"`
	Outcome string   `json:"outcome,omitempty"`
	// Commit holds the view's changes, if it had any. Ref keeps it until the item is cleared up.
	Commit string `json:"commit,omitempty"`
	Ref    string `json:"ref,omitempty"`
}

// OriginOf returns what a view's conversation has come to, unless its files may be half written.
func (s *State) OriginOf(v *View) (Origin, error) {
	origin, room := Origin{View: v.ID, Outcome: v.Reply}, MaxRemarkBytes
	for _, m := range slices.Backward(s.Finished(v.ID)) {
		if m.Purpose == "" && m.Reached(Applied) && room > 0 {
			origin.Asked = slices.Insert(origin.Asked, 0, clip(m.Typed(), room))
			room -= len(m.Typed())
		}
	}
	if v.Program.Plain() {
		origin.Asked = nil // they were commands
	}
	return origin, s.Undisturbed(v)
}

// Subject is a title for an item that was given none.
func (o Origin) Subject(v *View) string {
	if len(o.Asked) == 0 {
		return v.Name
	}
	return cmp.Or(shorten(Plain(o.Asked[0]), 72, "…"), v.Name)
}

// inherited lists the commit with a view's changes, for as long as the item's branch may lack it.
func (it *Item) inherited() []string {
	if it.Origin.Commit == "" || it.Head != "" {
		return nil
	}
	return []string{it.Origin.Commit}
}
