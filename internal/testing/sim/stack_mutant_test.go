package sim

import "testing"

var stackMutants = []switchedMutant{
	{
		"a merge does not wait for the item below", "work_order.go",
		"below != nil && below.Phase != PhaseDone {", "!OFF && below != nil && below.Phase != PhaseDone {", "landed before|began without",
	},
	{
		"a merge does not wait for --after", "work_order.go",
		"s.items[id].Phase != PhaseDone {", "!OFF && s.items[id].Phase != PhaseDone {", "landed before",
	},
	{"a merge cannot be taken back", "work_order.go", "case withdrawn:", "case withdrawn && !OFF:", "not taken back"},
	{"--after may close a cycle", "work_contract.go", "if tx.state.comesAfter(", "if !OFF && tx.state.comesAfter(", "waits for itself"},
	{"work starts on what is not accepted", "work_stack.go", "case !below.accepted():", "case !OFF && !below.accepted():", "began without"},
	{"nobody asks about a cancelled item", "work_stack.go", "case cancelled != nil:", "case cancelled != nil && !OFF:", "does not ask"},
	{
		"an accepted item does not follow", "work_stack.go",
		"if it.Stack.Footing == footing {", "if it.Stack.Footing == footing || OFF && it.passed() {", "does not stand on|review on other work",
	},
	{
		"a revision below counts as the same work", "work_stack.go",
		"s.items[it.On].hasWorkOf(it.Stack.Commit)", "(OFF || s.items[it.On].hasWorkOf(it.Stack.Commit))", "without passing a review|review on other work",
	},
	{"an edit by hand keeps the review", "work_stack.go", "case result.Edited:", "case result.Edited && !OFF:", "without passing"},
	{"done is taken for merged", "work_stack.go", "task.Needs = below.Head", "if !OFF { task.Needs = below.Head }", "without the work of"},
	{
		"a landing below counts as a revision", "work_stack.go",
		"return it.On != 0 && it.On == it.Stack.Item", "return !OFF && it.On != 0 && it.On == it.Stack.Item", "lost its queued merge",
	},
}

func TestTheSimulationCatchesARemovedGuardOfStacks(t *testing.T) {
	catchesEach(t, "TestStacksHold", stackMutants)
}
