package api

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"muster/board"
	"muster/internal/home"
)

// Route is a way to the muster of one machine.
type Route interface {
	// Connect returns a connection to its coordinator.
	Connect(context.Context, Need) (*Conn, error)
	// Ask has the machine answer one of the requests that start no coordinator.
	Ask(context.Context, Request) (Response, error)
	// Used reports whether a coordinator may ever have run there.
	Used() bool
	// Inside returns the view there in whose session this process runs, or zero.
	Inside() board.ViewID
}

// Need says what to do when there is no coordinator to connect to.
type Need string

const (
	// NeedStart starts one, and replaces one that is older than this muster.
	NeedStart Need = "start"
	// NeedRevive starts one only in place of one that died. Otherwise it fails with [ErrShutDown].
	NeedRevive Need = "revive"
	// NeedNext is NeedRevive, once somebody else has started one.
	NeedNext Need = "next"
)

// Local is the route to a home on this machine.
type Local struct {
	home.Home
	// Answer does the work of Ask. It is the coordinator's code, which no client imports.
	Answer func(context.Context, home.Home, Request) Response
}

func (l Local) Connect(ctx context.Context, need Need) (*Conn, error) {
	if need == NeedStart {
		return connect(ctx, l.Home)
	}
	if need == NeedNext {
		started := func() bool { _, ok := Owner(l.Home); return ok }
		_ = home.AwaitFile(ctx, l.Lock(), started) // where it cannot be watched, the caller comes back
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return revive(ctx, l.Home)
}

func (l Local) Ask(ctx context.Context, request Request) (Response, error) {
	response := l.Answer(ctx, l.Home, request)
	return response, response.Failure()
}

func (l Local) Used() bool {
	_, err := os.Stat(l.Database())
	return !errors.Is(err, fs.ErrNotExist)
}
