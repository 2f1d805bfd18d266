package agent

import (
	"errors"
	"runtime"
	"slices"

	"muster/board"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/sandbox"
)

// claudeSandbox is the "sandbox" object of a settings file.
type claudeSandbox struct {
	Enabled *bool `json:"enabled,omitempty"`
	// Required keeps Claude Code from starting without it. Otherwise commands would run unconfined.
	Required    bool     `json:"failIfUnavailable,omitempty"`
	AutoAllow   bool     `json:"autoAllowBashIfSandboxed,omitempty"`
	AllowEscape *bool    `json:"allowUnsandboxedCommands,omitempty"`
	Excluded    []string `json:"excludedCommands,omitempty"`
	Filesystem  struct {
		AllowWrite []string `json:"allowWrite,omitempty"`
		DenyWrite  []string `json:"denyWrite,omitempty"`
		DenyRead   []string `json:"denyRead,omitempty"`
	} `json:"filesystem,omitzero"`
	Network struct {
		Domains []string `json:"allowedDomains,omitempty"`
		// Listen is for macOS. On Linux each command has a loopback of its own.
		Listen bool `json:"allowLocalBinding,omitempty"`
	} `json:"network,omitzero"`
}

// claudeDialogTools open a dialog in any mode, or lead to one.
var claudeDialogTools = []string{"AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "EnterWorktree"}

func claudeSandboxStarts(env []string) error {
	if runtime.GOOS == "darwin" {
		return nil
	}
	_, err := sandbox.Bubblewrap(env)
	if _, missing := proc.LookPath("socat", "/", home.Getenv(env, "PATH")); missing != nil && err == nil {
		return errors.New("socat is not installed")
	}
	return err
}

// contain fills in the settings of a contained writer.
func (s claudeSetup) contain(settings *claudeSettings, l Launch) {
	box, rules := &settings.Sandbox, &settings.Permissions
	*box = claudeSandbox{Enabled: new(true), Required: true, AutoAllow: true, AllowEscape: new(false), Excluded: s.unsandboxed()}
	box.Network.Listen = runtime.GOOS == "darwin"
	files := l.ownFiles()
	box.Filesystem.AllowWrite = append(sandbox.Caches(l.Env), files...)
	if c := checkoutOf(l.Dir); c.linked { // or else Claude Code would let it move any branch
		box.Filesystem.DenyWrite = []string{c.git, c.top + "/.git"}
	}
	rules.Deny = slices.Clone(claudeDialogTools)
	if muster := home.Getenv(l.Env, home.EnvHome); muster != "" {
		secrets := home.At(muster).Environments()
		box.Filesystem.DenyRead, rules.Deny = []string{secrets}, append(rules.Deny, "Read(/"+secrets+"/**)")
	}

	rules.Allow = slices.Concat(rules.Allow, []string{"Read"}, l.granted(board.ReachTool))
	if s.ownMode && s.mode == "acceptEdits" {
		for _, folder := range s.folders {
			files = append(files, from(l.Dir, home.ExpandTilde(folder)))
		}
	}
	for _, path := range files {
		rules.Allow = append(rules.Allow, "Edit(/"+path+")", "Edit(/"+path+"/**)")
	}
	// Without this rule, a command that Claude Code cannot parse is denied. With it, one that
	// is kept out of the sandbox would run there unasked.
	if !slices.ContainsFunc(s.excluded, func(command string) bool { return !slices.Contains(s.commands, command) }) {
		rules.Allow = append(rules.Allow, "Bash")
	}
	if l.hasNetwork() {
		box.Network.Domains, rules.Allow = []string{"*"}, append(rules.Allow, "WebFetch", "WebSearch")
	}
}
