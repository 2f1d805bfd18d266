package agent

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"muster/board"
)

// maxForkDepth bounds how many forks of forks are followed back.
const maxForkDepth = 32

// History begins a fork's with what it has of its original, which it does not copy.
func (*codex) History(c board.Conversation) (History, error) {
	parts := []excerpt{{path: c.Transcript}}
	for range maxForkDepth {
		base, ok := codexBase(parts[0].path)
		if !ok {
			break
		}
		parts = slices.Insert(parts, 0, base)
	}
	return codexFormat.history(parts...)
}

// codexBase finds the part of another transcript that this one carries on, if any.
func codexBase(transcript string) (base excerpt, ok bool) {
	_ = readLines(transcript, 0, func(line []byte) bool { // one that cannot be read has none
		if from := decode[codexLine](line).Payload.Base; from.Thread != "" && from.End > 0 {
			sessions := filepath.Join(transcript, "..", "..", "..", "..") // above year, month and day
			if found, _ := fs.Glob(os.DirFS(sessions), "*/*/*/rollout-*"+from.Thread+".jsonl"); found != nil {
				base, ok = excerpt{filepath.Join(sessions, found[0]), from.End}, true
			}
		}
		return false
	})
	return base, ok
}

func (*codex) Recent(env []string) []Past {
	return transcriptFolder{agent: "codex", format: codexFormat, root: codexDir(env), pattern: "sessions/*/*/*/rollout-*.jsonl"}.recent()
}

type codexLine struct {
	Type      string
	Timestamp lenientTime
	Payload   struct {
		Type, ID, Cwd, Role, Name, Arguments string
		Source                               struct{ Subagent any }
		Content, Output                      content
		Item                                 codexItem
		Call                                 string `json:"call_id"`
		Response                             string `json:"response_id"`
		Base                                 struct {
			Thread string `json:"thread_id"`
			End    int64  `json:"end_byte_offset"`
		} `json:"history_base"`
		Usage struct {
			Input  int64 `json:"input_tokens"`
			Cached int64 `json:"cached_input_tokens"`
			Output int64 `json:"output_tokens"`
		}
	}
}

// codexItem is Codex's own account of finished work, whichever tool did it.
type codexItem struct {
	Type, ID, Status, Stderr string
	Command                  []string
	ExitCode                 int `json:"exit_code"`
	Changes                  map[string]struct{}
}

var codexFormat transcriptFormat = func(b *historyBuilder, line []byte) {
	record := decode[codexLine](line)
	b.at = record.Timestamp.Time
	switch p := record.Payload; cmp.Or(p.Type, record.Type) {
	case "session_meta":
		if b.id == "" { // a fork may repeat its original's
			b.id, b.dir, b.subagent = p.ID, p.Cwd, p.Source.Subagent != nil
		}
	case "message":
		switch p.Role {
		case "assistant":
			b.say(board.EntryReply, string(p.Content))
		case "user":
			b.prompt(content(codexPrompts(line)).unless("<user_shell_command>", "<subagent_notification>", "<skill>"))
		}
	case "function_call":
		if p.Name == "exec_command" {
			b.call(p.Call, board.EntryCommand, decode[struct{ Cmd string }]([]byte(p.Arguments)).Cmd)
		}
	case "function_call_output":
		addCodexOutput(b, p.Call, string(p.Output))
	case "item_completed":
		p.Item.addTo(b)
	case "token_usage_record":
		b.responses[p.Response] = board.Usage{Input: p.Usage.Input - p.Usage.Cached, Cached: p.Usage.Cached, Output: p.Usage.Output}
	}
}

var codexProcess = newPattern(`(?m)^Process (?:exited with code (-?\d+)|running with session)`)

// addCodexOutput ends a command that has no item, as one that was refused has none.
func addCodexOutput(b *historyBuilder, call, output string) {
	if i, known := b.calls[call]; !known || b.entries[i].Ending != "" {
		return
	}
	switch exit := codexProcess().FindStringSubmatch(output); {
	case exit == nil: // it never ran
		b.end(call, true, failureReason(nil, output))
	case exit[1] != "": // else it is still running
		b.end(call, exit[1] != "0", failureReason(exit, output))
	}
}

func (item codexItem) addTo(b *historyBuilder) {
	failed, reason := item.Status != "completed", cmp.Or(item.Stderr, item.Status)
	switch item.Type {
	case "CommandExecution":
		argv := item.Command
		if len(argv) == 3 && (argv[1] == "-lc" || argv[1] == "-c") {
			argv = argv[2:]
		}
		if item.ExitCode != 0 {
			reason = "exit " + strconv.Itoa(item.ExitCode)
		}
		b.call(item.ID, board.EntryCommand, strings.Join(argv, " "))
		b.end(item.ID, failed, reason)
	case "FileChange":
		// The first takes the place of the command that carried the patch.
		id := item.ID
		for _, path := range slices.Sorted(maps.Keys(item.Changes)) {
			b.call(id, board.EntryEdit, path)
			b.end(id, failed, reason)
			id = item.ID + path
		}
	}
}
