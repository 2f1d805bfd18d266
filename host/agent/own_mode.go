package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Claude Code, Codex and pi resume a conversation in the mode that it was last
// in. For [board.AccessOwn] these flags undo a reader's, in favour of the mode
// from before it, or else of the person's settings. Once the conversation has
// left a reader's mode, there are none.

// modes reads a transcript's last mode, and the last that was not a reader's.
// A line that names no mode gives the zero value.
func modes[M comparable](l Launch, reader M, of func(line []byte) M) (own M, reading bool) {
	var none M
	_ = readLines(l.Conversation.Transcript, 0, func(line []byte) bool { // the agent will report an unreadable file
		if mode := of(line); mode != none {
			if reading = mode == reader; !reading {
				own = mode
			}
		}
		return true
	})
	return own, reading
}

const claudeReaderMode = "dontAsk"

func claudeOwnMode(l Launch) []string {
	own, reading := modes(l, claudeReaderMode, func(line []byte) string { return decode[struct{ PermissionMode string }](line).PermissionMode })
	if !reading {
		return nil
	}
	if own == "bypassPermissions" || own == "plan" { // neither is for muster to turn on
		own = ""
	}
	return []string{"--permission-mode", cmp.Or(own, claudeDefaultMode(l.Env), "default")}
}

// claudeDefaultMode is that of the person's settings, if they have one.
func claudeDefaultMode(env []string) string {
	settings, _ := os.ReadFile(filepath.Join(claudeDir(env), "settings.json"))
	return decode[claudeSettings](settings).Permissions.DefaultMode
}

type codexMode struct {
	Sandbox  string `toml:"sandbox_mode"`
	Approval string `toml:"approval_policy"`
}

var codexReaderMode = codexMode{Sandbox: "read-only", Approval: "never"}

func codexOwnMode(l Launch) (mode codexMode) {
	own, reading := modes(l, codexReaderMode, func(line []byte) codexMode {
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

var (
	piReaderTools  = []string{"read", "grep", "find", "ls"}
	piDefaultTools = []string{"read", "bash", "edit", "write"}
)

// piOwnMode adds tools again. pi's transcript has each change to the set.
func piOwnMode(l Launch) []string {
	const readerTools = "only those of a reader"
	var active []string
	own, reading := modes(l, readerTools, func(line []byte) string {
		change := decode[struct {
			Message struct{ ToolsAdded, ToolsRemoved []struct{ Name string } }
		}](line).Message
		for _, tool := range change.ToolsRemoved {
			active = slices.DeleteFunc(active, func(name string) bool { return name == tool.Name })
		}
		for _, tool := range change.ToolsAdded {
			active = append(active, tool.Name)
		}
		if slices.ContainsFunc(active, func(name string) bool {
			return !slices.Contains(piReaderTools, name) && !strings.HasPrefix(name, "mcp__")
		}) {
			return strings.Join(active, ",+")
		}
		if len(active) == 0 {
			return ""
		}
		return readerTools
	})
	if !reading {
		return nil
	}
	return []string{"--tools", "+" + cmp.Or(own, strings.Join(piDefaultTools, ",+"))}
}
