package board

import "cmp"

// Issue is the entry in a tracker that an item was imported from.
type Issue struct {
	Tracker Tracker `json:"tracker"`
	// Key is the tracker's own name for it. GitHub's is owner/repository#number.
	Key string `json:"key"`
	URL string `json:"url,omitempty"`
	// Closing is set once muster is to close it, and Problem says why that failed.
	Closing Closing `json:"closing,omitempty"`
	Problem string  `json:"problem,omitempty"`
}

// Tracker is where issues are kept.
type Tracker string

const (
	TrackerGitHub Tracker = "github"
	TrackerBeads  Tracker = "beads"
	// TrackerOther is any whose issues came as JSON lines.
	TrackerOther Tracker = "other"
)

// Closing is how far muster has got with closing an issue.
type Closing string

const (
	ClosingDue    Closing = "due"
	ClosingDone   Closing = "done"
	ClosingFailed Closing = "failed"
)

// CloseIssue is the task that closes an issue in a directory's beads, unless it is closed. It yields nothing.
type CloseIssue struct{ Dir, Key, Reason string }

func (CloseIssue) Kind() Kind { return "close_issue" }

// ClosesIssue reports whether an item has its issue still to close. Until then it
// keeps its environment, and is not of the past.
func (it *Item) ClosesIssue() bool { return it.Issue.Closing == ClosingDue }

// closeIssue is for beads alone: GitHub's issues are closed by their pull requests.
func (it *Item) closeIssue() {
	if it.Phase == PhaseDone && it.Issue.Tracker == TrackerBeads && it.Issue.Closing != ClosingDone {
		it.Issue.Closing, it.Issue.Problem = ClosingDue, ""
	}
}

func (it *Item) closeIssueTask() CloseIssue {
	reason := "Done in muster as " + it.ID.String()
	if it.Merging.Step == MergeLanded && it.Place.Isolated() {
		reason += ", and merged into " + it.Place.Base
	}
	return CloseIssue{Dir: it.Place.Dir, Key: it.Issue.Key, Reason: reason}
}

func (tx *tx) issueClosed(it *Item, result JobResult) {
	it.Issue.Closing, it.Issue.Problem = ClosingDone, Summarize(result.Fault)
	if result.Fault != "" {
		it.Issue.Closing = ClosingFailed
	}
	if it.Archived {
		tx.setResources(it, RunResources{})
	}
}

// note says what has become of an issue that muster was to close, if anything.
func (i Issue) note() string {
	switch i.Closing {
	case ClosingDone:
		return "closed " + i.Key
	case ClosingFailed:
		return i.Key + " is still open: " + i.Problem
	case ClosingDue:
	}
	return ""
}

// String names the issue for a person.
func (i Issue) String() string { return cmp.Or(i.URL, i.Key) }
