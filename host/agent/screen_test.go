package agent

import "testing"

func TestBox(t *testing.T) {
	const rule = "────────────"
	for _, c := range []struct {
		agent, name string
		want        Box
		rows        []string
	}{
		{"claude", "empty", BoxEmpty, []string{"❯ an old prompt", rule, "❯\u00a0▯", rule, "  ? for shortcuts"}},
		{"claude", "a suggestion", BoxEmpty, []string{"── named ──", "❯ ▯r«un the tests»", rule}},
		{"claude", "a hint without colour", BoxEmpty, []string{rule, `❯ ▯Try "fix lint errors"`, rule}},
		{"claude", "a draft", BoxText, []string{rule, "❯ half▯", rule}},
		{"claude", "one letter, cursor at its start", BoxText, []string{rule, "❯ ▯y", rule}},
		{"claude", "a space", BoxText, []string{rule, "❯  ▯", rule}},
		{"claude", "a draft below a blank line", BoxText, []string{rule, "❯ ▯", "  more", rule}},
		{"claude", "shell mode", BoxText, []string{rule, "! ▯", rule}},
		{"claude", "a dialog", BoxHidden, []string{rule, " Do you want to proceed?", " ▯❯ 1. Yes", "   2. No"}},
		{"claude", "a question between rules", BoxHidden, []string{rule, "Well?", "▯❯ 1. Yes", rule, "  3. Chat about this"}},

		{"codex", "empty", BoxEmpty, []string{"› an old prompt", "", "› ▮«Ask Codex to do anything»", "", "  ? for shortcuts"}},
		{"codex", "a draft", BoxText, []string{"› ▮half"}},
		{"codex", "a new line in a draft", BoxText, []string{"› half", "  ▮"}},
		{"codex", "shell mode", BoxText, []string{"! ▮"}},
		{"codex", "a menu", BoxHidden, []string{"  Select Model", "› 1. One", "  enter select▯"}},

		{"pi", "empty", BoxEmpty, []string{"Noted.", rule, "▯", rule, "/project"}},
		{"pi", "a draft", BoxText, []string{rule, "half▯", rule}},
		{"pi", "a draft of two lines", BoxText, []string{rule, "half", "▯", rule}},
		{"pi", "a menu", BoxHidden, []string{rule, "", "> ▯", "→ model", rule}},
		{"pi", "not drawn yet", BoxHidden, []string{"▮"}},

		{"gemini", "empty", BoxEmpty, []string{" > an old prompt", rule, " > ▯  Type your message or @path/to/file"}},
		{"gemini", "empty, with a border", BoxEmpty, []string{"│ *   Type your message │", "▯"}},
		{"gemini", "a draft", BoxText, []string{rule, " > half▯"}},
		{"gemini", "a draft, out of focus", BoxText, []string{rule, " > half", "▯"}},
		{"gemini", "shell mode", BoxText, []string{rule, " ! ▯  Type your shell command"}},
		{"gemini", "a dialog", BoxHidden, []string{" > Type your message", "╭───╮", "│ ● 1. Trust folder", "▯"}},

		{"opencode", "first screen", BoxEmpty, []string{"  ┃", `  ┃  ▮Ask anything… "Fix tests"`, "  ┃", "  ┃  Build · m1", "  ╹▀▀"}},
		{"opencode", "beside a side bar", BoxEmpty, []string{"┃", "┃  ▮                         Context", "┃", "┃  Build · m1"}},
		{"opencode", "a draft", BoxText, []string{"┃", "┃  ▮half", "┃", "┃  Build · m1"}},
		{"opencode", "a new line in a draft", BoxText, []string{"┃", "┃  half", "┃  ▮", "┃", "┃  Build · m1"}},
		{"opencode", "shell mode", BoxText, []string{"┃", "┃  ▮", "┃", "┃  Shell"}},
		{"opencode", "a menu over the box", BoxHidden, []string{"     ▮Search", "┃", "┃", "┃", "┃  Build · m1"}},
		{"opencode", "a dialog", BoxHidden, []string{"┃", "┃  ▯Permission required", "┃", "┃  Allow once"}},
	} {
		if got := New(c.agent).Box(screenOf(c.rows...)); got != c.want {
			t.Errorf("%s, %s: got %d, want %d", c.agent, c.name, got, c.want)
		}
	}
}
