package board

// Limits on what a person or an agent can ask for. Past one, the command is
// refused with too_large.
const (
	MaxMessageBytes = 1 << 20 // one message
	MaxQueueLength  = 1000    // unfinished messages of one view
	MaxQueueBytes   = 16 << 20
	MaxSessions     = 500 // live at once
	MaxNameLength   = 80  // characters
	MaxKeyBytes     = 200 // a message's idempotency key, or a command's id
	MaxCols         = 1000
	MaxRows         = 500
)

// Limits on what is kept. Past one, the oldest part is forgotten.
const (
	KeptMessages     = 1000 // finished messages of one view, and with them their keys
	KeptMessageBytes = 8 << 20
	KeptResults      = 20_000 // results of commands, by id
	KeptEvents       = 200_000
	MaxReplyBytes    = 64 << 10 // of an agent's last reply; its end is kept
	MaxSummaryLength = 200      // characters
)

// Limits on what muster tries by itself before it asks the person.
const (
	MaxRestarts   = 3   // resumes in a row of a session that keeps dying
	MaxRetries    = 3   // "continue" messages after transient provider errors
	MaxLimitWaits = 400 // tries while a usage limit lasts: over a week of half hours
)
