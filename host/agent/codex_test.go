package agent

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"muster/board"
)

func TestCodexHookFlagsAreTOML(t *testing.T) {
	const command = `'/a "b"\<é>/muster' hook`
	var overrides []string
	for _, flag := range codexHookFlags(command) {
		if flag != "-c" {
			overrides = append(overrides, flag)
		}
	}
	var config struct {
		Hooks struct {
			Stop  []hookGroup
			State map[string]struct {
				Hash string `toml:"trusted_hash"`
			}
		}
	}
	if err := toml.Unmarshal([]byte(strings.Join(overrides, "\n")), &config); err != nil {
		t.Fatal(err)
	}
	if got := config.Hooks.Stop[0].Hooks[0].Command; got != command || len(config.Hooks.State) != len(codexHooks) {
		t.Errorf("the command is %s, and the trusted hooks are %v", got, config.Hooks.State)
	}
}

func TestCodexReportsGainTheirMessages(t *testing.T) {
	transcript := appendLines(t, inHome(launchOf(t, "codex"), "rollout"), `{"payload":{"error":{"message":"401 of an earlier turn"}}}`)
	adapter := New("codex")
	hook := func(fields string) {
		adapter.Hook(fmt.Appendf(nil, `{"session_id":"s","transcript_path":%q,"hook_event_name":%s}`, transcript, fields))
	}
	status := func(r Report) State { return adapter.Status(r)[0].(State) }

	hook(`"UserPromptSubmit"`)
	hook(`"PreToolUse","tool_name":"Bash","tool_input":{"command":"make"}`)
	if got := status(Report{State: ReportedBlocked, Kind: "permission"}).Detail; got != "approve Bash: make" {
		t.Errorf("the dialog is %q", got)
	}
	if got := status(Report{State: ReportedError}).Failure; got.Kind != board.FailureOther {
		t.Errorf("with nothing new in the transcript, the failure is %+v", got)
	}
	appendLines(t, transcript, `{"payload":{"type":"task_complete","error":{"message":"last status: 429 Too Many Requests"}}}`)
	if got := status(Report{State: ReportedError}).Failure; got.Kind != board.FailureTransient {
		t.Errorf("the failure is %+v", got)
	}
}
