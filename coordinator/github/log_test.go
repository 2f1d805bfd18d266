package github

import (
	"fmt"
	"net/textproto"
	"strings"
	"testing"
	"time"
)

func TestALongLogKeepsItsCommandItsFirstFailureAndItsEnd(t *testing.T) {
	var log strings.Builder
	say := func(lines ...string) {
		for _, line := range lines {
			log.WriteString("2026-01-02T03:04:05.1234567Z " + line + "\n")
		}
	}
	passes := func() {
		for i := range 5000 {
			say(fmt.Sprint("ok case ", i))
		}
	}
	say("##[group]Run make lint", "0 errors", "##[group]Run make test")
	passes()
	say("--- FAIL: TestLimit", "    got 61, want 60", strings.Repeat("é", 50_000))
	passes()
	say("1 of 10001 did not pass", "##[error]Process completed with exit code 1.", "##[group]Run upload", "uploaded", "Post job cleanup.")

	const room = 4 << 10
	got := usefulPart(log.String(), room)
	for part, want := range map[string]bool{
		"Run make test\n[…]\n": true, "FAIL: TestLimit\n    got 61, want 60": true, "did not pass\n##[error]": true, "make lint": false, "upload": false,
	} {
		if strings.Contains(got, part) != want {
			t.Errorf("has %q: want %t, in:\n%s", part, want, got)
		}
	}
	if len(got) > room {
		t.Errorf("it has %d bytes", len(got))
	}
}

func TestARateLimitEndsWhenGitHubSays(t *testing.T) {
	in := func(d time.Duration) []string { return []string{fmt.Sprint(time.Now().Add(d).Unix())} }
	for _, c := range []struct {
		header  textproto.MIMEHeader
		limited bool
		want    time.Duration
	}{
		{textproto.MIMEHeader{"Retry-After": {"90"}}, true, 90 * time.Second},
		{textproto.MIMEHeader{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": in(10 * time.Minute)}, false, 10 * time.Minute},
		{textproto.MIMEHeader{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": in(48 * time.Hour)}, true, longestRateLimit},
		{textproto.MIMEHeader{"X-Ratelimit-Remaining": {"7"}, "X-Ratelimit-Reset": in(time.Hour)}, true, usualRateLimit},
		{textproto.MIMEHeader{"X-Ratelimit-Remaining": {"7"}, "X-Ratelimit-Reset": in(time.Hour)}, false, 0},
	} {
		if got := max(time.Until(limitEnd(c.header, c.limited)), 0); got.Round(30*time.Second) != c.want {
			t.Errorf("%v: waits %s, want %s", c.header, got, c.want)
		}
	}
}
