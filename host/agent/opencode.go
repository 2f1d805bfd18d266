package agent

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"muster/board"
	"muster/host/vt"
	"muster/internal/home"
)

// opencode reports everything through a plugin. Messages are typed, because its
// own API would bypass the session, agent and model that the person has on screen.
type opencode struct {
	Base
	hooks hookReader
	// forking lasts until the first prompt. opencode shows its home screen before
	// the copy, and a prompt typed there would begin another conversation.
	forking bool
}

const (
	opencodeConfig     = "OPENCODE_CONFIG_CONTENT"
	opencodePermission = "OPENCODE_PERMISSION"
	opencodeScript     = "opencode.mjs"
)

func (a *opencode) Start(l Launch) (Command, error) {
	if l.Fork && l.Conversation.ID == "" {
		return Command{}, nothingToFork(l)
	}
	argv := l.Program.Argv
	if l.Conversation.ID != "" { // the plugin names one only once it is stored
		argv = withoutSwitches(withoutFlags(argv, "--session", "-s", "--prompt"), "--continue", "-c", "--fork")
		argv = append(argv, "--session", l.Conversation.ID)
		if l.Fork {
			argv, a.forking = append(argv, "--fork"), true
		}
	}
	plugin, err := writeScript(l, opencodeScript)
	if err != nil {
		return Command{}, err
	}
	config, err := withPlugin(home.Getenv(l.Env, opencodeConfig), plugin)
	return Command{
		Argv:  withModel(argv, l.Program.Model),
		Env:   append(opencodeAccess(l.Program), opencodeConfig+"="+config),
		Unset: []string{"MUSTER_OPENCODE_PID"},
	}, err
}

// withPlugin adds a plugin to the configuration that the person has in the
// environment, in place of that of a session that this one was started from.
func withPlugin(own, path string) (string, error) {
	var config map[string]json.RawMessage
	if strings.TrimSpace(own) != "" {
		if err := json.Unmarshal([]byte(own), &config); err != nil {
			return "", fmt.Errorf("%s must be plain JSON, so that muster can add its plugin: %w", opencodeConfig, err)
		}
	}
	if config == nil {
		config = map[string]json.RawMessage{}
	}
	plugins := slices.DeleteFunc(decode[[]json.RawMessage](config["plugin"]), func(plugin json.RawMessage) bool {
		return strings.HasSuffix(decode[string](plugin), "/muster/"+opencodeScript)
	})
	config["plugin"] = encode(append(plugins, encode((&url.URL{Scheme: "file", Path: path}).String())))
	return string(encode(config)), nil
}

// opencodeAccess is the variable that sets the permissions.
func opencodeAccess(p board.Program) []string {
	switch p.Access {
	case board.AccessRead:
		return []string{opencodePermission + `={"*":"deny","bash":"deny","edit":"deny","task":"deny","glob":"allow","grep":"allow","list":"allow",` +
			`"read":{"*":"allow","*.env":"deny","*.env.*":"deny"}}`}
	case board.AccessWrite:
		return []string{opencodePermission + `={"edit":"allow"}`} // the plugin allows the commands
	default:
	}
	return nil
}

func (*opencode) Traits() Traits {
	return Traits{Source: board.FromHooks, Hooks: true, Boxed: true, NeedsBox: true}
}

func (a *opencode) Hook(payload []byte) []Signal {
	p := decode[hookPayload](payload)
	if p.Event == hookSessionStart {
		return []Signal{hooked(Ready)}
	}
	a.forking = a.forking && p.Event != hookPrompt
	return a.hooks.read(p)
}

// Box looks for the cursor beside a bar. An empty box has four rows: a margin,
// the text, a margin and the mode.
func (a *opencode) Box(t *vt.Terminal) Box {
	const bar, indent, placeholder = "┃", 3, "Ask anything"
	cursor := t.Cursor()
	x := cursor.X
	for x >= 0 && t.Cell(x, cursor.Y).Text != bar {
		x--
	}
	if !cursor.Visible || x < 0 {
		return BoxHidden
	}
	barred := func(dy int) bool { return t.Cell(x, cursor.Y+dy).Text == bar }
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
		return typeApart(k, "!", paste(command), enter)
	case in.Command: // its own commands run only from the menu that this opens
		return typeApart(k, paste(strings.TrimSpace(in.Text)), enter)
	}
	return k.Type(pasteAll(splitImagesIfOneLine(withTrailingSpace(labelled(in.Text, slashCommand, exitWord)))) + enter)
}

func (*opencode) Interrupt(k Keyboard) error { return typeApart(k, escape, escape) }
