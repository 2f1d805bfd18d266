package agent

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"muster/board"
)

func (a *codex) account(q Inquiry) Account {
	if !a.hooks.heard && q.Prompt != "" {
		a.findByPrompt(q)
	}
	account := readAccount(a.hooks.current.Transcript, q.After, addCodexTurn)
	if !a.hooks.heard {
		account.Conversation = a.hooks.fork.name(a.hooks.current)
	}
	return account
}

// findByPrompt learns the conversation without hooks: it is the one that was begun
// here since the launch and has just been given the prompt. Of two, it takes neither.
func (a *codex) findByPrompt(q Inquiry) {
	if held, _ := Stored(a, q.After, a.hooks.current, q.Prompt); held {
		return
	}
	var found []board.Conversation
	names, _ := fs.Glob(os.DirFS(a.home), "sessions/*/*/*/rollout-*.jsonl") // the pattern is sound
	for _, name := range names {
		path := filepath.Join(a.home, name)
		if !writtenSince(path, q.Sent) {
			continue
		}
		meta := codexMetaOf(path)
		if meta.isSide() || meta.Timestamp.Before(a.launched) || !sameDirectory(meta.Cwd, a.dir) {
			continue
		}
		if held, _ := a.Holds(path, 0, q.Prompt); held {
			found = append(found, board.Conversation{ID: meta.ID, Transcript: path})
		}
	}
	if len(found) == 1 {
		a.hooks.current = found[0]
	}
}

func sameDirectory(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// codexMeta is the first line of a transcript.
type codexMeta struct {
	ID, Cwd   string
	Timestamp lenientTime
	Thread    string `json:"thread_source"`
}

func codexMetaOf(transcript string) (meta codexMeta) {
	_ = readLines(transcript, 0, func(line []byte) bool { // one that cannot be read has none
		meta = decode[struct{ Payload codexMeta }](line).Payload
		return false
	})
	return meta
}

func (m codexMeta) isSide() bool { return m.Thread == "tui_side_chat" }

// ofSide reports whether a hook is of a conversation that /side has opened beside
// the main one. An older Codex keeps no transcript of those.
func (a *codex) ofSide(p hookPayload) bool {
	main := a.hooks.current
	if p.Subagent != "" || p.Session == main.ID {
		return false
	}
	return p.Transcript == "" && main.Transcript != "" || codexMetaOf(p.Transcript).isSide()
}

func addCodexTurn(a *Account, line []byte) {
	event := decode[struct {
		Payload struct {
			Type   string
			Reply  string `json:"last_agent_message"`
			Output content
			Error  struct{ Message string }
			Item   struct{ Status string }
		}
	}](line).Payload
	switch {
	case event.Type == "task_started":
		*a = Account{Began: true}
	case event.Type == "turn_aborted":
		a.end(Ready, board.Failure{})
	case event.Type == "task_complete" && event.Error.Message != "":
		a.end(Failed, classify(event.Error.Message))
	case event.Type == "task_complete":
		a.Reply = event.Reply
		a.end(Done, board.Failure{})
	case event.Item.Status == "declined", strings.HasSuffix(string(event.Output), "rejected by user"):
		a.Refused = true
	}
}
