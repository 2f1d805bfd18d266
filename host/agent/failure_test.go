package agent

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
	"unicode/utf8"

	"muster/board"
)

var noon = time.Date(2026, time.December, 25, 12, 0, 0, 0, time.UTC)

func TestClassify(t *testing.T) {
	const day = 24 * time.Hour
	for _, c := range []struct {
		message string
		kind    board.FailureKind
		wait    time.Duration
	}{
		{`API Error: 500 {"type":"error","error":{"type":"api_error"}}`, board.FailureTransient, 0},
		{"API Error: Request rejected (429) · slow down", board.FailureTransient, 0},
		{"Server is temporarily limiting requests (not your usage limit)", board.FailureTransient, 0},
		{"exceeded retry limit, last status: 429 Too Many Requests", board.FailureTransient, 0},
		{"Rate limit reached on tokens per min: Limit 30,401. Please try again in 1.5s.", board.FailureTransient, 1500 * time.Millisecond},
		{"Rate limit reached. Please try again in 6m30s", board.FailureTransient, 390 * time.Second},
		{"429; Retry-After: 30", board.FailureTransient, 30 * time.Second},
		{`{"code":429,"retryDelay":"41s"}`, board.FailureTransient, 41 * time.Second},
		{"connect ECONNREFUSED 127.0.0.1:401", board.FailureTransient, 0},
		{"stream disconnected before completion", board.FailureTransient, 0},
		{"429, try again in 99999999999999999999 days", board.FailureTransient, 0},
		{"API Error: 429 Too many tokens, please wait before trying again.", board.FailureTransient, 0},
		{"429 Rate limit exceeded for api_key: 88dc28. Limit type: requests", board.FailureTransient, 0},
		{"503 The authentication service is unavailable", board.FailureTransient, 0},
		{"The model is currently over capacity", board.FailureTransient, 0},

		{"429 Too many tokens per day, please wait before trying again.", board.FailureLimit, 0},
		{"You've hit your limit · resets 3am (Asia/Tokyo)", board.FailureLimit, 6 * time.Hour},
		{"5-hour limit reached ∙ resets 12:30pm", board.FailureLimit, 30 * time.Minute},
		{"You've hit your session limit · resets 12am", board.FailureLimit, 12 * time.Hour},
		{"Weekly limit reached · resets Jan 2, 12pm (UTC)", board.FailureLimit, 8 * day},
		{"Claude AI usage limit reached|1798203600", board.FailureLimit, time.Hour},
		{"You've hit your usage limit. Try again at Dec 27th, 2026 1:05 PM.", board.FailureLimit, 2*day + 65*time.Minute},
		{"You've hit your usage limit, try again in 2 days 3 hours 4 minutes.", board.FailureLimit, 2*day + 184*time.Minute},
		{"429 usage_limit_reached until 2026-12-25T14:00:00Z", board.FailureLimit, 2 * time.Hour},
		{"usage limit reached at 2026-12-25T11:00:00Z", board.FailureLimit, 0},
		{"You have exhausted your daily quota on this model.", board.FailureLimit, 0},

		{"Invalid API key · Please run /login", board.FailureAuth, 0},
		{"unexpected status 401 Unauthorized, try again in 5s", board.FailureAuth, 0},
		{"Missing API key", board.FailureAuth, 0},
		{"429 You have no credits remaining", board.FailureCredit, 0},
		{"Your credits have run out", board.FailureCredit, 0},
		{"402 Payment Required", board.FailureCredit, 0},
		{"429 You exceeded your current quota, please check your plan and billing details.", board.FailureCredit, 0},
		{"Rate limit reached. Try again in 20s, or add a payment method at /account/billing", board.FailureTransient, 20 * time.Second},
		{"429; Retry-After: 0", board.FailureTransient, 0},
		{"Prompt is too long", board.FailureContext, 0},
		{"400 This model's maximum context length is 500 tokens", board.FailureContext, 0},
		{"This request appears to violate our Usage Policy", board.FailurePolicy, 0},
		{"400 unknown model, request req_429_500", board.FailureOther, 0},
		{"", board.FailureOther, 0},
	} {
		var until time.Time
		if c.wait > 0 {
			until = noon.Add(c.wait)
		}
		if got := classifyAt(c.message, noon); got.Kind != c.kind || !got.Until.Equal(until) {
			t.Errorf("%q is %s until %v, want %s until %v", c.message, got.Kind, got.Until, c.kind, until)
		}
	}
}

func TestTheAgentsOwnWordings(t *testing.T) {
	for line := range strings.Lines(strings.NewReplacer("«", "", "»", "").Replace(readFile(t, "testdata/provider_errors.txt"))) {
		if strings.ContainsAny(line[:1], "#=\n") {
			continue
		}
		row := strings.SplitN(strings.TrimSpace(line), " ", 3)
		var until time.Time
		if wait, err := time.ParseDuration(row[1]); err == nil {
			until = noon.Add(wait)
		}
		if got := classifyAt(row[2], noon); string(got.Kind) != row[0] || !got.Until.Equal(until) {
			t.Errorf("%q is %s until %v, want %s until %v", row[2], got.Kind, got.Until, row[0], until)
		}
	}
}

func TestALimitThatEndsWithinTheMinuteItNames(t *testing.T) {
	for stated, now := range map[string]time.Time{
		"12:00 PM":        noon.Add(59 * time.Second),
		"11:59 PM":        noon.Add(12*time.Hour + time.Second),
		"Dec 31, 11:59pm": time.Date(2027, time.January, 1, 0, 0, 1, 0, time.UTC),
	} {
		if got := classifyAt("You’ve hit your usage limit. Try again at "+stated+".", now).Until; got.Sub(now) != time.Minute {
			t.Errorf("%s, said at %v, is tried again at %v", stated, now, got)
		}
	}
}

func TestClassifyRemovesSecrets(t *testing.T) {
	for message, want := range map[string]string{
		"bad key sk-ant-api03-AbC_123-xyz, check it":    "bad key [removed], check it",
		"Authorization: Bearer abc.DEF-123 was refused": "Authorization: Bearer [removed] was refused",
		"GET /v1/models?key=Zm9vYmFyYmF6&alt=sse":       "GET /v1/models?key=[removed]&alt=sse",
		`{"x-api-key": "0123456789abcdef"}`:             `{"x-api-key": "[removed]"}`,
		"via https://me:hunter2@proxy.example/v1":       "via https://[removed]@proxy.example/v1",
		"Missing bearer authentication in header":       "Missing bearer authentication in header",
		"first\n\tsecond\x1b\x07":                       "first second",
	} {
		if got := classify(message).Message; got != want {
			t.Errorf("%q became %q, want %q", message, got, want)
		}
	}
}

func TestAReportThatAsksForALoginLosesItsSecrets(t *testing.T) {
	s, _ := Report{State: ReportedBlocked, Kind: "auth", Message: "429 for sk-ant-api03-AbC_123-xyz, try again in 5s"}.state()
	if want := (board.Failure{Kind: board.FailureAuth, Message: "429 for [removed], try again in 5s"}); s.Failure != want {
		t.Errorf("the failure is %+v", s.Failure)
	}
}

func TestClassifyBoundsTheMessage(t *testing.T) {
	got := classify(strings.Repeat("語", 1<<20)).Message
	if n := utf8.RuneCountInString(got); n != maxFailureRunes || !utf8.ValidString(got) {
		t.Errorf("the message has %d runes, want %d valid ones", n, maxFailureRunes)
	}
}
