package sim

import (
	"slices"
	"time"

	"muster/board"
)

// disk is what has been committed.
type disk struct{ commits []board.Changes }

func (d *disk) load() *board.State {
	state := board.NewState(board.Changes{})
	for _, changes := range d.commits {
		state.Merge(changes)
	}
	return state
}

// coordinator is one life of the coordinator: the real rules, with the same
// order of commit, answer and effect as the real loop.
type coordinator struct {
	*world
	state     *board.State
	following map[board.SessionID]bool
	ticks     map[board.Command]time.Time
	jobs      map[board.JobKey]*board.Job // those that are running
}

var policy = func() board.Policy {
	p := board.DefaultPolicy()
	p.ParkAfter = 3 * time.Minute
	p.MaxRuns, p.RunBudget, p.MaxRevisions = 3, 14, 2
	return p
}()

func (w *world) startCoordinator() {
	w.log("the coordinator starts")
	c := &coordinator{
		world: w, state: w.disk.load(), following: map[board.SessionID]bool{},
		ticks: map[board.Command]time.Time{}, jobs: map[board.JobKey]*board.Job{},
	}
	w.coordinator = c
	for _, v := range c.state.Views() {
		if v.Session.Life != board.Over || !c.state.Deadline(v, policy).IsZero() {
			c.later(0, func() { c.tell(board.Recover{View: v.ID}, nil) })
		}
	}
	c.later(0, func() { c.tell(board.Reconsider{}, nil) })
}

func (c *coordinator) alive() bool { return c.coordinator == c }

func (c *coordinator) crash() {
	c.log("the coordinator crashes")
	c.coordinator = nil
	c.after(c.upTo(5*time.Second), c.startCoordinator)
}

// later is work that dies with this coordinator.
func (c *coordinator) later(d time.Duration, do func()) {
	c.after(d, func() {
		if c.alive() {
			do()
		}
	})
}

// do reports false if the sender gets no answer, or an error.
func (c *coordinator) do(request board.Request) (board.Result, bool) {
	request.Now, request.Policy = c.now, policy
	outcome := c.state.Apply(request)
	switch {
	case c.faults.disk && c.chance(2):
		outcome.Undo()
		return board.Result{}, false
	case c.faults.coordinator && c.chance(1):
		c.crash()
		return board.Result{}, false
	}
	if !outcome.Unstored {
		c.disk.commits = append(c.disk.commits, outcome.Changes)
	}
	for _, e := range outcome.Events {
		c.log("event %s %s %s %s %s", e.Subject, e.Kind, e.Message, e.Detail, e.Refused)
	}
	c.judge.committedWork(c.state, request, outcome)
	c.judge.committed(c.state, request, outcome)
	if c.faults.coordinator && c.chance(1) {
		c.crash()
		return board.Result{}, false
	}
	for _, effect := range outcome.Effects {
		c.carryOut(effect)
	}
	c.plan(outcome)
	c.runJobs()
	return outcome.Result, true
}

// tell repeats one of muster's own commands until it is stored.
func (c *coordinator) tell(command board.Command, then func()) {
	if _, stored := c.do(board.Request{Source: board.SourceSystem, Command: command}); !stored {
		c.later(time.Second, func() { c.tell(command, then) })
	} else if then != nil {
		then()
	}
}

func (c *coordinator) plan(outcome board.Outcome) {
	for _, v := range append([]*board.View{c.state.View(outcome.Result.View)}, outcome.Changes.Views...) {
		if v != nil {
			c.tickAt(board.Tick{View: v.ID}, c.state.Deadline(v, policy))
		}
	}
}

func (c *coordinator) tickAt(tick board.Command, at time.Time) {
	if at.Equal(c.ticks[tick]) {
		return
	}
	c.ticks[tick] = at
	if at.IsZero() {
		return
	}
	c.later(at.Sub(c.now), func() {
		if at.Equal(c.ticks[tick]) {
			delete(c.ticks, tick)
			c.tell(tick, nil)
		}
	})
}

func (c *coordinator) carryOut(effect board.Effect) {
	switch e := effect.(type) {
	case board.Follow:
		c.later(c.upTo(50*time.Millisecond), func() { c.follow(e.View) })
	case board.Instruct:
		c.instruct(e.Session, e.Order)
	case board.Sweep:
		c.later(c.upTo(time.Second), func() { c.sweep(e) })
	}
}

func (c *coordinator) follow(v *board.View) {
	id := v.SessionID()
	if c.following[id] {
		return
	}
	c.following[id] = true
	if c.hosts[id] == nil && v.Session.Life == board.Launching {
		c.hosts[id] = c.startHost(v)
	}
	c.connect(id)
}

func (c *coordinator) connect(id board.SessionID) {
	if !c.alive() || !c.following[id] {
		return
	}
	h := c.hosts[id]
	if h != nil && !h.dead {
		c.tell(board.Connected{Session: id}, func() { c.pull(h) })
		return
	}
	var journal []board.Record
	if h != nil {
		journal = h.journal
	}
	delete(c.following, id)
	c.tell(board.Observe{Session: id, Records: journal}, func() { c.tell(board.HostGone{Session: id}, nil) })
}

// pull has a host send what the coordinator has not stored, or a part of it.
func (c *coordinator) pull(h *host) {
	session := c.state.View(h.id.View).Session
	if !c.following[h.id] || session.Instance != h.id.Instance || int(session.Cursor) >= len(h.journal) {
		return
	}
	records := slices.Clone(h.journal[session.Cursor:])
	if c.faults.network {
		records = records[:1+c.random.IntN(len(records))]
	}
	c.transmit(func() {
		if c.alive() {
			before := c.state.View(h.id.View).Session.Cursor
			c.tell(board.Observe{Session: h.id, Records: records}, func() {
				if c.state.View(h.id.View).Session.Cursor != before {
					c.pull(h)
				}
			})
		}
	}, func() { c.connect(h.id) })
}

// instruct may deliver an order even after this coordinator has died.
func (c *coordinator) instruct(id board.SessionID, order board.Order) {
	if h := c.hosts[id]; h != nil {
		c.transmit(func() { h.order(order) }, func() { c.connect(id) })
	}
}

func (c *coordinator) sweep(e board.Sweep) {
	swept := board.Swept{Session: e.Session}
	if m := e.Doubtful; m != nil {
		swept.Doubtful = m.ID
		if e.Agent == hookedAgent {
			swept.Search = board.SearchMissing
			if slices.Contains(c.transcripts[m.View][m.Mark.Offset:], m.Text) {
				swept.Search = board.SearchFound
			}
		}
	}
	c.tell(swept, nil)
}
