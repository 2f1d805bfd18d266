// Package viewer is the client side of a host: it looks at a session, types
// into it, and attaches a real terminal to it. None of this passes through the
// coordinator.
package viewer

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path"
	"time"

	"muster/board"
	"muster/host/keys"
	"muster/host/protocol"
	"muster/internal/wire"
)

// ErrEnded means that the session has no host any more.
var ErrEnded = errors.New("the session has ended")

// Viewer reaches one session.
type Viewer struct {
	Hosts   Hosts
	Session board.SessionID
	// Leaving is the keys that end an attach. That for the next session ends it with [ErrNext].
	Leaving keys.Leaving
}

func (v Viewer) far() bool { return v.Hosts.Machine() != "" }

// checked takes no far host's word for what a screen holds.
func (v Viewer) checked(screen protocol.Screen) protocol.Screen {
	if v.far() {
		return tame(screen)
	}
	return screen
}

func (v Viewer) open(request protocol.Request) (*protocol.Conn, error) {
	greet := v.greet
	if request.Paced {
		greet = v.greetByShortcut
	}
	conn, err := greet()
	if err == nil {
		err = conn.Ask(request)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = unresponsiveError{path.Join(v.Hosts.Machine(), v.Session.View.String())}
	}
	if err != nil {
		return nil, err
	}
	return conn, nil
}

func (v Viewer) greet() (*protocol.Conn, error) {
	socket, err := v.Hosts.Dial(v.Session)
	if err != nil {
		return nil, err
	}
	// A suspended host is not worth the whole of the timeout.
	defer time.AfterFunc(suspicionDelay, func() {
		if v.Hosts.Suspended(v.Session) {
			_ = socket.SetDeadline(time.Now()) // it may have been closed
		}
	}).Stop()
	return protocol.Greet(socket)
}

// suspicionDelay is how long a host may take to answer before its process is looked at.
const suspicionDelay = 250 * time.Millisecond

type unresponsiveError struct{ view string }

func (unresponsiveError) Unwrap() error { return os.ErrDeadlineExceeded }

func (e unresponsiveError) Error() string {
	return fmt.Sprintf("the host of %s does not answer; `muster stop %[1]s` ends it", e.view)
}

// Peek returns the screen, or the last one if the session has ended.
func (v Viewer) Peek(history bool) (screen protocol.Screen, err error) {
	conn, err := v.open(protocol.Request{Op: protocol.OpPeek, History: history})
	switch {
	case err == nil:
		defer conn.Close()
		return v.checked(conn.Reply.Screen), nil
	case !errors.Is(err, os.ErrDeadlineExceeded) && !errors.Is(err, wire.ErrFull) && !errors.Is(err, wire.ErrTooLarge):
		screen, err = v.lastScreen(history)
	}
	if errors.Is(err, wire.ErrTooLarge) && v.far() {
		err = fmt.Errorf("the history of %s is too large to bring here; read it on that machine", v.Session.View)
	}
	return screen, err
}

func (v Viewer) lastScreen(history bool) (screen protocol.Screen, err error) {
	screen, err = v.Hosts.LastScreen(v.Session, history)
	if !history {
		screen.History, screen.Wraps = nil, nil
	}
	return v.checked(screen), err
}

// Watch yields the screen now and whenever it changes, and ends with the last
// screen of the session. It never resizes the session.
func (v Viewer) Watch(ctx context.Context) iter.Seq[protocol.Screen] {
	return func(yield func(protocol.Screen) bool) {
		if v.letDraw(); ctx.Err() != nil {
			return
		}
		conn, err := v.open(protocol.Request{Op: protocol.OpWatch})
		if err != nil {
			if screen, err := v.lastScreen(false); err == nil {
				yield(screen)
			}
			return
		}
		defer conn.Close()
		defer context.AfterFunc(ctx, func() { v.letDraw(); conn.Close() })()
		for {
			var screen protocol.Screen
			if conn.Receive(protocol.FrameScreen, &screen) != nil || !yield(v.checked(screen)) {
				return
			}
		}
	}
}

// drawTime is a little more than a board takes to draw a frame.
const drawTime = 10 * time.Millisecond

// letDraw keeps ssh off the cores until the move that begins or ends a watch has been drawn.
func (v Viewer) letDraw() {
	if v.far() {
		time.Sleep(drawTime)
	}
}

// Type sends raw input, and returns once the host has queued it. An agent's
// keys are refused while a dialog is up.
func (v Viewer) Type(source board.Source, keys ...protocol.Key) error {
	return v.request(protocol.Request{Op: protocol.OpKeys, Source: source, Keys: keys})
}

// Answer is [Viewer.Type] for the person's keys that are meant for a dialog.
// If that has closed, they are refused as busy and go nowhere. It is named by its
// [board.Dialog.First], or else is any.
func (v Viewer) Answer(dialog string, keys ...protocol.Key) error {
	return v.request(protocol.Request{Op: protocol.OpKeys, Source: board.SourceUser, Keys: keys, DialogOnly: true, Dialog: dialog})
}

// Choose answers a dialog. The host refuses the choice if its dialog is not the open one.
func (v Viewer) Choose(source board.Source, choice board.Choice) error {
	return v.request(protocol.Request{Op: protocol.OpAnswer, Source: source, Choice: choice})
}

func (v Viewer) request(request protocol.Request) error {
	conn, err := v.open(request)
	if err != nil {
		return err
	}
	return conn.Close()
}
