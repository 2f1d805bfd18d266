package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestAgentsTextCannotActOnTheTerminal(t *testing.T) {
	const text = "before\x1b]0;title\a\x1b[2J\r\u202eafter"
	r := parallelRig(t)
	r.Script(script.Turn{Reply: text + "\nand a second line"})
	view := r.Idle(rig.Claude, "--name", text, "--dir", r.Mkdir(text), "--", "--tools="+text)
	converse(r, view, text)
	for _, command := range [][]string{{"ls"}, {"show", view}, {"queue", view, "--all"}, {"pin", view}, {"rename", view, text}, {"events"}} {
		output := r.Must(command...)
		expectIn(r, command[0], output, "after")
		expect(r, command[0], output, board.Printable(output))
	}
}

func TestOutputFitsTheTerminalAndAlignsWideNames(t *testing.T) {
	r := parallelRig(t)
	r.Script(script.Turn{Reply: strings.Repeat("a long reply ", 20)})
	r.Idle(rig.Claude, "--name", "日本語", "hello")
	r.Idle(rig.Claude, "--name", "sixsix", "hello")

	terminal := r.Terminal(60, 10, "ls")
	terminal.Exit()
	terminal.AwaitText("v1  日本語  claude", "…\nv2  sixsix  claude")
	expectIn(r, "output", terminal.Output(), "\x1b[1m")

	terminal = r.Terminal(60, 40, "show", "v1")
	terminal.AwaitText("summary       a long reply", "\n              ")

	r.Setenv("NO_COLOR", "1")
	terminal = r.Terminal(60, 10, "ls")
	terminal.Exit()
	expect(r, "styled under NO_COLOR", strings.Contains(terminal.Output(), "\x1b["), false)
}

func TestPersonIsToldWhyAFollowUpWaits(t *testing.T) {
	r := parallelRig(t)
	r.Terminal(80, 24, "send", midTurn(r, rig.Claude), "the next").AwaitText("m2\nwaits: a turn is running")
}

func TestHomeCanBeAnywhere(t *testing.T) {
	t.Parallel()
	for name, place := range map[string]func(r *rig.Rig) string{
		"XDG": func(r *rig.Rig) string {
			r.Env = home.Unsetenv(r.Env, home.EnvHome)
			config := filepath.Join(r.Mkdir("user/.config/muster"), "config.toml")
			r.Check(os.Rename(r.Home.Config, config))
			return filepath.Join(r.UserHome, ".local/state/muster")
		},
		"long and odd": func(r *rig.Rig) string {
			dir := r.Mkdir(strings.Repeat("it's a #long? path/", 8))
			r.Setenv(home.EnvHome, dir)
			r.Check(os.Rename(r.Home.Config, home.At(dir).Config))
			return dir
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := parallelRig(t)
			r.Home = home.At(place(r))
			expect(r, "the reply, which came by a hook", converse(r, r.Idle(rig.Claude), "hello").Summary, script.DefaultReply)
			expect(r, "database", r.Status().Database, r.Home.Database())
		})
	}
}
