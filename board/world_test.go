package board_test

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"muster/board"
)

// world plays the coordinator and the hosts around a state.
type world struct {
	state  *board.State
	now    time.Time
	policy board.Policy
	// decide is how every request reaches the state.
	decide func(board.Request) board.Outcome
	// last gathers the outcomes of the current line.
	last board.Outcome

	tickets  map[board.MessageID]board.Ticket // as last offered
	doubtful map[board.SessionID]board.MessageID

	briefs map[board.RunID]string
	// slow are the routine things that have to wait for a line of their own.
	slow map[string]bool
	// commits counts those made, and idle holds the Runs that change no file.
	commits int
	idle    map[board.RunID]bool
	// pulls counts the pull requests that have been opened.
	pulls int
}

func newWorld() *world {
	w := &world{
		state:    board.NewState(board.Changes{}),
		now:      time.Date(2026, time.January, 5, 9, 0, 0, 0, time.Local),
		policy:   board.DefaultPolicy(),
		tickets:  map[board.MessageID]board.Ticket{},
		doubtful: map[board.SessionID]board.MessageID{},
		briefs:   map[board.RunID]string{},
		slow:     map[string]bool{},
		idle:     map[board.RunID]bool{},
	}
	w.decide = func(r board.Request) board.Outcome { return w.state.Apply(r) }
	return w
}

// do makes one line happen, a moment after the last.
func (w *world) do(l line) {
	w.now = w.now.Add(time.Microsecond)
	switch l.verb {
	case "given":
		w.given(l)
	case "host":
		w.host(l)
	case "wait":
		w.wait(l.duration(l.word(0)))
	case "set":
		w.set(l)
	case "restart":
		w.restart()
	case "repeat":
		w.repeat(l)
	case "slow", "quick":
		for _, routine := range l.words {
			w.slow[routine] = l.verb == "slow"
		}
	case "job":
		w.finishJob(l)
	case "github":
		w.github(l)
	case "replies", "reports", "plans", "decides":
		w.reply(l)
	default:
		if command, ok := workCommands[l.verb]; ok {
			w.apply(l, board.SourceUser, command(l))
		} else if report, ok := reports[l.verb]; ok {
			w.apply(l, board.SourceSystem, report(w, l))
		} else {
			w.apply(l, board.SourceUser, lookUp(l, commands, l.verb)(l))
		}
	}
}

func (w *world) doAll(l line, sources ...string) {
	for _, source := range sources {
		w.do(parseLine(l.place, source))
	}
}

func (w *world) apply(l line, source board.Source, command board.Command) {
	r := board.Request{
		ID: board.CommandID(l.options["id"]), Source: cmp.Or(board.Source(l.options["by"]), source),
		RowVersion: int64(l.option("revision")), Now: w.now, Policy: w.policy, Command: command,
	}
	l.must(r.From.UnmarshalText([]byte(l.options["from"])))
	outcome := w.decide(r)
	if w.last.Result.Refusal == nil {
		w.last.Result = outcome.Result
	}
	w.last.Events = append(w.last.Events, outcome.Events...)
	w.last.Effects = append(w.last.Effects, outcome.Effects...)
	w.last.Changes.Passages = append(w.last.Changes.Passages, outcome.Changes.Passages...)
	w.last.Notices = append(w.last.Notices, outcome.Notices...)
	for _, brief := range outcome.Changes.Briefs {
		w.briefs[brief.Run] = brief.Text
	}
	for _, effect := range outcome.Effects {
		switch e := effect.(type) {
		case board.Instruct:
			if e.Order.Kind == board.OrderOffer {
				w.tickets[e.Order.Ticket.Message] = e.Order.Ticket
			}
		case board.Sweep:
			if e.Doubtful != nil {
				w.doubtful[e.Session] = e.Doubtful.ID
			}
		}
	}
}

// session returns the session that a line is about.
func (w *world) session(l line) board.SessionID {
	if v := w.state.View(l.view); v != nil && l.instance == 0 {
		return v.SessionID()
	}
	return board.SessionID{View: l.view, Instance: l.instance}
}

func (w *world) given(l line) {
	if l.has("pull") {
		w.givenPull(l)
		return
	}
	if l.has("work") || l.has("accepted") {
		w.givenWork(l)
		return
	}
	w.doAll(l, "new "+l.rest(2))
	host := fmt.Sprintf("host %s ", w.last.Result.View)
	w.doAll(l, host+"started", host+"idle", host+l.word(0))
	w.last.Effects = nil
}

func (w *world) repeat(l line) {
	action := parseLine(l.place, l.rest(2))
	for range l.number(l.word(0)) {
		l.must(w.last.Result.Err())
		w.last = board.Outcome{}
		w.step(action)
	}
}

// wait passes time as the coordinator does: with a tick at each deadline.
func (w *world) wait(d time.Duration) {
	const maxTicks = 10_000
	end := w.now.Add(d)
	for range maxTicks {
		var due board.ViewID
		at := end.Add(1)
		for _, v := range w.state.Views() {
			if deadline := w.state.Deadline(v, w.policy); !deadline.IsZero() && deadline.Before(at) {
				due, at = v.ID, deadline
			}
		}
		if due == 0 {
			w.now = end
			return
		}
		if at.After(w.now) {
			w.now = at
		}
		w.apply(line{}, board.SourceSystem, board.Tick{View: due})
	}
	panic(errors.New("a deadline is never met, so the coordinator would spin"))
}

func (w *world) set(l line) {
	p := &w.policy
	for key, value := range l.options {
		lookUp(l, map[string]func(){
			"park_after":        func() { p.ParkAfter = l.duration(value) },
			"max_idle":          func() { p.MaxIdleSessions = l.number(value) },
			"max_runs":          func() { p.MaxRuns = l.number(value) },
			"max_claude":        func() { p.MaxRunsOf = map[string]int{"claude": l.number(value)} },
			"max_revisions":     func() { p.MaxRevisions = l.number(value) },
			"budget":            func() { p.RunBudget = l.number(value) },
			"permissions":       func() { p.Permissions = board.Permissions(value) },
			"promote":           func() { p.Promote = value == "true" },
			"pause_on_question": func() { p.PauseOnQuestion = value == "true" },
		}, key)()
	}
}

func (w *world) restart() {
	w.state = board.NewState(rowsOf(w.state))
	for _, v := range w.state.Views() {
		w.apply(line{}, board.SourceSystem, board.Recover{View: v.ID})
	}
	w.apply(line{}, board.SourceSystem, board.Reconsider{})
}

// rowsOf returns a whole state as its changes from nothing.
func rowsOf(s *board.State) board.Changes {
	rows := board.Changes{Views: s.Views(), Items: s.Items(), Controls: s.Controls()}
	for _, v := range rows.Views {
		rows.Messages = append(append(rows.Messages, s.Finished(v.ID)...), s.Queue(v.ID)...)
	}
	return rows
}
