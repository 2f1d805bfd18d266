package agent

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"muster/board"
)

func (*claude) History(c board.Conversation) (History, error) {
	return claudeFormat.history(excerpt{path: c.Transcript})
}

// Recent leaves out subagents, whose transcripts lie a level deeper.
func (*claude) Recent(env []string) []Past {
	return transcriptFolder{
		agent: "claude", format: claudeFormat, root: claudeDir(env), pattern: "projects/*/*.jsonl",
		place: func(b *historyBuilder, transcript string) {
			b.id = strings.TrimSuffix(filepath.Base(transcript), ".jsonl")
		},
	}.recent()
}

type claudeLine struct {
	Type, Cwd                      string
	Timestamp                      lenientTime
	IsSidechain, IsAPIErrorMessage bool
	Message                        struct {
		ID, Model string
		Content   json.RawMessage
		Usage     struct {
			Input   int64 `json:"input_tokens"`
			Written int64 `json:"cache_creation_input_tokens"`
			Cached  int64 `json:"cache_read_input_tokens"`
			Output  int64 `json:"output_tokens"`
		}
	}
	Attachment struct {
		Type, CommandMode string
		Prompt            content
	}
}

func (l claudeLine) usage() board.Usage {
	u := l.Message.Usage
	return board.Usage{Input: u.Input + u.Written, Cached: u.Cached, Output: u.Output}
}

type claudeBlock struct {
	Type, Text, ID, Name string
	Input                toolInput
	Call                 string `json:"tool_use_id"`
	Failed               bool   `json:"is_error"`
	Content              content
}

var (
	claudeExit    = newPattern(`^Exit code (\d+)`)
	claudeCommand = newPattern(`(?s)<command-name>(.*?)</command-name>(?:.*<command-args>(.*)</command-args>)?`)
	claudeMarkup  = newPattern(`</?(?:pasted_content id="[^"]*"|tool_use_error)>`)
)

var claudeFormat transcriptFormat = func(b *historyBuilder, line []byte) {
	record := decode[claudeLine](line)
	if record.IsSidechain {
		return
	}
	b.at, b.dir = record.Timestamp.Time, cmp.Or(b.dir, record.Cwd)
	message, attachment := record.Message, record.Attachment
	switch {
	case record.Type == "user":
		addClaudePrompt(b, claudePrompts(line))
	case record.Type == "assistant" && (message.Model != "<synthetic>" || record.IsAPIErrorMessage):
		if b.opening == "" && len(b.entries) > 0 { // a command that the model answers, such as a skill
			b.opening = b.entries[len(b.entries)-1].Text
		}
		// Each block of a response is a line, with the response's tokens so far.
		b.responses[message.ID] = record.usage()
	case attachment.Type == "queued_command" && attachment.CommandMode == "prompt": // typed in mid-turn
		addClaudePrompt(b, string(attachment.Prompt))
		return
	default:
		return
	}
	for _, block := range decode[[]claudeBlock](message.Content) {
		switch {
		case block.Type == "text" && record.Type == "assistant":
			b.say(board.EntryReply, block.Text)
		case block.Type == "tool_use":
			b.use(block.ID, block.Name, block.Input)
		case block.Type == "tool_result":
			output := string(block.Content)
			reason := failureReason(claudeExit().FindStringSubmatch(output), output)
			b.end(block.Call, block.Failed, claudeMarkup().ReplaceAllString(reason, ""))
		}
	}
}

// addClaudePrompt adds a prompt as it was typed. A command alone is no opening, as
// every conversation that follows /clear begins with one.
func addClaudePrompt(b *historyBuilder, text string) {
	if command := claudeCommand().FindStringSubmatch(text); command != nil && strings.HasPrefix(text, "<command-") {
		b.say(board.EntryPrompt, command[1]+" "+command[2])
		return
	}
	if command, isShell := strings.CutPrefix(text, "<bash-input>"); isShell {
		b.say(board.EntryPrompt, "!"+strings.TrimSuffix(command, "</bash-input>"))
		return
	}
	b.prompt(claudeMarkup().ReplaceAllString(content(text).unless("<bash-stdout>", "<task-notification>", "<system-reminder>"), ""))
}
