package tui

import (
	"strings"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/digest"
	"muster/internal/home"
	"muster/tui/paint"
)

// activityPage opens at its end, where the latest turn and the totals are.
func (m *model) activityPage() *page {
	var activity fetched[api.Activity]
	return &page{
		name: tabActivity, of: m.selectedID(), grows: true, follows: true,
		waits: func() bool { return !activity.known },
		fetch: func(m *model) {
			if v := m.selectedView(); v != nil {
				activity.refresh(m, func() func() (api.Activity, error) {
					return func() (api.Activity, error) { return m.machine.Activity(m.ctx, v.ID) }
				})
			}
		},
		fill: func(t *pageText) {
			if v := m.selectedView(); v == nil || activity.whyEmpty() != "" {
				t.note(activity.whyEmpty())
			} else {
				m.events(t, activity.value.Events)
				m.transcript(t, v, activity.value)
				totals(t, v, activity.value, m.now)
			}
		},
	}
}

func (m *model) events(t *pageText, events []board.Event) {
	t.heading("Events", "")
	for _, e := range events {
		words := strings.Fields(strings.Join([]string{string(e.Kind), e.Message.String(), e.Detail}, " "))
		spans := []paint.Span{t.Faint.Span(strings.Join(words, " "))}
		if e.Refused != "" {
			spans = append(spans, t.Danger.Span(" refused: "+string(e.Refused)))
		}
		t.entry(t.Faint.Paint(m.clock(e.Time)+" "), spans...)
	}
}

func (m *model) transcript(t *pageText, v *board.View, a api.Activity) {
	t.heading("Conversation", "")
	switch {
	case a.Partial:
		t.note("Its beginning is too far back to show.")
	case len(a.Entries) == 0:
		t.note("Nothing has been said yet.")
	case !a.Recorded:
		t.note("This program has no transcript that muster can read. These are the messages sent to it, and its replies.")
	}
	say := t.speech
	if v.Program.Plain() { // a command's asterisks and backquotes are no Markdown
		say = t.plainSpeech
	}
	for i, e := range a.Entries {
		switch e.Kind {
		case board.EntryPrompt:
			say(t.Accent, "prompt", m.clock(e.At), e.Text)
		case board.EntryReply:
			say(t.Busy, v.Program.Agent, m.clock(e.At), e.Text)
		default:
			if i > 0 && a.Entries[i-1].Spoken() {
				t.gap()
			}
			toolUse(t, v, e)
		}
	}
}

func toolUse(t *pageText, v *board.View, e board.Entry) {
	state, what := stateWorking, t.Code.Span("$ "+board.Summarize(e.Text))
	switch e.Ending {
	case board.EndedWell:
		state = stateDone
	case board.EndedBadly:
		state = stateFailed
	}
	if e.Kind == board.EntryEdit {
		what = paint.Span{Text: "edit " + relative(v, e.Text)}
	}
	t.entry(state.sign(t.Theme)+" ", what, t.Danger.Span("  "+e.Detail))
}

func relative(v *board.View, path string) string {
	return home.Abbreviate(strings.TrimPrefix(path, v.Dir+"/"))
}

func totals(t *pageText, v *board.View, a api.Activity, now time.Time) {
	t.gap()
	files := make([]string, len(a.Files))
	for i, path := range a.Files {
		files[i] = relative(v, path)
	}
	t.fact("changed", strings.Join(files, ", "))
	t.fact("refers to", strings.Join(a.References, ", "))
	t.fact("tokens", digest.Tokens(a.Usage))
	t.fact("allowance", digest.Windows(v.Windows, now))
	for _, problem := range a.Diagnostics {
		t.entry(t.Alert.Paint("! "), t.Alert.Span(problem))
	}
}
