package github

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"muster/board"
)

// answering returns a gh that prints one answer of GitHub's, and fails if it has a complaint.
func answering(t *testing.T, answer, complaint string) GH {
	dir := t.TempDir()
	script := "#!/bin/sh\nprintf %s \"$ANSWER\"\nprintf %s \"$COMPLAINT\" >&2\n[ -z \"$COMPLAINT\" ]\n"
	if err := os.WriteFile(filepath.Join(dir, "gh"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	gh, err := Find([]string{"PATH=" + dir, "ANSWER=" + answer, "COMPLAINT=" + complaint}, &Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return gh
}

func TestWhatBecomesOfAnAnswerThatIsNotWhole(t *testing.T) {
	const ok, pull = "HTTP/2.0 200 OK\r\n\r\n", `{"state":"OPEN","headRefOid":"abc"}`
	failing := func(p1, path string) string {
		return ok + `{"data":{"repository":{"p0":` + pull + `,"p1":` + p1 + `}},"errors":[{"message":"No.","path":["repository","p1"` + path + `]}]}`
	}
	for name, c := range map[string]struct{ answer, complaint, want string }{
		"one request is gone":        {failing("null", ""), "gh: No.", "open other"},
		"its checks may not be read": {failing(pull, `,"commits","nodes",0`), "gh: No.", "other other"},
		"its workflow may not be":    {failing(pull, `,"commits","nodes",0,"checkSuite"`), "gh: No.", "open open"},
		"it is cut off":              {ok + `{"data":{"repos`, "", "other other"},
		"a proxy answers":            {"HTTP/1.1 502 Bad Gateway\r\n\r\n<html>", "gh: HTTP 502", "other other"},
		"there is no network":        {"", "error connecting", "other other"},
		"the login has expired":      {"HTTP/2.0 401 Unauthorized\r\n\r\n{}", "gh: Bad credentials", "login login"},
		"it is to slow down":         {"HTTP/2.0 403 Forbidden\r\nRetry-After: 600\r\n\r\n{}", "gh: You have exceeded a secondary rate limit.", "rate_limit rate_limit"},
	} {
		watches := []board.Watch{{URL: "https://example.com/a/b/pull/1"}, {URL: "https://example.com/a/b/pull/2"}}
		var got []string
		for _, seen := range answering(t, c.answer, c.complaint).Look(t.Context(), Repo{"example.com", "a", "b"}, watches, Access{}) {
			got = append(got, string(seen.State)+string(seen.Trouble.Kind))
			if wait := time.Until(seen.Trouble.Until); seen.Trouble.Kind == board.TroubleRateLimit && wait.Round(5*time.Minute) != 10*time.Minute {
				t.Errorf("%s: it waits for %s", name, wait)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
