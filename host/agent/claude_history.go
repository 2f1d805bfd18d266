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
func (*claude) Recent(env []string) ([]Past, error) {
	return archive{
		agent: "claude", format: claudeFormat, root: claudeDir(env), pattern: "projects/*/*.jsonl",
		place: func(c *chronicle, transcript string) { c.id = strings.TrimSuffix(filepath.Base(transcript), ".jsonl") },
	}.recent()
}

type claudeLine struct {
	Type, Cwd                      string
	Timestamp                      stamp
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

type claudeBlock struct {
	Type, Text, ID, Name string
	Input                toolInput
	Call                 string `json:"tool_use_id"`
	Failed               bool   `json:"is_error"`
	Content              content
}

var (
	claudeExit    = lazily(`^Exit code (\d+)`)
	claudeCommand = lazily(`(?s)<command-name>(.*?)</command-name>(?:.*<command-args>(.*)</command-args>)?`)
	claudeMarkup  = lazily(`</?(?:pasted_content id="[^"]*"|tool_use_error)>`)
)

var claudeFormat transcriptFormat = func(c *chronicle, line []byte) {
	record := decode[claudeLine](line)
	if record.IsSidechain {
		return
	}
	c.at, c.dir = record.Timestamp.Time, cmp.Or(c.dir, record.Cwd)
	message, attachment := record.Message, record.Attachment
	switch {
	case record.Type == "user":
		claudePrompt(c, claudePrompts(line))
	case record.Type == "assistant" && (message.Model != "<synthetic>" || record.IsAPIErrorMessage):
		if c.opening == "" && len(c.entries) > 0 { // a command that the model answers, such as a skill
			c.opening = c.entries[len(c.entries)-1].Text
		}
		// Each block of a response is a line, with the response's tokens so far.
		usage := message.Usage
		c.responses[message.ID] = Usage{Input: usage.Input + usage.Written, Cached: usage.Cached, Output: usage.Output}
	case attachment.Type == "queued_command" && attachment.CommandMode == "prompt": // typed in mid-turn
		claudePrompt(c, string(attachment.Prompt))
		return
	default:
		return
	}
	for _, block := range decode[[]claudeBlock](message.Content) {
		switch {
		case block.Type == "text" && record.Type == "assistant":
			c.say(EntryReply, block.Text)
		case block.Type == "tool_use":
			c.use(block.ID, block.Name, block.Input)
		case block.Type == "tool_result":
			output := string(block.Content)
			c.end(block.Call, block.Failed, claudeMarkup().ReplaceAllString(exitOr(claudeExit().FindStringSubmatch(output), output), ""))
		}
	}
}

// claudePrompt adds a prompt as it was typed. A command alone is no opening, as
// every conversation that follows /clear begins with one.
func claudePrompt(c *chronicle, text string) {
	if command := claudeCommand().FindStringSubmatch(text); command != nil && strings.HasPrefix(text, "<command-") {
		c.say(EntryPrompt, command[1]+" "+command[2])
		return
	}
	if command, isShell := strings.CutPrefix(text, "<bash-input>"); isShell {
		c.say(EntryPrompt, "!"+strings.TrimSuffix(command, "</bash-input>"))
		return
	}
	c.prompt(claudeMarkup().ReplaceAllString(content(text).unless("<bash-stdout>", "<task-notification>", "<system-reminder>"), ""))
}
