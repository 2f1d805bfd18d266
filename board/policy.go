package board

import "time"

// Policy holds the settings that rules depend on.
type Policy struct {
	// OfferTimeout is how long a host may leave an offer unanswered before it
	// is asked what became of it.
	OfferTimeout time.Duration
	// DraftPatience is how long an unattended draft may hold a message before
	// the view needs the person.
	DraftPatience time.Duration
	// RestartBackoff is the wait before the first automatic resume. It doubles.
	RestartBackoff time.Duration
	// RetryBackoff is the wait after a transient provider error. It doubles.
	RetryBackoff time.Duration
	// LimitRetry is the wait between tries at a usage limit with no stated end.
	LimitRetry time.Duration
	// ParkAfter is how long a session may be idle; zero is for ever.
	ParkAfter time.Duration
	// MaxIdleSessions parks the longest idle beyond this many; zero is no cap.
	MaxIdleSessions int
	// PauseOnQuestion pauses the queue when a reply ends in a question.
	PauseOnQuestion bool

	// MaxRuns bounds the Runs that work at once, and MaxRunsOf those of one agent.
	MaxRuns   int
	MaxRunsOf map[string]int
	// MaxRevisions bounds an item's revisions in one workflow, and RunBudget
	// its Runs between two approvals.
	MaxRevisions int
	RunBudget    int
	// Promote lets work that does not converge move to the next workflow.
	Promote bool
	// Landing is how an item's commits reach the base.
	Landing Landing
	// Permissions are those of the items that are approved from now on.
	Permissions Permissions

	// ChecksPatience is how long after a push a pull request's checks may take to appear.
	ChecksPatience time.Duration
	// Trusted are the logins whose comments count although they have no write access.
	Trusted []string
}

// DefaultPolicy is the policy of an empty configuration.
func DefaultPolicy() Policy {
	return Policy{
		OfferTimeout:   10 * time.Second,
		DraftPatience:  2 * time.Minute,
		RestartBackoff: time.Second,
		RetryBackoff:   10 * time.Second,
		LimitRetry:     30 * time.Minute,
		ParkAfter:      2 * time.Hour,
		MaxRuns:        4,
		MaxRevisions:   3,
		RunBudget:      40,
		Promote:        true,
		Landing:        LandSquash,
		Permissions:    PermitContained,
		ChecksPatience: 5 * time.Minute,
	}
}

// backoff is the wait before try n, counted from 1.
func backoff(first time.Duration, n int) time.Duration {
	return first << max(n-1, 0)
}
