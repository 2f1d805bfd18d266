package board_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"muster/board"
)

// facts are what a check can ask about, each in the words of a transcript.
var facts = map[string]func(w *world, l line) string{
	"refused": func(w *world, _ line) string { return string(board.CodeOf(w.last.Result.Err())) },
	"result":  func(w *world, _ line) string { return words(w.last.Result.View, w.last.Result.Message) },
	"effects": func(w *world, _ line) string { return list(w.last.Effects, describeEffect) },
	"events":  func(w *world, _ line) string { return list(w.last.Events, describeEvent) },
	"notices": func(w *world, _ line) string {
		return list(w.last.Notices, func(n board.Notice) string { return words(n.Occasion, n.Subject) })
	},
	"keeps": func(w *world, _ line) string {
		return list(w.last.Changes.Passages, func(p board.Passage) string {
			return words(p.Kind, cmp.Or(p.Message.String(), p.Subject()), p.Text, map[bool]string{true: "(revised)"}[p.Revises])
		})
	},
	"answered": func(w *world, l line) string { return words(w.state.View(l.view).Answered(w.state.Message(l.message))) },
	"parent":   func(w *world, l line) string { return w.state.View(l.view).Parent.String() },
	"sources": func(w *world, _ line) string {
		return list(w.last.Events, func(e board.Event) string { return string(e.Source) })
	},

	"row":          func(w *world, l line) string { return words(w.row(l).State, w.row(l).Reason) },
	"summary":      func(w *world, l line) string { return w.row(l).Summary },
	"would_wait":   func(w *world, l line) string { return w.state.WouldWait(w.state.View(l.view)) },
	"name":         func(w *world, l line) string { return w.state.View(l.view).Name },
	"revision":     func(w *world, l line) string { return words(w.state.View(l.view).RowVersion) },
	"conversation": func(w *world, l line) string { return w.state.View(l.view).Conversation.ID },
	"unread":       func(w *world, l line) string { return words(w.state.View(l.view).Unread) },
	"reference":    func(w *world, l line) string { return w.state.View(l.view).Reference },
	"unmerged":     func(w *world, l line) string { return w.state.View(l.view).MergeRefused },
	"session": func(w *world, l line) string {
		s := w.state.View(l.view).Session
		return words(s.Instance, s.Life, s.Ending)
	},
	"deadline": func(w *world, l line) string {
		if at := w.state.Deadline(w.state.View(l.view), w.policy); !at.IsZero() {
			return at.Sub(w.now).Round(time.Second).String()
		}
		return ""
	},

	"because":   func(w *world, _ line) string { return fmt.Sprint(w.last.Result.Err()) },
	"dir":       func(w *world, l line) string { return words(w.state.View(l.view).Dir, w.state.View(l.view).Branch) },
	"continues": func(w *world, l line) string { return words(w.state.View(l.view).Continues) },
	"access": func(w *world, l line) string {
		p := w.state.View(l.view).Program
		return words(p.Access, strings.Join(p.Allowed, ", "))
	},
	"brief": func(w *world, l line) string { return w.briefs[w.state.View(l.view).Run] },
	"note":  func(w *world, l line) string { return w.state.RunOf(w.state.View(l.view)).Note },
	"told": func(w *world, l line) string {
		finished := w.state.Finished(l.view)
		return finished[len(finished)-1].Text
	},
	"jobs": func(w *world, _ line) string { return list(w.jobs(), describeJob) },

	"queue": func(w *world, l line) string {
		return list(w.state.Queue(l.view), func(m *board.Message) string { return words(m.ID, stageOf(m)) })
	},
	"message": func(w *world, l line) string { return stageOf(w.state.Message(l.message)) },
	"text":    func(w *world, l line) string { return w.state.Message(l.message).Text },
	"why":     func(w *world, l line) string { return w.state.Why(w.state.Message(l.message)) },
}

// check compares a fact with the rest of its line. That may begin with the
// item, view or message that the fact is about.
func (w *world) check(l line) error {
	want := l.rest(1)
	subject, rest, _ := strings.Cut(want, " ")
	if l.verb != "result" && (viewID.MatchString(subject) || itemID.MatchString(subject) || l.verb != "queue" && messageID.MatchString(subject)) {
		want = rest
	} else {
		l.view = 1
	}
	got := cmp.Or(w.fact(l), "none")
	isExcerpt := l.text != "" && slices.Contains(excerpts, l.verb)
	if got == cmp.Or(l.text, want) || isExcerpt && strings.Contains(got, l.text) {
		return nil
	}
	return fmt.Errorf("%s\n got %.2000s\nwant %s", l.verb, got, want)
}

// excerpts are the facts that need only contain a line's text.
var excerpts = []string{
	"summary", "text", "why", "would_wait", "unmerged", "because",
	"brief", "told", "question", "shows", "said", "note", "audit", "kept", "reason",
}

func (w *world) fact(l line) string {
	if fact, ok := itemFacts[l.verb]; ok {
		return fact(w, w.state.Item(l.item))
	}
	return lookUp(l, facts, l.verb)(w, l)
}

func (w *world) row(l line) board.Row { return w.state.Row(w.state.View(l.view)) }

func words(values ...any) string { return strings.Join(strings.Fields(fmt.Sprintln(values...)), " ") }

func list[T any](items []T, describe func(T) string) string {
	described := make([]string, len(items))
	for i, item := range items {
		described[i] = describe(item)
	}
	return strings.Join(described, ", ")
}

func stageOf(m *board.Message) string {
	switch {
	case m == nil:
		return "forgotten"
	case m.Stage == board.Queued && m.InFlight():
		return "offered"
	case m.Stage == board.Queued && m.Paused:
		return "paused"
	}
	return string(m.Stage)
}

func describeEvent(e board.Event) string {
	if e.Refused != "" {
		return fmt.Sprintf("%s!%s", e.Kind, e.Refused)
	}
	return string(e.Kind)
}

func describeEffect(effect board.Effect) string {
	switch e := effect.(type) {
	case board.Follow:
		return words("follow", e.View.SessionID())
	case board.Instruct:
		return describeOrder(e.Order)
	case board.Sweep:
		if e.Doubtful != nil {
			return words("sweep", e.Session, "for", e.Doubtful.ID)
		}
		return words("sweep", e.Session)
	case board.ForgetEnvironment:
		return words("forget", e.Name)
	}
	return fmt.Sprintf("%T", effect)
}

func describeOrder(o board.Order) string {
	text := words(o.Kind, cmp.Or(o.Ticket.Message.String(), o.Session.String()))
	if o.Force {
		text += " by force"
	}
	if o.Ticket.Attempt > 1 {
		text = words(text, "attempt", o.Ticket.Attempt)
	}
	if o.Command {
		text += " as a command"
	}
	return text
}
