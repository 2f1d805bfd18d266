package sim

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// mutants each take one guard out of the real code.
var mutants = []struct{ name, test, file, guard, without, caught string }{
	{
		"a dead host's accepted message is offered again", "Promises", "board/session_recovery.go",
		"case head.Stage == Queued && !c.Partial:\n\t\ttx.withdraw(head)",
		"case true:\n\t\ttx.update(head, func(m *Message) { m.Stage, m.Offer = Queued, Offer{} })",
		"submitted twice",
	},
	{
		"the host ignores drafts", "Promises", "host/delivery/draft.go",
		"return board.InputDraft", "return board.InputOpen",
		"typed over the draft|typed into a running turn",
	},
	{
		"there is no manual-completion fence", "Promises", "board/authority.go",
		`case fenced && s.view != nil && s.view.Verdict != "":`, "case false:",
		"verdict",
	},
	{
		"work is collected before its session is dead", "Work", "board/work_jobs.go",
		"(v == nil || v.Session.Life == Over)", `(v == nil || v.Session.Life != Live)`,
		"still at work in|has two live sessions",
	},
	{
		"a revision leaves the gate as it was", "Work", "board/work_graph.go",
		"if a.Status != ActionPending {", "if a.Status != ActionPending && kind != ActionVerify {",
		"without passing its checks",
	},
}

func TestTheSimulationCatchesARemovedGuard(t *testing.T) {
	if testing.Short() {
		t.Skip("each mutant is a build of its own")
	}
	for _, mutant := range mutants {
		t.Run(mutant.name, func(t *testing.T) {
			overlay := mutate(t, mutant.file, mutant.guard, mutant.without)
			out, err := exec.Command("go", "test", "-vet=off", "-overlay", overlay, "-run", mutant.test, ".").CombinedOutput()
			for violation := range strings.SplitSeq(mutant.caught, "|") {
				if err != nil && strings.Contains(string(out), violation) {
					return
				}
			}
			t.Errorf("want a failure that says %q, got %v:\n%s", mutant.caught, err, out)
		})
	}
}

// mutate returns an overlay in which the file has the guard replaced.
func mutate(t *testing.T, file, guard, without string) string {
	t.Helper()
	original, err := filepath.Abs(filepath.Join("..", "..", "..", file))
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(original)
	if n := strings.Count(string(source), guard); err != nil || n != 1 {
		t.Fatalf("%s has the guard %d times (%v); update the mutant", file, n, err)
	}
	dir := t.TempDir()
	mutated, overlay := filepath.Join(dir, "mutant.go"), filepath.Join(dir, "overlay.json")
	description, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{original: mutated}})
	if err != nil {
		t.Fatal(err)
	}
	for path, content := range map[string]string{mutated: strings.Replace(string(source), guard, without, 1), overlay: string(description)} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return overlay
}
