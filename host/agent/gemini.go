package agent

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/host/vt"
)

// gemini is Gemini CLI. Its state comes from the window title, and how a turn
// ended from its transcript. Receipts and the conversation that follows /clear
// need the hooks of [geminiSetup].
type gemini struct {
	Base
	hooks    hookReader
	hasHooks bool
	dir      string // of Gemini's own files
	phase    Phase
	dialog   State // as the hooks have described it
	read     int64 // how much of the transcript earlier turns account for
}

func (a *gemini) Start(l Launch) (Command, error) {
	a.dir, a.hasHooks = geminiDir(l.Env), geminiSetup.Done(l.Env)
	argv := l.Program.Argv
	sessionFlags := []string{"--resume", "-r", "--session-id", "--session-file"}
	a.hooks.current = l.Conversation
	switch transcript := a.transcript(); {
	case geminiPrompts.stored(transcript):
		a.read = fileSize(transcript)
		argv = append(withoutFlags(argv, append(sessionFlags, "--prompt-interactive", "-i")...), "--resume", l.Conversation.ID)
	case hasFlag(argv, sessionFlags...):
		a.hooks.current = board.Conversation{}
	default:
		a.hooks.current = board.Conversation{ID: newUUID()}
		argv = append(slices.Clip(argv), "--session-id", a.hooks.current.ID)
	}
	argv, err := geminiAccess(append(argv, option("--model", l.Program.Model)...), l)
	hook := filepath.Join(l.Scratch, "hook.sh")
	if err == nil {
		err = writeFile(hook, []byte("exec "+shellCommand(l.Hook)+"\n"))
	}
	return Command{
		Argv:  argv,
		Env:   []string{geminiHookVariable + "=" + hook},
		Unset: []string{"CI", "GITHUB_ACTIONS", "GEMINI_CLI"}, // the first two force headless mode
	}, err
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// geminiReadPolicy leaves the tools that only look. The person's own rules
// come before the first two, and after the last.
const geminiReadPolicy = `[[rule]]
toolName = "*"
decision = "deny"
priority = 1

[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 2

[[rule]]
toolName = ["run_shell_command", "write_file", "replace"]
decision = "deny"
priority = 999
`

func geminiAccess(argv []string, l Launch) ([]string, error) {
	var policy string
	switch l.Program.Access {
	case board.AccessRead:
		policy = geminiReadPolicy
	case board.AccessWrite:
		if !hasFlag(argv, "--approval-mode", "--yolo", "-y") {
			argv = append(argv, "--approval-mode", "auto_edit")
		}
		if allowed := simpleCommands(l.Program); allowed != nil {
			policy = fmt.Sprintf("[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = %s\ndecision = \"allow\"\npriority = 1\n", encode(allowed))
		}
	}
	if policy == "" {
		return argv, nil
	}
	if !hasFlag(argv, "--policy") { // which replaces the person's own folder
		argv = append(argv, "--policy", filepath.Join(geminiDir(l.Env), "policies"))
	}
	path := filepath.Join(l.Scratch, "policy.toml")
	return append(argv, "--policy", path), writeFile(path, []byte(policy))
}

// geminiEnterRepeats allows for an Enter that came too soon after the paste,
// which Gemini takes for a new line.
const geminiEnterRepeats = 5

func (a *gemini) Traits() Traits {
	return Traits{Evidence: board.EvidenceTitle, Hooks: a.hasHooks, Boxed: true, NeedsBox: true, EnterRepeats: geminiEnterRepeats}
}

// Hook gives no states, as no hook tells of an Escape or of a dialog's end.
func (a *gemini) Hook(payload []byte) []Signal {
	p := decode[hookPayload](payload)
	if p.Session == "" {
		return nil
	}
	if p.Session != a.hooks.current.ID {
		a.read = fileSize(p.Transcript)
	}
	signals := []Signal{a.hooks.conversation(p)}
	switch p.Event {
	case geminiHookPrompt:
		return append(signals, Receipt{p.Prompt})
	case geminiHookBeforeTool:
		a.dialog = p.Input.dialog(p.Tool)
		return append(signals, Progress{p.Input.describe(p.Tool)})
	}
	return signals
}

func (a *gemini) Title(title string) []Signal {
	state := State{Evidence: board.EvidenceTitle}
	switch {
	case strings.HasPrefix(title, "◇"):
		state.Phase = Ready
	case strings.HasPrefix(title, "✦"), strings.HasPrefix(title, "⏲"):
		state.Phase = Working
	case strings.HasPrefix(title, "✋"):
		state.Phase, state.Dialog, state.Detail = Blocked, board.ReasonPermission, a.dialog.Detail
		if a.dialog.Dialog == board.ReasonQuestion {
			state.Dialog = board.ReasonQuestion
		}
	default:
		return nil
	}
	was := a.phase
	a.phase = state.Phase
	var signals []Signal
	if a.transcript() != "" && !a.hasHooks {
		signals = append(signals, Conversation(a.hooks.current))
	}
	if state.Phase == Ready && (was == Working || was == Blocked) {
		return append(signals, a.endOfTurn()...)
	}
	return append(signals, state)
}

// transcript is the conversation's file, which is named for the start of its id.
func (a *gemini) transcript() string {
	const namedFor = 8
	if c := &a.hooks.current; len(c.ID) >= namedFor && fileSize(c.Transcript) == 0 {
		if found, _ := filepath.Glob(filepath.Join(a.dir, "tmp", "*", "chats", "session-*-"+c.ID[:namedFor]+".jsonl")); found != nil {
			c.Transcript = found[0]
		}
	}
	return a.hooks.current.Transcript
}

type geminiRecord struct {
	Type      string
	Content   content
	ToolCalls []struct{}
}

// endOfTurn reads how the turn ended. Where the transcript shows no turn at
// all, the title is all that there is to go by.
func (a *gemini) endOfTurn() []Signal {
	state, reply := State{Evidence: board.EvidenceTitle, Phase: Done}, ""
	transcript := a.transcript()
	_ = readLines(transcript, a.read, func(line []byte) bool { // unreadable is as good as silent
		switch record := decode[geminiRecord](line); {
		case record.Type == "gemini" && record.ToolCalls == nil:
			state.Phase, reply = Done, string(record.Content)
		case record.Type == "error":
			state.Phase, state.Failure = Failed, Classify(string(record.Content))
		case record.Type == "gemini", record.Type == "user", record.Type == "info" && record.Content == "Request cancelled.":
			state.Phase = Ready
		}
		return true
	})
	a.read, a.dialog = fileSize(transcript), State{}
	if state.Phase == Done && reply != "" {
		return []Signal{Reply{reply}, state}
	}
	return []Signal{state}
}

var geminiEmptyBox = lazily(`^[│ ]*[>*] {2,3}(type your message|press 'esc' for normal mode)`)

// Box looks for the placeholder. Under a dialog the cursor is at the margin.
func (*gemini) Box(t *vt.Terminal) Box {
	if slices.ContainsFunc(t.Text(), geminiEmptyBox().MatchString) {
		return BoxEmpty
	}
	if t.Cursor().X > 0 {
		return BoxText
	}
	return BoxHidden
}

func (*gemini) Submit(k Keyboard, in Input) error {
	if in.Command {
		return typeCommand(k, in.Text)
	}
	return pasteThenEnter(k, labelled(in.Text, slashCommand, exitWord))
}

func (*gemini) Holds(transcript string, offset int64, text string) (bool, error) {
	return geminiPrompts.holds(transcript, offset, text)
}

var geminiPrompts promptReader = func(line []byte) string {
	record := decode[geminiRecord](line)
	if record.Type != "user" {
		return ""
	}
	return record.Content.unless("<session_context>")
}
