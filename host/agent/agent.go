// Package agent holds the adapters. An adapter knows one program: how to start
// and resume it, how to read what it reports, and how to hand it text.
//
// Adapters only translate. When a message may be delivered, and what counts as
// its receipt, is decided once for all of them in package delivery.
//
// Begin with [Adapter], the [Signal]s that it gives, and [Builtins]. An agent is
// in NAME.go, with its permissions in NAME_access.go and the reading of its
// transcripts for [Historian] in NAME_history.go. Any other program is hosted by
// any_command.go. The remaining files are what the adapters share.
package agent

import (
	"time"

	"muster/board"
	"muster/host/vt"
)

// Adapter speaks for one session. The host calls one method at a time, except
// that Submit and Interrupt run on the goroutine that writes to the PTY, beside
// the others. The session stands still during any other call, so such a call may
// wait only briefly. Embed [Base] for the methods that a program has no use for.
type Adapter interface {
	// Start says what to run. It may write files into the launch's Scratch.
	Start(Launch) (Command, error)
	// Traits is called after Start.
	Traits() Traits

	// Status reads an OSC 7501 report, Title a new window title, and Hook what
	// the session piped into the launch's Hook command.
	Status(Report) []Signal
	Title(string) []Signal
	Hook(payload []byte) []Signal

	// Box looks for the program's input box on the screen.
	Box(*vt.Terminal) Box
	// Signs reads what else the screen shows of its state.
	Signs(*vt.Terminal) Signs
	// Dialog reads the dialog that has been reported.
	Dialog(t *vt.Terminal, reported State) Dialog

	// Submit hands over one message. Other input is held until it returns.
	Submit(Keyboard, Input) error
	// Interrupt ends the running turn.
	Interrupt(Keyboard) error

	// Holds reports whether the transcript has text as a prompt, past the
	// offset. A file that does not exist holds nothing. It is also called on an
	// adapter that was never started, after a host has died. Without
	// transcripts it returns [errors.ErrUnsupported].
	Holds(transcript string, offset int64, text string) (bool, error)
}

// Launch is everything that an adapter may build a command from.
type Launch struct {
	Program board.Program
	// Installed is what the program has said of itself.
	Installed Installed
	Dir       string
	Env       []string
	// Again is set for every session of a view but the first.
	Again bool
	// Conversation is the one to carry on. If the agent has not stored it yet,
	// the adapter starts afresh.
	Conversation board.Conversation
	// Left is how the last session was left. See [Keeper].
	Left board.Left
	// Fork asks for a new conversation that begins as a copy of that one, which
	// must stay as it is. An adapter that cannot make one fails to start.
	Fork bool
	// Scratch is an owner-only directory that lasts as long as the session.
	Scratch string
	// Files is the folder of the files that go with messages, which the agent should be able to read.
	Files string
	// Socket is a free path, short enough to bind, for a side channel.
	Socket string
	// Hook is the argv of a command that passes its standard input to the
	// adapter's Hook method, prints nothing and exits 0. It finds the host
	// through the session's environment.
	Hook []string
}

// Command is a program to run.
type Command struct {
	Argv []string
	// Env is laid over the launch's environment.
	Env []string
	// Unset names variables to remove from it.
	Unset []string
}

// Traits tell the delivery rules what to expect of a program.
type Traits struct {
	// Source is the best source of state that the program should have, and one
	// that knows every state. Package delivery weighs the others against it.
	Source board.StateSource
	// Hooks is whether the program should send a [Receipt] for each prompt.
	Hooks bool
	// Boxed is whether Box can find the input box. If a turn goes by and it
	// never has, the input goes by keystrokes alone, unless NeedsBox.
	Boxed bool
	// ShowsWork is whether Signs can tell a turn from rest, so that the screen can stand in for Source.
	ShowsWork bool
	// NeedsBox keeps the input shut until the box is seen to stay, for programs whose
	// start-up dialogs show in no other way.
	NeedsBox bool
	// EnterRepeats is how often Enter may be pressed while a submitted text is
	// seen in the box, with no receipt and no dialog. Submit may leave the
	// first one to this as well, unless the input is a command.
	EnterRepeats int
}

// Box is what the screen shows of a program's input box.
type Box int

const (
	BoxUnknown Box = iota // the adapter cannot tell
	BoxEmpty
	BoxText
	BoxHidden // a menu or dialog has taken its place
)

// Input is a message for a program.
type Input struct {
	// Text has been through [Clean].
	Text string
	// Command lets a leading "/" or "!" act.
	Command bool
	// Images are for a program that can take pictures. Text has their paths in any case.
	Images []board.File
}

// Keyboard is the PTY's input side, as it was when the message was accepted.
type Keyboard interface {
	Type(keys string) error
	// Pause lets the program take in what was typed.
	Pause(time.Duration)
	// Pastes reports whether the program has asked for bracketed paste.
	Pastes() bool
	// Look shows the screen as it is now. The session stands still meanwhile.
	Look(func(*vt.Terminal))
}
