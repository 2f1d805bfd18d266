package agent

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"muster/board"
	"muster/host/vt"
)

// codexSettings is what Codex writes to its transcript whenever one of them changes.
type codexSettings struct {
	Model    string
	Effort   string `json:"reasoning_effort"`
	Approval any    `json:"approval_policy"` // a name, or a table of rules
	Reviewer string `json:"approvals_reviewer"`
	Profile  struct {
		Type, Network string
		Files         struct{ Entries []struct{ Access string } } `json:"file_system"`
	} `json:"permission_profile"`
	Named struct{ ID string } `json:"active_permission_profile"`
}

// codexLeftMode is a mode as flags can name it.
type codexLeftMode struct {
	// Sandbox is empty for a profile of the person's own.
	Sandbox, Approval, Reviewer, Network string
}

func (m codexLeftMode) String() string {
	return "sandbox=" + m.Sandbox + " approval=" + m.Approval + " reviewer=" + m.Reviewer + " network=" + m.Network
}

func parseCodexMode(text string) codexLeftMode {
	values := map[string]string{}
	for word := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(word, "=")
		values[key] = value
	}
	return codexLeftMode{values["sandbox"], values["approval"], values["reviewer"], values["network"]}
}

const codexNoSandbox = "danger-full-access"

func (a *codex) Left(*vt.Terminal) (left board.Left) {
	a.settings.read(a.hooks.current.Transcript, func(line []byte) {
		if !bytes.Contains(line, []byte(`"thread_settings_applied"`)) {
			return
		}
		s := decode[struct {
			Payload struct {
				Settings codexSettings `json:"thread_settings"`
			}
		}](line).Payload.Settings
		if s.Model != "" {
			left = board.Left{Model: s.Model, Effort: cmp.Or(s.Effort, board.OwnDefault), Mode: s.mode().String()}
		}
	})
	return left
}

func (s codexSettings) mode() codexLeftMode {
	mode := codexLeftMode{Reviewer: s.Reviewer, Network: s.Profile.Network}
	if s.Approval == "never" || s.Approval == "on-request" {
		mode.Approval, _ = s.Approval.(string)
	}
	writes := slices.ContainsFunc(s.Profile.Files.Entries, func(e struct{ Access string }) bool { return e.Access == "write" })
	switch {
	case s.Profile.Type == "disabled":
		mode.Sandbox = codexNoSandbox
	case s.Profile.Type != "managed" || !slices.Contains([]string{"", ":workspace", ":read-only"}, s.Named.ID):
	case writes:
		mode.Sandbox = "workspace-write"
	default:
		mode.Sandbox = "read-only"
	}
	return mode
}

// codexAsLeft puts the mode that the person chose in the place of the flags that they
// began with. What no flag can name, Codex restores by itself once those are out
// of the way. Only a flag or setting of their own takes away the sandbox again.
func codexAsLeft(argv []string, l Launch) []string {
	left := l.leftMode(func(mode string) bool { return parseCodexMode(mode).Sandbox == "read-only" })
	mode := parseCodexMode(left)
	if left == "" || mode.Sandbox == codexNoSandbox {
		return argv
	}
	argv = withoutFlags(argv, "--sandbox", "-s", "--ask-for-approval", "-a")
	argv = withoutSwitches(withoutSwitches(argv, "--approve-for-me"), codexBypassFlags...)
	argv = slices.Concat(argv, option("--sandbox", mode.Sandbox), option("--ask-for-approval", mode.Approval))
	if mode.Reviewer != "" {
		argv = append(argv, "-c", "approvals_reviewer="+string(encode(mode.Reviewer)))
	}
	if mode.Sandbox == "workspace-write" {
		argv = append(argv, "-c", "sandbox_workspace_write.network_access="+strconv.FormatBool(mode.Network == "enabled"))
	}
	return argv
}
