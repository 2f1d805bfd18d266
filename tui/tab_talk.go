package tui

import (
	"cmp"

	"muster/board"
)

func (m *model) talkPage() *page {
	p := m.itemPage(tabTalk, m.conversation)
	p.grows, p.follows = true, true
	return p
}

func (m *model) conversation(t *pageText, it *board.Item) {
	if len(it.Conversation) == 0 {
		t.note("Nothing has been said yet. With " + m.keys.first(scopeItem, "talk") + ", ask the lead why something is slow, tell it which API to use, or have it drop a part.")
	}
	thinking := it.Thinking()
	for i, remark := range it.Conversation {
		who, ink, when := "you", t.Accent, m.clock(remark.At)
		switch {
		case remark.Author == board.SpeakerLead:
			who, ink = "lead", t.Busy
		case remark.Author == board.SpeakerMuster:
			who, ink = "muster", t.Alert
		case remark.Unanswered && (thinking == nil || thinking.Turn.Remark != i+1):
			when += " · waits its turn"
		}
		t.speech(ink, who, when, remark.Text)
		if remark.Effect != "" {
			t.entry(t.Good.Paint("→ "), t.Good.Span(remark.Effect))
		}
	}
	if thinking != nil {
		about := m.state.NeedsPerson(thinking)
		if v := m.state.View(thinking.View); v != nil {
			about = cmp.Or(about, v.Session.Progress)
		}
		t.gap()
		t.entry(t.Busy.Paint("● "), t.Busy.Span("the lead is thinking…"), t.Faint.Span("  "+about))
	}
}
