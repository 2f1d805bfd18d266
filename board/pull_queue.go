package board

import (
	"cmp"
	"strings"
)

// followQueue notices a request that GitHub had taken the order to merge, and now neither has merged nor means to.
// That takes two answers in a row, for a request also leaves the queue a moment before it is merged.
func (p *Pull) followQueue(seen Sighting) {
	p.Queued = seen.Queued && p.State == PullOpen
	switch {
	case p.Queued || seen.WillMerge || p.State != PullOpen:
		p.MergeSent = p.MergeSent || p.Dropped != "" && p.State == PullOpen // somebody has put it back
		p.Leaving, p.Dropped = false, ""
	case p.MergeSent && p.Leaving:
		reason := strings.ToLower(strings.ReplaceAll(Summarize(seen.Dequeued), "_", " "))
		p.Leaving, p.MergeSent, p.Dropped = false, false, cmp.Or(reason, "no reason was given")
	default:
		p.Leaving = p.MergeSent
	}
}

func (p PullStatus) droppedText() string { return "the merge queue dropped it (" + p.Dropped + ")" }

// askMerge is the person's word to merge it, also after the queue has dropped it. It has the request looked at afresh.
func (p *Pull) askMerge() { p.Look, p.MergeSent, p.Dropped = p.Look+1, false, "" }
