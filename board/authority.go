package board

import (
	"slices"
	"sync"
)

// grant is one row of the table of authority.
type grant struct {
	command Command
	to      []Source
	fence   fence
	// limit, if set, narrows what an agent may give the command on.
	limit func(subject) error
	// contained opens it to a contained Run, which can give no other.
	contained bool
	// act ends the sentence "only the person can".
	act string
}

// fence says whom a verdict on a command's subject stops. The zero value stops nobody.
type fence int

const (
	// fencedOthers leaves it to the command's own rule what the person may still do.
	fencedOthers fence = iota + 1
	fencedAll
)

var (
	person        = []Source{SourceUser}
	personOrAgent = []Source{SourceUser, SourceAgent}
	musterItself  = []Source{SourceSystem}
)

// authority says who may give each command, on what, and whether a verdict stops it. What it
// does not grant is refused. No command's own rule asks whether its source may give it.
var authority = []grant{
	// Views.
	{command: Create{}, to: personOrAgent},
	{command: Rename{}, to: personOrAgent, fence: fencedOthers},
	{command: Pin{}, to: personOrAgent, fence: fencedOthers},
	{command: Unpin{}, to: personOrAgent, fence: fencedOthers},
	{command: Seen{}, to: personOrAgent},
	{command: Archive{}, to: personOrAgent, fence: fencedOthers},
	{command: Unarchive{}, to: personOrAgent, fence: fencedOthers},
	{command: AskApproach{}, to: personOrAgent, fence: fencedOthers},
	{command: ApproveApproach{}, to: person, fence: fencedOthers, act: "approve a plan"},
	{command: Done{}, to: person, fence: fencedOthers, act: "give a verdict"},
	{command: Hold{}, to: person, fence: fencedOthers, act: "give a verdict"},
	{command: Reopen{}, to: person, fence: fencedOthers, act: "lift a verdict"},
	{command: MergeView{}, to: person, fence: fencedOthers, act: "merge"},
	{command: Update{}, to: person, fence: fencedOthers, act: "bring in a base"},
	{command: OpenPull{}, to: person, fence: fencedOthers, act: "open a pull request"},
	{command: RecordPull{}, to: person, fence: fencedOthers, act: "open a pull request"},

	// Their sessions.
	{command: Stop{}, to: personOrAgent, fence: fencedOthers},
	{command: Resume{}, to: personOrAgent, fence: fencedOthers, limit: noCommandAgain},
	{command: Interrupt{}, to: personOrAgent, fence: fencedOthers, limit: noDialog},
	{command: PressKeys{}, to: personOrAgent, fence: fencedOthers},
	{command: Attach{}, to: person, act: "attach to a session"},
	{command: AnswerDialog{}, to: person, act: "answer a dialog"},
	{command: OpenSidecar{}, to: person, act: "open a row's shell, or run its project"},
	{command: StopAll{}, to: person, act: "stop every session"},

	// Their messages.
	{command: Send{}, to: personOrAgent, fence: fencedOthers},
	{command: Edit{}, to: personOrAgent, fence: fencedOthers, limit: agentsMessage},
	{command: Move{}, to: personOrAgent, fence: fencedOthers, limit: agentsMessage},
	{command: Drop{}, to: personOrAgent, fence: fencedOthers, limit: agentsMessage},
	{command: Resend{}, to: person, fence: fencedOthers, act: "resend a message"},
	{command: Release{}, to: person, fence: fencedOthers, act: "release a queue"},

	// WorkItems.
	{command: AddItem{}, to: personOrAgent},
	{command: Import{}, to: personOrAgent},
	{command: HandIn{}, to: personOrAgent, contained: true},
	{command: EditItem{}, to: person, fence: fencedAll, act: "change a WorkItem"},
	{command: Approve{}, to: person, fence: fencedAll, act: "approve work"},
	{command: Retry{}, to: person, fence: fencedAll, act: "retry an Action"},
	{command: Allow{}, to: person, fence: fencedAll, act: "allow what was denied"},
	{command: Note{}, to: person, fence: fencedAll, act: "add a note to an Action"},
	{command: Say{}, to: person, fence: fencedAll, act: "talk to a lead"},
	{command: SendBack{}, to: person, fence: fencedAll, act: "send work back"},
	{command: Overrule{}, to: person, fence: fencedAll, act: "overrule checks or a review"},
	{command: Merge{}, to: person, fence: fencedOthers, act: "merge"},
	{command: Cancel{}, to: person, fence: fencedOthers, act: "give a verdict"},
	{command: Complete{}, to: person, fence: fencedOthers, act: "give a verdict"},
	{command: ArchiveItem{}, to: person, fence: fencedOthers, act: "archive work"},
	{command: UnarchiveItem{}, to: person, fence: fencedOthers, act: "bring work back"},
	{command: Relocate{}, to: person, act: "say that a repository has moved"},
	{command: PauseWork{}, to: person, act: "pause work"},
	{command: ResumeWork{}, to: person, act: "resume work"},
	{command: AcceptRepoConfig{}, to: person, act: "accept a repository's commands"},

	{command: MarkRead{}, to: person, act: "mark changes as read"},

	// The archive.
	{command: Prune{}, to: person, act: "prune the archive"},

	// What has happened is recorded under a verdict too, and then starts nothing.
	{command: Observe{}, to: musterItself},
	{command: Connected{}, to: musterItself},
	{command: HostGone{}, to: musterItself},
	{command: Swept{}, to: musterItself},
	{command: Count{}, to: musterItself},
	{command: Measured{}, to: musterItself},
	{command: Probed{}, to: musterItself},
	{command: Recover{}, to: musterItself},
	{command: Tick{}, to: musterItself},
	{command: JobFinished{}, to: musterItself},
	{command: PullSeen{}, to: musterItself},
	{command: ReportRefused{}, to: musterItself},
	{command: Restaff{}, to: musterItself},
	{command: Reconsider{}, to: musterItself},
}

func noCommandAgain(s subject) error {
	if s.view.Program.Plain() && !s.view.Session.Running() {
		return Refuse(Forbidden, "only the person can run %s's command again", s.view.Name)
	}
	return nil
}

func noDialog(s subject) error {
	if s.view.Session.HasDialog() {
		return Refuse(Forbidden, "%s has a dialog open, which only the person can answer", s.view.Name)
	}
	return nil
}

// agentsMessage lets one that is past changing through, to be refused as that.
func agentsMessage(s subject) error {
	if m := s.message; !m.InFlight() && !m.Finished && (m.Author != SourceAgent || m.Stage == Unknown) {
		return Refuse(Forbidden, "only the person can change %s", m.ID)
	}
	return nil
}

var grants = sync.OnceValue(func() map[Kind]grant {
	byKind := make(map[Kind]grant, len(authority))
	for _, g := range authority {
		byKind[g.command.Kind()] = g
	}
	return byKind
})

// ContainedMay reports whether a contained Run may give a command.
func ContainedMay(kind Kind) bool { return grants()[kind].contained }

// ErrContained refuses a contained Run all else.
var ErrContained = &Refusal{Code: Forbidden, Message: `a contained Run can only read and report; if the work needs more, report "blocked"`}

// subject is what a command is about: a view, perhaps with one of its messages, an item, or nothing.
type subject struct {
	view    *View
	message *Message
	item    *Item
}

// authorize applies the command's row. A verdict comes first, because it says more.
func (tx *tx) authorize(s subject) error {
	g := grants()[tx.Command.Kind()]
	fenced := g.fence == fencedAll || g.fence == fencedOthers && tx.Source != SourceUser
	switch {
	case fenced && s.view != nil && s.view.Verdict != "":
		return Refuse(ManualFence, "%s was marked %s; only the person can reopen it", s.view.Name, s.view.Verdict)
	case fenced && s.item != nil && s.item.Phase.Over():
		return s.item.notOver()
	case !slices.Contains(g.to, tx.Source) && g.act != "":
		return Refuse(Forbidden, "only the person can %s, and not from inside an agent's session", g.act)
	case !slices.Contains(g.to, tx.Source):
		return Refuse(Forbidden, "%q is not a command that the %s can give", tx.Command.Kind(), tx.Source)
	case tx.Source == SourceAgent && g.limit != nil && s != (subject{}):
		return g.limit(s)
	}
	return nil
}
