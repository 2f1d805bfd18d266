package board

// Stop ends a view's session and pauses its queue.
type Stop struct {
	View ViewID `json:"view"`
	// Shutdown says that the person is stopping every session, which is no judgement of a Run.
	Shutdown bool `json:"shutdown,omitempty"`
}

// Resume makes sure that a view has a session. It leaves a verdict standing.
type Resume struct {
	View ViewID `json:"view"`
	// Fresh begins a new conversation in the place of one that is gone.
	Fresh bool `json:"fresh,omitempty"`
	// Environment, if set, replaces the stored one for the new session.
	Environment string `json:"-"`
}

// Interrupt ends the running turn and pauses the queue.
type Interrupt struct {
	View ViewID `json:"view"`
}

func (Stop) Kind() Kind      { return "stop" }
func (Resume) Kind() Kind    { return "resume" }
func (Interrupt) Kind() Kind { return "interrupt" }

func (c Stop) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	tx.log(Event{})
	tx.stop(v, PausedByStop)
	if r := tx.state.RunOf(v); c.Shutdown && tx.Source == SourceUser && r != nil && r.Status == RunRunning {
		it := tx.openItem(v.Item)
		tx.closeRun(it, it.Run(r.ID), RunCancelled, "muster was shut down")
		it.refund(r)
	}
	return nil
}

func (tx *tx) stop(v *View, why MessageCause) {
	tx.endSession(v, EndStopped)
	v.Failure, v.Recovery = Failure{}, Recovery{}
	tx.pause(v, tx.Now, why)
}

func (tx *tx) endSession(v *View, ending Ending) {
	s := &v.Session
	if v.preparing() {
		tx.start(Follow{View: v}) // which finds that there never was a host
	}
	if s.Running() {
		s.Life = Stopping
	}
	if s.Hosted() {
		tx.instruct(v, Order{Kind: OrderStop})
	}
	s.Ending, s.EndNote, s.Again = ending, "", false
}

func (c Resume) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if c.Fresh {
		if err := v.giveUpConversation(); err != nil {
			return err
		}
	}
	if err := tx.state.TakesInput(v); err != nil || v.Session.Running() {
		return err
	}
	if err := tx.roomForSession(); err != nil {
		return err
	}
	tx.log(Event{})
	if c.Environment != "" {
		tx.replaceEnvironment(v, c.Environment)
	}
	v.Recovery.Restarts = 0
	v.Session.Again = true
	return nil
}

func (c Interrupt) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	tx.log(Event{})
	if v.Session.Running() && tx.state.busyWith(v) != "" && v.Session.Status.Activity != ActivityGreeting {
		tx.interrupt(v)
	}
	tx.pause(v, tx.Now, PausedByInterrupt)
	return nil
}

func (tx *tx) interrupt(v *View) {
	v.Session.InterruptAt = tx.Now
	tx.instruct(v, tx.interruptOrder(v))
}

func (tx *tx) interruptOrder(v *View) Order {
	s := v.Session
	// The person saw the dialog only if it was up before they asked.
	seen := s.Status.Input == InputDialog && !Later(v.Since, s.InterruptAt, tx.Now)
	return Order{Kind: OrderInterrupt, At: s.InterruptAt, Ticket: Ticket{Serial: s.Offers}, Force: seen}
}

func (tx *tx) roomForSession() error {
	live := 0
	for _, v := range tx.state.views {
		if v.Session.Hosted() {
			live++
		}
	}
	if live >= MaxSessions {
		return Refuse(TooLarge, "%d sessions are running, which is the limit; stop one first", MaxSessions)
	}
	return nil
}

// roomToWake is roomForSession for a message that would resume its view.
func (tx *tx) roomToWake(v *View) error {
	if v.Session.Life == Over && v.Program.Resumes {
		return tx.roomForSession()
	}
	return nil
}

// launch stores the intent to start a session.
func (tx *tx) launch(v *View) {
	v.Session = Session{
		Instance: v.Session.Instance + 1,
		Life:     Launching,
		Status:   Status{Activity: ActivityStarting, Input: InputStarting},
	}
	tx.state.givePorts(&v.Ports, v.Dir)
	tx.serve(v, true)
	v.Failure, v.Recovery.RestartAt, v.Since = Failure{}, never, tx.Now
	tx.log(Event{Kind: "launch", Source: SourceSystem, Subject: v.ID.String(), Detail: v.SessionID().String()})
	if !v.preparing() {
		tx.start(Follow{View: v})
	}
}

func (s *State) checkNotBusy(v *View) error {
	if doing := s.busyWith(v); doing != "" {
		return Refuse(Busy, "%s %s; wait, or interrupt it first", v.Name, doing)
	}
	return nil
}

// busyWith says which turn, dialog or delivery a view is in, if any.
func (s *State) busyWith(v *View) string {
	if head := s.head(v.ID); head != nil && head.InFlight() {
		return "is being sent a follow-up"
	}
	return v.Session.busyWith()
}

// busyWith says which turn or dialog a session is in, if any.
func (s Session) busyWith() string {
	switch status := s.Status; {
	case !s.Running():
		return ""
	case status.Activity == ActivityBlocked || status.Activity == ActivityGreeting:
		return "has a dialog open"
	case status.Activity == ActivityWorking || status.Input == InputTurn || s.Prompt != 0:
		return "is in the middle of a turn"
	}
	return ""
}
