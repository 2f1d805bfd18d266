package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"time"

	"github.com/gofrs/flock"

	"muster/board"
	"muster/internal/build"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/wire"
)

const (
	// startTimeout bounds the wait for a coordinator to start, or to bind again.
	startTimeout = 30 * time.Second
	// startRecheck is the pause between tries during that wait.
	startRecheck = 10 * time.Millisecond
	helloTimeout = 10 * time.Second
	// maxStartError is how much of a coordinator's complaint is read.
	maxStartError = 4 << 10
)

// MaxClients bounds a coordinator's connections. Further ones are turned away at once.
const MaxClients = 2000

// Ready is what a new coordinator writes to descriptor 3 once it is listening.
// Anything else there is why it could not start.
const Ready = "ready"

// ErrShutDown means that the last coordinator said goodbye.
var ErrShutDown = errors.New("the coordinator was shut down")

// ErrIncompatible is a coordinator that speaks another version of the protocol.
var ErrIncompatible = errors.New("use that one, or a later release")

// Conn is a greeted stream to a coordinator.
type Conn struct {
	net.Conn
	frames *wire.Conn
	hello  wire.Hello
	// far is set if it is another machine's.
	far bool
}

func dial(h home.Home) (*Conn, error) {
	socket, err := h.Dial(h.Socket())
	if err != nil {
		return nil, err
	}
	return greet(socket)
}

// Greet opens a stream to another machine's coordinator, if that speaks this muster's protocol, or else closes it.
func Greet(stream net.Conn) (*Conn, error) {
	c, err := greet(stream)
	if err != nil {
		return nil, err
	}
	c.far = true
	return compatible(c)
}

func greet(socket net.Conn) (*Conn, error) {
	c := &Conn{Conn: socket, frames: wire.New(socket, wire.MaxResponse)}
	err := socket.SetDeadline(time.Now().Add(helloTimeout))
	if err == nil {
		c.hello, err = c.frames.Greet(Hello())
	}
	if err == nil {
		err = socket.SetDeadline(time.Time{})
	}
	if err != nil {
		socket.Close()
		return nil, err
	}
	return c, nil
}

// Owner returns the coordinator that last held the home. It is false after a
// goodbye, which empties the lock file.
func Owner(h home.Home) (board.Process, bool) {
	var owner board.Process
	data, err := os.ReadFile(h.Lock())
	return owner, err == nil && json.Unmarshal(data, &owner) == nil
}

// connect reaches a coordinator that is at least as new as this binary,
// starting or replacing one if need be.
func connect(ctx context.Context, h home.Home) (*Conn, error) {
	switch c, err := dial(h); {
	case err == nil && !outdated(c.hello):
		return compatible(c)
	case err == nil:
		c.Close()
	case errors.Is(err, home.ErrSandboxed):
		return nil, err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, silent(h, err)
	case errors.Is(err, wire.ErrFull):
		return nil, board.Refuse(board.TooLarge, "the coordinator has %d clients, which is the limit; close one first", MaxClients)
	}
	if err := h.Create(); err != nil {
		return nil, fmt.Errorf("cannot use muster's home: %w", err)
	}
	return ensure(ctx, h, true)
}

// Revive starts a coordinator in place of one that died, and returns
// [ErrShutDown] if it left on purpose. It returns at once if there is one, or if
// another process is starting one, so any number of hosts can call it cheaply.
// That process may die too: a caller that hears from no coordinator calls again.
func Revive(ctx context.Context, h home.Home) error {
	if owner, died := Owner(h); !died {
		return ErrShutDown
	} else if proc.Alive(owner) {
		return nil
	}
	lock := flock.New(h.StartLock(), flock.SetPermissions(home.FileMode))
	if ours, err := lock.TryLock(); !ours {
		return err
	}
	defer lock.Close()
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	c, err := reach(ctx, h, false)
	if err != nil {
		return err
	}
	return c.Close()
}

// revive is for a client that wants the connection, and so waits its turn.
func revive(ctx context.Context, h home.Home) (*Conn, error) {
	if c, err := dial(h); err == nil {
		return compatible(c)
	}
	if _, died := Owner(h); !died {
		return nil, ErrShutDown
	}
	return ensure(ctx, h, false)
}

// ensure takes the lock that lets one process at a time start a coordinator,
// and tries to connect again. Only a command may replace an older coordinator,
// or start one after a goodbye.
func ensure(ctx context.Context, h home.Home, byCommand bool) (*Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	lock := flock.New(h.StartLock(), flock.SetPermissions(home.FileMode))
	if _, err := lock.TryLockContext(ctx, startRecheck); err != nil {
		return nil, fmt.Errorf("cannot start the coordinator: %w", err)
	}
	defer lock.Close()
	if !byCommand {
		return reach(ctx, h, false)
	}
	// An older coordinator stays unless there is room for its successor.
	installation, err := build.Install(h)
	if err != nil {
		return nil, fmt.Errorf("cannot keep a copy of muster in its home: %w", err)
	}
	c, err := reach(ctx, h, true)
	installation.Settle(err == nil)
	return c, err
}

// reach is ensure under the lock. It retires an older coordinator, has one that
// lost its socket bind again, or starts one, until it can connect.
func reach(ctx context.Context, h home.Home, byCommand bool) (*Conn, error) {
	var signalled board.Process
	started := false // one that was started here is the newest that the home has
	for ctx.Err() == nil {
		c, err := dial(h)
		owner, died := Owner(h)
		switch {
		case err == nil && byCommand && !started && outdated(c.hello):
			retire(c, owner)
		case err == nil:
			return compatible(c)
		case errors.Is(err, wire.ErrFull), errors.Is(err, home.ErrSandboxed):
			return nil, err
		case proc.Alive(owner):
			if owner != signalled && proc.Signal(owner, proc.Rebind) {
				signalled = owner
			}
			time.Sleep(startRecheck)
		case !byCommand && !died:
			return nil, ErrShutDown
		default:
			if err := spawn(ctx, h); err != nil {
				return nil, err
			}
			started = true
		}
	}
	return nil, silent(h, ctx.Err())
}

func silent(h home.Home, cause error) error {
	owner, _ := Owner(h)
	return fmt.Errorf("the coordinator (pid %d) does not answer; killing it is safe: %w", owner.PID, cause)
}

func outdated(theirs wire.Hello) bool {
	return theirs.Version <= Version && build.Stamp{Version: theirs.Release, Time: theirs.Built}.Before(build.Running())
}

func compatible(c *Conn) (*Conn, error) {
	if c.hello.Version == Version {
		return c, nil
	}
	c.Close()
	age := "older"
	if c.hello.Version < Version {
		age = "newer"
	}
	return nil, fmt.Errorf("this muster is %s than the running coordinator, %s (protocol %d against %d); %w",
		age, c.hello.Release, Version, c.hello.Version, ErrIncompatible)
}

// retire asks an older coordinator to make way. Its sessions go on.
func retire(c *Conn, owner board.Process) {
	defer c.Close()
	if c.frames.Send(FrameRequest, Request{Op: OpShutdown, Replace: true}) == nil {
		proc.AwaitExit(helloTimeout, owner)
	}
}

// spawn starts a coordinator from the home's binary, and waits for [Ready] or an error.
func spawn(ctx context.Context, h home.Home) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reader.Close()
	cmd := exec.Command(h.Binary(), "coordinator")
	cmd.Env, cmd.ExtraFiles = h.DaemonEnv(), []*os.File{writer}
	err = proc.Detach(cmd)
	writer.Close()
	if err != nil {
		return fmt.Errorf("cannot start the coordinator: %w", err)
	}
	defer context.AfterFunc(ctx, func() { reader.Close() })()
	said, _ := io.ReadAll(io.LimitReader(reader, maxStartError)) // silence is handled like any other death
	if len(said) > 0 && string(said) != Ready {
		return errors.New(string(said))
	}
	if len(said) == 0 {
		time.Sleep(startRecheck)
	}
	return nil
}
