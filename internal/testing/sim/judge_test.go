package sim

import (
	"slices"
	"strings"

	"muster/board"
)

// judge holds the invariants. It goes by what the agents received, not by what
// muster believes.
type judge struct {
	*world
	acknowledged map[board.MessageID]string
	dropped      map[board.MessageID]bool
	// messages are as last committed, by text.
	messages map[string]*board.Message
	// received counts how often muster had each text submitted.
	received map[string]int
	// mayBePassed are the messages that have been paused, resent or urgent.
	mayBePassed map[board.MessageID]bool
	// pasting is the text that muster has typed into each session and not yet submitted.
	pasting map[board.SessionID]string
	unknown int
	// resends are counted by text, because a follow-up may move to another Run.
	resends map[string]int

	// views and items are as last committed.
	views  map[board.ViewID]*board.View
	items  map[board.ItemID]*board.Item
	briefs map[board.RunID]string
	landed map[board.ItemID]bool
	// wrote holds the views whose agent has changed a file.
	wrote map[board.ViewID]bool
	// stackCases are the situations of stacks that the run has reached.
	stackCases map[string]bool
}

func newJudge(w *world) judge {
	return judge{
		world: w, acknowledged: map[board.MessageID]string{}, dropped: map[board.MessageID]bool{},
		messages: map[string]*board.Message{}, received: map[string]int{},
		mayBePassed: map[board.MessageID]bool{}, pasting: map[board.SessionID]string{},
		resends: map[string]int{}, views: map[board.ViewID]*board.View{}, items: map[board.ItemID]*board.Item{},
		briefs: map[board.RunID]string{}, landed: map[board.ItemID]bool{}, wrote: map[board.ViewID]bool{}, stackCases: map[string]bool{},
	}
}

// committed checks that only the person has moved a verdict, or started
// anything under one.
func (j *judge) committed(state *board.State, request board.Request, outcome board.Outcome) {
	for _, m := range outcome.Changes.Messages {
		if old := j.messages[m.Text]; old != nil && m.Attempt > old.Attempt {
			j.resends[m.Text]++
		}
		j.messages[m.Text] = m
		j.mayBePassed[m.ID] = j.mayBePassed[m.ID] || m.Paused || m.Urgent || m.Attempt > 1 || m.Stage == board.Unknown
		if m.Stage == board.Unknown {
			j.unknown++
		}
	}
	for _, v := range outcome.Changes.Views {
		old := j.views[v.ID]
		j.views[v.ID] = v
		if old == nil || old.Verdict == "" || byPerson(request) || promptedSince(request.Command, old) {
			continue
		}
		if state.Row(v).State != board.ViewState(old.Verdict) {
			j.violate("%s's verdict was overwritten by %s", v.ID, request.Command.Kind())
		}
		if v.Session.Offers > old.Session.Offers && v.Session.Instance == old.Session.Instance {
			j.violate("%s was sent a message under its verdict", v.ID)
		}
	}
}

func byPerson(r board.Request) bool { return r.Source == board.SourceUser && r.From == 0 }

func promptedSince(command board.Command, v *board.View) bool {
	observe, _ := command.(board.Observe)
	return slices.ContainsFunc(observe.Records, func(r board.Record) bool {
		return r.Kind == board.RecordPrompted && r.At.After(v.VerdictAt)
	})
}

// pasted checks that muster types only into an empty box of an agent at rest.
func (j *judge) pasted(h *host, text string) {
	switch p := h.program; {
	case !p.ready:
		j.violate("%s was typed before %s was ready", text, h.id)
	case p.dialog:
		j.violate("%s was typed into a dialog", text)
	case p.box != "":
		j.violate("%s was typed over the draft %s", text, p.box)
	case p.working && !p.hidingTurn():
		j.violate("%s was typed into a running turn", text)
	}
	j.pasting[h.id] = text
}

// submitted checks a prompt that an agent has taken: once, and in its order.
func (j *judge) submitted(h *host, prompt string) {
	j.log("%s: the agent takes %s", h.id, prompt)
	m, typed := j.messages[prompt], j.pasting[h.id]
	delete(j.pasting, h.id)
	if m == nil || typed != prompt || m.Author == board.SourceSystem {
		return
	}
	if j.received[prompt]++; j.received[prompt] > 1+j.resends[prompt] {
		j.violate("%s was submitted twice", prompt)
	}
	var skipped []string
	for text, other := range j.messages {
		earlier := other.View == m.View && other.ID < m.ID && other.Author != board.SourceSystem
		if earlier && j.received[text] == 0 && !j.mayBePassed[other.ID] && !j.mayBePassed[m.ID] {
			skipped = append(skipped, text)
		}
	}
	slices.Sort(skipped)
	if len(skipped) > 0 {
		j.violate("%s overtook %s", prompt, strings.Join(skipped, ", "))
	}
}

// settled checks the stored state once the faults have stopped.
func (j *judge) settled() {
	state := j.disk.load()
	for _, v := range state.Views() {
		if row := state.Row(v); v.Item == 0 && (!row.AtRest || row.Queued > 0 || v.Session.Running() && v.Session.InTurn()) {
			j.violate("%s has not settled: %+v", v.ID, row)
		}
	}
	for id, text := range j.acknowledged {
		switch m := state.Message(id); {
		case m == nil || m.Text != text:
			j.violate("%s was acknowledged and is gone", text)
		case state.View(m.View).Item != 0:
			j.settledFollowUp(state, j.messages[text])
		case m.Stage == board.Dropped && !j.dropped[id]:
			j.violate("%s was dropped, and not by the person", text)
		case m.Stage != board.Dropped && j.received[text] == 0:
			j.violate("%s is %s but never arrived", text, m.Stage)
		}
	}
}
