package agent

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"muster/board"
)

// hookEvent names a command hook. Claude Code, Codex and Gemini CLI configure
// these alike and send them the same fields.
type hookEvent string

const (
	hookSessionStart hookEvent = "SessionStart"
	hookPrompt       hookEvent = "UserPromptSubmit"
	hookBeforeTool   hookEvent = "PreToolUse"
	hookAfterTool    hookEvent = "PostToolUse"
	hookToolFailed   hookEvent = "PostToolUseFailure"
	hookPermission   hookEvent = "PermissionRequest"
	hookStop         hookEvent = "Stop"
	hookStopFailure  hookEvent = "StopFailure"
	hookInterrupt    hookEvent = "Interrupt"
	hookRefusal      hookEvent = "Refusal" // only muster's own scripts send it
	hookModelSwitch  hookEvent = "PostModelSwitch"
)

// hookTable is the "hooks" object of a settings file.
type hookTable map[hookEvent][]hookGroup

type hookGroup struct {
	Hooks []commandHook `json:"hooks"`
}

type commandHook struct {
	Type string `json:"type"`
	// Name is shown in place of the command while it runs, by Gemini CLI.
	Name    string `json:"name,omitempty"`
	Command string `json:"command"`
}

func newHookTable(hook commandHook, events ...hookEvent) hookTable {
	hook.Type = "command"
	table := hookTable{}
	for _, event := range events {
		table[event] = []hookGroup{{Hooks: []commandHook{hook}}}
	}
	return table
}

// hookPayload is what a command hook is told.
type hookPayload struct {
	Event      hookEvent `json:"hook_event_name"`
	Session    string    `json:"session_id"`
	Transcript string    `json:"transcript_path"`
	// Subagent is set when the event is not of the main conversation.
	Subagent string    `json:"agent_id"`
	Prompt   string    `json:"prompt"`
	Tool     string    `json:"tool_name"`
	Input    toolInput `json:"tool_input"`
	Reply    string    `json:"last_assistant_message"`
	Error    string    `json:"error"`
	// These are of a change of model. Source says who made it.
	Model    string `json:"requested_model"`
	Thinking string `json:"thinking_level"`
	Source   string `json:"source"`
}

func hooked(phase Phase) State { return State{Source: board.FromHooks, Phase: phase} }

// hookReader reads command hooks, and keeps track of the conversation.
type hookReader struct {
	current board.Conversation
	fork    pendingFork
	// heard is set once a hook has named a conversation.
	heard bool
	// chosen is what the person has been heard to choose.
	chosen board.Left
	calls  openCalls
}

// conversation takes in the one that a hook names. As they resume, agents name a
// transcript that they will not write to.
func (h *hookReader) conversation(p hookPayload) Conversation {
	h.heard = true
	h.calls.note(p)
	misnamed := p.Event == hookSessionStart && p.Session == h.current.ID && h.current.Transcript != ""
	if p.Subagent == "" && !misnamed {
		h.current = board.Conversation{ID: p.Session, Transcript: p.Transcript}
	}
	return Conversation(h.fork.name(h.current))
}

// assign chooses the id of a new conversation, so that it is known without hooks.
func (h *hookReader) assign() (id string) {
	h.current = board.Conversation{ID: newUUID()}
	return h.current.ID
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:])                      // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80 // a version 4 UUID
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// locate looks for the transcript where no hook has named it, or a fork is still
// to be stored. The pattern is relative to dir.
func (h *hookReader) locate(dir, pattern string) []Signal {
	if h.current.ID == "" || h.current.Transcript != "" && h.fork.prompts == nil {
		return nil
	}
	found, _ := fs.Glob(os.DirFS(dir), pattern) // an id is no pattern
	if found == nil {
		return nil
	}
	h.current.Transcript = filepath.Join(dir, found[0])
	return []Signal{Assigned(h.fork.name(h.current))}
}

// read gives the meaning of the hooks of Claude Code and Codex. The start of a
// session is not readiness: a start-up dialog may still be on its way.
func (h *hookReader) read(p hookPayload) []Signal {
	if p.Session == "" {
		return nil
	}
	signals := []Signal{h.conversation(p)}
	switch {
	case p.Event == hookBeforeTool:
		return append(signals, Progress{p.Input.describe(p.Tool)})
	case p.Event == hookPermission:
		return append(signals, p.Input.dialog(p.Tool))
	case p.Subagent != "":
		return append(signals, Progress{})
	}
	switch p.Event {
	case hookPrompt:
		return append(signals, Receipt{p.Prompt}, hooked(Working))
	case hookAfterTool:
		return append(signals, hooked(Working), Progress{})
	case hookStop:
		return append(signals, Reply{p.Reply}, hooked(Done))
	case hookStopFailure:
		failed := hooked(Failed)
		failed.Failure = classify(cmp.Or(p.Reply, p.Error))
		return append(signals, failed)
	case hookModelSwitch:
		if p.Source != "auto" && p.Source != "resume" { // neither is the person's doing
			h.chosen = board.Left{Model: cmp.Or(p.Model, "default"), Effort: p.Thinking}
		}
		return signals
	case hookRefusal:
		return append(signals, Refusal{})
	case hookInterrupt:
		return append(signals, hooked(Ready))
	default:
		return signals
	}
}
