package agent

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"muster/board"
)

// codexAccess adds the sandbox. A writer's commands run in it without asking.
func codexAccess(argv []string, l Launch) []string {
	// These set both the sandbox and the approvals.
	presets := append([]string{"--approve-for-me"}, codexBypassFlags...)
	hasSandbox := hasFlag(argv, presets...) || hasFlag(argv, "--sandbox", "-s")
	hasApproval := hasFlag(argv, presets...) || hasFlag(argv, "--ask-for-approval", "-a")
	switch l.Program.Access {
	case board.AccessRead:
		argv = withoutSwitches(withoutFlags(argv, "--sandbox", "-s", "--ask-for-approval", "-a"), presets...)
		return append(argv, "--sandbox", codexReaderMode.Sandbox, "--ask-for-approval", codexReaderMode.Approval)
	case board.AccessOwn:
		own := codexOwnMode(l)
		if !hasApproval {
			argv = append(argv, option("--ask-for-approval", own.Approval)...)
		}
		if !hasSandbox {
			argv = append(argv, option("--sandbox", own.Sandbox)...)
		}
	case board.AccessWrite:
		if l.containment() == board.Contained {
			return codexContained(argv, l)
		}
		if !hasSandbox && cmp.Or(codexDefaultMode(l.Env).Sandbox, "read-only") == "read-only" {
			return append(argv, "--sandbox", "workspace-write")
		}
	}
	return argv
}

type codexMode struct {
	Sandbox  string `toml:"sandbox_mode"`
	Approval string `toml:"approval_policy"`
}

var codexReaderMode = codexMode{Sandbox: "read-only", Approval: "never"}

// codexOwnMode is what undoes a reader's mode, or zero if the conversation is not in it.
func codexOwnMode(l Launch) (mode codexMode) {
	own, reading := ownMode(l, codexReaderMode, func(line []byte) codexMode {
		turn := decode[struct {
			Payload struct {
				Approval string                `json:"approval_policy"`
				Sandbox  struct{ Type string } `json:"sandbox_policy"`
			}
		}](line).Payload
		return codexMode{turn.Sandbox.Type, turn.Approval}
	})
	if reading {
		configured := codexDefaultMode(l.Env)
		mode.Sandbox = cmp.Or(own.Sandbox, configured.Sandbox, "workspace-write")
		mode.Approval = cmp.Or(own.Approval, configured.Approval, "on-request")
	}
	return mode
}

// codexDefaultMode is as much of one as the person's configuration has.
func codexDefaultMode(env []string) (mode codexMode) {
	data, _ := os.ReadFile(filepath.Join(codexDir(env), "config.toml"))
	_ = toml.Unmarshal(data, &mode) // Codex will report a broken file
	return mode
}
