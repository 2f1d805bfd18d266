package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPagesAndCompletionsAreWritten(t *testing.T) {
	dir := t.TempDir()
	if err := write(dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"man/muster.1":            "muster-send(1)",
		"man/muster-work-add.1":   "--criterion",
		"completions/muster.bash": "__start_muster",
		"completions/_muster":     "#compdef muster",
		"completions/muster.fish": "complete -c muster",
	} {
		if data, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
}
