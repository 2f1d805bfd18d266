package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Say stores the person's message to an item's lead. Its resources are used only if
// the item has none yet.
type Say struct {
	Item ItemID `json:"item"`
	Text string `json:"text"`
	// Key makes the same say again the same remark.
	Key string `json:"key,omitempty"`
	RunResources
}

var errLongRemark = Refuse(TooLarge, "the text is longer than the limit of %d KiB", MaxRemarkBytes>>10)

func (Say) Kind() Kind { return "work_say" }

func (c Say) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err != nil {
		return err
	}
	if c.Key != "" && slices.ContainsFunc(it.Conversation, func(r Remark) bool { return r.Key == c.Key }) {
		return nil
	}
	if err := it.checkRemark(c.Text); err != nil {
		return err
	}
	if len(c.Key) > MaxKeyBytes {
		return errLongKey
	}
	if it.Environment == "" {
		tx.setResources(it, c.RunResources)
	}
	tx.log(Event{})
	tx.remark(it, Remark{Author: SpeakerUser, Text: c.Text, Key: c.Key, Unanswered: true})
	return nil
}

func (it *Item) checkRemark(text string) error {
	switch err := CheckText(text); {
	case err != nil:
		return err
	case len(text) > MaxRemarkBytes:
		return errLongRemark
	case len(it.Conversation) >= MaxRemarks:
		return Refuse(TooLarge, "%s's conversation has reached the limit of %d messages", it.ID, MaxRemarks)
	}
	return nil
}

// Thinking returns the lead's Run, while it has a turn.
func (it *Item) Thinking() *Run {
	return find(it.Runs, func(r *Run) bool { return r.Role == RoleLead && r.Live() })
}

// unanswered counts, from 1, to the first remark that still needs a turn.
func (it *Item) unanswered() int {
	return slices.IndexFunc(it.Conversation, func(r Remark) bool { return r.Unanswered }) + 1
}

// claimTurn claims a Run of the lead. One that the person asked for counts
// against no limit but that on sessions.
func (tx *tx) claimTurn(it *Item, l *capacity, turn LeadTurn) (claim, wait) {
	if last := it.LastRun(""); last != nil && last.Status == RunReplaced {
		turn.Again = last.Turn.Remark == turn.Remark && last.Turn.Recovers == turn.Recovers
	}
	describe := func(it *Item) *Run {
		it.Epoch++
		return &Run{Turn: turn}
	}
	leads := tx.state.lineUp(it, RoleLead, "", l.limitEnds)
	switch {
	case turn.Remark == 0:
		return tx.claimRun(it, RoleLead, "", l, describe)
	case len(leads) == 0:
		return func(it *Item) { tx.turnFailed(it, turn, "no agent for the lead role is installed") }, wait{}
	case l.sessions >= MaxSessions:
		return nil, forASlot
	}
	return func(it *Item) { tx.addRun(it, describe(it), RoleLead, leads[0].Program, l) }, wait{}
}

// stateForLead identifies all that a decision may rest on.
func (it *Item) stateForLead() string {
	parts := []any{it.Contract, it.Risk, it.Workflow, it.Merging.Step == MergeLanding}
	for _, a := range it.Actions {
		parts = append(parts, a.ID, a.Status, a.Generation, a.Epoch)
	}
	return fingerprint(parts...)
}

// checkDecision holds a decision against the graph only while that is as the
// lead saw it. Otherwise the decision is stale, which is no fault of the lead's.
func (it *Item) checkDecision(turn LeadTurn, report *Report) error {
	d := report.Decision
	switch {
	case blank(report.Reply):
		return Refuse(Invalid, `"reply" is empty`)
	case !slices.Contains([]DecisionKind{DecideAnswer, DecideGuide, DecideReplan, DecideAsk, DecideProceed}, d.Kind):
		return Refuse(Invalid, `the decision's "kind" must be "answer", "guide", "replan", "ask" or "proceed"`)
	case (d.Kind == DecideAnswer || d.Kind == DecideProceed) && turn.Recovers != "":
		return Refuse(Invalid, "a recovery must guide %q, replan or ask", turn.Recovers)
	case d.Kind == DecideAsk && blank(d.Question):
		return Refuse(Invalid, `to ask, give a "question"`)
	case d.Kind == DecideGuide && (len(d.Guidance) == 0 || len(d.Guidance) > MaxGuided):
		return Refuse(Invalid, `"guidance" must name 1 to %d actions`, MaxGuided)
	case turn.Saw != it.stateForLead():
		return nil
	case d.Kind == DecideGuide:
		return it.checkGuidance(turn, d.Guidance)
	case d.Kind == DecideReplan:
		return it.checkReplan(turn, d)
	}
	return nil
}

func (it *Item) checkGuidance(turn LeadTurn, guidance []Guidance) error {
	for i, g := range guidance {
		switch a := it.Action(g.Action); {
		case a == nil:
			return Refuse(Invalid, "there is no action %.50q", g.Action)
		case a.Kind.InGate():
			return Refuse(Invalid, "%q is part of the gate, which cannot be guided", a.ID)
		case a.Finished():
			return Refuse(Invalid, "%q is already %s; replan to add an action after it", a.ID, a.Status)
		case turn.Recovers != "" && a.ID != turn.Recovers:
			return Refuse(Invalid, "a recovery may guide only %q", turn.Recovers)
		case blank(g.Instruction) || slices.ContainsFunc(guidance[:i], func(other Guidance) bool { return other.Action == a.ID }):
			return Refuse(Invalid, `%q needs exactly one "instruction"`, a.ID)
		}
	}
	return nil
}

func (it *Item) checkReplan(turn LeadTurn, d Decision) error {
	if err := it.notLanding(); err != nil {
		return err
	}
	amended := it.amended(d.Contract)
	if turn.Recovers != "" && (amended.Title != it.Title || !amended.asksTheSame(it.Contract)) {
		return Refuse(Invalid, "a recovery may not change the contract")
	}
	if len(amended.Criteria) == 0 && len(it.Criteria) > 0 || blank(amended.Goal) && !blank(it.Goal) {
		return Refuse(Invalid, `a replan may not erase the goal or the criteria; leave "goal" and "criteria" out to keep them`)
	}
	for _, p := range d.Actions {
		switch a := it.Action(p.ID); {
		case ActionKind(p.ID).InGate():
			return Refuse(Invalid, "%q is part of the gate, which muster adds itself", p.ID)
		case a != nil && a.Finished():
			return Refuse(Invalid, "%q is already %s and cannot be changed; leave it out, or use a new id", a.ID, a.Status)
		}
	}
	return cmp.Or(amended.Check(), it.checkProposals(d.Actions))
}

func (c Contract) amended(a Amendment) Contract {
	c.Title, c.Goal = cmp.Or(a.Title, c.Title), cmp.Or(a.Goal, c.Goal)
	if a.Criteria != nil {
		c.Criteria = a.Criteria
	}
	return c
}

// endLeadTurn applies a decision only to the item that the lead saw. An answer
// always lands.
func (tx *tx) endLeadTurn(it *Item, r *Run) {
	const stale = "the item changed while it was deciding"
	switch {
	case it.spared(r):
	case r.Status != RunSucceeded:
		tx.turnFailed(it, r.Turn, r.Note)
	case r.Report.Decision.Kind == DecideAnswer || r.Turn.Saw == it.stateForLead() && it.checkDecision(r.Turn, r.Report) == nil:
		tx.decide(it, r)
	case !r.Turn.Again:
		r.Status, r.Note = RunReplaced, stale
		tx.log(Event{Kind: "decision", Source: SourceAgent, Subject: it.ID.String(), Detail: r.ID.String(), Refused: VersionConflict})
	default:
		r.Status, r.Note = RunFailed, stale+", twice"
		tx.remark(it, Remark{Author: SpeakerLead, Text: r.Report.Reply, Effect: "not applied"})
		tx.turnFailed(it, r.Turn, r.Note)
	}
}

// turnFailed ends a turn that decided nothing. It is never tried again unasked.
func (tx *tx) turnFailed(it *Item, turn LeadTurn, why string) {
	tx.note(it, "turn_failed", "%s", why)
	if a := it.Action(turn.Recovers); a != nil {
		if a.Status == ActionFailed {
			tx.askAbout(it, a, "the lead could not recover it: "+why)
		}
		return
	}
	it.Conversation[turn.Remark-1].Unanswered = false
	tx.remark(it, Remark{Author: SpeakerMuster, Text: "The lead could not answer, and nothing has changed: " + why + ". Do you want to say it again?"})
}

func (tx *tx) decide(it *Item, r *Run) {
	d, reply := r.Report.Decision, Remark{Author: SpeakerLead, Text: r.Report.Reply}
	tx.log(Event{Kind: "decision", Source: SourceAgent, Subject: it.ID.String(), Detail: r.ID.String() + " " + string(d.Kind)})
	if d.Kind != DecideAnswer {
		tx.reviewRecovered(it, r)
	}
	var changes []string
	switch d.Kind {
	case DecideAnswer, DecideProceed:
	case DecideGuide:
		changes = tx.guide(it, d.Guidance)
	case DecideReplan:
		changes = tx.replan(it, d)
	case DecideAsk:
		reply.Effect = "asked you a question"
		if !strings.Contains(reply.Text, d.Question) {
			reply.Text += "\n\n" + d.Question
		}
		if a := it.Action(r.Turn.Recovers); a != nil {
			a.Question = Question{CauseLeadAsks, d.Question}
			tx.note(it, "question", "%s", d.Question)
		} else if it.Phase != PhaseUnapproved && it.notLanding() == nil {
			tx.askPerson(it, CauseLeadAsks, d.Question)
		}
	}
	if d.Kind == DecideGuide || d.Kind == DecideReplan {
		reply.Effect = cmp.Or(strings.Join(changes, ", "), "changed nothing")
		tx.audit(it, r.ID, cmp.Or(d.Reason, string(d.Kind)), changes)
	}
	if r.Turn.Remark == 0 {
		it.Counters.Recoveries++
	} else {
		it.Conversation[r.Turn.Remark-1].Unanswered = false
		switch {
		case len(changes) > 0:
			tx.goOn(it)
		case (d.Kind == DecideProceed || d.Kind == DecideReplan) && tx.proceed(it, r):
			reply.Effect = "went on"
		}
	}
	tx.remark(it, reply)
}

// reviewRecovered gives a review to a oneshot that has failed, and so was not as simple as it seemed.
func (tx *tx) reviewRecovered(it *Item, lead *Run) {
	if it.Workflow == Oneshot && slices.ContainsFunc(it.work(), func(a *Action) bool { return a.Status == ActionFailed }) {
		it.Workflow = Reviewed
		tx.resetGate(it)
		tx.audit(it, lead.ID, "it needed the lead to recover it", []string{"promoted to " + string(it.Workflow)})
	}
}

func (tx *tx) guide(it *Item, guidance []Guidance) (changes []string) {
	for _, g := range guidance {
		a := it.Action(g.Action)
		change := "guided %s"
		if a.Status == ActionRunning {
			change = "stopped and guided %s"
		}
		a.Guidance = with(a.Guidance, g.Instruction)
		tx.regenerate(it, a, "the lead gave it new guidance")
		changes = append(changes, fmt.Sprintf(change, a.ID))
	}
	return changes
}

func (tx *tx) replan(it *Item, d Decision) []string {
	const why = "the lead replanned"
	old := *it
	it.Contract = it.amended(d.Contract)
	changes := it.differences(&old)
	sameAsk := it.asksTheSame(old.Contract)
	if sameAsk && len(d.Actions) == 0 && find(it.work(), func(a *Action) bool { return !a.Finished() }) == nil {
		return changes // an acceptance stands
	}
	changes = append(changes, tx.applyProposals(it, d.Actions, why)...)
	for _, a := range it.work() {
		if !sameAsk && a.Status == ActionRunning {
			tx.regenerate(it, a, why)
			changes = append(changes, "restarted "+string(a.ID))
		}
	}
	return changes
}
