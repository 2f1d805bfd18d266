package agent

import (
	"errors"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"muster/board"
	"muster/internal/sandbox"
)

// codexSetup is what the person has told Codex, in its files and as flags.
type codexSetup struct {
	Sandbox string `toml:"sandbox_mode"`
	// Profile names permissions of the person's own, in place of a sandbox mode.
	Profile  string `toml:"default_permissions"`
	Reviewer string `toml:"approvals_reviewer"`
	Writing  struct {
		Network bool `toml:"network_access"`
	} `toml:"sandbox_workspace_write"`
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	} `toml:"projects"`

	argv []string
}

// codexBypassFlags turn off both the sandbox and the approvals.
var codexBypassFlags = []string{"--yolo", "--dangerously-bypass-approvals-and-sandbox"}

func readCodexSetup(l Launch) codexSetup {
	s := codexSetup{argv: l.Program.Argv}
	// Codex will report what cannot be read.
	_ = toml.Unmarshal(settingsFile(codexDir(l.Env), "config.toml"), &s)
	if profile := lastValue(s.argv, "--profile", "-p"); profile != "" {
		_ = toml.Unmarshal(settingsFile(codexDir(l.Env), profile+".config.toml"), &s)
	}
	for _, setting := range flagValues(s.argv, "--config", "-c") {
		if key, value, _ := strings.Cut(setting, "="); toml.Unmarshal([]byte(setting), &s) != nil {
			_ = toml.Unmarshal([]byte(key+"="+string(encode(strings.TrimSpace(value)))), &s)
		}
	}
	if mode := lastValue(s.argv, "--sandbox", "-s"); mode != "" {
		s.Sandbox, s.Profile = mode, ""
	}
	return s
}

// footing supposes that the sandbox is wanted, and can start.
func (s codexSetup) footing() Footing {
	approval := lastValue(s.argv, "--ask-for-approval", "-a")
	switch {
	case hasFlag(s.argv, codexBypassFlags...), s.Sandbox == "danger-full-access":
		return Footing{Containment: board.Uncontained}
	case hasFlag(s.argv, "--approve-for-me"), s.Reviewer != "" && s.Reviewer != "user", s.Profile != "":
		return Footing{Containment: board.OwnMode}
	case approval != "" && approval != "never":
		return Footing{Containment: board.Asks}
	case s.Writing.Network:
		return Footing{Containment: board.Contained, Beyond: []string{"the network"}}
	}
	return Footing{Containment: board.Contained}
}

// codexSandboxStarts goes by the system's bubblewrap, which Codex prefers to its own.
func codexSandboxStarts(env []string) error {
	if runtime.GOOS == "darwin" {
		return nil
	}
	if _, err := sandbox.Bubblewrap(env); !errors.Is(err, sandbox.ErrNoBubblewrap) {
		return err
	}
	return sandbox.Namespaces()
}

// codexContained adds the flags of a contained writer. They overrule a repository's own configuration.
func codexContained(argv []string, l Launch) []string {
	network := l.hasNetwork() || readCodexSetup(l).Writing.Network
	argv = append(withoutFlags(argv, "--sandbox", "-s", "--ask-for-approval", "-a"),
		"--sandbox", "workspace-write", "--ask-for-approval", "never",
		"-c", "sandbox_workspace_write.network_access="+strconv.FormatBool(network))
	for _, dir := range slices.Concat(sandbox.Caches(l.Env), l.ownFiles()) {
		if isDir(dir) { // with a file, no command would start
			argv = append(argv, "--add-dir", dir)
		}
	}
	return argv
}
