package board

// ItemCause is why an item stands where it does, for programs. [ItemRow.Reason] says it for people.
type ItemCause string

// Why an item is escalated.
const (
	CauseActionAsks     ItemCause = "action_asks"
	CauseActionFailed   ItemCause = "action_failed"
	CauseLeadAsks       ItemCause = "lead_asks"
	CauseBudgetSpent    ItemCause = "budget_spent"
	CauseTokensSpent    ItemCause = "tokens_spent"
	CauseNotConverging  ItemCause = "not_converging"
	CauseBaseFails      ItemCause = "base_fails"
	CauseNothingChanged ItemCause = "nothing_changed"
	CauseMergeHeld      ItemCause = "merge_held"
	CauseMessageRefused ItemCause = "message_refused"
	CauseOnCancelled    ItemCause = "on_cancelled"
	CausePullClosed     ItemCause = "pull_closed"
	CausePullFailed     ItemCause = "pull_failed"
	CauseOther          ItemCause = "other" // it was escalated by a release that kept only the words
)

// Why else an item needs the person.
const (
	CauseReady          ItemCause = "ready" // to merge
	CauseMergeRefused   ItemCause = "merge_refused"
	CauseSession        ItemCause = "session" // one of its Runs does
	CauseAfterCancelled ItemCause = "after_cancelled"
	CauseNoAgent        ItemCause = "no_agent"
)

// Why an item, or a part of it, waits.
const (
	CauseUnapproved ItemCause = "draft"
	CausePaused     ItemCause = "paused"
	CauseAfter      ItemCause = "after"
	CauseOn         ItemCause = "on"
	CauseNoSlot     ItemCause = "no_slot"
	CauseUsageLimit ItemCause = "usage_limit"
	CauseDialog     ItemCause = "dialog" // another Run of its agent has one open
	CauseInUse      ItemCause = "in_use" // its directory or worktree, or its repository's base
)

// What an accepted item's pull request waits for. Its standing says whether that takes the person.
const (
	CausePullChecks ItemCause = "pull_checks"
	CausePullReview ItemCause = "pull_review"
	CausePullUnseen ItemCause = "pull_unseen" // GitHub does not answer
)

// wait is why nothing can be claimed. The zero value is no reason.
type wait struct {
	cause ItemCause
	text  string
}

var (
	whilePaused = wait{CausePaused, "work is paused"}
	forASlot    = wait{CauseNoSlot, "waiting for a free slot"}
)
