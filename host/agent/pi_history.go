package agent

import (
	"encoding/json"
	"strconv"

	"muster/board"
	"muster/internal/home"
)

func (*pi) History(c board.Conversation) (History, error) {
	return piFormat.history(excerpt{path: c.Transcript})
}

func (*pi) Recent(env []string) ([]Past, error) {
	sessions := archive{agent: "pi", format: piFormat, root: agentHome(env, "PI_CODING_AGENT_DIR", ".pi/agent"), pattern: "sessions/*/*.jsonl"}
	if own := home.Getenv(env, "PI_CODING_AGENT_SESSION_DIR"); own != "" {
		sessions.root, sessions.pattern = own, "*.jsonl"
	}
	return sessions.recent()
}

type piLine struct {
	Type, ID, Cwd string
	Timestamp     stamp
	Message       struct {
		Role, ToolCallID string
		IsError          bool
		Content          json.RawMessage
		Usage            struct{ Input, Output, CacheRead, CacheWrite int64 }
		// Command and ExitCode are of the person's own "!".
		Command   string
		ExitCode  int
		Cancelled bool
	}
}

type piBlock struct {
	Type, Text, ID, Name string
	Arguments            toolInput
}

var piExit = lazily(`Command exited with code (\d+)\s*$`)

var piFormat transcriptFormat = func(c *chronicle, line []byte) {
	record := decode[piLine](line)
	if c.at = record.Timestamp.Time; record.Type == "session" {
		c.id, c.dir = record.ID, record.Cwd
	}
	switch message := record.Message; message.Role {
	case "user":
		c.prompt(string(decode[content](message.Content)))
	case "assistant":
		usage := message.Usage
		c.responses[record.ID] = Usage{Input: usage.Input + usage.CacheWrite, Cached: usage.CacheRead, Output: usage.Output}
		for _, block := range decode[[]piBlock](message.Content) {
			c.say(EntryReply, block.Text)
			c.use(block.ID, block.Name, block.Arguments)
		}
	case "toolResult":
		output := string(decode[content](message.Content))
		c.end(message.ToolCallID, message.IsError, exitOr(piExit().FindStringSubmatch(output), output))
	case "bashExecution":
		c.call(record.ID, EntryCommand, message.Command)
		c.end(record.ID, message.ExitCode != 0, "exit "+strconv.Itoa(message.ExitCode))
		if message.Cancelled {
			c.end(record.ID, true, "cancelled")
		}
	}
}
