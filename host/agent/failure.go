package agent

import (
	"strings"
	"time"

	"muster/board"
)

// maxFailureRunes bounds the message of a failure, and maxClassifiedBytes how
// much of an error is read to classify it.
const (
	maxFailureRunes    = 400
	maxClassifiedBytes = 8 << 10
)

// failureKinds is tried in order, because a message often fits several: a usage
// limit comes as a 429, and a full context mentions a limit.
var failureKinds = []struct {
	kind    board.FailureKind
	pattern pattern
}{
	{board.FailureContext, newPattern(`context[ _-](length|window|limit)|(prompt|input|conversation) (is )?too long|too many tokens|` +
		`token count .*exceeds|maximum (context|number of tokens)|request[ _]too[ _]large|` + httpStatus("413"))},
	{board.FailurePolicy, newPattern(`(usage|content|safety)[ _](polic|filter)|policy[ _]violation|flagged (as|by|for)|prohibited[ _]content`)},
	{board.FailureTransient, newPattern(`not your usage limit`)},
	{board.FailureLimit, newPattern(`usage[ _]limit|(hour|daily|weekly|monthly|session) (limit|quota)|(hit|reached) your .{0,20}limit|` +
		`out of extra usage|limit (will )?resets?\b|exhausted your .{0,20}(quota|capacity)`)},
	{board.FailureAuth, newPattern(httpStatus("40[123]") + `|unauthori[sz]ed|unauthenticated|authentication|api[ _-]?key|not logged in|` +
		`/login|(log|sign) ?in again|token .{0,30}(expired|revoked)|credit balance|insufficient[ _]quota|billing`)},
	{board.FailureTransient, newPattern(httpStatus(`408|429|5\d\d`) + `|rate[ _-]?limit|too many requests|overloaded|high demand|` +
		`server[ _]error|unavailable|bad gateway|resource[ _]exhausted|timed? ?out|connection|network|fetch failed|socket|` +
		`stream (disconnected|ended|closed)|unable to connect|\bE(CONN[A-Z]+|TIMEDOUT|NOTFOUND|AI_AGAIN|PIPE)\b`)},
}

// httpStatus matches the codes as numbers of their own, not as part of an id,
// a port or a quantity.
func httpStatus(codes string) string {
	return `(?:^|[\s(\[]|"(?:code|status)":)(?:` + codes + `)(?:$|[\s)\]}:;]|[.,](?:\D|$))`
}

// classify makes a failure of a provider's error message, with secrets removed.
func classify(message string) board.Failure { return classifyAt(message, time.Now()) }

func classifyAt(message string, now time.Time) board.Failure {
	message = strings.ToValidUTF8(message[:min(len(message), maxClassifiedBytes)], "")
	message = oneLine(message, maxClassifiedBytes)
	failure := board.Failure{Kind: board.FailureOther}
	for _, k := range failureKinds {
		if k.pattern().MatchString(message) {
			failure.Kind = k.kind
			break
		}
	}
	if failure.Kind == board.FailureTransient || failure.Kind == board.FailureLimit {
		failure.Until = statedTime(message, now)
	}
	failure.Message = oneLine(board.Redact(message), maxFailureRunes)
	return failure
}
