// Package tui is the board: the full-screen program that lists every view and
// WorkItem, shows what each is doing and takes the person's keys.
//
// There is one Bubble Tea program. A key goes to the mode on top of a stack, or to
// the list if there is none; the mode names the scopes of the key table that
// apply, and the binding found there runs. After every message, settle lays the
// screen out, and View draws it. Whatever can block is behind the interfaces
// machine and terminal, is called from a command, and comes back as an outcome.
//
// Each machine has a model of its own, with its state, client and notes, and the models
// share the screen. A row, a mode and a command each belong to one, and are always
// handled with that one. So only the list, the digest and the header know of machines.
//
// The loop:
//
//	run.go                starts and ends the program
//	model.go              the model, Update and settle
//	machines*.go          other machines: their models, links, lines and notifications
//	mode.go               the stack of modes, and what a mode can be
//	input.go, mouse.go    where a key, a paste or a click goes
//	keys_*.go             the key table: its type, its bindings, and remapping
//	request.go            commands to the coordinator, and quitting
//	io*.go                machine and terminal, and the real ones
//	memory*, drafts*.go   what board.json keeps for the next board
//	serial_queue.go       commands that must run in order
//
// What keys do:
//
//	actions_*.go  to a view, a dialog, a WorkItem, a branch, or several marked rows
//	shown.go      approving and merging only what the person has seen
//	attach*.go    lending the terminal to a session, an editor or a shell
//	attention.go  the next row that needs the person, the title and the bell
//
// The screen:
//
//	layout.go             where everything is, and View
//	header_footer.go      the counts, and the keys that apply or a notice
//	tour.go               the line in which the demo says what to press
//	list*.go              the rows: derived from the state, sorted, filtered, drawn
//	digest*.go            the digest in the list's place, and when it comes by itself
//	selection.go          what the selected row stands for
//	side_pane.go          the tabs that each kind of row has
//	tab_*.go              the tabs themselves
//	page*.go, fetched.go  what the tabs that are read by scrolling share
//
// The boxes that take the keyboard:
//
//	composer.go     a follow-up to one session
//	message_box.go  any other text that is sent, such as a comment
//	text_box.go     the history and the editor, which those share with forms
//	files.go        pictures and files in a follow-up or a task
//	form*.go        a new session, a new or edited WorkItem, and a pull request
//	prompt.go       one line: a filter, a search or a name
//	question.go     yes or no, and a refusal
//	search*.go      what was said in any conversation, and the way there
//	adopt.go        a conversation that was begun outside muster
//	import.go       issues that are to become drafts
//	help*.go        the keys and the signs
//	palette.go      any action of the key table, by name
//
// Below this package, paint makes styled lines of an exact width, field has the
// text inputs, markdown lays out an agent's prose, and diff parses git's diffs.
//
// A step is a row below an unfolded WorkItem: an Action, an earlier attempt or
// the lead. The selected row is the one that has the cursor. Those that the
// screen counts as "3 selected" are called marked here.
package tui
