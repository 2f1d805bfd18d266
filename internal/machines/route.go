package machines

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/host/viewer"
	"muster/internal/home"
	"muster/internal/relay"
)

var (
	_ api.Far      = (*Machine)(nil)
	_ viewer.Hosts = (*Machine)(nil)
)

func (m *Machine) Machine() string              { return m.Name }
func (*Machine) Inside() board.ViewID           { return 0 }
func (*Machine) Used() bool                     { return true }
func (*Machine) Suspended(board.SessionID) bool { return false }

func (m *Machine) Connect(ctx context.Context, need api.Need) (*api.Conn, error) {
	return over(ctx, m, func(l *relay.Link) (*api.Conn, error) {
		stream, err := l.Coordinator(ctx, need)
		if err != nil {
			return nil, err
		}
		defer context.AfterFunc(ctx, func() { stream.Close() })()
		conn, err := api.Greet(stream)
		if err != nil && !errors.Is(err, api.ErrIncompatible) {
			err = fmt.Errorf("%w: %w", relay.ErrBroken, err)
		}
		return conn, err
	})
}

func (m *Machine) Ask(ctx context.Context, request api.Request) (api.Response, error) {
	return over(ctx, m, func(l *relay.Link) (api.Response, error) { return l.Ask(ctx, request) })
}

func (m *Machine) UserHome(ctx context.Context) (string, error) {
	return over(ctx, m, func(l *relay.Link) (string, error) { return l.UserHome, nil })
}

// ErrorHere is a failure on this machine, in the course of a call to another.
type ErrorHere struct{ error }

func (e ErrorHere) Unwrap() error { return e.error }

func (m *Machine) Carry(ctx context.Context, path string) (string, error) {
	data, err := home.ReadAttachment(path)
	if err != nil {
		return "", ErrorHere{err}
	}
	return over(ctx, m, func(l *relay.Link) (string, error) { return l.Put(ctx, filepath.Base(path), data) })
}

func (m *Machine) Dial(session board.SessionID) (net.Conn, error) {
	return over(context.Background(), m, func(l *relay.Link) (net.Conn, error) { return l.Host(session) })
}

func (m *Machine) LastScreen(session board.SessionID, history bool) (protocol.Screen, error) {
	return over(context.Background(), m, func(l *relay.Link) (protocol.Screen, error) { return l.LastScreen(session, history) })
}

func (m *Machine) RememberColors(colors protocol.Colors) error {
	_, err := over(context.Background(), m, func(l *relay.Link) (struct{}, error) { return struct{}{}, l.RememberColors(colors) })
	return err
}
