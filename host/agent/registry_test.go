package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestSupportedVersionsAreInTheMatrixAndTheDocs(t *testing.T) {
	matrix, docs := strings.Fields(readFile(t, "../../internal/testing/realagent/matrix.sh")), readFile(t, "../../docs/agents.md")
	for _, b := range Builtins {
		for _, r := range b.Ranges {
			if row := b.Name + "@" + string(r.Tested); !slices.Contains(matrix, row) {
				t.Errorf("matrix.sh has no row %s", row)
			}
			cells := fmt.Sprintf("| %s | %s |", r.Least, r.Tested)
			if !regexp.MustCompile("`" + b.Name + "`.*" + regexp.QuoteMeta(cells)).MatchString(docs) {
				t.Errorf("docs/agents.md does not have %s for %s", cells, b.Name)
			}
		}
	}
}
