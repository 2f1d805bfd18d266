// Package relay reaches a machine's coordinator and hosts through the standard
// input and output of a command, which ends in `muster relay` on that machine.
//
// Each command carries one connection. The client sends an opening and reads a
// reply, both JSON. If it asked for a coordinator or a host, that one's own protocol follows.
package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/host/viewer"
	"muster/internal/wire"
)

const (
	// Role is the argument that makes muster a relay.
	Role = "relay"
	// EnvCommand gives a client the shell command to connect through. It is for tests.
	EnvCommand = "MUSTER_CONNECT"
)

// opening says what a connection is for. One of its fields is set.
type opening struct {
	Coordinator api.Need         `json:"coordinator,omitempty"`
	Ask         *api.Request     `json:"ask,omitempty"`
	Host        *board.SessionID `json:"host,omitempty"`
	LastScreen  *board.SessionID `json:"last_screen,omitempty"`
	Colors      *protocol.Colors `json:"colors,omitempty"`
}

type reply struct {
	Response api.Response    `json:"response"`
	Screen   protocol.Screen `json:"screen,omitzero"`
	// Absent is set if the coordinator was shut down, or the session has ended.
	Absent bool `json:"absent,omitempty"`
}

// Serve carries one connection between a client and this machine.
func Serve(machine api.Local, in io.Reader, out io.Writer) error {
	var o opening
	in, err := receive(in, wire.MaxRequest, &o)
	if err != nil {
		return fmt.Errorf("the relay cannot read what it is for: %w", err)
	}
	// The end of the input is noticed even while the opening is still being answered.
	ctx, hungUp := context.WithCancel(context.Background())
	defer hungUp()
	input, forward := io.Pipe()
	go func() {
		_, err := io.Copy(forward, in)
		forward.CloseWithError(err)
		hungUp()
	}()
	r, socket, err := open(ctx, machine, o)
	r.Response, r.Absent = r.Response.With(err), errors.Is(err, api.ErrShutDown) || errors.Is(err, viewer.ErrEnded)
	if err := send(out, r); err != nil || socket == nil {
		return err
	}
	go func() {
		_, _ = io.Copy(socket, input) // either side may hang up
		socket.Close()
	}()
	_, _ = io.Copy(out, socket) // either side may hang up
	return nil
}

func open(ctx context.Context, machine api.Local, o opening) (r reply, socket net.Conn, err error) {
	hosts := viewer.Local{Home: machine.Home}
	switch {
	case o.Coordinator != "":
		greeted, err := machine.Connect(ctx, o.Coordinator)
		if err != nil {
			return r, nil, err
		}
		defer greeted.Close()
		socket, err = machine.Dial(machine.Socket()) // the client has its own hello to say
		return r, socket, err
	case o.Ask != nil:
		r.Response, err = machine.Ask(ctx, *o.Ask)
	case o.Host != nil:
		socket, err = hosts.Dial(*o.Host)
	case o.LastScreen != nil:
		r.Screen, err = hosts.LastScreen(*o.LastScreen)
	case o.Colors != nil:
		err = hosts.RememberColors(*o.Colors)
	default:
		err = errors.New("this relay cannot do what it was asked")
	}
	return r, socket, err
}

// send writes nothing after the value, not even a newline.
func send(w io.Writer, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// receive decodes one value, and returns what follows it.
func receive(r io.Reader, limit int64, value any) (rest io.Reader, err error) {
	decoder := json.NewDecoder(io.LimitReader(r, limit))
	err = decoder.Decode(value)
	return io.MultiReader(decoder.Buffered(), r), err
}
