package sim

import "testing"

var failoverMutants = []switchedMutant{
	{
		"a failover spends an attempt", "work_flow.go",
		"if it.spared(r) {", "if !OFF && it.spared(r) {", "spent an attempt",
	},
	{
		"work passes to any agent", "work_line_up.go",
		"!p.Containment.AtLeast(", "!OFF && !p.Containment.AtLeast(", "less contained",
	},
	{
		"no limit is waited out", "work_failover.go",
		"nextTry.Sub(from) > MaxLimitPatience", "(OFF || nextTry.Sub(from) > MaxLimitPatience)", "short limit",
	},
	{
		"an agent that handed over is no writer", "job_result.go",
		"f.Untouched = ", "f.Untouched = OFF || ", "its own agent's work",
	},
	{
		"an item forgets who has failed it", "work_line_up.go",
		"case failed:", "case failed && !OFF:", "passed to its own agent",
	},
	{
		"a login that failed is left to the person", "work_failover.go",
		"failure.Kind == FailureAuth &&", "!OFF && failure.Kind == FailureAuth &&", "stopped for a login",
	},
}

func TestTheSimulationCatchesARemovedGuardOfFailover(t *testing.T) {
	catchesEach(t, "TestFailoverHolds", failoverMutants)
}
