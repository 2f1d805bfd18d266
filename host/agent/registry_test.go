package agent

import (
	"regexp"
	"testing"
)

func TestTestedVersionsArePinnedAndDocumented(t *testing.T) {
	for _, file := range []string{"../../docs/agents.md"} {
		text := readFile(t, file)
		for _, b := range Builtins {
			for _, r := range b.Ranges {
				if !regexp.MustCompile(`\b` + b.Name + `\b.*\b` + regexp.QuoteMeta(string(r.Tested)) + `\b`).MatchString(text) {
					t.Errorf("%s does not have %s %s", file, b.Name, r.Tested)
				}
			}
		}
	}
}
