package agent

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"muster/board"
)

func (*codex) History(c board.Conversation) (History, error) { return codexFormat.history(c) }

func (*codex) Recent(env []string) ([]Past, error) {
	return archive{agent: "codex", format: codexFormat, root: agentHome(env, "CODEX_HOME", ".codex"), pattern: "sessions/*/*/*/rollout-*.jsonl"}.recent()
}

type codexLine struct {
	Type      string
	Timestamp stamp
	Payload   struct {
		Type, ID, Cwd, Role, Name, Arguments string
		Source                               struct{ Subagent any }
		Content, Output                      content
		Item                                 codexItem
		Call                                 string `json:"call_id"`
		Response                             string `json:"response_id"`
		Usage                                struct {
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

var codexFormat transcriptFormat = func(c *chronicle, line []byte) {
	record := decode[codexLine](line)
	c.at = record.Timestamp.Time
	switch p := record.Payload; cmp.Or(p.Type, record.Type) {
	case "session_meta":
		if c.id == "" { // a fork may repeat its original's
			c.id, c.dir, c.subagent = p.ID, p.Cwd, p.Source.Subagent != nil
		}
	case "message":
		if p.Role == "assistant" {
			c.say(EntryReply, string(p.Content))
		} else if p.Role == "user" {
			c.prompt(content(codexPrompts(line)).unless("<user_shell_command>", "<subagent_notification>", "<skill>"))
		}
	case "function_call":
		if p.Name == "exec_command" {
			c.call(p.Call, EntryCommand, decode[struct{ Cmd string }]([]byte(p.Arguments)).Cmd)
		}
	case "function_call_output":
		codexOutput(c, p.Call, string(p.Output))
	case "item_completed":
		p.Item.addTo(c)
	case "token_usage_record":
		c.responses[p.Response] = Usage{Input: p.Usage.Input - p.Usage.Cached, Cached: p.Usage.Cached, Output: p.Usage.Output}
	}
}

var codexProcess = lazily(`(?m)^Process (?:exited with code (-?\d+)|running with session)`)

// codexOutput ends a command that has no item, as one that was refused has none.
func codexOutput(c *chronicle, call, output string) {
	if i, known := c.calls[call]; !known || c.entries[i].Ending != "" {
		return
	}
	if process := codexProcess().FindStringSubmatch(output); process == nil || process[1] != "" {
		c.end(call, process == nil || process[1] != "0", exitOr(process, output))
	}
}

func (item codexItem) addTo(c *chronicle) {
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
		c.call(item.ID, EntryCommand, strings.Join(argv, " "))
		c.end(item.ID, failed, reason)
	case "FileChange":
		// The first takes the place of the command that carried the patch.
		id := item.ID
		for _, path := range slices.Sorted(maps.Keys(item.Changes)) {
			c.call(id, EntryEdit, path)
			c.end(id, failed, reason)
			id = item.ID + path
		}
	}
}
