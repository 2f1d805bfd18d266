package delivery

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"muster/board"
	"muster/host/agent"
)

func menuOf(words string) agent.Dialog {
	text, at, _ := strings.Cut(words, " ")
	selected, _ := strconv.Atoi(cmp.Or(at, "1"))
	return agent.Dialog{Selected: selected, Dialog: board.Dialog{Kind: board.ReasonPermission, Text: text, Options: []board.Option{
		{Label: "Yes", Allows: true}, {Label: "Other", Writes: true}, {Label: "No", Denies: true},
	}}}
}

func (s *stage) Dialog(agent.State) agent.Dialog { return s.dialog }
func (s *stage) Press(text, key string)          { s.note(strings.TrimSpace(text + " " + strings.ToUpper(key))) }

func (s *stage) dialogID(number string) string {
	n, _ := strconv.Atoi(strings.TrimPrefix(number, "#"))
	return s.ids[n-1]
}

func (s *stage) answer(words string) {
	var number string
	var choice board.Choice
	_, _ = fmt.Sscan(words, &number, &choice.Option, &choice.Text) // the text is optional
	choice.Dialog = s.dialogID(number)
	s.machine.Answer(s.now, choice, func(err error) { s.note(string(cmp.Or(board.CodeOf(err), "ok"))) })
}

func TestAnswers(t *testing.T) {
	asked := showing.after("status working; menu a; status blocked; wait 1s")
	play(t, []scene{
		{"a dialog is read once the screen shows it, and then costs nothing", showing, `
			status working; status blocked; wait 1s => [turn], [dialog]
			menu a; wait 100ms                      => #1 a
			wait 1m; show                           => blocked by osc7501, no timer`},
		{"one that has just opened would ignore a key", showing, `
			status working; menu a; status blocked; wait 100ms => [turn], [dialog], #1 a
			answer #1 1; wait 300ms                            =>
			wait 200ms                                         => answered, ENTER, ok`},
		{"allow", asked, `
			answer #1 1 => answered, ENTER, ok
			answer #1 1 => revision_conflict
			box empty; status working; reply done; status done; wait 1s => [turn], reply, turn_ended, [open]`},
		{"Enter waits until the pointer is seen on the option", asked, `
			answer #1 3               => DOWN
			output; wait 1s           =>
			menu a 2; wait 100ms      => DOWN
			menu a 3; wait 100ms      => answered, ENTER, ok`},
		{"a denial pauses the queue, and its reason follows", asked, `
			answer #1 0 why           => answered why, ESCAPE, ok
			box empty; status ready   => interrupted, turn_ended, [turn]`},
		{"so does a no after which the turn goes on", asked, `
			menu a 3; answer #1 3     => answered, ENTER, ok
			box empty; status working; wait 1m; reply done; status done => [turn], reply, interrupted, turn_ended`},
		{"the person's own words go into their option", asked, `
			answer #1 2               => invalid
			menu a 2; answer #1 2 red => answered, red ENTER, ok`},
		{"a late answer does not reach the next dialog", asked, `
			status working; status blocked => [turn], [dialog]
			answer #1 1                    => revision_conflict
			wait 100ms; answer #1 1        => #2 a, revision_conflict`},
		{"nor one that has taken its place unreported", asked, `
			menu b; answer #1 1 =>
			wait 100ms          => revision_conflict, #2 b`},
		{"nor one that comes while the pointer moves", asked, `
			answer #1 3            => DOWN
			menu b 3; wait 100ms   => revision_conflict, #2 b`},
		{"nor one with the same words, after a key", asked, `
			keys y; answer #1 1    => revision_conflict
			wait 5s                =>
			output; wait 1s        => #2 a
			answer #1 1            => revision_conflict`},
		{"or after an answer", asked, `
			answer #1 1; output; wait 300ms => answered, ENTER, ok
			wait 300ms                      => #2 a`},
		{"or after the box was seen", asked, `
			box empty; wait 50ms; menu a; wait 100ms => #2 a`},
		{"a click is a key, and so is an interrupt", asked, `
			keys Click; answer #1 1 => revision_conflict
			output; wait 1s; interrupt forced; answer #2 1 => #2 a, INTERRUPT, revision_conflict`},
		{"a suspended agent has yet to read its keys", asked, `
			set suspended; keys Enter; wait 1m =>
			unset suspended; menu b; wait 1s   => #2 b`},
		{"the person's arrow keeps the dialog, and is waited for", asked, `
			keys Focus Down; answer #1 1 =>
			menu a 2; wait 1s            => UP
			menu a 1; wait 100ms         => answered, ENTER, ok`},
		{"other keys, or another answer, come first", asked, `
			answer #1 3; answer #1 1 => DOWN, busy
			keys Up                  => busy`},
		{"a dialog that does not follow the keys", asked, `
			answer #1 3; wait 10s => DOWN, DOWN, DOWN, DOWN, busy`},
		{"an arrow that was repeated may turn out to have been late", asked, `
			answer #1 2 red; wait 2100ms => DOWN, DOWN
			menu a 2; wait 100ms         =>
			menu a 3; wait 500ms         => UP
			menu a 2; wait 1s            => answered, red ENTER, ok`},
		{"the session ends meanwhile", asked, `
			answer #1 3; exits => DOWN, revision_conflict, [closing]`},
		{"a program without an adapter is denied by its own option", reporter.after("status working; menu a 3; status blocked; wait 1s"), `
			answer #1 0 => answered, ENTER, ok`},
		{"keys stay with the dialog that they began in", asked, `
			keys x; output; wait 1s; takes #1 => #2 a, true
			keys y; menu b; takes #1          => false`},
	})
}
