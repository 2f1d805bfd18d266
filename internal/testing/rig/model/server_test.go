package model_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"muster/internal/testing/rig/model"
)

func post(t *testing.T, url, body string) (status int, reply string) {
	t.Helper()
	response, err := http.Post(url, "application/json", strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Error(err)
	}
	return response.StatusCode, string(data)
}

// converse posts a conversation whose texts alternate between the two sides.
func converse(t *testing.T, s *model.Server, texts ...string) (status int, reply string) {
	t.Helper()
	var messages []string
	for i, text := range texts {
		messages = append(messages, `{"role":"`+[]string{"user", "assistant"}[i%2]+`","content":"`+text+`"}`)
	}
	return post(t, s.URL+"/v1/messages", `{"tools":[{"name":"Bash"}],"messages":[`+strings.Join(messages, ",")+`]}`)
}

func TestEveryAPIFollowsTheScript(t *testing.T) {
	for _, api := range []struct{ path, tool, request, result string }{
		{
			"/v1/messages", "Bash",
			`{"tools":[{"name":"Bash"}],"messages":[{"role":"user","content":[{"text":"<system-reminder>"},{"text":"list"}]}@]}`,
			`,{"role":"user","content":[{"type":"tool_result","content":"a.go"}]}`,
		},
		{
			"/v1/responses", "exec_command",
			`{"tools":[{"name":"exec_command"}],"input":[{"role":"user","content":[{"text":"list"}]}@]}`,
			`,{"type":"function_call_output","output":"a.go"}`,
		},
		{
			"/v1/chat/completions", "bash",
			`{"tools":[{"function":{"name":"bash"}}],"messages":[{"role":"user","content":"list"}@]}`,
			`,{"role":"tool","content":"a.go"}`,
		},
		{
			"/v1beta/models/m:streamGenerateContent", "run_shell_command",
			`{"tools":[{"functionDeclarations":[{"name":"run_shell_command"}]}],"contents":[{"role":"user","parts":[{"text":"list"}]}@]}`,
			`,{"role":"user","parts":[{"functionResponse":{"response":{"output":"a.go"}}}]}`,
		},
	} {
		t.Run(api.tool, func(t *testing.T) {
			s := model.New(t)
			s.On("list", model.Shell("ls"), model.Compute(func(r model.Request) model.Step { return model.Say(r.Results[0]) }))
			if _, reply := post(t, s.URL+api.path, strings.Replace(api.request, "@", "", 1)); !strings.Contains(reply, `"`+api.tool+`"`) {
				t.Errorf("the prompt got no call of %s:\n%s", api.tool, reply)
			}
			if _, reply := post(t, s.URL+api.path, strings.Replace(api.request, "@", api.result, 1)); !strings.Contains(reply, "a.go") {
				t.Errorf("the tool's result did not reach the second step:\n%s", reply)
			}
			if got := s.Prompts(); !slices.Equal(got, []string{"list"}) {
				t.Errorf("prompts: %q", got)
			}
		})
	}
}

func TestADoubledPromptShowsButARetryDoesNot(t *testing.T) {
	s := model.New(t)
	s.On("one").FailFirst(2, http.StatusTooManyRequests, "slow down")
	for _, want := range []int{429, 429, 200} {
		if got, _ := converse(t, s, "one"); got != want {
			t.Errorf("status %d, want %d", got, want)
		}
	}
	converse(t, s, "one", "ok", "two")
	converse(t, s, "one", "ok", "two", "ok", "two")
	post(t, s.URL+"/v1/messages", `{"messages":[{"role":"user","content":"make a title"}]}`)
	if got, want := s.Prompts(), []string{"one", "two", "two"}; !slices.Equal(got, want) {
		t.Errorf("prompts: %q, want %q", got, want)
	}
}

func TestAGateHoldsOnlyItsOwnAnswer(t *testing.T) {
	s, barrier := model.New(t), model.NewBarrier()
	s.On("slow", model.Say("at last").After(barrier))
	held := make(chan string, 1)
	go func() {
		_, reply := converse(t, s, "slow")
		held <- reply
	}()
	<-barrier.Reached()
	if _, reply := converse(t, s, "quick"); !strings.Contains(reply, model.DefaultReply) || len(held) > 0 {
		t.Errorf("held answers sent: %d; the other was:\n%s", len(held), reply)
	}
	barrier.Release()
	if reply := <-held; !strings.Contains(reply, "at last") {
		t.Errorf("the released answer was:\n%s", reply)
	}
}
