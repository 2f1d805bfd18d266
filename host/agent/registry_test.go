package agent

import (
	"regexp"
	"testing"
)

func TestTestedVersionsArePinnedAndDocumented(t *testing.T) {
	for _, file := range []string{"../../internal/testing/realagent/install.sh", "../../docs/agents.md"} {
		text := readFile(t, file)
		for _, b := range Builtins {
			if !regexp.MustCompile(`\b` + b.Name + `\b.*\b` + regexp.QuoteMeta(b.Tested) + `\b`).MatchString(text) {
				t.Errorf("%s does not have %s %s", file, b.Name, b.Tested)
			}
		}
	}
}
