package tracker

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The answers have the form of bd 0.62's. The bd of the end-to-end tests has no database, and so calls nothing blocked.
const bdWithBlockers = `#!/bin/sh
case "$BD_JSON_ENVELOPE $*" in
"0 ready --json --limit=0") echo '[{"id": "a", "priority": 0}, {"id": "epic", "issue_type": "epic"}]' ;;
"0 blocked --json") echo '[
	{"id": "c", "status": "open", "blocked_by": ["a", "b"]}, {"id": "b", "status": "open", "blocked_by": ["a"]},
	{"id": "d", "status": "open", "blocked_by": ["a", "taken"]}, {"id": "later", "status": "deferred", "blocked_by": ["a"]}]' ;;
"0 show --json -- b c") echo '[{"id": "b", "priority": 2, "dependencies": [{"id": "a", "dependency_type": "blocks"}]}, {"id": "c", "priority": 4}]' ;;
"0 show --json -- d" | "0 show --json -- d nope") echo '[{"id": "d", "priority": 2}]' ;;
*) exit 1 ;;
esac`

func TestBeadsGivesWhatIsReadyAndOnRequestWhatWaitsOnlyForThat(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "bd"), []byte(bdWithBlockers), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		named     string
		followers bool
		want      string
	}{
		{"", false, "a 2 []; "},
		{"", true, "a 2 []; b 0 [a]; c -2 [a b]; "},
		{"d", false, "d 0 [a taken]; "},
		{"d nope", false, "beads has no issue nope"},
	} {
		found, err := Beads(t.Context(), dir, []string{"PATH=" + dir, "BD_JSON_ENVELOPE=1"}, strings.Fields(c.named), nil, c.followers)
		var got string
		for _, issue := range found {
			got += fmt.Sprintf("%s %d %v; ", issue.Issue.Key, issue.Priority, issue.After)
		}
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("named %q, with followers %t: got %q, want %q", c.named, c.followers, got, c.want)
		}
	}
}
