package viewer

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"os"
	"time"

	"muster/board"
	"muster/host/journal"
	"muster/host/protocol"
	"muster/internal/home"
	"muster/internal/proc"
)

// Hosts is a way to the hosts of one machine.
type Hosts interface {
	// Dial connects to a session's host. It returns [ErrEnded] if there is none.
	Dial(board.SessionID) (net.Conn, error)
	// Shortcut is a quicker way than Dial for keys, which may turn out to lead nowhere or to another host.
	Shortcut(context.Context, board.SessionID) (net.Conn, error)
	// Suspended reports whether the system is known to have suspended a session's host.
	Suspended(board.SessionID) bool
	// LastScreen returns what a session that has ended left on its screen. An older machine gives the history unasked.
	LastScreen(session board.SessionID, history bool) (protocol.Screen, error)
	// RememberColors stores a real terminal's colours for the sessions that start
	// from now on. Programs ask for them to choose a theme.
	RememberColors(protocol.Colors) error
	// Inside returns the view there in whose session this process runs, or zero.
	Inside() board.ViewID
	// Machine is the name of a far machine, which is not trusted with this one's terminal. It is empty for this one.
	Machine() string
}

// Local is the hosts of a home on this machine.
type Local struct{ Home home.Home }

const (
	// rebindTimeout bounds the wait for a host to bind a socket that was deleted.
	rebindTimeout = 5 * time.Second
	rebindRecheck = 10 * time.Millisecond
)

// Dial has the host bind its socket again if that is gone.
func (l Local) Dial(session board.SessionID) (net.Conn, error) {
	paths := l.Home.Session(session)
	for deadline := time.Now().Add(rebindTimeout); ; time.Sleep(rebindRecheck) {
		socket, err := l.Home.Dial(paths.Socket)
		if err == nil || time.Now().After(deadline) {
			return socket, err
		}
		if !journal.AskHostToRebind(paths) {
			return nil, ErrEnded
		}
	}
}

func (Local) Shortcut(context.Context, board.SessionID) (net.Conn, error) {
	return nil, errors.ErrUnsupported
}

func (l Local) Suspended(session board.SessionID) bool {
	started, ok := journal.Started(l.Home.Session(session))
	return ok && proc.Suspended(started.Host.PID)
}

func (l Local) LastScreen(session board.SessionID, history bool) (screen protocol.Screen, err error) {
	data, err := os.ReadFile(l.Home.Session(session).Screen())
	if errors.Is(err, fs.ErrNotExist) {
		return screen, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &screen)
	}
	if !history {
		screen.History, screen.Wraps = nil, nil
	}
	return screen, err
}

func (l Local) RememberColors(colors protocol.Colors) error {
	data, err := json.Marshal(colors)
	if err != nil {
		return err
	}
	return home.Write(l.Home.Colors(), data)
}

func (l Local) Inside() board.ViewID { return l.Home.Inside() }
func (Local) Machine() string        { return "" }
