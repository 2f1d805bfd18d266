package crash

// Where the coordinator can be made to panic.
const (
	InJob     Point = "in-job"
	InSweep   Point = "in-sweep"
	InRequest Point = "in-request"
)

// InRule is where the coordinator has applied a kind of command, and not yet stored it.
func InRule(kind string) Point { return Point("in-rule-" + kind) }
