package agent

import (
	"cmp"
	"strings"

	"muster/board"
	"muster/host/vt"
)

// opencode reports everything through a plugin. Messages are typed, because its
// own API would bypass the session, agent and model that the person has on screen.
type opencode struct {
	Base
	hooks hookReader
	// forking lasts until the first prompt. opencode shows its home screen before
	// the copy, and a prompt typed there would begin another conversation.
	forking bool
	// needsPlugin lasts until the plugin has started, in a launch of opencode 2
	// that depends on it for its access or its conversation.
	needsPlugin bool
	// prompted is the agent that was last given a prompt, and missing is set if the
	// plugin could not find the conversation.
	prompted string
	missing  bool
	// background names the commands that still ran when the last turn ended.
	background string
}

// These come only from the plugin for opencode 2.
const (
	opencodeHookMissing    hookEvent = "SessionMissing"
	opencodeHookBackground hookEvent = "Background"
)

func (*opencode) Traits() Traits {
	return Traits{Source: board.FromHooks, Hooks: true, Boxed: true, NeedsBox: true}
}

// Status passes over opencode 2's reports, which do not tell how a turn ended.
func (*opencode) Status(Report) []Signal { return nil }

func (a *opencode) Hook(payload []byte) []Signal {
	p := decode[hookPayload](payload)
	switch p.Event {
	case hookSessionStart:
		a.needsPlugin = false
		return append(a.hooks.read(p), hooked(Ready))
	case opencodeHookMissing:
		a.missing = true
	case opencodeHookBackground:
		a.background = nameAll(decode[struct{ Commands []string }](payload).Commands)
		return nil
	case hookModelSwitch: // which may come before there is a conversation
		a.hooks.chosen = board.Left{Model: p.Model, Effort: cmp.Or(p.Thinking, board.OwnDefault)}
		return nil
	case hookPrompt:
		a.forking, a.prompted = false, decode[struct{ Agent string }](payload).Agent
	default:
	}
	return a.hooks.read(p)
}

var opencodeTurnHint = newPattern(`\besc (again to )?interrupt\b`)

func (a *opencode) Signs(t *vt.Terminal) Signs {
	signs := a.Base.Signs(t)
	signs.Background = a.background
	// A busy opencode reads two Escapes as one key. Its hint then shows that the turn goes on.
	_, rows := t.Size()
	signs.Working = t.Cursor().Visible && opencodeTurnHint().MatchString(rowsBetween(t, t.Cursor().Y+3, rows-1))
	return signs
}

const opencodeBarSign = "┃"

// opencodeBar finds the column of the bar to the left of a visible cursor.
func opencodeBar(t *vt.Terminal) (x int, found bool) {
	cursor := t.Cursor()
	x = cursor.X
	for x >= 0 && t.Cell(x, cursor.Y).Text != opencodeBarSign {
		x--
	}
	return x, cursor.Visible && x >= 0
}

// Box looks for the cursor beside a bar. An empty box has four rows: a margin,
// the text, a margin and the mode.
func (a *opencode) Box(t *vt.Terminal) Box {
	const indent, placeholder = 3, "Ask anything"
	cursor := t.Cursor()
	x, found := opencodeBar(t)
	if !found || a.needsPlugin {
		return BoxHidden
	}
	barred := func(dy int) bool { return t.Cell(x, cursor.Y+dy).Text == opencodeBarSign }
	// A side bar may follow the box, so only the start of a row counts.
	start := func(dy int) string { return textBetween(t, x+indent, x+indent+len(placeholder), cursor.Y+dy) }
	atHome := start(0) == placeholder
	if atHome && a.forking {
		return BoxHidden
	}
	oneRow := !barred(-2) && barred(-1) && barred(2) && !barred(3)
	return boxIf(oneRow && cursor.X == x+indent && (start(0) == "" || atHome) && start(2) != "Shell")
}

func (*opencode) Submit(k Keyboard, in Input) error {
	switch command, isShell := strings.CutPrefix(in.Text, "!"); {
	case in.Command && isShell: // which only a key begins
		return TypeApart(k, "!", paste(command), enter)
	case in.Command: // its own commands run only from the menu that this opens
		return TypeApart(k, paste(strings.TrimSpace(in.Text)), enter)
	}
	return k.Type(pasteAll(splitImagesIfOneLine(withTrailingSpace(labelled(in.Text, slashCommand, exitWord)))) + enter)
}

func (*opencode) Interrupt(k Keyboard) error { return TypeApart(k, escape, escape) }
