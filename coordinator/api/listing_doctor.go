package api

import "muster/board"

// Finding is the result of one of doctor's checks. Scripts depend on these names.
type Finding struct {
	Check  string `json:"check"`
	Status Health `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`

	// These are about an agent.
	Version     string            `json:"version,omitempty"`
	Least       string            `json:"least,omitempty"`
	Tested      string            `json:"tested,omitempty"`
	StateSource board.StateSource `json:"state_source,omitempty"`
}

// Health is how a check came out.
type Health string

const (
	Healthy Health = "ok"
	Absent  Health = "absent"
	Warning Health = "warning" // muster works, at a lower level or untested
	Faulty  Health = "fault"
)

// The checks of the machine on which a client's own depend.
const (
	CheckConfiguration = "configuration"
	CheckDatabase      = "database"
)

// Sound is the finding of a check that passed.
func Sound(check, detail string) Finding {
	return Finding{Check: check, Status: Healthy, Detail: detail}
}

// Fault is the finding of a check that failed.
func Fault(check string, err error, remedy string) Finding {
	return Finding{Check: check, Status: Faulty, Detail: err.Error(), Remedy: remedy}
}

// StateSources says in words what a session's state is read from.
var StateSources = map[board.StateSource]string{
	board.FromStatus:     "the program's status reports (OSC 7501)",
	board.FromHooks:      "the agent's hooks",
	board.FromTitle:      "the window title",
	board.FromScreen:     "the screen",
	board.FromTranscript: "the agent's transcript",
	board.FromOutput:     "the foreground process and quiet output",
}
