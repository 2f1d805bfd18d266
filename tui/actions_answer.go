package tui

import (
	"fmt"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"muster/board"
)

// toAnswer returns the dialog that a key is meant for. Otherwise it says why there is none, or brings it into sight.
func (m *model) toAnswer(v *board.View) *asked {
	m.updateAsked() // a key that was typed ahead may have moved the selection
	_, err := v.Answerable("")
	switch a := m.asked; {
	case err != nil:
		m.complain("%v", err)
	case a == nil:
		m.complain("the board is running inside %s", v.Name)
	case m.cutOff():
		m.complain("%s is out of reach, so nothing was answered", m.name)
	case !m.askedInSight():
		m.closeSide()
		if m.arrange(); !m.askedInSight() {
			m.zoomed, a.zoomed = true, true
		}
		m.tell("this is what it asks; now answer")
	case m.now.Before(a.from):
		m.complain("this dialog has only just come, so nothing was answered")
	default:
		return a
	}
	return nil
}

// hasRead turns the page until the text and an option have been in sight.
func (a *asked) hasRead(m *model, option int) bool {
	if a.scroll(m, 0); a.read >= a.ends[option] {
		return true
	}
	a.scroll(m, a.read-a.top)
	return false
}

func (m *model) allowDialog(v *board.View) {
	a := m.toAnswer(v)
	if a == nil {
		return
	}
	if choice, err := a.dialog.Choose(board.WordAllow, ""); err != nil {
		m.complain("%v", err)
	} else if a.hasRead(m, 0) {
		m.choose(a, choice.Option, draft{})
	}
}

func (m *model) denyDialog(v *board.View) {
	if a := m.toAnswer(v); a != nil {
		m.choose(a, 0, draft{})
	}
}

func (m *model) denyWithReason(v *board.View) {
	if a := m.toAnswer(v); a != nil {
		m.chooseWithText(a, 0, "Deny ", "What should it do instead?")
	} else if !m.notice.complains() {
		m.complain("this is what it asks; look at it first")
	}
}

// chooseOption goes by the key's digit, or else by its place among the action's keys.
func (m *model) chooseOption(v *board.View) {
	option, err := strconv.Atoi(m.pressed)
	if err != nil {
		option = slices.Index(m.keys.named(scopeSession, "option").keys, m.pressed) + 1
	}
	switch a := m.toAnswer(v); {
	case a == nil:
	case option < 1 || option > len(a.dialog.Options):
		m.complain("press the number of an option, from 1 to %d", len(a.dialog.Options))
	case !a.hasRead(m, option):
	case a.dialog.Options[option-1].Writes:
		m.chooseWithText(a, option, "Answer ", "Your answer")
	default:
		m.choose(a, option, draft{})
	}
}

func answerDraft(view board.ViewID) string { return view.String() + " answer" }

func (m *model) chooseWithText(a *asked, option int, verb, placeholder string) {
	m.openMessageBox(&messageBox{
		about: answerDraft(a.session.View), title: verb + m.theme.Strong.Paint(m.nameOf(a.session.View)),
		placeholder: placeholder, optional: option == 0,
		send: func(d draft) { m.choose(a, option, d) },
	})
}

// choose names the dialog that the person saw, whichever is open by now.
func (m *model) choose(a *asked, option int, d draft) {
	choice, source, name := board.Choice{Dialog: a.dialog.ID, Option: option, Text: d.Text}, m.source(), m.nameOf(a.session.View)
	did := "answered " + name + ": " + a.dialog.Chosen(choice).Label
	if v := m.state.View(a.session.View); a.dialog.Chosen(choice).Denies && v != nil {
		did = "denied " + name + m.pauseNotice(v)
	}
	m.await(m.keystrokes.then(func() tea.Msg {
		err := m.machine.Permit(m.ctx, board.AnswerDialog{View: a.session.View})
		if err == nil {
			err = m.machine.Session(a.session).Choose(source, choice)
		}
		return outcome(func(m *model) {
			if err != nil && d.Text != "" {
				m.restoreDraft(answerDraft(a.session.View), d)
				err = fmt.Errorf("%w; your text is kept as a draft", err)
			}
			m.report(did)(board.Result{}, err)
		})
	}))
}

// showDialog goes from an item to the step whose Run is asking.
func (m *model) showDialog(it *board.Item) {
	if m.closeSide(); m.goToBlocked(it) == nil {
		m.complain("no Run of %s has a dialog open", it.ID)
	}
}

func answerKeys() keyTable {
	asks := func(m *model) bool { return m.asked != nil }
	allows := func(m *model) bool { return asks(m) && m.asked.dialog.Allowing() > 0 && !m.asked.dialog.Partial }
	return within(scopeSession,
		bind("y", "allow", "allow what its dialog asks, this once", onView((*model).allowDialog)).inFooter(1, allows).givesWay(),
		bind("X", "deny", "deny it, and pause the queue", onView((*model).denyDialog)).inFooter(1, asks).givesWay(),
		bind("1 2 3 4 5 6 7 8 9", "option", "take that option of its dialog", onView((*model).chooseOption)).inFooter(1, asks).givesWay(),
		bind("E", "explain", "deny it, and explain why", onView((*model).denyWithReason)).writes().inFooter(2, asks).givesWay(),
	)
}
