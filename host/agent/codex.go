package agent

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"muster/board"
	"muster/host/vt"
)

// codex is OpenAI's Codex CLI. It reports its state by OSC 7501, and receipts, replies and the
// conversation by command hooks. codex_signs.go and codex_account.go can stand in for either.
type codex struct {
	Base
	hooks    hookReader
	settings follower
	// turnStart is the length of the transcript at the last prompt.
	turnStart int64
	// tool is the last call, which a dialog is about. Codex's report does not say.
	tool hookPayload
	// reply is the main conversation's last.
	reply string

	// home is Codex's folder. With dir and launched, it is for finding the conversation without hooks.
	home, dir string
	launched  time.Time
	// runsIndented is set for a version that may run a line with "!" even behind a space, as 0.160.1 does.
	runsIndented bool
	// spins is set once the title has shown a spinner.
	spins bool
	// terminals is how many the screen counts in the background, and open the commands that may be in them.
	terminals int
	open      []hookPayload
	// inserting is vim's insert mode. It is read while interrupting.
	inserting atomic.Bool
}

func (a *codex) Start(l Launch) (Command, error) {
	if err := codexBeginnings.forkable(l); err != nil {
		return Command{}, err
	}
	a.home, a.dir, a.launched = codexDir(l.Env), l.Dir, time.Now()
	a.runsIndented = l.Installed.Version != "" && l.Installed.Version.before("0.177.3")
	argv := withoutSwitches(l.Program.Argv, "--no-daemon")
	a.settings = followFrom(l.Conversation.Transcript)
	if codexBeginnings.stored(l.Conversation.Transcript) || compressed(l.Conversation.Transcript) {
		a.hooks.current = l.Conversation
		before, flags := splitCodexResume(withoutFlags(argv, "--cd", "-C"))
		verb := "resume"
		if l.Fork {
			verb, a.hooks.fork = "fork", pendingFork{l.Conversation, codexBeginnings}
		}
		argv = slices.Concat(before, []string{verb, l.Conversation.ID}, flags, []string{"--cd", l.Dir})
	}
	// In its shared server, a turn would go on after the session was stopped.
	// A Codex without the flag stays out of that server when it is given -c.
	if !l.Installed.lacks("--no-daemon") {
		argv = append(argv, "--no-daemon")
	}
	argv = withModel(argv, l.Program.Model)
	if l.Program.Effort != "" {
		argv = append(argv, "-c", "model_reasoning_effort="+string(encode(l.Program.Effort)))
	}
	return Command{Argv: append(codexAsLeft(codexAccess(argv, l), l), codexHookFlags(shellCommand(l.Hook))...)}, nil
}

// codexValued are the flags of Codex that take a value.
var codexValued = []string{
	"-c", "--config", "--enable", "--disable", "--remote", "--remote-auth-token-env", "--env", "-i", "--image", "-m", "--model",
	"--local-provider", "-p", "--profile", "-s", "--sandbox", "--add-dir", "-a", "--ask-for-approval",
}

// splitCodexResume takes the person's own resume or fork out of argv, with its
// conversation and prompt. The flags after it still hold: they may set the sandbox.
func splitCodexResume(argv []string) (before, flags []string) {
	isValue := func(i int) bool { return slices.Contains(codexValued, argv[i-1]) }
	verb := 1
	for verb < len(argv) && (isValue(verb) || argv[verb] != "resume" && argv[verb] != "fork") {
		verb++
	}
	for i := verb + 1; i < len(argv) && argv[i] != "--"; i++ {
		if isValue(i) || strings.HasPrefix(argv[i], "-") {
			flags = append(flags, argv[i])
		}
	}
	return argv[:verb], withoutSwitches(flags, "--last", "--all", "--include-non-interactive")
}

func codexDir(env []string) string { return agentHome(env, "CODEX_HOME", ".codex") }

// codexHooks are the events to hook, each with the name and default timeout
// under which Codex hashes it.
var codexHooks = []struct {
	event   hookEvent
	key     string
	timeout int
}{
	{hookSessionStart, "session_start", 600},
	{hookPrompt, "user_prompt_submit", 600},
	{hookBeforeTool, "pre_tool_use", 600},
	{hookAfterTool, "post_tool_use", 600},
	{hookPermission, "permission_request", 600},
	{hookStop, "stop", 600},
	{hookInterrupt, "interrupt", 1},
}

// codexHookFlags adds muster's hooks for this launch, and vouches for them by
// hash. Any other hook that the person has not trusted still raises its dialog.
func codexHookFlags(command string) []string {
	var flags, trusted []string
	quoted := encode(command) // a JSON string is also a TOML string
	for _, hook := range codexHooks {
		flags = append(flags, "-c", fmt.Sprintf(`hooks.%s=[{hooks=[{type="command",command=%s}]}]`, hook.event, quoted))
		identity := fmt.Appendf(nil, `{"event_name":"%s","hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]}`,
			hook.key, quoted, hook.timeout)
		trusted = append(trusted, fmt.Sprintf(`"/<session-flags>/config.toml:%s:0:0"={trusted_hash="sha256:%x"}`, hook.key, sha256.Sum256(identity)))
	}
	return append(flags, "-c", "hooks.state={"+strings.Join(trusted, ",")+"}")
}

func (*codex) Traits() Traits {
	return Traits{Source: board.FromStatus, Hooks: true, Boxed: true, ShowsWork: true}
}

func (a *codex) Hook(payload []byte) []Signal {
	p := decode[hookPayload](payload)
	if a.ofSide(p) {
		return a.sideHook(p)
	}
	a.noteCommand(p)
	switch p.Event {
	case hookStop:
		a.reply = p.Reply
	case hookPrompt:
		a.turnStart, a.tool = fileSize(p.Transcript), hookPayload{}
	case hookBeforeTool, hookPermission:
		a.tool = p
	default:
	}
	return a.hooks.read(p)
}

// sideHook passes on what a side conversation is doing, under the main one's name and with its reply.
func (a *codex) sideHook(p hookPayload) []Signal {
	p.Session, p.Transcript, p.Reply = a.hooks.current.ID, a.hooks.current.Transcript, a.reply
	return a.hooks.read(p)
}

// Status fills in the messages that Codex leaves out of its reports.
func (a *codex) Status(r Report) []Signal {
	switch {
	case r.Message != "":
	case r.State == ReportedError:
		r.Message = cmp.Or(a.turnError(), "Codex reported an error")
	case r.State == ReportedBlocked && r.ID != "":
		r.Message = map[string]string{"startup/trust": "trust this folder", "startup/hooks": "review hooks"}[r.ID]
	case r.State == ReportedBlocked && a.tool.Tool != "":
		r.Message = a.tool.Input.dialog(a.tool.Tool).Detail
	}
	return a.Base.Status(r)
}

type codexRecord struct {
	Payload struct {
		Type, Role string
		Content    content
		Error      struct{ Message string }
	}
}

// turnError reads what ended the turn from the transcript, as no hook tells.
func (a *codex) turnError() (message string) {
	transcript := a.hooks.current.Transcript
	if transcript == "" || !a.hooks.heard { // then the turn's account has it
		return ""
	}
	awaitWrite(time.Now().Add(endWriteLag), func() bool {
		err := readLines(transcript, a.turnStart, func(line []byte) bool {
			message = cmp.Or(decode[codexRecord](line).Payload.Error.Message, message)
			return true
		})
		return message != "" || err != nil
	})
	return message
}

func (*codex) Box(t *vt.Terminal) Box {
	const textColumn = 2
	switch first, inView := codexBox(t); {
	case !inView:
		return BoxHidden
	case t.Cell(0, first).Text == "!" || t.Cursor().Y != first || t.Cursor().X != textColumn:
		return BoxText
	default:
		return boxIf(isPlaceholder(t, textColumn, first))
	}
}

func (a *codex) Submit(k Keyboard, in Input) error {
	text := withTrailingSpace(in.Text)
	if !in.Command && a.runsIndented {
		text = labelled(text, shellEscape)
	}
	if !in.Command && strings.ContainsAny(text[:1], "/!") {
		text = " " + text
	}
	return k.Type(codexImages(in.Images) + pasteAll(splitImagesIfOneLine(text)) + enter)
}

func (a *codex) Interrupt(k Keyboard) error {
	if a.inserting.Load() { // the first Escape only leaves that mode
		return TypeApart(k, escape, escape, vimAppend)
	}
	return k.Type(escape)
}

func (*codex) Holds(transcript string, offset int64, text string) (bool, error) {
	return codexPrompts.holds(transcript, offset, text)
}

var codexPrompts promptReader = func(line []byte) string {
	message := decode[codexRecord](line).Payload
	if message.Type != "message" || message.Role != "user" {
		return ""
	}
	return message.Content.unless("<environment_context>", "<turn_aborted>", "# AGENTS.md instructions")
}

// codexBeginnings finds what makes a conversation worth resuming: a prompt or,
// in a fork, the reference to its original.
var codexBeginnings promptReader = func(line []byte) string {
	return cmp.Or(codexPrompts(line), decode[codexLine](line).Payload.Base.Thread)
}
