package api

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/internal/home"
	"muster/internal/proc"
)

// Far is a route to another machine, which shares neither files nor environment with this one.
type Far interface {
	Route
	// Machine returns its name.
	Machine() string
	// UserHome returns the home directory there.
	UserHome(context.Context) (string, error)
	// Carry copies a file of this machine's, and returns its path there.
	Carry(ctx context.Context, path string) (string, error)
	// Identify returns the id for a request: that of the same one if it was never answered, or else a new one.
	// The caller then says whether it has been answered now.
	Identify(request []byte) (id board.CommandID, done func(answered bool), err error)
}

// Machine returns the name of the client's machine, which is "" for this one.
func (c *Client) Machine() string {
	if far, ok := c.route.(Far); ok {
		return far.Machine()
	}
	return ""
}

// ForFar returns the request with a mark in place of this process's environment.
func (r Request) ForFar() Request {
	r.Strict, r.OwnEnv, r.Env = true, r.OwnEnv || r.Env != nil, nil
	return r
}

// WithOwnEnv undoes [Request.ForFar] on the far side.
func (r Request) WithOwnEnv() Request {
	if r.OwnEnv {
		r.OwnEnv, r.Env = false, proc.WithLimits(os.Environ())
	}
	return r
}

// encode is the one way in which a request that has an environment leaves this process.
func (c *Client) encode(request Request) ([]byte, error) {
	if _, far := c.route.(Far); far {
		request = request.ForFar()
	}
	return json.Marshal(request)
}

// adds reports whether the request would make a second of something if it were made again.
func (r Request) adds() bool {
	return r.Op == OpStart || r.Op == OpAddItem || slices.Contains([]board.Kind{
		board.Send{}.Kind(), board.AskApproach{}.Kind(), board.Say{}.Kind(), board.Note{}.Kind(), board.SendBack{}.Kind(), board.Retry{}.Kind(),
	}, r.Kind)
}

// Repeated reports whether a request has added nothing, because it had arrived before a link broke under it.
func (c *Client) Repeated() bool { return c.repeated.Load() }

// callFar gives a request that adds something the id that it had when a link broke under it, even in another process.
func (c *Client) callFar(ctx context.Context, far Far, request Request) (response Response, err error) {
	if request.adds() {
		same := request
		same.ID, same.RowVersion, same.Start.Size = "", 0, board.Size{}
		key, err := c.encode(same)
		if err != nil {
			return response, err
		}
		var done func(bool)
		if request.ID, done, err = far.Identify(key); err != nil {
			return response, err
		}
		defer func() { done(response.answered) }()
	}
	payload, err := c.encode(request)
	if err == nil {
		err = c.checkUnderstood(ctx, request)
	}
	if err != nil {
		return response, err
	}
	return c.try(ctx, request.Op, payload, callTimeout)
}

// absolute completes a path on the client's machine. On a far one, the home directory is the working one.
func (c *Client) absolute(ctx context.Context, path string) (string, error) {
	far, ok := c.route.(Far)
	if !ok {
		return absoluteHere(path)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = path[1:]
	}
	userHome, err := far.UserHome(ctx)
	return filepath.Join(userHome, path), err
}

func absoluteHere(path string) (string, error) {
	path, err := filepath.Abs(home.ExpandTilde(path))
	if err != nil {
		return "", board.Refuse(board.Invalid, "the working directory is gone; name another")
	}
	return path, nil
}

// carry returns the paths at which the client's machine finds some files of this one's.
func (c *Client) carry(ctx context.Context, files []string) (there []string, err error) {
	there = slices.Clone(files)
	for i, file := range files {
		if there[i], err = absoluteHere(file); err != nil {
			return nil, err
		}
		if far, ok := c.route.(Far); ok {
			if there[i], err = far.Carry(ctx, there[i]); err != nil {
				return nil, err
			}
		}
	}
	return there, nil
}

// DialAsItIs returns a socket to the coordinator for a client on another machine. It never replaces one that is older.
func (l Local) DialAsItIs(ctx context.Context, need Need) (net.Conn, error) {
	if socket, err := l.Dial(l.Socket()); err == nil {
		return socket, nil
	}
	first := need
	if need == NeedStart {
		first = NeedRevive
	}
	conn, err := l.Connect(ctx, first)
	if need == NeedStart && errors.Is(err, ErrShutDown) {
		conn, err = l.Connect(ctx, need)
	}
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return l.Dial(l.Socket()) // the client has its own hello to say
}
