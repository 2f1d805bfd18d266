package board

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// Pull is the pull request of a view or an item. pull_seen.go takes in what GitHub
// says of it, and pull_flow.go decides what an item does about that.
type Pull struct {
	PullStatus
	// Pushed is the last commit that muster has put on its branch.
	Pushed   string    `json:"pushed,omitempty"`
	PushedAt time.Time `json:"pushed_at,omitzero"`
	// Look rises whenever what was seen may be out of date, and Looked is the last that GitHub has answered.
	Look   int `json:"look,omitempty"`
	Looked int `json:"looked,omitempty"`
	// Facts are the rest of that answer.
	Facts PullFacts `json:"facts,omitzero"`
	// HadChecks is set once its base or any commit of it has had one.
	HadChecks bool `json:"had_checks,omitempty"`

	// MergeSent is set once GitHub has taken the order to merge it.
	MergeSent bool `json:"merge_sent,omitempty"`
	// Leaving is set if its last answer since then had the request open, and not about to be merged.
	Leaving bool `json:"leaving,omitempty"`

	// Errand is what muster is doing about the request.
	Errand Errand `json:"errand,omitempty"`

	// The rest is an item's. Epoch is that of the errand's claim.
	Epoch int `json:"epoch,omitempty"`
	// Faults counts the errands and pushes that have failed in a row.
	Faults int `json:"faults,omitempty"`
	// CaughtUp identifies the remote's branches as they were when the item last took them in.
	CaughtUp string        `json:"caught_up,omitempty"`
	Comments []PullComment `json:"comments,omitempty"`
	// Taken is somebody else's commit on its branch, if the item has taken one in since its last push.
	Taken string `json:"taken,omitempty"`
	// MergeAsked is set if the person has queued the merge by hand.
	MergeAsked bool `json:"merge_asked,omitempty"`
	// Excused is set on a closed one, if the person has said to go on.
	Excused bool `json:"excused,omitempty"`
	// CutOff is set if the item ended during a push, which may have opened a request.
	CutOff bool `json:"cut_off,omitempty"`
}

// PullStatus is a pull request as it was last seen. Scripts depend on these names.
type PullStatus struct {
	URL    string     `json:"url"`
	Number int        `json:"number"`
	State  PullState  `json:"state"`
	Checks PullChecks `json:"checks"`
	Review PullReview `json:"review"`

	Draft     bool `json:"draft,omitempty"`
	Conflicts bool `json:"conflicts,omitempty"`
	// Queued is set while it is in the merge queue. Dropped says why that has not merged it, as it was told to.
	Queued  bool   `json:"queued,omitempty"`
	Dropped string `json:"dropped,omitempty"`
	// LeftOpen is set if it is no longer watched, so that all else may be out of date. It is not stored: see [Item.ShownPull].
	LeftOpen bool `json:"left_open,omitempty"`
	// Unheard counts the comments that no agent is shown, because their authors are not trusted.
	Unheard int `json:"unheard,omitempty"`
	// Trouble is why GitHub could not be asked the last time.
	Trouble PullTrouble `json:"trouble,omitzero"`
}

// PullState says whether a pull request is still open.
type PullState string

const (
	PullOpen   PullState = "open"
	PullMerged PullState = "merged"
	PullClosed PullState = "closed"
)

// PullChecks is the one word for all the checks of a pull request's last commit.
type PullChecks string

const (
	ChecksNone      PullChecks = "none"    // so far
	ChecksMissing   PullChecks = "missing" // still none, after [Policy.ChecksPatience]
	ChecksPending   PullChecks = "pending"
	ChecksPassed    PullChecks = "passed"
	ChecksFailed    PullChecks = "failed"
	ChecksCancelled PullChecks = "cancelled" // neither passed nor failed
)

// PullReview is where people's review of a pull request stands.
type PullReview string

const (
	ReviewNone             PullReview = "none"
	ReviewRequired         PullReview = "required"
	ReviewApproved         PullReview = "approved"
	ReviewChangesRequested PullReview = "changes_requested"
)

// PullFacts is what only the rules need to know of a pull request.
type PullFacts struct {
	// Head and Base are the last commits of its two branches.
	Head string `json:"head,omitempty"`
	Base string `json:"base,omitempty"`
	// BaseChecked is set if that commit of the base has checks, so that the request may expect some.
	BaseChecked bool `json:"base_checked,omitempty"`
	// Merge is the commit that the base got.
	Merge string `json:"merge,omitempty"`
	// Blocked is set while the repository's rules forbid its merge, and Behind if they want it up to date.
	Blocked bool          `json:"blocked,omitempty"`
	Behind  bool          `json:"behind,omitempty"`
	Methods []MergeMethod `json:"methods,omitempty"`
	// Failed are the checks that have failed or, if none has, those that were cancelled.
	Failed []RemoteCheck `json:"failed,omitempty"`
}

// MergeMethod is a way in which GitHub merges, by the name of gh's flag.
type MergeMethod string

const (
	BySquash MergeMethod = "squash"
	ByMerge  MergeMethod = "merge"
	ByRebase MergeMethod = "rebase"
)

// RemoteCheck is a CI job or a commit status.
type RemoteCheck struct {
	Name   string     `json:"name"`
	Result PullChecks `json:"result"`
	URL    string     `json:"url,omitempty"`
	// Job is its id, if GitHub Actions has its log.
	Job int64 `json:"job,omitempty"`
	// Output is what it says of itself, or the useful part of that log.
	Output string `json:"output,omitempty"`
}

// PullTrouble is why GitHub has not answered. The zero value is none.
type PullTrouble struct {
	Kind    TroubleKind `json:"kind"`
	Message string      `json:"message,omitempty"`
	// Until is when a rate limit ends.
	Until time.Time `json:"until,omitzero"`
}

// TroubleKind says what a [PullTrouble] takes to end.
type TroubleKind string

const (
	TroubleLogin     TroubleKind = "login"
	TroubleRateLimit TroubleKind = "rate_limit"
	TroubleOther     TroubleKind = "other"
)

func (t PullTrouble) String() string {
	switch t.Kind {
	case TroubleLogin:
		return "gh is not logged in; run: gh auth login"
	case TroubleRateLimit:
		return "GitHub's rate limit lasts until " + t.Until.Local().Format("15:04")
	case TroubleOther:
		return "GitHub cannot be asked: " + t.Message
	}
	return ""
}

// Short is the request as a row names it: "#12".
func (p PullStatus) Short() string { return "#" + strconv.Itoa(p.Number) }

// Summary says where it stands, or is empty if there is none.
func (p PullStatus) Summary() string {
	if p.State != PullOpen {
		return string(p.State)
	}
	if p.LeftOpen {
		return "left open, and no longer watched"
	}
	checks := map[PullChecks]string{ChecksNone: "no checks yet", ChecksMissing: "no checks"}[p.Checks]
	if checks == "" {
		checks = "checks " + string(p.Checks)
	}
	parts := []string{string(p.State), checks}
	add := func(wanted bool, part string) {
		if wanted {
			parts = append(parts, part)
		}
	}
	add(p.Draft, "draft")
	add(p.Review == ReviewRequired, "review required")
	add(p.Review == ReviewApproved, "approved")
	add(p.Review == ReviewChangesRequested, "changes requested")
	add(p.Conflicts, "conflicts")
	add(p.Queued, "in the merge queue")
	add(p.Dropped != "", p.droppedText())
	add(p.Unheard > 0, "comments not passed on: "+strconv.Itoa(p.Unheard))
	add(p.Trouble.Kind != "", p.Trouble.String())
	return strings.Join(parts, ", ")
}

// current reports whether GitHub has answered since the last reason to ask.
func (p Pull) current() bool { return p.Looked == p.Look && p.Trouble.Kind == "" }

// followed reports whether GitHub is to be asked. A closed request gets one look when
// the person goes on, for it may have been reopened, and even merged.
func (p Pull) followed() bool {
	return p.State == PullOpen || p.State == PullClosed && p.Looked != p.Look
}

// mergedHead returns the last commit of a request that has been merged, or "".
func (p Pull) mergedHead() string {
	if p.State != PullMerged {
		return ""
	}
	return p.Facts.Head
}

// known is the last commit of its branch that the item has too. Whatever of that the branch loses, somebody has taken off.
func (p Pull) known() string { return cmp.Or(p.Taken, p.Pushed) }

// pushedTo notes a push. An address that has no number is not GitHub's, and is not followed.
func (p *Pull) pushedTo(url, commit string, automatic bool, now time.Time) {
	number, err := strconv.Atoi(referenceNumber().FindString(url))
	if err != nil {
		return
	}
	if p.URL != url {
		*p = Pull{PullStatus: PullStatus{URL: url, Number: number, Review: ReviewNone}, Look: p.Look, MergeAsked: p.MergeAsked}
	}
	if p.Pushed != commit {
		p.Pushed, p.PushedAt, p.Checks, p.Conflicts, p.MergeSent = commit, now, ChecksNone, false, false
		p.Queued, p.Dropped = false, ""
	}
	if p.State != PullMerged && (p.State != PullClosed || p.Excused || !automatic) {
		p.State = PullOpen
	}
	p.Excused, p.Faults, p.Taken, p.Look = false, 0, "", p.Look+1
}
