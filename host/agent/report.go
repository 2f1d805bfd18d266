package agent

import (
	"encoding/base64"
	"strings"

	"muster/board"
)

// StatusOSC is the number of the escape sequence that carries program status.
const StatusOSC = 7501

// Report is one OSC 7501 status report.
type Report struct {
	State ReportedState
	// Kind is what a blocked program waits for: permission, question or auth.
	Kind string
	// ID names a part of the program. The program as a whole has none.
	ID      string
	Message string
}

// ReportedState is the state field of a [Report].
type ReportedState string

const (
	ReportedIdle    ReportedState = "idle"
	ReportedWorking ReportedState = "working"
	ReportedBlocked ReportedState = "blocked"
	ReportedDone    ReportedState = "done"
	ReportedError   ReportedState = "error"
	ReportedClear   ReportedState = "clear"
)

// ParseReport reads the body of an OSC 7501 sequence, skipping what it does not know.
func ParseReport(body string) Report {
	var r Report
	for field := range strings.SplitSeq(body, ":") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "state":
			r.State = ReportedState(value)
		case "kind":
			r.Kind = value
		case "id":
			r.ID = value
		case "msg":
			if text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "=")); err == nil {
				r.Message = string(text)
			}
		}
	}
	return r
}

// state is the report's meaning by itself; ok is false if it has none.
func (r Report) state() (s State, ok bool) {
	s = State{Source: board.FromStatus, Detail: r.Message}
	switch r.State {
	case ReportedIdle:
		s.Phase = Ready
	case ReportedWorking:
		s.Phase = Working
	case ReportedDone:
		s.Phase = Done
	case ReportedError:
		s.Phase, s.Failure = Failed, classify(r.Message)
	case ReportedBlocked:
		switch r.Kind {
		case "auth":
			s.Phase, s.Failure = Failed, classifyLogin(r.Message)
		case "permission":
			s.Phase, s.Dialog = Blocked, board.ReasonPermission
		default:
			s.Phase, s.Dialog = Blocked, board.ReasonQuestion
		}
	default:
		return State{}, false
	}
	return s, true
}
