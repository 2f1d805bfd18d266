package realagent

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

// failsWith has one more turn end in an error, and returns the row once it has that reason.
func (s *session) failsWith(failure model.Step, reason board.Reason) api.View {
	s.T.Helper()
	prompt := fmt.Sprintf("turn %d", len(s.Queue(s.id)))
	s.model.On(prompt, failure)
	s.AwaitStage(s.id, s.send(prompt), board.Confirmed)
	return s.AwaitView(s.id, string(reason), func(v api.View) bool { return v.Reason == reason })
}

func TestProviderErrorsInTheAgentsOwnWords(t *testing.T) {
	noCredit := map[*realAgent]model.Step{
		claude: model.Fail(http.StatusBadRequest, "Your credit balance is too low to access the Anthropic API."),
		codex:  model.FailWith(http.StatusTooManyRequests, `{"type":"insufficient_quota","code":"insufficient_quota"}`),
	}
	forEach(t, []*realAgent{claude, codex}, func(t *testing.T, s *session) {
		s.Set("timing.retry_backoff", "1h")
		s.Set("timing.limit_retry", "1h")
		s.start()
		rig.ExpectIn(t, "summary", s.failsWith(noCredit[s.agent], board.Reason(board.FailureCredit)).Summary, "add credits")
		rig.Expect(t, "agents that are logged out", len(s.Status().LoggedOut), 0)
		if s.agent != codex {
			return
		}
		busy := s.failsWith(model.FailWith(http.StatusServiceUnavailable, `{"code":"server_is_overloaded"}`), board.ReasonRetrying)
		rig.ExpectIn(t, "summary", busy.Summary, "at capacity")

		began := time.Now().UTC()
		limit := fmt.Sprintf(`{"type":"usage_limit_reached","plan_type":"pro","resets_at":%d}`, began.Unix()+1)
		limited := s.failsWith(model.FailWith(http.StatusTooManyRequests, limit), board.ReasonLimited)
		var soon []string
		for at := began; at.Before(time.Now().Add(2 * time.Minute)); at = at.Add(time.Minute) {
			soon = append(soon, "limited until "+at.Format("15:04"), "limited until "+at.Format("Mon 2 Jan 15:04"))
		}
		if !slices.Contains(soon, limited.Summary) {
			t.Errorf("at %s the row says %q", began.Format(time.TimeOnly), limited.Summary)
		}
	})
}
