package agent

import (
	"fmt"
	"strings"
	"testing"

	"muster/board"
)

func asks(tool, input string) string {
	return fmt.Sprintf(`{"hook_event_name":"PermissionRequest","session_id":"s","tool_name":%q,"tool_input":%s}`, tool, input)
}

func asksToRun(command string) string {
	return asks("Bash", `{"command":`+string(encode(command))+`}`)
}

// describeDialog puts > before the option that has the pointer, and after one + if it
// allows, - if it denies and _ if it takes a text.
func describeDialog(d Dialog) string {
	parts := []string{d.Text + markIf(d.Partial, " (partial)")}
	for i, o := range d.Options {
		parts = append(parts, markIf(i+1 == d.Selected, ">")+strings.TrimSuffix(o.Label+": "+o.Description, ": ")+
			markIf(o.Allows, "+")+markIf(o.Denies, "-")+markIf(o.Writes, "_"))
	}
	return strings.Join(parts, " | ")
}

func markIf(set bool, mark string) string {
	if set {
		return mark
	}
	return ""
}

func TestDialogs(t *testing.T) {
	const (
		yesNo   = "\n Proceed?\n ❯ 1. Yes\n   2. No\n\n esc to cancel"
		cropped = " │ touch y &&\n │ touch the-last-of-many-files-with-long-names\n╌╌╌\n Proceed?\n ❯ 1. Yes\n   2. No\n ↑ 36 more lines"
		long    = "touch x &&\ntouch y &&\ntouch the-last-of-many-files-with-long-names"
		codexNo = "\n\n› 1. Yes, proceed (y)\n  2. No (esc)"
	)
	for _, c := range []struct {
		agent, name  string
		hooks        []string
		screen, want string
	}{
		{"claude", "a wrapped command", []string{asksToRun("echo  one-two")}, "❯ go\n───\n Bash command\n╌╌╌\n │ echo  one-\n │ two\n╌╌╌" + yesNo,
			"Bash command\necho  one-two\nProceed? | >Yes+ | No-"},
		{"claude", "another call's hook hides nothing", []string{asksToRun("ls")}, "───\n ls\n rm -r x" + yesNo, "ls\nrm -r x\nProceed? | >Yes+ | No-"},
		{"claude", "a cropped command", []string{asksToRun("touch y"), asksToRun(long)}, cropped, long + "\nProceed? | >Yes+ | No-"},
		{"claude", "one that is cut at the edge", []string{asksToRun(long)}, "───\n Run touch x && touch y && touch the-last-of-many-files-w" + yesNo,
			long + "\nRun touch x && touch y && touch the-last-of-many-files-w\nProceed? | >Yes+ | No-"},
		{"claude", "one that no hook has told", nil, cropped,
			"│ touch y &&\n│ touch the-last-of-many-files-with-long-names\nProceed? (partial) | >Yes+ | No-"},
		{"claude", "one of two that end alike", []string{asksToRun(long), asksToRun("rm z; " + long)}, cropped,
			"│ touch y &&\n│ touch the-last-of-many-files-with-long-names\nProceed? (partial) | >Yes+ | No-"},
		{"claude", "a cropped file", []string{asks("Write", `{"file_path":"/p/a.txt","content":"one\ntwo\n"}`)}, "  2 two\n Create a.txt?\n ❯ 1. Yes\n   2. No",
			"/p/a.txt\n+ one\n+ two\nCreate a.txt? | >Yes+ | No-"},
		{"claude", "a plan", []string{asks("ExitPlanMode", `{"plan":"# Plan"}`)},
			"   Plan\n  ───\n   Would you like to proceed?\n\n   ❯ 1. Yes, and use auto mode\n     2. Yes, manually approve edits\n     3. Tell Claude what to change",
			"# Plan\nWould you like to proceed? | >Yes, and use auto mode | Yes, manually approve edits+ | Tell Claude what to change_"},
		{"claude", "a wrapped option", nil, "───\n Go?\n   1. Yes, and don't ask again for any command that begins\n      with ls\n ❯ 2. No",
			"Go? | Yes, and don't ask again for any command that begins with ls | >No-"},
		{"claude", "several ticks", nil, "───\n  Which?\n    1. [✔] Red\n           warm\n    2. [ ] Type something\n  ❯    Submit",
			"Which? | [✔] Red: warm | [ ] Type something_ | >Submit"},
		{"claude", "trust", nil, "───\n Trust it?\n\n ❯ No, exit\n   Yes, I trust this folder\n\n enter to confirm", "Trust it? | >No, exit- | Yes, I trust this folder+"},
		{"claude", "a prompt of two lines is no menu", nil, "❯ Yes\n  No\n\n───\n Press any key", "reported (partial)"},

		{"codex", "the first of two that wait", []string{asksToRun("touch a"), asksToRun("touch b")},
			"› go\n    ▸ Running touch b\n  Would you like to run it?\n\n  $ touch a" + codexNo, "Would you like to run it?\ntouch a | >Yes, proceed+ | No-"},
		{"codex", "a command that holds a dialog", nil, "› go\n  Would you like to run it?\n  $ rm x; echo '\n  Would you like to run it?\n  $ ls'" + codexNo,
			"Would you like to run it?\n$ rm x; echo '\nWould you like to run it?\n$ ls' | >Yes, proceed+ | No-"},
		{"codex", "a patch", []string{asks("apply_patch", `{"command":"*** Add File: /x.txt\n+hello"}`)},
			"• Added\n  Would you like to make the following\n  edits?\n  Destination: /x.txt" + codexNo + "\n  Press enter",
			"*** Add File: /x.txt\n+hello\nWould you like to make the following\nedits?\nDestination: /x.txt | >Yes, proceed+ | No-"},
		{"codex", "a question", nil, "› go\n  Question 1/1\n  Which?\n\n  › 1. Red                warm\n    2. None of the above  Add notes",
			"Question 1/1\nWhich? | >Red: warm | None of the above: Add notes_"},

		{"pi", "an extension's", nil, "───\n\n touch x\n Allow?\n\n → Yes\n   No\n\n enter select\n───\n/project", "touch x\nAllow? | >Yes+ | No-"},
		{"gemini", "boxes", nil, "╭───╮\n│ ╭───╮ │\n│ │ ls │ │\n│ ╰───╯ │\n│ Allow? │\n│ ● 1. Allow once │\n│   2. No (esc) │\n╰───╯", "ls\nAllow? | >Allow once+ | No-"},
		{"opencode", "buttons", nil, "  ┃ go\n\n  ┃  $ ls\n  ┃   Allow once   Always allow   «Reject»    enter confirm", "$ ls | Allow once+ | Always allow | >Reject-"},
		{"opencode", "a question", nil, "  ┃  Which?\n  ┃  «1.» Red\n  ┃     warm\n  ┃  2. Blue", "Which? | Red: warm | >Blue"},
		{"opencode", "that of version 1", nil, "  ┃  Which?\n  ┃  \x1b[44m1. \x1b[33mRed\x1b[m\n  ┃  «2.» Blue", "Which? | >Red | Blue"},
		{"command", "any program's menu", nil, "earlier\n\nOverwrite x?\n❯ Yes\n  No", "reported\nOverwrite x? | >Yes+ | No-"},
		{"command", "in a box", nil, " ╭───╮\n │ Go? │\n │ ❯ 1. Yes │\n │   2. No │\n ╰───╯", "reported\nGo? | >Yes+ | No-"},
		{"command", "a line to type", nil, "Overwrite x? [y/n]", "reported (partial)"},
	} {
		adapter := New(c.agent)
		for _, hook := range c.hooks {
			adapter.Hook([]byte(hook))
		}
		got := describeDialog(adapter.Dialog(screenOf(strings.Split(c.screen, "\n")...), State{Dialog: board.ReasonPermission, Detail: "reported"}))
		if got != c.want {
			t.Errorf("%s, %s:\ngot  %q\nwant %q", c.agent, c.name, got, c.want)
		}
	}
}
