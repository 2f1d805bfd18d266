package board

import "time"

// Limits on what a person or an agent can ask for. Past one, the command is
// refused with too_large.
const (
	MaxMessageBytes   = 1 << 20 // one message
	MaxQueueLength    = 1000    // unfinished messages of one view
	MaxQueueBytes     = 16 << 20
	MaxQueueFileBytes = 200 << 20
	MaxSessions       = 500 // live at once
	MaxNameLength     = 80  // characters
	MaxKeyBytes       = 200 // a message's idempotency key, or a command's id
	MaxCols           = 1000
	MaxRows           = 500
)

// Limits on what is kept. Past one, the oldest part is forgotten.
const (
	KeptMessages     = 1000 // finished messages of one view, and with them their keys
	KeptMessageBytes = 8 << 20
	KeptFileBytes    = 500 << 20 // with those messages
	KeptResults      = 20_000    // results of commands, by id
	KeptEvents       = 200_000
	KeptMeterMarks   = 32       // transcripts of one view, subagents' included, whose tokens are being counted
	MaxReplyBytes    = 64 << 10 // of an agent's last reply; its end is kept
	MaxSummaryLength = 200      // characters
)

// Limits on a dialog. Past one, its text is cut and marked as partial, or the answer is refused.
const (
	MaxDialogBytes   = 64 << 10
	MaxDialogOptions = 32
	maxOptionLength  = 1000     // characters
	MaxAnswerBytes   = 16 << 10 // of the text that goes with an answer
)

// Limits on what muster tries by itself before it asks the person.
const (
	MaxRestarts   = 3   // resumes in a row of a session that keeps dying
	MaxRetries    = 3   // "continue" messages after transient provider errors
	MaxLimitWaits = 400 // tries while a usage limit lasts: over a week of half hours
)

// Limits on a WorkItem. Past one, the command or report is refused.
const (
	MaxTitleLength     = 200       // characters
	MaxContractBytes   = 256 << 10 // title, goal, criteria and checks together
	MaxCriteria        = 64
	MaxChecks          = 32 // and as many setup commands
	MaxAttachments     = 10
	MaxAttachmentBytes = 10 << 20
	MaxReportBytes     = 64 << 10
	MaxFindings        = 64 // in one report
	MaxPlanActions     = 16
	MaxActions         = 64 // that plans add in an item's life
	MaxGuided          = 8  // Actions in one decision
	MaxRemarkBytes     = 64 << 10
	MaxImport          = 500  // issues at once
	MaxURLBytes        = 2000 // of an issue
	MaxRemarks         = 1000 // in an item's conversation
)

// Limits on what a Run is told, and on what is kept of a command's output.
const (
	MaxBriefBytes       = 64 << 10
	MaxDiffBytes        = 64 << 10 // read for a brief; the reviewer has a file with all of it
	MaxCheckOutputBytes = 16 << 10 // its start and its end
	keptTyped           = 32       // prompts that the person typed into one Run
	keptTypedBytes      = 8 << 10  // of each; its start and its end
	maxShownAttempts    = 4        // failed attempts in one brief
	MaxLeftOut          = 1000     // files that a commit lacks, among which those that a check names are looked for
	MaxDenials          = 20       // recorded of one Run
	maxNamedFiles       = 20       // in one sentence
	keptFailures        = 64       // of an item's checks, by which a flaky one is known
)

// Limits on what muster tries for a WorkItem before it asks the person.
const (
	MaxAttempts       = 2 // Runs of one generation of an Action
	MaxReviewAttempts = 3
	MaxCorrections    = 2 // of one Run's report
	MaxRecoveries     = 2 // lead turns after failed Actions
	MaxMergeTries     = 5 // while the base keeps moving

	maxLeadCorrections = 1
)

// Limits on what an item takes from its pull request.
const (
	MaxPullComments = 32      // in one revision; the rest go into the next
	MaxCommentBytes = 4 << 10 // of a comment, and of a reply; its start and its end
	MaxFailedJobs   = 4       // in one revision
	MaxJobLogBytes  = 8 << 10 // of each
	MaxPullTries    = 3       // of a push, a fetch, a reply or a merge that fails
)

// Limits on the passing of work to a role's next agent.
const (
	MaxLimitPatience = 15 * time.Minute // a usage limit that is no longer is waited out
	MaxFailovers     = 100              // of an item, between two approvals
	keptLimitWaits   = 100              // of an item
	keptAccountBytes = 8 << 10          // of a reply that lacked its report; its end is kept
)
