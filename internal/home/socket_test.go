package home

import (
	"context"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"testing"
	"time"
)

// serve greets each connection with one byte, and keeps it until it is closed.
func serve(t *testing.T, limit int) (Home, chan<- os.Signal) {
	h, rebind := create(t, "home"), make(chan os.Signal)
	listener, err := h.Listen(h.Socket())
	must(t, err)
	server := Server{Home: h, Path: h.Socket(), Limit: limit, Rebind: rebind, Handle: func(conn net.Conn) {
		defer conn.Close()
		_, _ = conn.Write([]byte("!"))
		_, _ = io.Copy(io.Discard, conn)
	}}
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { server.Serve(ctx, listener) })
	t.Cleanup(func() { cancel(); serving.Wait() })
	return h, rebind
}

func isGreeted(t *testing.T, h Home) bool {
	conn, err := h.Dial(h.Socket())
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	first := make([]byte, 1)
	_, err = conn.Read(first)
	must(t, err)
	return first[0] == '!'
}

func TestConnectionsPastTheLimitAreTurnedAway(t *testing.T) {
	h, _ := serve(t, 2)
	for i, want := range []bool{true, true, false} {
		if isGreeted(t, h) != want {
			t.Errorf("connection %d: served is %v", i+1, !want)
		}
	}
}

func TestADeletedSocketIsBoundAgain(t *testing.T) {
	h, rebind := serve(t, 10)
	must(t, os.RemoveAll(h.Run))
	rebind <- syscall.SIGUSR1
	rebind <- syscall.SIGUSR1 // taken only once the first has been dealt with
	if !isGreeted(t, h) {
		t.Error("the new socket is not served")
	}
}

func TestSocketIsForItsOwnerAlone(t *testing.T) {
	h, _ := serve(t, 1)
	info, err := os.Stat(h.Socket())
	must(t, err)
	if info.Mode().Perm() != FileMode {
		t.Errorf("its mode is %v", info.Mode())
	}
}
