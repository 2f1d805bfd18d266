package agent

import (
	"io"
	"net"
	"strings"
	"testing"

	"muster/board"
)

func TestPiIsReadyOnlyWithItsExtension(t *testing.T) {
	const started = `{"hook_event_name":"SessionStart","session_id":"s"}`
	adapter, ready := New("pi"), State{Source: board.FromStatus, Phase: Ready}
	wantSignals(t, adapter.Status(Report{State: ReportedIdle}))
	wantSignals(t, adapter.Hook([]byte(started)), Conversation{ID: "s"}, ready)
	wantSignals(t, adapter.Status(Report{State: ReportedIdle}), ready)

	// A dialog that came in between is not undone by the early report.
	adapter = New("pi")
	adapter.Status(Report{State: ReportedIdle})
	adapter.Status(Report{State: ReportedBlocked})
	wantSignals(t, adapter.Hook([]byte(started)), Conversation{ID: "s"})
}

func TestPiTakesTextOnItsSocket(t *testing.T) {
	t.Chdir(t.TempDir()) // a whole path could be too long for a socket
	l := launchOf(t, "pi")
	l.Socket = "socket"
	listener, err := net.Listen("unix", l.Socket)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	adapter, _ := start(t, l)

	for _, refusal := range []string{"", "no model"} {
		received := make(chan []byte, 1)
		go func() {
			if conn, err := listener.Accept(); err == nil {
				defer conn.Close()
				message, _ := io.ReadAll(conn)
				received <- message
				_, _ = io.WriteString(conn, refusal)
			}
		}()
		var k typed
		err := adapter.Submit(&k, Input{Text: "!a\tb\n"})
		if got := string(<-received); got != adapter.(*pi).key+`"!a\tb\n"` || k.Len() > 0 {
			t.Errorf("the extension got %s, and the terminal %q", got, k.String())
		}
		if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("the answer %q gave %v", refusal, err)
		}
	}
}
