package rig

import (
	"encoding/json"

	"muster/board"
	"muster/internal/testing/rig/script"
)

// Never is a barrier that no test opens.
const Never script.Barrier = "never"

// Success is the report of a writer that has done its work.
var Success = Encode(board.Report{Outcome: board.OutcomeSuccess, Summary: "All tests pass."})

// Encode returns a report as an agent hands it in.
func Encode(report board.Report) string {
	data, _ := json.Marshal(report) // plain data cannot fail
	return string(data)
}

// Implements is the turn of a writer that runs a command and reports [Success].
func Implements(command string) script.Turn {
	return script.Turn{Role: board.RoleImplement, Run: command, Report: Success}
}

// Reviews is the turn of a reviewer that has these findings, and finds the first criterion met.
func Reviews(findings ...board.Finding) script.Turn {
	first := []board.Assessment{{Criterion: "1", Result: board.Met, Evidence: "I saw it."}}
	return script.Turn{Role: board.RoleReview, Report: Encode(board.Report{Summary: "I read it.", Findings: append([]board.Finding{}, findings...), Assessments: first})}
}

// Reports is a turn that only hands in a text.
func Reports(role board.Role, text string) script.Turn { return script.Turn{Role: role, Report: text} }

// Blocking returns a finding that stands in the way of a merge.
func Blocking(note string) board.Finding { return board.Finding{Severity: board.Blocking, Note: note} }

// When keeps a turn for the prompts that contain a text.
func When(match string, turn script.Turn) script.Turn {
	turn.Match = match
	return turn
}

// Once has a turn played only once.
func Once(turn script.Turn) script.Turn {
	turn.Once = true
	return turn
}

// Held has a turn wait at a barrier, after its command and before its report.
func Held(barrier script.Barrier, turn script.Turn) script.Turn {
	turn.Hold = barrier
	return turn
}
