package agent

import (
	"strings"

	"muster/board"
)

// failureKinds is tried in order, because a message often fits several: a usage
// limit comes as a 429 and offers credits, and a full context mentions a limit.
// The agents' own wordings are in testdata/provider_errors.txt.
var failureKinds = []struct {
	kind    board.FailureKind
	pattern pattern
}{
	// A rate of tokens is not a length.
	{board.FailureTransient, anyOf(`too many tokens,? please wait`)},
	{board.FailureLimit, anyOf(`too many tokens per day`)},
	{board.FailureContext, anyOf(
		`context[ _-]?(length|window|limit|size)`, `(prompt|input|conversation) (is )?too long`, `too many tokens`,
		`token count .*exceeds`, `maximum (context|number of tokens|prompt length|allowed input length)`, `model token limit`,
		`reduce the length of the messages`, `request[ _]too[ _]large`, httpStatus("413"))},
	{board.FailurePolicy, anyOf(
		`(usage|content|safety)[ _](polic|filter)`, `policy[ _]violation`, `flagged (as|by|for)`, `prohibited[ _]content`,
		`due to (safety|recitation) settings`)},

	// These pass, although they have the words of a kind below.
	{board.FailureTransient, anyOf(
		`not your usage limit`, `usually transient`, `current quota.*retry in \d`, `spend limit unavailable`)},
	{board.FailureLimit, anyOf(`out of extra usage.*resets`)},

	{board.FailureCredit, anyOf(
		`credit balance`, `out of (usage )?credits?\b`, `(no|requires more) credits`, `out of (extra )?usage`, `(requires|needs) usage credits`, `add funds`,
		`spend(ing)?[ _](cap|limit)`, `org.{1,3}s monthly usage limit`, `insufficient[ _](\w+_)?(quota|balance|credits|funds)`,
		`check your plan and billing`, `credits? (\w+ ){0,2}(depleted|exhausted|used up|(run|ran) out)`, `out of budget`, `budget (has been )?exceeded`, `upgrade to plus: `,
		`billing_error`, `payment required`, httpStatus("402"))},
	{board.FailureLimit, anyOf(
		`usage[ _]?limit`, `(hour|daily|weekly|monthly|session) (limit|quota|allowance)`, `(hit|reached) your .{0,20}limit`,
		`limit (will )?resets?\b`, `exhausted your .{0,20}(quota|capacity)`, `free usage exceeded`, `allowance reached`)},
	{board.FailureAuth, anyOf(
		httpStatus("40[13]"), `unauthori[sz]ed`, `unauthenticated`, `failed to authenticate`, `(invalid|incorrect)[ _]api[ _-]?key`,
		`api[ _-]?key[ _](is )?(not valid|invalid)`, `not logged in`, `/login`, `(log|sign) ?in again`, `token .{0,30}(expired|revoked)`)},
	// A rate limit may name the key, and the service that is down may be the one for logins.
	{board.FailureTransient, anyOf(httpStatus(`429|50[234]`), `rate[ _-]?limit`, `too many requests`)},
	{board.FailureAuth, anyOf(`authentication`, `api[ _-]?key`)},
	{board.FailureTransient, anyOf(
		// The provider is busy, or has a fault.
		httpStatus(`408|5\d\d`), `throttl`, `rate increased too quickly`, `overloaded`,
		`high (demand|load)`, `(at|no|over) capacity`, `capacity[ _](exceeded|exhausted)`, `server_busy|currently busy`, `unavailable`,
		`(server|internal)[ _]error`, `"type": ?"api_error"`, `provider returned (an )?error`, `bad gateway`, `resource[ _]?exhausted`,
		// The answer was cut off.
		`went to sleep`, `response (stopped arriving|stalled|never arrived|stream was malformed)`, `stopped responding`,
		`stream (disconnected|ended|closed|failed|was interrupted)`, `while reading the server response`, `other side closed`,
		`^terminated$`, `empty response`,
		// The network.
		`timed? ?out`, `connection`, `network`, `fetch failed`, `socket`, `unable to connect`, `error sending request`,
		`\bE(CONN[A-Z]+|TIMEDOUT|NOTFOUND|AI_AGAIN|PIPE)\b`)},
	{board.FailureCredit, anyOf(`billing`)}, // which many a rate limit mentions too
}

func anyOf(wordings ...string) pattern { return newPattern(strings.Join(wordings, "|")) }

// httpStatus matches the codes as numbers of their own, not as part of an id,
// a port or a quantity.
func httpStatus(codes string) string {
	return `(?:^|[\s(\[]|"(?:code|status)":)(?:` + codes + `)(?:$|[\s)\]}:;]|[.,](?:\D|$))`
}
