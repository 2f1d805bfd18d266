package board

import "cmp"

// Left is how a view's agent was left, for its next session to begin with. A field
// is empty while nothing is known of it, and then the [Program] decides.
type Left struct {
	// Model, Effort and Mode are in the agent's own words, or [OwnDefault].
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
	Mode   string `json:"mode,omitempty"`
	// Stored is the id of the last conversation that the agent was seen to have
	// stored. If that one cannot be found, it is gone rather than not yet begun.
	Stored string `json:"stored,omitempty"`
}

const (
	// OwnDefault is a choice that the person has given back to the agent.
	OwnDefault = "(default)"
	// ModePlan is the mode in which an agent only proposes.
	ModePlan = "plan"
)

// With returns what is known once there is later news.
func (l Left) With(news Left) Left {
	return Left{
		Model: cmp.Or(news.Model, l.Model), Effort: cmp.Or(news.Effort, l.Effort),
		Mode: cmp.Or(news.Mode, l.Mode), Stored: cmp.Or(news.Stored, l.Stored),
	}
}

// Resumed returns a program with the model and effort that it was left with.
func (l Left) Resumed(p Program) Program {
	choose := func(left, launched string) string {
		if left == OwnDefault {
			return ""
		}
		return cmp.Or(left, launched)
	}
	p.Model, p.Effort = choose(l.Model, p.Model), choose(l.Effort, p.Effort)
	return p
}

// ConversationGone reports whether a view cannot go on until the person has
// brought back its conversation, or has given that up.
func (v *View) ConversationGone() bool {
	return v.Session.Life == Over && v.Session.Ending == EndForgotten
}

// giveUpConversation has the next session begin a new one.
func (v *View) giveUpConversation() error {
	if !v.ConversationGone() {
		return Refuse(Invalid, "%s's conversation is not known to be gone; resume it without --fresh", v.Name)
	}
	v.Conversation, v.Forks, v.Reply = Conversation{}, false, ""
	return nil
}
