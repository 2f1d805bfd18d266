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

func (*pi) Recent(env []string) []Past {
	sessions := transcriptFolder{agent: "pi", format: piFormat, root: agentHome(env, "PI_CODING_AGENT_DIR", ".pi/agent"), pattern: "sessions/*/*.jsonl"}
	if own := home.Getenv(env, "PI_CODING_AGENT_SESSION_DIR"); own != "" {
		sessions.root, sessions.pattern = own, "*.jsonl"
	}
	return sessions.recent()
}

type piLine struct {
	Type, ID, Cwd string
	Timestamp     lenientTime
	Message       struct {
		Role, ToolCallID string
		IsError          bool
		Content          json.RawMessage
		Usage            struct {
			Input, Output, CacheRead, CacheWrite int64
			Cost                                 struct{ Total float64 }
		}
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

var piExit = newPattern(`Command exited with code (\d+)\s*$`)

var piFormat transcriptFormat = func(b *historyBuilder, line []byte) {
	record := decode[piLine](line)
	b.at = record.Timestamp.Time
	if record.Type == "session" {
		b.id, b.dir = record.ID, record.Cwd
	}
	switch message := record.Message; message.Role {
	case "user":
		b.prompt(string(decode[content](message.Content)))
	case "assistant":
		usage := message.Usage
		b.responses[record.ID] = board.Usage{Input: usage.Input + usage.CacheWrite, Cached: usage.CacheRead, Output: usage.Output, Cost: usage.Cost.Total}
		for _, block := range decode[[]piBlock](message.Content) {
			b.say(board.EntryReply, block.Text)
			b.use(block.ID, block.Name, block.Arguments)
		}
	case "toolResult":
		output := string(decode[content](message.Content))
		b.end(message.ToolCallID, message.IsError, failureReason(piExit().FindStringSubmatch(output), output))
	case "bashExecution":
		b.call(record.ID, board.EntryCommand, message.Command)
		b.end(record.ID, message.ExitCode != 0, "exit "+strconv.Itoa(message.ExitCode))
		if message.Cancelled {
			b.end(record.ID, true, "cancelled")
		}
	}
}
