// Package protocol is what a host speaks on its socket. Hosts outlive upgrades,
// so its frame numbers and field names never change meaning.
//
// After the hellos a client sends one [Request] and reads one [Reply]. Some
// requests then keep the connection for a stream of further frames.
package protocol

import (
	"errors"
	"net"
	"time"

	"muster/board"
	"muster/internal/rawio"
	"muster/internal/wire"
)

// Version rises only with a change that an older host could not ignore.
const Version = 1

// Hello is the opening frame of both sides.
var Hello = wire.Hello{Protocol: "muster-host", Version: Version}

// The protocol's frames.
const (
	FrameRequest wire.Type = 1
	FrameReply   wire.Type = 2
	FrameRecords wire.Type = 3 // to the coordinator: []board.Record
	FrameOrder   wire.Type = 4 // from the coordinator: board.Order
	FrameOutput  wire.Type = 5 // to an attached terminal: raw bytes
	FrameInput   wire.Type = 6 // from an attached terminal: raw bytes
	FrameResize  wire.Type = 7 // from an attached terminal: board.Size
	FrameColors  wire.Type = 8 // from an attached terminal: Colors
	FrameLeave   wire.Type = 9 // from a terminal: detach. To it: the bytes that restore it, and the last frame
	FrameScreen  wire.Type = 10
	FrameStored  wire.Type = 11 // from the coordinator: the number of the last record that it has stored
	// FrameTyped comes before each input from a far terminal: when it was typed, by the clock of [Request.Sent].
	FrameTyped wire.Type = 12
	// FramePart is output for a [Request.Paced] terminal that goes on in the next frame.
	FramePart wire.Type = 13
	// FrameTaken is that terminal's count of the output that it has had, in decimal.
	FrameTaken wire.Type = 14
)

// A paced terminal sends a [FrameTaken] once it has had TakenStep bytes more, and every TakenInterval.
const (
	TakenStep     = 64 << 10
	TakenInterval = 4 * time.Second
)

// Op is what a request asks for.
type Op string

// Each op uses the fields of [Request] that its comment names.
const (
	OpControl Op = "control" // Cursor. Records flow out and orders in
	OpAttach  Op = "attach"  // Size, SSHAgent, Sent, Paced
	OpWatch   Op = "watch"   // a screen now, and whenever it changes
	OpPeek    Op = "peek"    // History
	OpKeys    Op = "keys"    // Keys, Source, DialogOnly, Dialog
	OpAnswer  Op = "answer"  // Choice, Source
	OpHook    Op = "hook"    // Payload
)

// Request opens a connection.
type Request struct {
	Op       Op           `json:"op"`
	Cursor   int64        `json:"cursor,omitempty"`
	Size     board.Size   `json:"size,omitzero"`
	SSHAgent string       `json:"ssh_agent,omitempty"`
	History  bool         `json:"history,omitempty"`
	Keys     []Key        `json:"keys,omitempty"`
	Source   board.Source `json:"source,omitempty"`
	// Sent is the time at a far terminal, in Unix milliseconds.
	Sent int64 `json:"sent,omitempty"`
	// Paced is set by a far terminal, which says how much it has taken.
	Paced bool `json:"paced,omitempty"`
	// DialogOnly refuses the keys unless a dialog is up.
	DialogOnly bool `json:"dialog_only,omitempty"`
	// Dialog narrows that to the one whose [board.Dialog.First] it is.
	Dialog  string       `json:"dialog,omitempty"`
	Choice  board.Choice `json:"choice,omitzero"`
	Payload []byte       `json:"payload,omitempty"`
}

// Key is raw input. One of its fields is set.
type Key struct {
	// Name is a key as tmux names it: Enter, Escape, BSpace, BTab, Up, C-c, M-x, F5.
	// Any other name is typed as text.
	Name  string `json:"name,omitempty"`
	Text  string `json:"text,omitempty"`
	Paste string `json:"paste,omitempty"`
}

// Reply answers a request.
type Reply struct {
	Refusal *board.Refusal `json:"refusal,omitempty"`
	Screen  Screen         `json:"screen,omitzero"`
}

// Screen is a session's terminal. Its rows hold text and SGR sequences only.
type Screen struct {
	Size    board.Size `json:"size"`
	Rows    []string   `json:"rows"`
	History []string   `json:"history,omitempty"`
	// Wraps comes with the history. It has the rows that go on in the next,
	// counted through History and then Rows, and the spaces that each ends with.
	Wraps  map[int]int `json:"wraps,omitempty"`
	Cursor Cursor      `json:"cursor"`
	// Final is set in the screen that a session ended with. One whose host was killed leaves an earlier screen.
	Final bool `json:"final,omitempty"`
}

// Cursor is a position on a screen, from zero.
type Cursor struct {
	X       int  `json:"x"`
	Y       int  `json:"y"`
	Visible bool `json:"visible"`
}

// Colors are a real terminal's defaults, as it reported them: "rgb:ffff/ffff/ffff".
type Colors struct {
	Foreground string `json:"foreground,omitempty"`
	Background string `json:"background,omitempty"`
}

// Timeout bounds the opening of a connection, up to its reply.
const Timeout = 10 * time.Second

// Conn is a connection to a host.
type Conn struct {
	*wire.Conn
	Socket net.Conn
	// Host is the [wire.Hello.Process] of the other side.
	Host  string
	Reply Reply
}

// Close ends the connection.
func (c *Conn) Close() error { return c.Socket.Close() }

// Open makes a request on a fresh socket, which it closes if that fails.
func Open(socket net.Conn, request Request) (*Conn, error) {
	c, err := Greet(socket)
	if err == nil {
		err = c.Ask(request)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Greet is the first half of [Open], after which the host has only said who it is.
func Greet(socket net.Conn) (*Conn, error) {
	c := &Conn{Conn: wire.New(rawio.Wrap(socket), wire.MaxResponse), Socket: socket}
	err := socket.SetDeadline(time.Now().Add(Timeout))
	if err == nil {
		err = c.greet()
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Ask is the second half.
func (c *Conn) Ask(request Request) error {
	err := c.ask(request)
	if err == nil {
		err = c.Socket.SetDeadline(time.Time{})
	}
	if err != nil {
		return errors.Join(err, c.Close())
	}
	return nil
}

// Ping returns once a host has shown that it answers. It waits for as long as
// the socket is open.
func Ping(socket net.Conn) error {
	c := &Conn{Conn: wire.New(socket, wire.MaxResponse), Socket: socket}
	if err := c.greet(); err != nil {
		return err
	}
	return c.ask(Request{Op: OpPeek})
}

func (c *Conn) greet() error {
	theirs, err := c.Greet(Hello)
	c.Host = theirs.Process
	return err
}

func (c *Conn) ask(request Request) error {
	if err := c.Send(FrameRequest, request); err != nil {
		return err
	}
	if err := c.Receive(FrameReply, &c.Reply); err != nil {
		return err
	}
	if c.Reply.Refusal != nil {
		return c.Reply.Refusal
	}
	return nil
}

// Launch is the file that tells a new host what to run.
type Launch struct {
	Program      board.Program      `json:"program"`
	Dir          string             `json:"dir"`
	Size         board.Size         `json:"size"`
	Conversation board.Conversation `json:"conversation,omitzero"`
	Left         board.Left         `json:"left,omitzero"`
	// Again is set if the program is to carry on from an earlier session.
	Again bool `json:"again,omitempty"`
	// Fork is set if it is to copy the conversation rather than add to it.
	Fork bool       `json:"fork,omitempty"`
	Role board.Role `json:"role,omitempty"`
	Port int        `json:"port,omitempty"`
	// Environment names the stored environment.
	Environment string `json:"environment"`
}

// The descriptors that a new host inherits. The coordinator takes the lock and
// binds the socket, so there is no moment at which a host exists unseen.
const (
	LockFD     = 3
	ListenerFD = 4
)
