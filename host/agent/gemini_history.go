package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"muster/board"
)

func (*gemini) History(c board.Conversation) (History, error) {
	return geminiFormat.history(excerpt{path: c.Transcript})
}

// Recent leaves out subagents, whose transcripts lie a level deeper.
func (*gemini) Recent(env []string) []Past {
	return transcriptFolder{
		agent: "gemini", format: geminiFormat, root: geminiDir(env), pattern: "tmp/*/chats/session-*.jsonl",
		place: func(b *historyBuilder, transcript string) {
			root, _ := os.ReadFile(filepath.Join(transcript, "..", "..", ".project_root")) // without it there is no resuming
			b.dir = strings.TrimSpace(string(root))
		},
	}.recent()
}

type geminiLine struct {
	SessionID, Kind string // of the first line
	ID, Type        string
	Timestamp       lenientTime
	Content         content
	// DisplayContent is a prompt as it was typed, if Gemini has added files to it.
	DisplayContent content
	Tokens         *struct{ Input, Cached, Output, Thoughts int64 }
	ToolCalls      []struct {
		ID, Name, Status string
		Args             toolInput
		Result           []struct {
			FunctionResponse struct {
				Response struct{ Output, Error string }
			}
		}
	}
}

var geminiExit = newPattern(`(?m)^Exit Code: ([1-9]\d*)$`)

// geminiFormat allows for a message being written again whenever it gains tokens or calls.
var geminiFormat transcriptFormat = func(b *historyBuilder, line []byte) {
	record := decode[geminiLine](line)
	b.at = record.Timestamp.Time
	if record.SessionID != "" {
		b.id, b.subagent = record.SessionID, record.Kind == "subagent"
	}
	if record.Type != "user" && record.Type != "gemini" {
		return
	}
	usage, repeated := b.responses[record.ID]
	if t := record.Tokens; t != nil {
		usage = board.Usage{Input: t.Input - t.Cached, Cached: t.Cached, Output: t.Output + t.Thoughts}
	}
	b.responses[record.ID] = usage
	switch {
	case repeated:
	case record.Type == "gemini":
		b.say(board.EntryReply, string(record.Content))
	default:
		b.prompt(unescapeAt(cmp.Or(record.DisplayContent, record.Content).unless("<session_context>", "<hook_context>")))
	}
	for _, call := range record.ToolCalls {
		b.use(call.ID, call.Name, call.Args)
		for _, result := range call.Result {
			response := result.FunctionResponse.Response
			exit := geminiExit().FindStringSubmatch(response.Output)
			b.end(call.ID, call.Status != "success" || exit != nil, failureReason(exit, cmp.Or(response.Error, call.Status)))
		}
	}
}
