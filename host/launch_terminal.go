package host

import (
	"slices"
	"strings"

	"muster/host/palette"
	"muster/internal/home"
)

// outerTerminal names the variables that describe the terminal or multiplexer in which the person
// gave the command. They would mislead a program in this one. A final * stands for any ending.
const outerTerminal = `
	TERM TERMCAP COLORTERM COLUMNS LINES WINDOWID TTY GPG_TTY TERM_PROGRAM* TERM_SESSION_ID TERM_FEATURES LC_TERMINAL* __CFBundleIdentifier
	TMUX TMUX_PANE STY WINDOW ZELLIJ ZELLIJ_* BYOBU_BACKEND BYOBU_TERM BYOBU_TTY BYOBU_WINDOW_NAME SHPOOL_SESSION_* ZMX_SESSION CMUX_*
	GHOSTTY_* KITTY_* WEZTERM_* ITERM_* ALACRITTY_* KONSOLE_* SHELL_SESSION_ID VTE_VERSION GNOME_TERMINAL_* PTYXIS_* TILIX_ID TERMINATOR_*
	XTERM_VERSION XTERM_SHELL XTERM_LOCALE TERMINOLOGY TERMINAL_NAME TERMINAL_VERSION_* MLTERM WT_SESSION WT_PROFILE_ID WT_WINDOWID ConEmu* WARP_* TABBY_*
	VSCODE_* CURSOR_TRACE_ID ZED_TERM TERMINAL_EMULATOR INTELLIJ_TERMINAL_* INSIDE_EMACS EMACS_VTERM_PATH VIM_TERMINAL GUAKE_TAB_UUID`

// personal are those among them that the person has set, or that their tools need: the code
// command of a remote VS Code finds its window by VSCODE_IPC_HOOK_CLI.
const personal = `
	KITTY_CONFIG_DIRECTORY KITTY_CACHE_DIRECTORY KITTY_RUNTIME_DIRECTORY WEZTERM_CONFIG_FILE ZELLIJ_CONFIG_* ZELLIJ_SOCKET_DIR ZELLIJ_AUTO_*
	WARP_API_KEY VSCODE_IPC_HOOK_CLI VSCODE_PORTABLE VSCODE_EXTENSIONS`

func among(patterns, name string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if prefix, open := strings.CutSuffix(pattern, "*"); name == pattern || open && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// inOwnTerminal returns an environment that describes the session's terminal, and no other.
func inOwnTerminal(env []string) []string {
	// VS Code has git ask it for passwords and messages, through scripts that need the rest.
	gitAsksEditor := home.Getenv(env, "GIT_ASKPASS") != "" || home.Getenv(env, "GIT_EDITOR") != ""
	own := slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		switch name, value, _ := strings.Cut(entry, "="); {
		case name == "TERMINFO": // these two point it at a folder that has only their own entry
			return strings.Contains(strings.ToLower(value), "kitty") || strings.Contains(strings.ToLower(value), "ghostty")
		case strings.HasPrefix(name, "VSCODE_GIT_"):
			return !gitAsksEditor
		default:
			return among(outerTerminal, name) && !among(personal, name)
		}
	})
	// A program chooses better colours for a terminal that has few than the nearest ones are.
	if palette.Of(env) == palette.Full {
		own = append(own, "COLORTERM=truecolor")
	}
	return append(own, "TERM=xterm-256color")
}
