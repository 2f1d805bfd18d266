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
	switch stated := statedTime(message, now); {
	case failure.Kind != board.FailureTransient && failure.Kind != board.FailureLimit:
	case stated.After(now):
		failure.Until = stated
	case !stated.IsZero() && failure.Kind == board.FailureLimit:
		failure.Until = now.Add(imminentWait)
	}
	failure.Message = oneLine(board.Redact(message), maxFailureRunes)
	return failure
}

// classifyLogin is classify for an error that the agent itself puts down to the
// login. One about credits is no fault of that.
func classifyLogin(message string) board.Failure {
	failure := classify(message)
	if failure.Kind != board.FailureCredit {
		failure.Kind, failure.Until = board.FailureAuth, time.Time{}
	}
	return failure
}
