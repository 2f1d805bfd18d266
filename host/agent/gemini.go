package agent

import (
	"bytes"
	"encoding/json"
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
	dir      string       // of Gemini's own files
	resuming bool         // until Gemini has loaded the conversation
	forking  geminiImport // until the copy is found
	choices  geminiChoices
	phase    Phase
	dialog   State // as the hooks have described it
	read     int64 // how much of the transcript earlier turns account for
}

func (a *gemini) Start(l Launch) (Command, error) {
	if err := geminiPrompts.forkable(l); err != nil {
		return Command{}, err
	}
	a.dir, a.hasHooks = geminiDir(l.Env), geminiSetup.Done(l.Env)
	argv := geminiAsLeft(slices.Clone(l.Program.Argv), l)
	sessionFlags := []string{"--resume", "-r", "--session-id", "--session-file"}
	firstLaunchFlags := append([]string{"--prompt-interactive", "-i"}, sessionFlags...)
	switch {
	case l.Fork:
		link, err := newGeminiImport(l)
		if err != nil {
			return Command{}, err
		}
		a.forking, a.resuming = link, true
		argv = append(withoutFlags(argv, firstLaunchFlags...), "--session-file", string(link))
	case geminiPrompts.stored(l.Conversation.Transcript):
		a.hooks.current, a.read, a.resuming = l.Conversation, fileSize(l.Conversation.Transcript), true
		argv = append(withoutFlags(argv, firstLaunchFlags...), "--resume", l.Conversation.ID)
	case !hasFlag(argv, sessionFlags...):
		argv = append(argv, "--session-id", a.hooks.assign())
	}
	argv, err := geminiAccess(withModel(argv, l.Program.Model), l)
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

// geminiEnterRepeats allows for an Enter that came too soon after the paste,
// which Gemini takes for a new line.
const geminiEnterRepeats = 7

func (a *gemini) Traits() Traits {
	return Traits{Source: board.FromTitle, Hooks: a.hasHooks, Boxed: true, NeedsBox: true, EnterRepeats: geminiEnterRepeats}
}

// Hook gives no states, as no hook tells of an Escape or of a dialog's end.
func (a *gemini) Hook(payload []byte) []Signal {
	p := decode[hookPayload](payload)
	if p.Session == "" {
		return nil
	}
	a.findFork()
	if p.Session != a.hooks.current.ID {
		a.read = fileSize(p.Transcript)
	}
	signals := []Signal{a.hooks.conversation(p)}
	switch p.Event {
	case geminiHookPrompt:
		return append(signals, Receipt{unescapeAt(p.Prompt)})
	case geminiHookBeforeTool:
		a.dialog = p.Input.dialog(p.Tool)
		return append(signals, Progress{p.Input.describe(p.Tool)})
	default:
		return signals
	}
}

func (a *gemini) Title(title string) []Signal {
	state := State{Source: board.FromTitle}
	switch {
	case strings.HasPrefix(title, "◇"):
		state.Phase = Ready
	case strings.HasPrefix(title, "✦"), strings.HasPrefix(title, "⏲"):
		state.Phase, a.resuming = Working, false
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
	shortID, _, _ := strings.Cut(a.hooks.current.ID, "-")
	signals := append(a.hooks.locate(a.dir, "tmp/*/chats/session-*-"+shortID+".jsonl"), a.findFork()...)
	if state.Phase == Ready && (was == Working || was == Blocked) {
		return append(signals, a.endOfTurn()...)
	}
	return append(signals, state)
}

type geminiRecord struct {
	Type      string
	Content   content
	ToolCalls []struct{ Result json.RawMessage }
	Set       struct{ SessionID string } `json:"$set"`
}

// refused reports whether the person said no to one of the record's calls.
func (r geminiRecord) refused() bool {
	for _, call := range r.ToolCalls {
		if bytes.Contains(call.Result, []byte(`"error":"[Operation Cancelled] Reason: User denied execution`)) {
			return true
		}
	}
	return false
}

// loaded reports whether a resumed conversation is back, which Gemini notes in
// its transcript. A prompt that it takes before then is sent with no history.
func (a *gemini) loaded() bool {
	if a.resuming {
		_ = readLines(a.hooks.current.Transcript, a.read, func(line []byte) bool { // unreadable is as good as silent
			a.resuming = decode[geminiRecord](line).Set.SessionID == ""
			return a.resuming
		})
	}
	return !a.resuming
}

// endOfTurn reads how the turn ended. Where the transcript shows no turn at
// all, the title is all that there is to go by.
func (a *gemini) endOfTurn() []Signal {
	state := State{Source: board.FromTitle, Phase: Done}
	var reply, lastError string
	var refusals []Signal
	transcript := a.hooks.current.Transcript
	_ = readLines(transcript, a.read, func(line []byte) bool { // unreadable is as good as silent
		record := decode[geminiRecord](line)
		if record.refused() { // the turn goes on if another call of the same answer was allowed
			refusals = []Signal{Refusal{}}
		}
		switch {
		case record.Type == "gemini" && record.ToolCalls == nil:
			state.Phase, reply = Done, string(record.Content)
		case record.Type == "error":
			state.Phase, lastError = Failed, string(record.Content)
		case record.Type == "user" && strings.HasPrefix(string(record.Content), "I ran the following shell command"):
			state.Phase = Done
		case record.Type == "gemini", record.Type == "user", record.Type == "info" && record.Content == "Request cancelled.":
			state.Phase = Ready
		}
		return true
	})
	a.read, a.dialog = fileSize(transcript), State{}
	if state.Phase == Failed {
		state.Failure = classify(lastError)
	}
	if state.Phase == Done && reply != "" {
		return append(refusals, Reply{reply}, state)
	}
	return append(refusals, state)
}

var (
	geminiPrompt      = newPattern(`^[│ ]{1,2}[>*!] `)
	geminiPlaceholder = newPattern(`^[│ ]{1,2}[>*] {2,3}(type your message|press 'esc' for normal mode)`)
)

// Box looks for the placeholder, and else for a prompt sign below the last rule.
// Gemini draws its own cursor, and none while the terminal is out of focus.
func (a *gemini) Box(t *vt.Terminal) Box {
	if !a.loaded() {
		return BoxHidden
	}
	box := BoxHidden
	ruled := false
	for y, row := range t.Text() {
		switch {
		case geminiPlaceholder().MatchString(row):
			return BoxEmpty
		case isRule(t, y):
			ruled, box = true, BoxHidden
		case ruled && geminiPrompt().MatchString(row):
			box = BoxText
		}
	}
	if t.Cursor().X > 0 {
		return BoxText
	}
	return box
}

// commandOrPath covers a paste of nothing but paths, which Gemini would rewrite.
var commandOrPath = newPattern(`^` + blank + `*['"]?/`)

// escapeAt keeps Gemini from replacing "@word" with any file that has the word in its name.
func escapeAt(text string) string   { return strings.ReplaceAll(text, "@", `\@`) }
func unescapeAt(text string) string { return strings.ReplaceAll(text, `\@`, "@") }

// Submit leaves the Enter until the text shows in the box. Any dialog that
// Gemini has not announced would take it for a yes.
func (*gemini) Submit(k Keyboard, in Input) error {
	switch command, isShell := strings.CutPrefix(in.Text, "!"); {
	case in.Command && isShell: // a key turns shell mode on, and off again
		return TypeApart(k, "!", paste(command), enter, "!")
	case in.Command:
		return TypeApart(k, paste(withTrailingSpace(in.Text)), enter)
	}
	return k.Type(paste(withTrailingSpace(labelled(escapeAt(in.Text), commandOrPath, exitWord))))
}

func (*gemini) Holds(transcript string, offset int64, text string) (bool, error) {
	return geminiPrompts.holds(transcript, offset, text)
}

var geminiPrompts promptReader = func(line []byte) string {
	record := decode[geminiRecord](line)
	if record.Type != "user" {
		return ""
	}
	return unescapeAt(record.Content.unless("<session_context>"))
}
