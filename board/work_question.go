package board

import (
	"fmt"
	"slices"
	"strings"
)

// Question is what the person is asked about one Action. It holds only that Action and
// those that depend on it. The item is escalated once nothing else is left to do.
type Question struct {
	Cause ItemCause `json:"cause"`
	Text  string    `json:"text"`
}

// asks reports whether an Action waits for the person's answer.
func (a *Action) asks() bool { return a.Stuck() && a.Question.Text != "" }

// Asked returns the question that an Action waits to have answered, if any.
func (a *Action) Asked() string {
	if !a.asks() {
		return ""
	}
	return a.Question.Text
}

// awaitsRecovery reports whether an Action has failed, and is not yet the person's to deal with.
func (a *Action) awaitsRecovery() bool { return a.Status == ActionFailed && !a.asks() }

// AskingAction returns the first Action that waits for the person's answer, or nil.
func (it *Item) AskingAction() *Action { return find(it.Actions, (*Action).asks) }

// questions has the words of all that the item's Actions wait to have answered.
func (it *Item) questions() string {
	var texts []string
	for _, a := range it.Actions {
		if a.asks() {
			texts = append(texts, a.Question.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (tx *tx) ask(it *Item, a *Action, cause ItemCause, format string, args ...any) {
	a.Question = Question{cause, Redact(fmt.Sprintf(format, args...))}
	tx.note(it, "question", "%s", a.Question.Text)
	tx.remark(it, Remark{Author: SpeakerMuster, Text: a.Question.Text})
}

// escalateIfHeld escalates an item of which every unfinished Action is held by a question.
func (tx *tx) escalateIfHeld(it *Item) {
	goesOn := slices.ContainsFunc(it.Actions, func(a *Action) bool {
		return a.Status == ActionRunning || a.Status == ActionPending && len(it.unmet(a)) == 0 || a.awaitsRecovery()
	})
	if a := it.AskingAction(); a != nil && !goesOn && it.Phase.Active() {
		tx.askPerson(it, a.Question.Cause, it.questions())
	}
}

// askedByLead reports whether an Action waits for the answer to a question of the lead's.
func (a *Action) askedByLead() bool { return a.asks() && a.Question.Cause == CauseLeadAsks }

// leadAsksAboutAll reports whether a question of the lead's holds the whole item, rather than one Action.
func (it *Item) leadAsksAboutAll() bool {
	return it.Escalation == CauseLeadAsks && find(it.Actions, (*Action).askedByLead) == nil
}

// proceed lifts the lead's own questions, and reports whether there were any. It does so only
// in a turn about something that the person has said since they were asked.
func (tx *tx) proceed(it *Item, answering *Run) bool {
	said := it.Conversation[answering.Turn.Remark-1].At
	if slices.ContainsFunc(it.Runs, func(r *Run) bool {
		return r.Status == RunSucceeded && r.Role == RoleLead && r.Report.Decision.Kind == DecideAsk && said.Before(r.Ended)
	}) {
		return false
	}
	lifted := it.Escalation == CauseLeadAsks
	for _, a := range it.Actions {
		if a.askedByLead() {
			a.Status, a.Attempts, lifted = ActionPending, 0, true
		}
	}
	if lifted {
		tx.goOn(it)
	}
	return lifted
}
