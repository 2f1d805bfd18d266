package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/board"
)

// writerOf is the launch of a contained writer, on a machine whose bwrap is that script.
func writerOf(t *testing.T, bwrap, name string, args ...string) Launch {
	l, tools := launchOf(t, name, args...), t.TempDir()
	for _, program := range []string{"bwrap", "socat"} {
		if err := os.WriteFile(filepath.Join(tools, program), []byte("#!/bin/sh\n"+bwrap), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	l.Env, l.Dir = append(l.Env, "PATH="+tools), t.TempDir()
	l.Program.Access, l.Program.Containment = board.AccessWrite, board.Contained
	return l
}

func TestWriterFooting(t *testing.T) {
	const claudeFile, codexFile = ".claude/settings.json", ".codex/config.toml"
	for _, c := range []struct {
		agent, args, file, settings string
		want                        board.Containment
		beyond                      string
	}{
		{"claude", "", claudeFile, "", board.Contained, ""},
		{"claude", "--permission-mode acceptEdits", claudeFile, "", board.Contained, ""},
		{"claude", "--permission-mode=manual", claudeFile, "", board.Asks, ""},
		{"claude", "--dangerously-skip-permissions", claudeFile, "", board.Uncontained, ""},
		{"claude", "--allowedTools Bash(curl:*),Bash(make) Read", claudeFile, "", board.Contained, "curl:* make"},
		{"claude", "", claudeFile, "\ufeff" + `{"permissions":{"defaultMode":"auto"}}`, board.OwnMode, ""},
		{"claude", "", claudeFile, `{"permissions":{"allow":["Bash"]}}`, board.Uncontained, ""},
		{"claude", "", claudeFile, `{"permissions":{"allow":["Bash"]},"sandbox":{"enabled":true}}`, board.Contained, ""},
		{"claude", "", claudeFile, `{"permissions":{"allow":["Bash(rm:*)","Bash(make)","Read"]}}`, board.Contained, "make"},
		{"claude", "", ".claude/remote-settings.json", `{"sandbox":{"enabled":false}}`, board.Asks, ""},
		{"codex", "", codexFile, `approval_policy = "on-request"`, board.Contained, ""},
		{"codex", "", codexFile, "[sandbox_workspace_write]\nnetwork_access = true", board.Contained, "the network"},
		{"codex", "-c sandbox_workspace_write.network_access=true", codexFile, "", board.Contained, "the network"},
		{"codex", "-c sandbox_mode=danger-full-access", codexFile, "", board.Uncontained, ""},
		{"codex", "-p loose", ".codex/loose.config.toml", `sandbox_mode = "danger-full-access"`, board.Uncontained, ""},
		{"codex", "-s workspace-write", codexFile, `sandbox_mode = "danger-full-access"`, board.Contained, ""},
		{"codex", "--approve-for-me", codexFile, "", board.OwnMode, ""},
		{"codex", "-a on-request", codexFile, "", board.Asks, ""},
		{"pi", "", codexFile, "", board.Uncontained, ""},
	} {
		l := writerOf(t, "", c.agent, strings.Fields(c.args)...)
		appendLines(t, inHome(l, c.file), c.settings)
		if got := WriterFooting(l.Program, l.Dir, l.Env, board.PermitContained); got.Containment != c.want || strings.Join(got.Beyond, " ") != c.beyond {
			t.Errorf("%s %s with %s: got %+v, want %s and %q", c.agent, c.args, c.settings, got, c.want, c.beyond)
		}
	}
}

func claudeSettingsOf(t *testing.T, l Launch) claudeSettings {
	_, command := start(t, l)
	return decode[claudeSettings](settingsFile(valueOf(command, "--settings")))
}

func TestEveryCommandIsAllowedOnlyInASandboxThatHoldsThemAll(t *testing.T) {
	const excludes = `{"sandbox":{"excludedCommands":["docker:*"]}}`
	for _, c := range []struct {
		bwrap, repository string
		want              bool
	}{{"", "", true}, {"exit 1", "", false}, {"", excludes, false}} {
		l := writerOf(t, c.bwrap, "claude", "--settings", `{"permissions":{"allow":["Skill"]}}`)
		appendLines(t, filepath.Join(l.Dir, ".claude", "settings.json"), c.repository)
		s := claudeSettingsOf(t, l)
		if allow := s.Permissions.Allow; slices.Contains(allow, "Bash") != c.want || !slices.Contains(allow, "Skill") || c.want && !s.Sandbox.Required {
			t.Errorf("with %+v: %+v", c, s)
		}
	}
	if _, command := start(t, writerOf(t, "exit 1", "codex")); slices.Contains(command.Argv, "never") {
		t.Errorf("Codex cannot ask, though it has no sandbox: %q", command.Argv)
	}
}

func TestDenials(t *testing.T) {
	l := writerOf(t, "", "claude")
	state := t.TempDir()
	l.Env = append(l.Env, "MUSTER_HOME="+state)
	for _, c := range []struct{ command, output, want string }{
		{"go get", "dial tcp: lookup proxy.invalid on 10.0.0.1:53: dial udp 10.0.0.1:53: socket: operation not permitted", "the network (proxy.invalid)"},
		{"npm i", "request failed, reason: getaddrinfo EAI_AGAIN registry.invalid", "the network (registry.invalid)"},
		{"npm test", "Error: listen EPERM: operation not permitted 127.0.0.1", "the network"},
		{"curl -s https://api.invalid/x", "Exit code 6", "the network (api.invalid)"},
		{"curl -s https://api.invalid/x", "a page", ""},
		{"sh x", "/bin/bash: line 1: /usr/out: Read-only file system", "writing to /usr/out"},
		{"sh x", "/bin/bash: line 1: .git: Read-only file system", ""},
		{"node x", "EROFS: read-only file system, mkdir '/usr/no such/deep'", "writing to /usr/no such/"},
		{"muster ls", "open " + state + "/start.lock: read-only file system", ""},
		{"touch", "touch: cannot touch '" + inHome(l, "") + "': Read-only file system", ""},
		{"make", "FAIL: permission denied", ""},
	} {
		payload := `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":` + string(encode(c.command)) + `},"tool_response":` + string(encode(c.output)) + `}`
		grantable := slices.DeleteFunc(NewDenials(l).Hook([]byte(payload)), func(reach board.Reach) bool { return reach.Never })
		if got := board.NameReaches(grantable); got != c.want {
			t.Errorf("%s: got %q, want %q", c.output, got, c.want)
		}
	}

	d := NewDenials(l)
	d.Hook([]byte(`{"hook_event_name":"PreToolUse","tool_use_id":"1","tool_name":"mcp__db__read"}`))
	d.Hook([]byte(`{"hook_event_name":"PreToolUse","tool_use_id":"2","tool_name":"mcp__db__drop"}`))
	d.Hook([]byte(`{"hook_event_name":"PostToolUse","tool_use_id":"1","tool_name":"mcp__db__read"}`))
	if got := board.NameReaches(d.Hook([]byte(`{"hook_event_name":"Stop"}`))); got != "the use of mcp__db__drop" {
		t.Errorf("the calls that never ended gave %q", got)
	}
}
