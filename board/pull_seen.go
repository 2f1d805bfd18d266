package board

import (
	"cmp"
	"slices"
)

// Watch is an open pull request, about which GitHub is to be asked.
type Watch struct {
	View ViewID
	Item ItemID
	URL  string
	// Look changes when it is to be asked about at once.
	Look int
	// Comments is set if those are wanted too.
	Comments    bool
	Environment string
}

// Watch returns the view's, if it has one.
func (v *View) Watch() (Watch, bool) {
	return Watch{View: v.ID, URL: v.Pull.URL, Look: v.Pull.Look, Environment: v.Environment}, v.Pull.followed() && !v.Archived
}

// Watch returns the item's, if it has one.
func (it *Item) Watch() (Watch, bool) {
	w := Watch{Item: it.ID, URL: it.Pull.URL, Look: it.Pull.Look, Comments: it.SeesThrough(), Environment: it.Environment}
	return w, it.Pull.followed() && !it.Phase.Over()
}

// Sighting is GitHub's answer about one pull request, or else its Trouble.
type Sighting struct {
	Trouble          PullTrouble
	State            PullState
	Review           PullReview
	Draft, Conflicts bool
	// Queued is set while it is in the merge queue, and WillMerge while GitHub is to merge or queue it as soon as it may.
	Queued, WillMerge bool
	// Dequeued is GitHub's word for why the last of those ended, if it has one.
	Dequeued string
	Facts    PullFacts
	Checks   []RemoteCheck
	// Comments are those that ask for an answer and have none.
	Comments []HeardComment
}

// PullSeen gives the answer to a [Watch].
type PullSeen struct {
	Watch    Watch
	Sighting Sighting
}

func (PullSeen) Kind() Kind { return "pull_seen" }

func (c PullSeen) apply(tx *tx) error {
	if c.Watch.View != 0 {
		v, err := tx.view(c.Watch.View)
		if err == nil && c.answers(v.Pull) {
			c.update(tx, &v.Pull)
			tx.followViewPull(v)
		}
		return err
	}
	it, err := tx.item(c.Watch.Item)
	if err != nil || !c.answers(it.Pull) || it.Phase.Over() {
		return err
	}
	before := it.Pull.PullStatus
	if c.update(tx, &it.Pull); !it.Pull.current() {
		return nil
	}
	if it.Phase == PhaseAccepted && it.LandsByPull() && it.Pull.PullStatus != before {
		if it.Question = ""; it.AutoMerge { // a refusal of its merge was about the request as it stood then
			it.queueMerge()
		}
	}
	if it.Pull.Dropped != "" && it.Pull.MergeAsked {
		tx.refuseMerge(it, it.Pull.droppedText())
	}
	if c.Watch.Comments {
		it.Pull.hear(c.Sighting.Comments, tx.Policy.Trusted)
	}
	if it.Pull.State == PullMerged {
		tx.beginErrand(it, ErrandFetchMerge)
	}
	return nil
}

// answers reports whether it is the answer to the question as it now stands.
func (c PullSeen) answers(p Pull) bool {
	return p.followed() && p.URL == c.Watch.URL && p.Look == c.Watch.Look
}

func (c PullSeen) update(tx *tx, p *Pull) {
	seen, before := c.Sighting, p.Summary()
	p.Looked, p.Trouble = p.Look, seen.Trouble
	p.Trouble.Message = Summarize(Redact(p.Trouble.Message))
	if seen.Trouble.Kind == "" {
		p.State, p.Review, p.Draft, p.Conflicts, p.Facts = seen.State, seen.Review, seen.Draft, seen.Conflicts, seen.Facts
		p.Checks, p.Facts.Failed = judgeChecks(seen.Checks)
		p.HadChecks = p.HadChecks || seen.Facts.BaseChecked || len(seen.Checks) > 0
		p.Excused = p.Excused && p.State == PullClosed
		p.followQueue(seen)
		if p.Checks == ChecksNone && tx.Now.Sub(p.PushedAt).Abs() >= tx.Policy.ChecksPatience {
			p.Checks = ChecksMissing
		}
	}
	if now := p.Summary(); now != before {
		tx.log(Event{Detail: Summarize(p.Short() + " " + now)})
	}
}

// judgeChecks gives the word for them all, and those that have failed or were cancelled, if that is the word.
func judgeChecks(checks []RemoteCheck) (PullChecks, []RemoteCheck) {
	for _, word := range []PullChecks{ChecksFailed, ChecksPending, ChecksCancelled, ChecksPassed} {
		such := slices.DeleteFunc(slices.Clone(checks), func(c RemoteCheck) bool { return c.Result != word })
		switch {
		case len(such) == 0:
		case word == ChecksPending || word == ChecksPassed:
			return word, nil
		default:
			slices.SortStableFunc(such, func(a, b RemoteCheck) int { return cmp.Compare(a.Name, b.Name) })
			such = such[:min(len(such), MaxFailedJobs)]
			for i, c := range such {
				such[i].Name, such[i].URL, such[i].Output = Summarize(c.Name), Plain(c.URL), clip(Redact(Printable(c.Output)), MaxJobLogBytes)
			}
			return word, such
		}
	}
	return ChecksNone, nil
}
