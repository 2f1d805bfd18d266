package board

import (
	"errors"
	"fmt"
)

// Code names the rule that refused a command.
type Code string

const (
	NotFound        Code = "not_found"
	VersionConflict Code = "revision_conflict"
	StaleRun        Code = "stale_run"
	ManualFence     Code = "manual_fence"
	Busy            Code = "busy"
	Invalid         Code = "invalid"
	TooLarge        Code = "too_large"
	Forbidden       Code = "forbidden"
	WouldLoseWork   Code = "would_lose_work"
	// Unreachable comes from a client, when another machine does not answer. That one may have acted.
	Unreachable Code = "unreachable"
)

// Refusal is a rule's final answer. A refused command has changed nothing.
type Refusal struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a [*Refusal].
func Refuse(code Code, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of the refusal in err, or "" if it holds none.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Code
	}
	return ""
}
