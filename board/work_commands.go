package board

import (
	"cmp"
	"fmt"
)

// RunResources are what an item's Runs are started with. The coordinator finds them in
// the environment of the person who asks.
type RunResources struct {
	Environment string `json:"-"`
	Staff       Staff  `json:"-"`
}

// Approve sets an item going, or going again, and resets every counter.
type Approve struct {
	Item ItemID `json:"item"`
	RunResources
}

// Retry runs an Action again, with an answer or an instruction if there is one.
type Retry struct {
	Item   ItemID   `json:"item"`
	Action ActionID `json:"action"`
	Text   string   `json:"text,omitempty"`
}

// Cancel is the person's verdict that an item is not wanted. Its branch stays.
type Cancel struct {
	Item ItemID `json:"item"`
}

// Complete is the person's verdict that an item is done, with no merge by muster.
type Complete struct {
	Item ItemID `json:"item"`
}

// ArchiveItem takes an item that is at rest off the board, with its Runs' views.
// One that was not over is cancelled.
type ArchiveItem struct {
	Item ItemID `json:"item"`
}

// UnarchiveItem puts an item back on the board, with its Runs' views. It is
// still over.
type UnarchiveItem struct {
	Item ItemID `json:"item"`
}

// Restaff tells an item which agents a changed configuration gives it.
type Restaff struct {
	Item ItemID
	RunResources
}

func (Approve) Kind() Kind       { return "work_approve" }
func (Retry) Kind() Kind         { return "work_retry" }
func (Cancel) Kind() Kind        { return "work_cancel" }
func (Complete) Kind() Kind      { return "work_done" }
func (ArchiveItem) Kind() Kind   { return "work_archive" }
func (UnarchiveItem) Kind() Kind { return "work_unarchive" }
func (Restaff) Kind() Kind       { return "restaff" }

func (c Approve) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err != nil {
		return err
	}
	if it.Phase == PhaseUnapproved && !tx.state.controls.Accepts(it.RepoConfig, it.Place) {
		return it.RepoConfig.Unaccepted()
	}
	tx.log(Event{})
	tx.setResources(it, c.RunResources)
	it.Permissions = tx.Policy.Permissions
	if len(it.Actions) == 0 {
		tx.beginGraph(it)
	} else if it.Phase == PhaseUnapproved {
		tx.resetGate(it) // its lead has planned it, perhaps under other terms
	}
	for _, a := range it.Actions {
		if a.Finished() {
			continue
		}
		a.Attempts = 0
		if a.Stuck() {
			a.Status = ActionPending
		}
	}
	it.Counters = Counters{}
	it.excuseClosing()
	tx.state.allowMoreTokens(it)
	if !it.Phase.Active() {
		tx.enter(it, PhaseReady)
	}
	return nil
}

// setResources also has the sessions of running Runs resume in the new environment.
func (tx *tx) setResources(it *Item, resources RunResources) {
	if it.Environment != "" && it.Environment != resources.Environment {
		tx.start(ForgetEnvironment{Name: it.Environment})
	}
	it.Environment, it.Staff = resources.Environment, resources.Staff
	for _, r := range it.Runs {
		if r.Status == RunRunning {
			tx.open(r.View).Environment = it.Environment
		}
	}
}

// goOn sets an escalated item going again, because the person has answered.
func (tx *tx) goOn(it *Item) {
	if it.Phase == PhaseEscalated {
		it.Counters = Counters{}
		tx.enter(it, PhaseReady)
	}
}

func (c Restaff) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err == nil && it.Environment == c.Environment && !it.Phase.Over() {
		it.Staff = c.Staff
	}
	return err
}

func (c Retry) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err != nil {
		return err
	}
	a := it.Action(c.Action)
	switch {
	case a == nil:
		return Refuse(NotFound, "%s has no Action %q", it.ID, c.Action)
	case a.Finished():
		return Refuse(Invalid, "%s is already %s", a.ID, a.Status)
	case a.Status == ActionRunning:
		return Refuse(Busy, "%s is running; send its session a follow-up, or talk to the lead of %s", a.ID, it.ID)
	case len(c.Text) > MaxRemarkBytes:
		return errLongRemark
	}
	tx.log(Event{Detail: string(a.ID)})
	if !it.leadAsksAboutAll() {
		tx.goOn(it)
	}
	if !blank(c.Text) {
		guidance := c.Text
		if a.Status == ActionBlocked {
			guidance = fmt.Sprintf("You asked: %s\nThe answer: %s", a.Result, c.Text)
		} else if a.askedByLead() {
			guidance = fmt.Sprintf("The lead asked: %s\nThe answer: %s", a.Question.Text, c.Text)
		}
		a.Guidance = with(a.Guidance, guidance)
		tx.remark(it, Remark{Author: SpeakerUser, Text: c.Text, Effect: "retried " + string(a.ID)})
		tx.regenerate(it, a, "")
	}
	a.Status, a.Attempts = ActionPending, 0
	return nil
}

func (c Cancel) apply(tx *tx) error   { return tx.giveItemVerdict(c.Item, PhaseCancelled) }
func (c Complete) apply(tx *tx) error { return tx.giveItemVerdict(c.Item, PhaseDone) }

func (tx *tx) giveItemVerdict(id ItemID, verdict Phase) error {
	it, err := tx.item(id)
	if err != nil {
		return err
	}
	if it.Phase == verdict {
		it.closeIssue() // once more, if that failed
		return nil
	}
	if err := cmp.Or(it.notOver(), it.notLanding()); err != nil {
		return err
	}
	tx.log(Event{})
	it.Merging = Merging{}
	tx.endItem(it, verdict)
	return nil
}

// endItem stops everything. What a Run has written is still committed to its branch.
func (tx *tx) endItem(it *Item, phase Phase) {
	why := "the item is " + string(phase)
	if it.Updating.UnderWay {
		it.Updating = Updating{Epoch: it.Updating.Epoch, Failure: Refusal{Code: ManualFence, Message: why}}
	}
	tx.enter(it, phase)
	it.closeIssue()
	for _, r := range it.Runs {
		tx.closeRun(it, r, RunCancelled, why)
	}
	for _, a := range it.Actions {
		if !a.Finished() {
			a.Status = ActionCancelled
			tx.dropFollowUps(it, a, why)
		}
	}
	unanswered := it.unanswered() != 0
	for i := range it.Conversation {
		it.Conversation[i].Unanswered = false
	}
	if unanswered {
		tx.remark(it, Remark{Author: SpeakerMuster, Text: "The lead will not answer: " + why + "."})
	}
}

func (c ArchiveItem) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err != nil {
		return err
	}
	if it.Pulling.UnderWay() {
		return Refuse(Busy, "%s is being pushed; wait for that", it.ID)
	}
	if it.running() || it.Merging.UnderWay() || it.Pull.Errand != "" {
		return Refuse(Busy, "%s is still at work; cancel it first, and wait for its Runs to end", it.ID)
	}
	tx.log(Event{})
	if !it.Phase.Over() {
		tx.endItem(it, PhaseCancelled)
	}
	if !it.Archived {
		it.Archived, it.ArchivedAt = true, tx.Now
	}
	tx.closeSidecars(Owner{Item: it.ID})
	if it.Epoch != 0 || it.Origin.Ref != "" { // else nothing was ever made for it
		it.Cleanup = tx.state.cleanupOf(it.Place)
	}
	for _, v := range tx.state.ViewsOf(it) {
		tx.archive(tx.open(v.ID))
	}
	if !it.ClosesIssue() {
		tx.setResources(it, RunResources{})
	}
	tx.start(ForgetAttachments{Paths: it.Attachments})
	return nil
}

func (c UnarchiveItem) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err != nil || !it.Archived {
		return err
	}
	tx.log(Event{})
	tx.state.reclaimPorts(&it.Ports, it.Place.Workspace().Dir)
	it.Archived = false
	for _, v := range tx.state.ViewsOf(it) {
		tx.open(v.ID).Archived = false
	}
	return nil
}
