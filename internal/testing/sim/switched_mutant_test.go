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

// switchedMutant has a guard of package board that holds only unless OFF. A list of them
// shares one build, in which a variable of the environment turns one guard off.
type switchedMutant struct{ name, file, guard, switched, caught string }

func catchesEach(t *testing.T, test string, mutants []switchedMutant) {
	if testing.Short() {
		t.Skip("the mutants are a build of their own")
	}
	program := buildMutants(t, mutants)
	for i, mutant := range mutants {
		t.Run(mutant.name, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command(program, "-test.run", test, "-test.timeout", "2m", "-runs", "400")
			cmd.Env = append(os.Environ(), fmt.Sprint("MUTANT=", i))
			if out, err := cmd.CombinedOutput(); err == nil || !regexp.MustCompile(mutant.caught).Match(out) {
				t.Errorf("want a failure that says %q, got %v:\n%.2000s", mutant.caught, err, out)
			}
		})
	}
}

func buildMutants(t *testing.T, mutants []switchedMutant) (program string) {
	t.Helper()
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	board, err := filepath.Abs(filepath.Join("..", "..", "..", "board"))
	must(err)
	sources := map[string]string{"mutant.go": "package board\nimport \"os\"\nvar mutant = os.Getenv(\"MUTANT\")\n"}
	for i, mutant := range mutants {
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
