// Package script is what a test and the stand-in agent share: a directory with
// the script that the agent plays, the barriers that hold it, and its log of all
// that it received.
package script

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"muster/board"
)

// EnvDir is the variable that names the [Dir].
const EnvDir = "STANDIN_DIR"

// Script is read at each start and each prompt, so a test may change it.
type Script struct {
	Opening Opening
	Turns   []Turn
}

// Barrier names a point at which the agent waits until the test opens it. A barrier
// stays open. The empty name is no barrier.
type Barrier string

// Opening is how a session begins.
type Opening struct {
	// Hold keeps the agent from being ready. It throws input away meanwhile.
	Hold Barrier
	// Trust opens with a dialog. Enter alone exits; Down, Enter goes on.
	Trust bool
	// Die prints this and exits with status 1.
	Die string
	// NoHooks ignores the hooks that the agent was given.
	NoHooks bool
}

// Turn is the answer to a prompt. Its fields take effect in their order. A
// prompt that no turn matches is answered at once with [DefaultReply].
type Turn struct {
	// Match is text that the prompt must contain. The first turn that fits is played.
	Match string
	// Times is how often the turn is played for one view; zero is always.
	Times int
	// Role, if set, is the one that the session's Run must have.
	Role board.Role
	// Once is played only once, whichever view asks.
	Once bool

	// Lag and HoldReceipt delay any sign that the prompt was taken.
	Lag         time.Duration
	HoldReceipt Barrier
	// NoReceipt stores the prompt, and then acts as if there had been none.
	NoReceipt bool
	// HoldStore delays the prompt's line in the transcript, past its receipt.
	HoldStore Barrier
	// StoreLag delays all of the turn's lines there, while the turn goes on.
	StoreLag time.Duration
	// Tokens are those of a response that the Claude dialect records before it uses a tool.
	Tokens board.Usage
	// Permission is a command to ask about, in a dialog where Enter approves.
	Permission string
	// Run is a shell command to run as a tool. It outlives a killed agent.
	Run string
	// Delay and Hold keep the turn running in silence.
	Delay time.Duration
	Hold  Barrier
	// DeafToEscape leaves ctrl+c as the only key that interrupts the turn.
	DeafToEscape bool
	// Report is a Run's report. The Claude dialect ends its reply with it, and the
	// generic one pipes it into muster report.
	Report string
	// Fail ends the turn with this provider error, and Reply otherwise.
	Fail  string
	Reply string
	// Exit ends the program, with status 0, in place of the turn's end.
	Exit bool
}

// DefaultReply ends a turn that has no reply of its own.
const DefaultReply = "Finished."

// Provider errors, for [Turn.Fail].
const (
	RateLimited  = "API Error: 429 rate limit exceeded"
	Unauthorized = "API Error: 401 invalid x-api-key"
	UsageLimit   = "You have hit your usage limit"
)

// Entry is a line of the log.
type Entry struct {
	View         string
	PID          int
	Conversation string
	Kind         Kind
	Text         string `json:",omitempty"`
	// Raw is set for [Input].
	Raw []byte `json:",omitempty"`
	// Match is that of the turn which a [Prompt] played.
	Match string `json:",omitempty"`
}

// Kind says what an entry records, and what its text is.
type Kind string

const (
	Started     Kind = "started" // the arguments
	Ready       Kind = "ready"
	Input       Kind = "input"       // every byte that was read
	Prompt      Kind = "prompt"      // a submitted text
	Steered     Kind = "steered"     // a text submitted into a running turn
	Discarded   Kind = "discarded"   // input thrown away at the start, or by a dialog or menu
	Command     Kind = "command"     // a text that was run because of its leading "/" or "!"
	Held        Kind = "held"        // the barrier that was reached
	Approved    Kind = "approved"    // what a dialog or menu was about
	Ran         Kind = "ran"         // a tool's output
	Interrupted Kind = "interrupted" // a turn or dialog was cut short
	Ended       Kind = "ended"       // a turn's reply or error
)

// Dir is the shared directory.
type Dir string

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }

// Save replaces the script in one step.
func (d Dir) Save(s Script) error {
	data, err := json.Marshal(s)
	if err == nil {
		err = os.WriteFile(d.path("script.new"), data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(d.path("script.new"), d.path("script.json"))
}

// Load returns the script, which is empty until one is saved.
func (d Dir) Load() (s Script, err error) {
	data, err := os.ReadFile(d.path("script.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	return s, err
}

// Open lets every agent pass a barrier.
func (d Dir) Open(barrier Barrier) error {
	return os.WriteFile(d.path("barrier-"+string(barrier)), nil, 0o600)
}

// IsOpen reports whether agents may pass a barrier.
func (d Dir) IsOpen(barrier Barrier) bool {
	_, err := os.Stat(d.path("barrier-" + string(barrier)))
	return barrier == "" || err == nil
}

// Claim reports true the first time that it is asked about a script's nth turn.
func (d Dir) Claim(n int, turn Turn) bool {
	return os.Mkdir(d.path(fmt.Sprintf("played-%.8x", sha256.Sum256(fmt.Append(nil, n, turn)))), 0o700) == nil
}

// Append adds to a view's log.
func (d Dir) Append(e Entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	log, err := os.OpenFile(d.path(e.View+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	// The line feed comes first, to close a line that a kill cut short.
	_, err = log.Write(append([]byte{'\n'}, line...))
	return errors.Join(err, log.Close())
}

// Log returns the entries of all of a view's sessions, without any that is
// still being written or was cut short.
func (d Dir) Log(view string) ([]Entry, error) {
	data, err := os.ReadFile(d.path(view + ".log"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var entries []Entry
	for line := range bytes.Lines(data) {
		var e Entry
		if json.Unmarshal(line, &e) == nil {
			entries = append(entries, e)
		}
	}
	return entries, err
}
