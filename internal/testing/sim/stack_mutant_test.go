package sim

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// stackMutants each have a guard of package board that holds only unless OFF. They
// share one build, in which a variable of the environment turns one guard off.
var stackMutants = []struct{ name, file, guard, switched, caught string }{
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
		"if it.Stack.Footing == footing {", "if it.Stack.Footing == footing || OFF && it.passed() {", "does not stand on",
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
	if testing.Short() {
		t.Skip("the mutants are a build of their own")
	}
	program := buildStackMutants(t)
	for i, mutant := range stackMutants {
		t.Run(mutant.name, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command(program, "-test.run", "TestStacksHold", "-test.timeout", "2m", "-runs", "400")
			cmd.Env = append(os.Environ(), fmt.Sprint("MUTANT=", i))
			if out, err := cmd.CombinedOutput(); err == nil || !regexp.MustCompile(mutant.caught).Match(out) {
				t.Errorf("want a failure that says %q, got %v:\n%.2000s", mutant.caught, err, out)
			}
		})
	}
}

func buildStackMutants(t *testing.T) (program string) {
	t.Helper()
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	board, err := filepath.Abs(filepath.Join("..", "..", "..", "board"))
	must(err)
	sources := map[string]string{"mutant.go": "package board\nimport \"os\"\nvar mutant = os.Getenv(\"MUTANT\")\n"}
	for i, mutant := range stackMutants {
		if sources[mutant.file] == "" {
			source, err := os.ReadFile(filepath.Join(board, mutant.file))
			must(err)
			sources[mutant.file] = string(source)
		}
		if n := strings.Count(sources[mutant.file], mutant.guard); n != 1 {
			t.Fatalf("%s has the guard of %q %d times; update the mutant", mutant.file, mutant.name, n)
		}
		switched := strings.ReplaceAll(mutant.switched, "OFF", fmt.Sprintf(`(mutant == "%d")`, i))
		sources[mutant.file] = strings.Replace(sources[mutant.file], mutant.guard, switched, 1)
	}
	dir, overlay := t.TempDir(), struct{ Replace map[string]string }{map[string]string{}}
	for name, source := range sources {
		overlay.Replace[filepath.Join(board, name)] = filepath.Join(dir, name)
		must(os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600))
	}
	must(os.WriteFile(filepath.Join(dir, "overlay.json"), []byte(asJSON(overlay)), 0o600))
	program = filepath.Join(dir, "mutants")
	if out, err := exec.Command("go", "test", "-c", "-vet=off", "-overlay", filepath.Join(dir, "overlay.json"), "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	return program
}
