package board

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// AddItem drafts a WorkItem. Nothing runs until it is approved.
type AddItem struct {
	Contract
	Terms
	Facts  DirFacts
	Origin Origin
}

// Terms say how and when a contract is to be met. The zero value is the default.
type Terms struct {
	Risk      Risk     `json:"risk,omitempty"`
	Workflow  Workflow `json:"workflow,omitempty"`
	Priority  int      `json:"priority,omitempty"`
	After     []ItemID `json:"after,omitempty"`
	AutoMerge bool     `json:"auto_merge,omitempty"`
	// PR opens a pull request on acceptance, and sees it through.
	PR bool `json:"pr,omitempty"`
	// On is the item on whose accepted commit the work starts, and after which it merges.
	On ItemID `json:"on,omitempty"`
	// MaxTokens, if set, is a ceiling on [Usage.Fresh] over all its Runs.
	MaxTokens int64 `json:"max_tokens,omitempty"`

	// Writer and ReviewedBy each take the place of a role's agents, as "name" or "name:model".
	Writer     string `json:"writer,omitempty"`
	ReviewedBy string `json:"reviewed_by,omitempty"`

	// Network opens the network to contained writers. Sandbox confines setup and checks too.
	Network bool `json:"network,omitempty"`
	Sandbox bool `json:"sandbox,omitempty"`
}

// EditItem changes the fields that are set. On an item that is under way, Runs
// that were told the old contract are replaced and an acceptance is void.
type EditItem struct {
	Item      ItemID    `json:"item"`
	Title     *string   `json:"title,omitempty"`
	Goal      *string   `json:"goal,omitempty"`
	Criteria  *[]string `json:"criteria,omitempty"`
	Checks    *[]string `json:"checks,omitempty"`
	Risk      *Risk     `json:"risk,omitempty"`
	Workflow  *Workflow `json:"workflow,omitempty"`
	Priority  *int      `json:"priority,omitempty"`
	After     *[]ItemID `json:"after,omitempty"`
	On        *ItemID   `json:"on,omitempty"`
	AutoMerge *bool     `json:"auto_merge,omitempty"`
	PR        *bool     `json:"pr,omitempty"`
	MaxTokens *int64    `json:"max_tokens,omitempty"`
	Message   *string   `json:"message,omitempty"`
	// Attach adds files. The coordinator puts the paths of its copies in their place.
	Attach *[]string `json:"attach,omitempty"`

	Writer     *string `json:"writer,omitempty"`
	ReviewedBy *string `json:"reviewed_by,omitempty"`
	// Staff is what the coordinator makes of those two, for an item that has been given one.
	Staff *Staff `json:"-"`

	Network *bool `json:"network,omitempty"`
	Sandbox *bool `json:"sandbox,omitempty"`
}

func (AddItem) Kind() Kind  { return "work_add" }
func (EditItem) Kind() Kind { return "work_edit" }

func (c AddItem) apply(tx *tx) error {
	it := &Item{
		ID: tx.state.lastItem + 1, Created: tx.Now, Since: tx.Now, Phase: PhaseUnapproved,
		Contract: c.Contract, Terms: c.Terms, Place: c.Facts.Place, RepoConfig: c.Facts.RepoConfig, Origin: c.Origin,
	}
	if len(it.Checks) == 0 {
		it.Checks = c.Facts.RepoConfig.Checks
	} else if len(it.RepoConfig.Setup) == 0 {
		it.RepoConfig.Checks = nil // none of it will run; otherwise it is accepted as a whole
	}
	it.Risk, it.Workflow = cmp.Or(it.Risk, RiskMedium), cmp.Or(it.Workflow, Reviewed)
	if err := cmp.Or(tx.checkItem(it), tx.checkOn(it)); err != nil {
		return err
	}
	if it.Place.Isolated() {
		it.Place, it.Drift.Lag = c.Facts.placeFor(it.ID.String(), it.Title), c.Facts.Lag
	}
	tx.putItem(it)
	tx.subject, tx.Result.Item = it.ID.String(), it.ID
	tx.log(Event{Detail: Summarize(it.Title)})
	return nil
}

func (tx *tx) checkItem(it *Item) error {
	switch {
	case !slices.Contains(Risks, it.Risk):
		return Refuse(Invalid, "the risk must be low, medium or high, not %q", it.Risk)
	case !slices.Contains(Workflows, it.Workflow):
		return Refuse(Invalid, "the workflow must be oneshot, reviewed or planned, not %q", it.Workflow)
	case it.PR && !it.Place.Isolated():
		return Refuse(Invalid, "%s is not in a git repository, so there can be no pull request", it.Place.Dir)
	case it.MaxTokens < 0:
		return Refuse(Invalid, "a ceiling of tokens cannot be negative; 0 means that there is none")
	case len(it.Message) > MaxRemarkBytes:
		return errLongRemark
	case len(it.RepoConfig.Setup) > MaxChecks:
		return Refuse(TooLarge, "there can be at most %d setup commands", MaxChecks)
	}
	if it.Workflow == Oneshot && (it.Risk != RiskLow || it.ReviewedBy != "") {
		it.Workflow = Reviewed
	}
	var distinct []ItemID
	for _, id := range it.After {
		if _, err := tx.state.FindItem(id); err != nil {
			return err
		}
		if tx.state.comesAfter(id, it.ID, map[ItemID]bool{}) {
			return Refuse(Invalid, "%s cannot come after %s: that would be a cycle", it.ID, id)
		}
		if !slices.Contains(distinct, id) {
			distinct = append(distinct, id)
		}
	}
	it.After = distinct
	return it.Check()
}

// comesAfter reports whether one item is, or waits for, another.
func (s *State) comesAfter(id, other ItemID, seen map[ItemID]bool) bool {
	if id == other || seen[id] {
		return id == other
	}
	seen[id] = true
	it := s.anyItem(id)
	return it != nil && slices.ContainsFunc(it.Before(), func(next ItemID) bool { return s.comesAfter(next, other, seen) })
}

// Check refuses what cannot be a contract.
func (c Contract) Check() error {
	lists := slices.Concat(c.Criteria, c.Checks)
	whole := c.Title + c.Goal + strings.Join(lists, "")
	switch {
	case Plain(c.Title) == "":
		return Refuse(Invalid, "the title is empty")
	case utf8.RuneCountInString(c.Title) > MaxTitleLength:
		return Refuse(TooLarge, "a title can have at most %d characters; put the rest in the goal", MaxTitleLength)
	case len(whole) > MaxContractBytes:
		return Refuse(TooLarge, "the goal, criteria and checks can have at most %d KiB together; attach the rest", MaxContractBytes>>10)
	case len(c.Criteria) > MaxCriteria || len(c.Checks) > MaxChecks:
		return Refuse(TooLarge, "there can be at most %d criteria and %d checks", MaxCriteria, MaxChecks)
	case len(c.Attachments) > MaxAttachments:
		return Refuse(TooLarge, "there can be at most %d attachments", MaxAttachments)
	case slices.ContainsFunc(lists, blank):
		return Refuse(Invalid, "a criterion or check is empty")
	case !utf8.ValidString(whole) || strings.Contains(whole, "\x00"):
		return Refuse(Invalid, "the text is not valid UTF-8")
	}
	return nil
}

func (c EditItem) apply(tx *tx) error {
	it, err := tx.item(c.Item)
	if err != nil {
		return err
	}
	if err := it.notLanding(); err != nil {
		return err
	}
	old := *it
	set(&it.Title, c.Title)
	set(&it.Goal, c.Goal)
	set(&it.Criteria, c.Criteria)
	set(&it.Checks, c.Checks)
	set(&it.Risk, c.Risk)
	set(&it.Workflow, c.Workflow)
	set(&it.Priority, c.Priority)
	set(&it.After, c.After)
	set(&it.On, c.On)
	set(&it.AutoMerge, c.AutoMerge)
	set(&it.PR, c.PR)
	set(&it.Message, c.Message)
	if c.Attach != nil {
		it.Attachments = with(it.Attachments, *c.Attach...)
	}
	set(&it.Writer, c.Writer)
	set(&it.ReviewedBy, c.ReviewedBy)
	set(&it.Staff, c.Staff)
	set(&it.Network, c.Network)
	set(&it.Sandbox, c.Sandbox)
	tx.setCeiling(it, c.MaxTokens)
	if it.Workflow != old.Workflow && it.begun() {
		return Refuse(Invalid, "%s has begun, so its workflow cannot change; ask its lead to replan", it.ID)
	}
	if err := tx.checkItem(it); err != nil {
		return err
	}
	if it.On != old.On {
		if err := tx.checkOn(it); err != nil {
			return err
		}
	}
	tx.log(Event{})
	if it.AutoMerge && !old.AutoMerge && it.Phase == PhaseAccepted {
		it.queueMerge()
	}
	if it.mergeMessage() != old.mergeMessage() {
		tx.landAgain(it)
	}
	tx.followOrder(it, &old, c.AutoMerge != nil && !it.AutoMerge)
	if old.Network && !it.Network {
		tx.closeNetwork(it)
	}
	if !slices.Equal(it.Checks, old.Checks) {
		it.Inspection.Passed = ""
	}
	if changes := it.differences(&old); it.Phase != PhaseUnapproved && len(changes) > 0 {
		tx.audit(it, 0, "edited by the person", with(changes, tx.followContract(it, &old)...))
	}
	return nil
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// begun reports whether any Action has been claimed.
func (it *Item) begun() bool {
	return find(it.Actions, func(a *Action) bool { return a.Epoch != 0 }) != nil
}

// differences names the changes to what is asked and to how it is judged.
func (it *Item) differences(old *Item) (changes []string) {
	for _, field := range []struct {
		name string
		same bool
	}{
		{"title", it.Title == old.Title}, {"goal", it.Goal == old.Goal},
		{"criteria", slices.Equal(it.Criteria, old.Criteria)}, {"checks", slices.Equal(it.Checks, old.Checks)},
		{"agent", it.Writer == old.Writer}, {"reviewer", it.ReviewedBy == old.ReviewedBy},
		{"attachments", slices.Equal(it.Attachments, old.Attachments)},
		{"risk", it.Risk == old.Risk}, {"workflow", it.Workflow == old.Workflow},
	} {
		if !field.same {
			changes = append(changes, "changed the "+field.name)
		}
	}
	return changes
}

// asksTheSame reports whether work towards one contract meets the other too.
// With no goal, the title is the goal.
func (c Contract) asksTheSame(old Contract) bool {
	return cmp.Or(c.Goal, c.Title) == cmp.Or(old.Goal, old.Title) && slices.Equal(c.Criteria, old.Criteria)
}

// followContract brings the graph into line with a changed contract.
func (tx *tx) followContract(it, old *Item) (changes []string) {
	if it.Workflow != old.Workflow && !it.begun() {
		changes = tx.replaceUnfinished(it, nil, "the workflow changed")
		tx.beginGraph(it)
	}
	changes = append(changes, tx.followAgents(it, old)...)
	sameAsk, attached := it.asksTheSame(old.Contract), len(it.Attachments) > len(old.Attachments)
	for _, a := range it.work() {
		if attached && sameAsk && a.Status == ActionRunning {
			tx.regenerate(it, a, "the item has a new attachment")
			changes = append(changes, "restarted "+string(a.ID))
		}
	}
	if sameAsk && !attached && slices.Equal(it.Checks, old.Checks) && it.Risk == old.Risk {
		return changes
	}
	if !sameAsk {
		changes = append(changes, tx.restartUnfinished(it)...)
	}
	tx.resetGate(it)
	return changes
}

// restartUnfinished has a changed contract worked on afresh, by a revision if
// nothing else is left to write.
func (tx *tx) restartUnfinished(it *Item) (changes []string) {
	const why = "the contract changed"
	writes := false
	for _, a := range it.Actions {
		if !a.Finished() && !a.Kind.InGate() {
			writes = writes || a.Kind != ActionResearch
			if a.Epoch != 0 {
				tx.regenerate(it, a, why)
				changes = append(changes, "restarted "+string(a.ID))
			}
		}
	}
	if !writes {
		a := it.addRevision("revise", "The goal or the criteria have changed. Bring the work into line with them as they now stand.")
		changes = append(changes, "added "+string(a.ID))
	}
	return changes
}

func (tx *tx) audit(it *Item, by RunID, reason string, changes []string) {
	it.PlanChanges = with(it.PlanChanges, PlanChange{At: tx.Now, Run: by, Reason: Summarize(reason), Changes: changes})
	tx.note(it, "plan", "%s: %s", reason, strings.Join(changes, ", "))
}

// SameTerms reports whether two versions of an item ask for the same, in the same way.
func (it *Item) SameTerms(other *Item) bool {
	return reflect.DeepEqual(it.Contract, other.Contract) && reflect.DeepEqual(it.Terms, other.Terms) && it.Message == other.Message
}

// SameWork reports whether approving, overruling or merging means the same for two versions of an item.
func (it *Item) SameWork(other *Item) bool {
	return it.SameTerms(other) && it.Phase == other.Phase && it.Question == other.Question && it.Head == other.Head &&
		slices.Equal(it.Objections(), other.Objections())
}
