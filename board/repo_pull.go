package board

import "cmp"

// OpenPull pushes the branch of a view or an item, and opens its pull request.
// Given again while that is under way, it joins in.
type OpenPull struct {
	View ViewID `json:"view,omitempty"`
	Item ItemID `json:"item,omitempty"`
	// Base, if set, takes the place of the branch that the work began from or,
	// in the person's own checkout, of the repository's default branch.
	Base string `json:"base,omitempty"`
	// PullChoice counts only if the request is new.
	PullChoice
	// Environment names the caller's stored environment, which has its credentials.
	Environment string `json:"-"`
}

func (OpenPull) Kind() Kind { return "open_pull" }

// Pulling is how far the latest [OpenPull] of a view or an item has got.
type Pulling struct {
	Step PullStep `json:"step,omitempty"`
	// Epoch tells its jobs from those of earlier ones.
	Epoch int    `json:"epoch,omitempty"`
	Base  string `json:"base,omitempty"`
	// Environment is forgotten as soon as it has ended.
	Environment string     `json:"environment,omitempty"`
	Choice      PullChoice `json:"choice,omitzero"`
	Source      PullSource `json:"source,omitzero"`
	// Automatic is set if no command has asked for it, so that it has the item's own environment.
	Automatic bool `json:"automatic,omitempty"`
	// Commit is what is to be pushed.
	Commit  string      `json:"commit,omitempty"`
	Request PullRequest `json:"request,omitzero"`
	// Failure says why it ended without a pull request. It has no code if git or gh failed.
	Failure Refusal `json:"failure,omitzero"`
}

// PullStep is what the opening of a pull request is waiting for, if anything.
type PullStep string

const (
	PullCommitting PullStep = "committing"
	PullPushing    PullStep = "pushing"
)

// UnderWay reports whether it has begun and not ended.
func (p Pulling) UnderWay() bool { return p.Step != "" }

// PullRequest is a pull request as commands print it. Scripts depend on these names.
type PullRequest struct {
	URL    string `json:"url"`
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Existed is set if it was open already, so that the push was all.
	Existed bool `json:"existed"`
}

func (c OpenPull) apply(tx *tx) error {
	if c.Item != 0 {
		it, err := tx.item(c.Item)
		if err != nil {
			return err
		}
		return c.begin(tx, &it.Pulling, tx.state.MayPullItem(it))
	}
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	return c.begin(tx, &v.Pulling, tx.state.MayPullView(v))
}

func (c OpenPull) begin(tx *tx, p *Pulling, refusal error) error {
	if p.UnderWay() && p.Base == c.Base {
		return nil
	}
	if err := cmp.Or(c.check(), refusal); err != nil {
		return err
	}
	tx.log(Event{})
	*p = Pulling{Step: PullCommitting, Epoch: p.Epoch + 1, Base: c.Base, Environment: c.Environment, Choice: c.PullChoice}
	return nil
}

// MayPullView refuses unless a view has a branch to itself, at which nothing is writing.
func (s *State) MayPullView(v *View) error {
	if it := s.ItemAround(v); it != nil {
		return Refuse(Invalid, "%s works on %s's branch; open the pull request of that WorkItem", v.Name, it.ID)
	}
	return s.Undisturbed(v)
}

// MayPullItem is [State.MayPullView] for an item.
func (s *State) MayPullItem(it *Item) error {
	if !it.Place.Isolated() {
		return Refuse(Invalid, "%s is not in a git repository, so there is no branch to push", it.ID)
	}
	return cmp.Or(s.checkUnstacked(it), s.ItemUndisturbed(it))
}

// beingPushed reports whether a pull request is being opened from the files that
// a view works on. No turn may begin there meanwhile.
func (s *State) beingPushed(v *View) bool {
	for _, owner := range s.views {
		if owner.Pulling.UnderWay() && sharesFiles(v, owner, s.topOf(owner)) {
			return true
		}
	}
	for _, it := range s.items {
		if it.Pulling.UnderWay() && !v.Program.Plain() && under(v.Dir, it.Place.Worktree) {
			return true
		}
	}
	return false
}

// job is the next step. Checked is the commit that the body tells of, if it tells of checks.
func (p Pulling) job(key JobKey, place Place, last Pull, propose func(PullSource) PullText, checked string) Job {
	text := p.Choice.over(propose(p.Source))
	var task Task = CommitForPull{Place: place, Base: p.Base, Message: Plain(text.Title), Merged: last.mergedHead()}
	if p.Step == PullPushing {
		task = PushAndOpen{Place: place, Request: p.Request, Commit: p.Commit, Title: text.Title, Body: pullBodyAt(p.Commit, checked, text.Body), Draft: p.Choice.Draft}
	}
	key.Kind, key.Epoch = task.Kind(), p.Epoch
	return Job{Key: key, Task: task, Environment: p.Environment}
}

// advancePull takes in the result of a [Pulling.job]. The person can type into a
// session at any time, so the rule is applied once more before the push: turn
// is the refusal of one that has begun meanwhile.
func (tx *tx) advancePull(p *Pulling, pull *Pull, reference *string, result JobResult, turn error) {
	ended := Pulling{Epoch: p.Epoch}
	switch {
	case result.Fault != "":
		ended.Failure = Refusal{Code: result.Refused, Message: result.Fault}
	case p.Step == PullCommitting && turn != nil:
		ended.Failure = Refusal{Code: Busy, Message: "nothing was pushed: " + turn.Error()}
	case p.Step == PullCommitting:
		p.Step, p.Commit, p.Request, p.Source = PullPushing, result.Commit, result.Pull, result.Source
		return
	default:
		ended.Request, *reference = result.Pull, Summarize(result.Pull.URL)
		pull.pushedTo(*reference, p.Commit, p.Automatic, tx.Now)
		tx.log(Event{Kind: RecordPull{}.Kind(), Detail: *reference})
	}
	if ended.Failure.Message != "" {
		tx.log(Event{Kind: "pull_failed", Detail: Summarize(ended.Failure.Message)})
	}
	if !p.Automatic {
		tx.start(ForgetEnvironment{Name: p.Environment})
	}
	*p = ended
}

func (tx *tx) advanceViewPull(v *View, result JobResult) {
	tx.advancePull(&v.Pulling, &v.Pull, &v.Reference, result, tx.state.checkNoTurn(v))
	for _, other := range tx.state.sharingFiles(v) {
		tx.open(other.ID) // its follow-ups may have been waiting
	}
}

// releaseGuests lets go the follow-ups that may have waited for an item's push. It returns the refusal of a turn that has begun.
func (tx *tx) releaseGuests(it *Item) (turn error) {
	for _, v := range tx.state.Views() {
		if !v.Program.Plain() && under(v.Dir, it.Place.Worktree) {
			turn = cmp.Or(turn, tx.state.checkNotBusy(v))
			tx.open(v.ID)
		}
	}
	return turn
}

func (tx *tx) advanceItemPull(it *Item, result JobResult) {
	turn := tx.releaseGuests(it)
	automatic, look := it.Pulling.Automatic, it.Pull.Look
	if it.Pulling.Step == PullCommitting && !tx.squashed(it, result) {
		it.Pulling = Pulling{Epoch: it.Pulling.Epoch}
		return
	}
	tx.advancePull(&it.Pulling, &it.Pull, &it.Reference, result, turn)
	if result.SetBack != "" && it.Phase.Active() {
		tx.askAboutSetBack(it, result)
	} else if automatic && !it.Pulling.UnderWay() && it.Pull.Look == look && tx.state.busyGuest(it) == nil {
		tx.pullFault(it, cmp.Or(it.Pulling.Failure.Message, it.Reference+" is not the address of a pull request"))
	}
}
