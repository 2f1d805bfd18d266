package agent

import (
	"testing"

	"muster/board"
)

func TestSigns(t *testing.T) {
	const rule = "────────────"
	dialog := func(reason board.Reason, detail string) Signs {
		return Signs{Dialog: State{Source: board.FromScreen, Phase: Blocked, Dialog: reason, Detail: detail}}
	}
	for _, c := range []struct {
		agent, name string
		want        Signs
		rows        []string
	}{
		{"claude", "a spinner above a list", Signs{Working: true}, []string{"✢ Swirling… (2s)", "  ⎿  Tip", rule, "❯ ▯", rule}},
		{"claude", "a reply that streams", Signs{Working: true}, []string{"● Half", rule, "❯ ▯", rule, "  esc to interrupt"}},
		{"claude", "a reply about those", Signs{}, []string{"● It says esc to interrupt", "  · Swirling…", rule, "❯ ▯", rule}},
		{"claude", "a shell left running", Signs{Background: "1 shell"}, []string{"✻ Cooked for 0s", rule, "❯ ▯", rule, "  1 shell · ↓ to manage"}},
		{"claude", "a change of model", dialog(board.ReasonQuestion, "Switch model?"), []string{"● Shall I?", "▔▔▔", "  Switch model?", "  ▯❯ 1. Yes"}},
		{"claude", "no question", dialog(board.ReasonQuestion, "New MCP server"), []string{rule, "  New MCP server", "  ▯❯ Use it", "  enter to confirm"}},

		{"codex", "before its status line", Signs{Starting: true}, []string{"› ▮", "", "  ? for shortcuts"}},
		{"codex", "working, with no title", Signs{Working: true}, []string{"◦ Working (1s • esc to interrupt)", "› ▮", "  m · /project"}},
		{"codex", "a terminal", Signs{Background: "1 background terminal"}, []string{"  1 background terminal running · /ps", "› ▮", "  m · ~/p"}},
		{"codex", "a command", dialog(board.ReasonPermission, "Would you like to run it? $ rm x"), []string{
			"  Would you like to run it?", "  Reason: May I?", "  $ rm x", "› 1. Yes▯",
		}},
	} {
		if got := New(c.agent).Signs(screenOf(c.rows...)); got != c.want {
			t.Errorf("%s, %s: got %+v, want %+v", c.agent, c.name, got, c.want)
		}
	}
}

func TestClaudeForgetsAShellThatThePersonEnds(t *testing.T) {
	adapter := New("claude")
	adapter.Hook([]byte(`{"hook_event_name":"Stop","session_id":"s","session_crons":[{"schedule":"@daily","prompt":"look"}],
		"background_tasks":[{"type":"shell","status":"running","description":"dev server","command":"sleep 300"}]}`))
	const scheduled = `scheduled prompt "look" (@daily)`
	for _, c := range [][2]string{{"  1 shell", "dev server (sleep 300); " + scheduled}, {"  ? for shortcuts", scheduled}} {
		if got := adapter.Signs(screenOf("────", "❯ ▯", "────", c[0])).Background; got != c[1] {
			t.Errorf("above %q: got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestClaudesAccountOfATurn(t *testing.T) {
	const (
		prompt  = `{"type":"user","message":{"content":"go"}}`
		reply   = `{"type":"assistant","message":{"stop_reason":"end_turn","content":[{"text":"Done."}]}}`
		refusal = `{"type":"user","toolDenialKind":"user-rejected"}`
		escape  = `{"type":"user","message":{"content":[{"text":"[Request interrupted by user]"}]}}`
	)
	for _, c := range []struct {
		name    string
		lines   []string
		phase   Phase
		refused bool
	}{
		{"finished", []string{prompt, reply}, Done, false},
		{"the late end of the turn before", []string{reply}, 0, false},
		{"made to go on", []string{prompt, reply, prompt}, 0, false},
		{"interrupted", []string{prompt, escape}, Ready, false},
		{"refused, with a word for the model", []string{prompt, refusal, reply}, Done, true},
		{"refused in the turn before", []string{prompt, refusal, escape, prompt, reply}, Done, false},
	} {
		var account Account
		for _, line := range c.lines {
			addClaudeTurn(&account, []byte(line))
		}
		if account.End.Phase != c.phase || account.Refused != c.refused {
			t.Errorf("%s: got %+v", c.name, account)
		}
	}
}
