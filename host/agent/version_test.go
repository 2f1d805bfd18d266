package agent

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"muster/internal/proc"
)

func TestVersionsAreReadFromAnswers(t *testing.T) {
	for _, c := range []struct {
		agent, answer string
		want          Version
	}{
		{"claude", "2.1.283 (Claude Code)\n", "2.1.283"},
		{"claude", "\x1b[1m2.1.283\x1b[m (Claude Code)\nthrough my-proxy 1.0.0\n", "2.1.283"},
		{"claude", "Claude Code, version 2.1.283", "2.1.283"},
		{"codex", "codex-cli 0.156.0-alpha.3\r\n", "0.156.0-alpha.3"},
		{"codex", "codex-cli 0.150.0\nUpdate available: 0.177.3\n", "0.150.0"},
		{"codex", "codex-cli 0.0.0\nbuilt with rustc 1.90.0", ""},
		{"opencode", "opencode v2.2.5\nBun 1.3.2", "2.2.5"},
		{"opencode", "0.0.0-beta-202610", ""},
		{"opencode", "local", ""},
		{"pi", "Now using node v20.1.0\n1.5.0\n", "1.5.0"},
		{"pi", "1.5.0+build.7\nconnection to 10.0.0.2 closed\n", "1.5.0"},
	} {
		if got := versionIn(c.agent, c.answer, "node 18.1.0 is deprecated"); got != c.want {
			t.Errorf("%q gave %q, want %q", c.answer, got, c.want)
		}
	}
	if got := versionIn("pi", "", "0.70.2\n"); got != "0.70.2" {
		t.Errorf("an answer on stderr gave %q", got)
	}
}

func TestVersionsAreJudgedByTheirOwnRange(t *testing.T) {
	one, two := Range{"1.9.0", "1.19.5"}, Range{"2.1.2", "2.2.5"}
	builtin := Builtin{Ranges: []Range{one, two}}
	for _, c := range []struct {
		version Version
		fit     Fit
		by      Range
	}{
		{"0.99.0", FitTooOld, one}, {"1.9.0-rc.1", FitTooOld, one}, {"1.9.0", FitSupported, one}, {"1.10.0", FitSupported, one},
		{"1.19.5", FitSupported, one}, {"1.100.0", FitNewer, one}, {"2.0.9", FitTooOld, two}, {"2.2.5", FitSupported, two},
		{"2.2.10", FitNewer, two}, {"3.0.0", FitNewer, two}, {"", FitUnknown, two},
	} {
		if fit, by := builtin.Judge(c.version); fit != c.fit || by != c.by {
			t.Errorf("%q is %d by %v, want %d by %v", c.version, fit, by, c.fit, c.by)
		}
	}
}

func probeOf(t *testing.T, name, script string) Probe {
	builtin, _ := Find(name)
	dir := t.TempDir()
	return Probe{Agent: builtin, Command: []string{"sh", "-c", script, name}, Dir: dir, Env: []string{"PATH=" + os.Getenv("PATH")}, Answers: filepath.Join(dir, "answers")}
}

func TestCodexIsGivenOnlyAFlagThatItHas(t *testing.T) {
	for help, want := range map[string]bool{"--model --no-daemon": true, "--model --no-alt-screen": false, "": true} {
		l := launchOf(t, "codex")
		var err error
		if l.Installed, err = probeOf(t, "codex", `[ "$1" = --help ] && echo "`+help+`" || echo 0.160.1`).Admit(t.Context()); err != nil {
			t.Fatal(err)
		}
		if _, command := start(t, l); slices.Contains(command.Argv, "--no-daemon") != want {
			t.Errorf("with the flags %q, the command is %q", help, command.Argv)
		}
	}
}

func TestAProgramThatDoesNotAnswerIsEndedWithItsChildren(t *testing.T) {
	probe := probeOf(t, "claude", `sleep 600 & echo $! >child; wait`)
	ctx, cancel := context.WithCancel(t.Context())
	failure := make(chan error)
	go func() { _, err := probe.Ask(ctx); failure <- err }()
	var pid int
	awaitWrite(time.Now().Add(time.Minute), func() bool {
		text, _ := os.ReadFile(filepath.Join(probe.Dir, "child"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid != 0
	})
	child, found := proc.Identify(pid)
	cancel()
	if err := <-failure; err == nil || !found || !proc.AwaitExit(time.Minute, child) {
		t.Errorf("the error is %v, and the child %+v", err, child)
	}
}
