package demo

import (
	"os"
	"strings"

	"muster/board"
)

// The WorkItems. The export fails its check, then its review, and then merges.
const (
	titleExport = "CSV export"
	titleTotal  = "Daily total"
	titleCount  = "Order count"
)

// The export's line that quotes a field, in its three versions.
const (
	noQuotes     = `    name = $2`
	someQuotes   = `    name = "\"" $2 "\""`
	properQuotes = `    gsub(/"/, "\"\"", $2); name = "\"" $2 "\""`
)

const exporter = "lib/export.sh"

// work plays a Run. Like a real agent it goes by the brief and the files, so it
// can be stopped, resumed and retried.
func (t *turn) work(role board.Role, brief string) board.Report {
	switch {
	case role == board.RoleLead:
		return board.Report{Reply: "I am only a script. A real lead would answer, or change the plan.", Decision: board.Decision{Kind: board.DecideAnswer}}
	case role == board.RolePlan:
		return board.Report{Summary: "One step will do.", Actions: []board.Proposal{{ID: "all", Kind: board.ActionImplement, Objective: "Do it all."}}}
	case role == board.RoleReview:
		return t.review()
	case strings.Contains(brief, "# "+titleExport) && !has(exporter, properQuotes):
		return board.Report{Outcome: board.OutcomeSuccess, Summary: t.writeExport()}
	case strings.Contains(brief, "# "+titleTotal) && !has("tests/total.sh", "total"):
		t.add("lib/total.sh", "total() {\n  awk -F '\\t' '{ sum += $3 } END { print sum }' orders.tsv\n}")
		t.add("tests/total.sh", `expect "the total is in cents" "$(total)" 5150`)
		return board.Report{Outcome: board.OutcomeSuccess, Summary: "Added total, with a test."}
	case strings.Contains(brief, "# "+titleCount) && !has("lib/count.sh", "count"):
		t.add("lib/count.sh", "count() {\n  grep -c . orders.tsv\n}")
		return board.Report{Outcome: board.OutcomeSuccess, Summary: "Added count."}
	}
	return board.Report{Outcome: board.OutcomeBlocked, Summary: "This has no script.", Question: onlyAScript}
}

func (t *turn) writeExport() (summary string) {
	switch {
	case has(exporter, noQuotes):
		t.run(testCommand)
		t.think("A comma in a name splits the field. Names need quotes.")
		t.replace(exporter, noQuotes, someQuotes)
		t.run(testCommand)
		return "Put product names in quotes."
	case has(exporter, someQuotes):
		t.think("The review is right: a quote inside a name must be doubled.")
		t.replace(exporter, someQuotes, properQuotes)
		t.add("tests/export.sh", `expect "quotes survive" "$(to_csv | sed -n 3p)" '1003,"10"" plate",950'`)
		t.run(testCommand)
		return "Doubled the quotes inside names, with a test."
	}
	t.read("orders.tsv")
	t.add(exporter, "to_csv() {\n  awk -F '\\t' '{\n"+noQuotes+"\n    print $1 \",\" name \",\" $3\n  }' orders.tsv\n}")
	t.add("tests/export.sh", `expect "commas survive" "$(to_csv | sed -n 2p)" '1002,"Cups, set of six",1800'`)
	t.think("That should do it.")
	return "Added to_csv, with a test."
}

func (t *turn) review() board.Report {
	t.run("git log --oneline")
	t.read("orders.tsv")
	if !has(exporter, someQuotes) {
		t.think("I can find nothing wrong.")
		return board.Report{Summary: "The criteria are met.", Findings: []board.Finding{}, Assessments: []board.Assessment{
			{Criterion: "1", Result: board.Met, Evidence: "The tests cover it."}, {Criterion: "2", Result: board.Met, Evidence: "I tried every row."},
		}}
	}
	t.run(". ./" + exporter + " && to_csv")
	t.think("The tests pass, but the third row is not valid CSV.")
	return board.Report{Summary: "One name does not survive.", Findings: []board.Finding{{
		Criterion: "Any product name survives", Severity: board.Blocking, Note: `The quote in 10" plate ends its field early. Double it.`,
	}}}
}

func has(file, text string) bool {
	data, _ := os.ReadFile(file) // one that is not there has nothing
	return strings.Contains(string(data), text)
}
