package agent

import (
	"strings"
	"testing"
)

func TestSubmit(t *testing.T) {
	for _, c := range []struct {
		agent string
		in    Input
		want  string
	}{
		{"claude", Input{Text: "one\n\ntwo\\\n"}, "[one\n][\n][two\\ ]\r"},
		{"claude", Input{Text: " /status now"}, "[Message:  /status now ]\r"},
		{"claude", Input{Text: "/etc/hosts is wrong"}, "[/etc/hosts is wrong ]\r"},
		{"claude", Input{Text: "!ls"}, "[ !ls ]\r"},
		{"claude", Input{Text: "exit"}, "[Message: exit ]\r"},
		{"claude", Input{Text: "/tmp/a.PNG"}, "[/tmp/a.][PNG ]\r"},
		{"claude", Input{Text: "/clear", Command: true}, "[/clear ]\r"},
		{"codex", Input{Text: "/status"}, "[ /status ]\r"},
		{"codex", Input{Text: "!ls"}, "[ !ls ]\r"},
		{"codex", Input{Text: "see a.png\nand @b"}, "[see a.png\nand @b ]\r"},
		{"codex", Input{Text: "!ls", Command: true}, "[!ls ]\r"},
		{"pi", Input{Text: " !ls"}, "[Message:  !ls ]\r"}, // its extension is not listening
		{"pi", Input{Text: "\ufeff\u00a0!ls"}, "[Message: \ufeff\u00a0!ls ]\r"},
		{"pi", Input{Text: "/new", Command: true}, "[/new ]\r"},
		{"gemini", Input{Text: "/clear"}, "[Message: /clear ]"},
		{"gemini", Input{Text: "/a/b.go"}, "[Message: /a/b.go ]"},
		{"gemini", Input{Text: "!ls", Command: true}, "!~[ls]~\r~!"},
		{"opencode", Input{Text: "ask @b"}, "[ask @b ]\r"},
		{"opencode", Input{Text: ":q"}, "[Message: :q ]\r"},
		{"opencode", Input{Text: "/new\n", Command: true}, "[/new]~\r"},
		{"opencode", Input{Text: "!ls", Command: true}, "!~[ls]~\r"},
	} {
		var k typed
		if err := New(c.agent).Submit(&k, c.in); err != nil || k.String() != c.want {
			t.Errorf("%s, %+v: typed %q, %v; want %q", c.agent, c.in, k.String(), err, c.want)
		}
	}
}

func TestClaudePastesInPieces(t *testing.T) {
	for text, pastes := range map[string]int{
		strings.Repeat("😀", 2*claudePasteRunes-1): 2,
		strings.Repeat("a\n", claudeMaxPastes):    claudeMaxPastes,
		strings.Repeat("a\n", claudeMaxPastes+1):  1,
	} {
		var k typed
		err := New("claude").Submit(&k, Input{Text: text})
		joined := strings.NewReplacer("[", "", "]", "").Replace(k.String())
		if got := strings.Count(k.String(), "["); err != nil || got != pastes || joined != strings.TrimSpace(text)+" \r" {
			t.Errorf("%d bytes went in %d pastes of %d bytes, %v; want %d pastes", len(text), got, len(joined), err, pastes)
		}
	}
}

func TestInterrupt(t *testing.T) {
	blocked := New("claude")
	blocked.Status(Report{State: ReportedBlocked, Kind: "question"})
	for adapter, want := range map[Adapter]string{
		New("claude"): "[ ]~\x1b~\x7f", blocked: "\x1b", New("codex"): "\x1b", New("opencode"): "\x1b~\x1b",
	} {
		var k typed
		if err := adapter.Interrupt(&k); err != nil || k.String() != want {
			t.Errorf("%T typed %q, %v; want %q", adapter, k.String(), err, want)
		}
	}
}
