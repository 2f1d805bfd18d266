package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"muster/board"
	"muster/host/vt"
)

// claude is Claude Code. It reports its state by OSC 7501, and receipts, replies and the
// conversation by command hooks. claude_signs.go and claude_account.go can stand in for either.
type claude struct {
	Base
	hooks   hookReader
	dir     string // of Claude's own files
	choices claudeChoices
	// taken is the prompt of the running turn.
	taken      takenPrompt
	background claudeBackground
	// launched and processFile are for following the conversation without hooks.
	launched    time.Time
	processFile string
	// inserting is vim's insert mode, and inDialog any dialog. They are read while
	// interrupting, beside the other methods.
	inserting, inDialog atomic.Bool
}

// takenPrompt is one that has had its receipt, when the transcript ended at offset.
type takenPrompt struct {
	text   string
	offset int64
	at     time.Time
}

// claudeSettings is the part of a settings file that muster reads or writes.
type claudeSettings struct {
	Hooks       hookTable `json:"hooks,omitempty"`
	Permissions struct {
		Allow       []string `json:"allow,omitempty"`
		Deny        []string `json:"deny,omitempty"`
		Folders     []string `json:"additionalDirectories,omitempty"`
		DefaultMode string   `json:"defaultMode,omitempty"`
	} `json:"permissions,omitzero"`
	Sandbox claudeSandbox `json:"sandbox,omitzero"`
}

// claudeNesting marks the tools of another Claude Code. A session that
// inherited it would take itself for a subprocess and keep no transcript.
var claudeNesting = []string{
	"CLAUDECODE", "CLAUDE_PID", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SESSION_ATTENDED",
	"CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_CHILD_NOTES_DIR", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN",
}

func (a *claude) Start(l Launch) (Command, error) {
	if err := claudePrompts.forkable(l); err != nil {
		return Command{}, err
	}
	a.dir, a.choices.transcript = claudeDir(l.Env), followFrom(l.Conversation.Transcript)
	a.launched = time.Now()
	argv := slices.Clone(l.Program.Argv)
	sessionFlags := []string{"--resume", "-r", "--session-id", "--from-pr"}
	sessionSwitches := []string{"--continue", "-c", "--fork-session"}
	if claudePrompts.stored(l.Conversation.Transcript) {
		a.hooks.current = l.Conversation
		argv = append(withoutSwitches(withoutFlags(argv, sessionFlags...), sessionSwitches...), "--resume", l.Conversation.ID)
		if l.Fork {
			a.hooks.fork = pendingFork{l.Conversation, claudePrompts}
			argv = append(argv, "--fork-session", "--session-id", a.hooks.assign())
		}
	} else if !hasFlag(argv, sessionFlags...) && !hasFlag(argv, sessionSwitches...) {
		argv = append(argv, "--session-id", a.hooks.assign())
	}
	if l.Program.Access == board.AccessWrite {
		argv = withoutFlags(argv, "--settings") // which the launch's own include
	}
	l.Program.Containment = l.containment()
	settings, err := claudeLaunchSettings(l)
	return Command{
		Argv: slices.Concat(claudeAsLeft(claudeAccess(argv, l), l), option("--model", l.Program.Model), option("--effort", l.Program.Effort), settings),
		// Its own agent view, one arrow key away, would move the conversation
		// to a daemon that muster can neither see into nor stop.
		Env:   []string{"CLAUDE_CODE_DISABLE_AGENT_VIEW=1"},
		Unset: claudeNesting,
	}, err
}

func claudeDir(env []string) string { return agentHome(env, "CLAUDE_CONFIG_DIR", ".claude") }

// claudeLaunchSettings writes this launch's settings, and returns the flag for them.
func claudeLaunchSettings(l Launch) ([]string, error) {
	settings := claudeSettings{Hooks: newHookTable(commandHook{Command: shellCommand(l.Hook)},
		hookSessionStart, hookPrompt, hookBeforeTool, hookAfterTool, hookToolFailed, hookPermission, hookStop, hookStopFailure, hookModelSwitch)}
	path := filepath.Join(l.Scratch, "settings.json")
	if l.Program.Access == board.AccessWrite {
		file, err := claudeWriterSettings(settings, l)
		return []string{"--settings", path}, cmp.Or(err, writeFile(path, file))
	}
	if hasFlag(l.Program.Argv, "--settings") {
		// Only the last --settings counts, so the hooks go beside the person's as a plugin.
		plugin := filepath.Join(l.Scratch, "muster")
		if err := writeFile(filepath.Join(plugin, ".claude-plugin", "plugin.json"), []byte(`{"name":"muster"}`)); err != nil {
			return nil, err
		}
		flags := []string{"--plugin-dir", plugin}
		for _, rule := range claudeMayRead(l) { // a plugin can have no rules
			flags = append(flags, "--allowedTools="+rule)
		}
		return flags, writeFile(filepath.Join(plugin, "hooks", "hooks.json"), encode(settings))
	}
	settings.Permissions.Allow = claudeMayRead(l)
	return []string{"--settings", path}, writeFile(path, encode(settings))
}

func (*claude) Traits() Traits {
	return Traits{Source: board.FromStatus, Hooks: true, Boxed: true, ShowsWork: true}
}

func (a *claude) Status(r Report) []Signal {
	if r.ID == "" {
		a.inDialog.Store(r.State == ReportedBlocked)
		if s, _ := r.state(); s.Phase == Done || s.Phase == Failed {
			a.awaitStored()
		}
	}
	return append(a.locate(), a.Base.Status(r)...)
}

func (a *claude) Hook(payload []byte) []Signal {
	p := decode[hookPayload](payload)
	switch {
	case p.Subagent != "":
	case p.Event == hookPrompt:
		a.taken = takenPrompt{p.Prompt, fileSize(p.Transcript), time.Now()}
	case p.Event == hookStop:
		a.background = decode[claudeBackground](payload)
		a.awaitStored()
	case p.Event == hookStopFailure:
		a.awaitStored()
	}
	return a.hooks.read(p)
}

// claudeWriteLag is how long after its receipt a prompt is waited for in the
// transcript. It is usually there within 300 ms.
const claudeWriteLag = 2 * time.Second

// awaitStored holds back the end of a turn that was quicker than the transcript.
// Otherwise a session that ended just then would come back without that turn,
// whereas after a death in mid-turn the prompt is looked for.
func (a *claude) awaitStored() {
	prompt := a.taken
	a.taken = takenPrompt{}
	awaitWrite(prompt.at.Add(claudeWriteLag), func() bool {
		found, err := a.Holds(a.hooks.current.Transcript, prompt.offset, prompt.text)
		return found || err != nil
	})
}

// Box looks for the cursor behind a prompt sign, between two rules.
func (*claude) Box(t *vt.Terminal) Box {
	const textColumn = 2
	first, last, ok := framed(t)
	switch sign := t.Cell(0, first).Text; {
	case !ok || sign != "❯" && sign != "!":
		return BoxHidden
	case sign == "!" || first != last || t.Cursor().X != textColumn:
		return BoxText
	}
	const hint = `Try "` // which is not faint under NO_COLOR
	return boxIf(isPlaceholder(t, textColumn, first) || textBetween(t, textColumn, textColumn+len(hint), first) == hint)
}

// A paste of more than 800 characters or three lines reaches the model wrapped
// as quoted material, so a message goes in small pastes. Each one costs a
// redraw, and a message that would need too many goes in one after all.
const (
	claudePasteRunes = 350 // each may count as two characters
	claudeMaxPastes  = 1000
)

func (*claude) Submit(k Keyboard, in Input) error {
	if err := claudeImages(k, in.Images); err != nil {
		return err
	}
	text := in.Text
	if !in.Command {
		text = labelled(text, slashCommand, exitWord)
		if strings.HasPrefix(text, "!") {
			text = " " + text
		}
	}
	text = withTrailingSpace(text)
	var pieces []string
	for line := range strings.Lines(text) {
		for _, part := range splitImages(line) {
			for piece := range slices.Chunk([]rune(part), claudePasteRunes) {
				pieces = append(pieces, string(piece))
			}
		}
	}
	if len(pieces) > claudeMaxPastes {
		pieces = []string{text}
	}
	return k.Type(pasteAll(pieces) + enter)
}

// Interrupt has a space in the box meanwhile. Into an empty box, Claude takes
// back a prompt that has no answer yet, where it would stand as a draft.
func (a *claude) Interrupt(k Keyboard) error {
	if a.inDialog.Load() {
		return k.Type(escape)
	}
	before, after := []string{paste(" "), escape}, []string{backspace}
	if a.inserting.Load() { // the first Escape only leaves that mode
		before, after = append(before, escape), []string{vimAppend, backspace}
	}
	if err := TypeApart(k, before...); err != nil {
		return err
	}
	k.Pause(3 * keyGap) // for the turn to end
	return TypeApart(k, after...)
}

func (*claude) Holds(transcript string, offset int64, text string) (bool, error) {
	return claudePrompts.holds(transcript, offset, text)
}

var claudePrompts promptReader = func(line []byte) string {
	record := decode[struct {
		Type                                  string
		IsMeta, IsSidechain, IsCompactSummary bool
		Message                               struct{ Content content }
	}](line)
	if record.Type != "user" || record.IsMeta || record.IsSidechain || record.IsCompactSummary {
		return ""
	}
	return record.Message.Content.unless("[Request interrupted by user", "<local-command-")
}
