package agent

import (
	"strings"
	"testing"

	"muster/board"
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

func launchOfOpencode2(t *testing.T, args ...string) Launch {
	l := launchOf(t, "opencode", args...)
	l.Installed.Flags = []string{"--standalone", "--session"}
	return l
}

func TestEachOpencodeGetsAFlagThatTheOtherRefuses(t *testing.T) {
	one, two := launchOf(t, "opencode", "--pure"), launchOfOpencode2(t, "--standalone", "-c")
	two.Program.Model, two.Conversation.ID, two.Fork = "a/b", "ses_1", true
	for want, l := range map[string]Launch{"opencode --no-pure": one, "opencode --standalone": two} {
		if _, command := start(t, l); strings.Join(command.Argv, " ") != want {
			t.Errorf("the command is %q, want %s", command.Argv, want)
		}
	}
	if _, err := New("opencode").Start(launchOfOpencode2(t, "--server=http://localhost:1")); err == nil {
		t.Error("a server that has no plugin was accepted")
	}
}

func TestOpencode2ReaderTakesNoPromptWithoutItsPlugin(t *testing.T) {
	l := launchOfOpencode2(t)
	l.Program.Access = board.AccessRead
	adapter, _ := start(t, l)
	screen := screenOf("┃", "┃  ▮", "┃", "┃  Build · m1")
	before := adapter.Box(screen)
	adapter.Hook([]byte(`{"hook_event_name":"SessionStart"}`))
	if after := adapter.Box(screen); before != BoxHidden || after != BoxEmpty {
		t.Errorf("the box was %d, and is %d", before, after)
	}
}

func TestOpencodeShowsATurnBelowItsBox(t *testing.T) {
	for hint, want := range map[string]bool{" ⬝⬝⬝ esc interrupt": true, " ⬝⬝⬝ esc again to interrupt": true, " /project": false} {
		screen := screenOf("esc interrupt", "┃", "┃  ▮", "┃", "┃  Build · m1", "╹▀▀▀", hint)
		if got := New("opencode").Signs(screen).Working; got != want {
			t.Errorf("with %q, working is %v", hint, got)
		}
	}
}
