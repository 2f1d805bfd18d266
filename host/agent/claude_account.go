package agent

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"muster/board"
)

func (a *claude) account(q Inquiry) Account {
	a.locate()
	account := readAccount(a.hooks.current.Transcript, q.After, addClaudeTurn)
	if !a.hooks.heard && a.hooks.current.Transcript != "" {
		account.Conversation = a.hooks.fork.name(a.hooks.current)
	}
	return account
}

// locate finds the transcript. Without hooks, the file that Claude Code keeps
// about its process tells of a change of conversation, as after /clear.
func (a *claude) locate() []Signal {
	if !a.hooks.heard {
		if a.processFile == "" {
			a.processFile = claudeProcessFile(a.dir, a.hooks.current.ID, a.launched)
		}
		if id := claudeConversationIn(a.processFile); id != "" && id != a.hooks.current.ID {
			a.hooks.current = board.Conversation{ID: id}
		}
	}
	return a.hooks.locate(a.dir, "projects/*/"+a.hooks.current.ID+".jsonl")
}

// claudeProcessFile finds the file of the process that began with a conversation.
// One from before the launch is that of an earlier session.
func claudeProcessFile(dir, conversation string, launched time.Time) string {
	names, _ := fs.Glob(os.DirFS(dir), "sessions/*.json") // the pattern is sound
	for _, name := range names {
		path := filepath.Join(dir, name)
		if writtenSince(path, launched) && conversation != "" && claudeConversationIn(path) == conversation {
			return path
		}
	}
	return ""
}

func claudeConversationIn(processFile string) string {
	data, _ := os.ReadFile(processFile) // one that cannot be read names none
	return decode[struct{ SessionID string }](data).SessionID
}

func writtenSince(path string, moment time.Time) bool {
	const coarse = 20 * time.Millisecond // a file's times lag the clock
	info, err := os.Stat(path)
	return err == nil && info.ModTime().After(moment.Add(-coarse))
}

func addClaudeTurn(a *Account, line []byte) {
	record := decode[struct {
		Type, Subtype, ToolDenialKind                    string
		IsSidechain, IsCompactSummary, IsAPIErrorMessage bool
		Message                                          struct {
			Content    content
			StopReason string `json:"stop_reason"`
		}
	}](line)
	text, stop := string(record.Message.Content), record.Message.StopReason
	switch {
	case record.IsSidechain, record.IsCompactSummary:
	case record.Type == "system" && record.Subtype == "turn_duration" && a.End.Phase == 0:
		a.end(Done, board.Failure{})
	case record.Type == "assistant" && record.IsAPIErrorMessage:
		a.end(Failed, classify(text))
	case record.Type == "assistant":
		if a.End = (State{}); text != "" {
			a.Reply = text
		}
		if stop != "" && stop != "tool_use" {
			a.end(Done, board.Failure{})
		}
	case record.Type != "user":
	case record.ToolDenialKind == "user-rejected":
		a.Refused = true
	case strings.HasPrefix(text, "[Request interrupted by user"):
		a.end(Ready, board.Failure{})
	case record.Message.Content.unless("<local-command-", "<command-name>", "/compact") != "":
		a.begin()
	}
}
