package host

import (
	"slices"
	"strings"
	"testing"
)

func TestASessionHearsOfNoOtherTerminal(t *testing.T) {
	const kept = `HOME=/h TMUX_TMPDIR=/t KITTY_CONFIG_DIRECTORY=/k ZELLIJ_CONFIG_DIR=/z COLORFGBG=0;15 TERMINFO=/h/.terminfo TERMINAL=foot
		SSH_TTY=/dev/pts/1 DISPLAY=:0 VSCODE_IPC_HOOK_CLI=/s`
	const askpass = " GIT_ASKPASS=/code/askpass.sh VSCODE_GIT_ASKPASS_NODE=/n VSCODE_GIT_IPC_HANDLE=/s"
	for outer, want := range map[string]string{
		"TERM=xterm-ghostty GHOSTTY_RESOURCES_DIR=/g GHOSTTY_SHELL_FEATURES=title TERMINFO=/Applications/Ghostty.app/t": "COLORTERM=truecolor",
		"TERM=xterm-kitty KITTY_LISTEN_ON=unix:/k KITTY_PUBLIC_KEY=1 TERMINFO=/usr/lib/kitty/terminfo WINDOWID=7":       "COLORTERM=truecolor",
		"TERM=xterm-256color COLORTERM=24bit WEZTERM_UNIX_SOCKET=/w WEZTERM_PANE=0 TERM_PROGRAM_VERSION=1":              "COLORTERM=truecolor",
		"TERM=tmux-256color TMUX=/s,1,0 TMUX_PANE=%1 ZELLIJ=0 ZELLIJ_PANE_ID=1 GPG_TTY=/dev/pts/3":                      "COLORTERM=truecolor",
		"TERM=xterm-256color ITERM_PROFILE=a LC_TERMINAL_VERSION=3 __CFBundleIdentifier=com.apple.Terminal":             "",
		"TERM=rxvt COLORTERM=rxvt-xpm VSCODE_INJECTION=1 VSCODE_GIT_ASKPASS_MAIN=/m":                                    "",
		"TERM=xterm-256color VSCODE_NONCE=1" + askpass:                                                                  askpass,
	} {
		want := strings.Fields(kept + " " + want + " TERM=xterm-256color")
		if got := inOwnTerminal(strings.Fields(kept + " " + outer)); !slices.Equal(got, want) {
			t.Errorf("%s:\ngot  %s\nwant %s", outer, got, want)
		}
	}
}
