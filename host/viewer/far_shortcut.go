package viewer

import (
	"context"
	"time"

	"muster/host/protocol"
)

// shortcutPatience is how much longer than the usual way a shortcut may take to open.
const shortcutPatience = 3 * time.Second

// greetByShortcut tries both ways at once, and takes the shortcut if the same host has answered on it.
func (v Viewer) greetByShortcut() (*protocol.Conn, error) {
	ctx, giveUp := context.WithCancel(context.Background())
	found, opened := make(chan *protocol.Conn), make(chan struct{})
	defer func() { giveUp(); <-opened }() // if the process ended first, ssh would keep the forwarding
	go func() {
		var conn *protocol.Conn
		socket, err := v.Hosts.Shortcut(ctx, v.Session)
		if close(opened); err == nil {
			conn, _ = protocol.Greet(socket) // the usual way says what is wrong with the host
		}
		select {
		case found <- conn:
		case <-ctx.Done():
			if conn != nil {
				conn.Close()
			}
		}
	}()

	usual, err := v.greet()
	if err != nil || usual.Host == "" { // a host without a name is too old to keep a pace
		return usual, err
	}
	select {
	case short := <-found:
		if short == nil {
			break
		}
		if short.Host == usual.Host {
			usual.Close()
			return short, nil
		}
		short.Close()
	case <-time.After(shortcutPatience):
	}
	return usual, nil
}
