package agent

import (
	"strings"
	"testing"
)

func TestOpencodePluginJoinsThePersonsConfiguration(t *testing.T) {
	const ours = `"file:///a%20b/muster/opencode.mjs"`
	for own, want := range map[string]string{
		``:     `{"plugin":[` + ours + `]}`,
		`null`: `{"plugin":[` + ours + `]}`,
		`{"permission":{"z":"ask","a":"deny"},"plugin":[["theirs",{}],"file:///outer/muster/opencode.mjs"]}`: `{"permission":{"z":"ask","a":"deny"},` +
			`"plugin":[["theirs",{}],` + ours + `]}`,
		`{ // a comment`: ``,
	} {
		var got string
		config, err := readOpencodeConfig(own)
		if err == nil {
			config.addPlugin("plugin", strings.Trim(ours, `"`))
			got = string(encode(config))
		}
		if got != want {
			t.Errorf("%s became %s, %v", own, got, err)
		}
	}
}

func TestOpencodeIsReadyBeforeItHasAConversation(t *testing.T) {
	wantSignals(t, New("opencode").Hook([]byte(`{"hook_event_name":"SessionStart"}`)), hooked(Ready))
}
