package host

import (
	"io"
	"net"
	"runtime"
	"testing"

	"muster/board"
	"muster/host/protocol"
	"muster/internal/wire"
)

// FuzzServe checks that a host has a sound screen after any request and any frame that follows it.
func FuzzServe(f *testing.F) {
	const attach, control = `{"op":"attach","size":{"cols":80,"rows":24}}`, `{"op":"control","cursor":-1}`
	for _, seed := range []struct {
		request string
		kind    wire.Type
		payload string
	}{
		{attach, protocol.FrameInput, "\x1b[200~a\x1b["},
		{attach, protocol.FrameResize, `{"cols":9223372036854775807,"rows":1}`},
		{`{"op":"attach","paced":true}`, protocol.FrameTaken, "-9223372036854775808"},
		{attach, protocol.FrameColors, `{"foreground":"rgb:ffff/0/\u001b"}`},
		{control, protocol.FrameOrder, `{"kind":"offer","session":{"view":"v1","instance":1},"ticket":{"message":"m1","serial":1},"text":"hi"}`},
		{control, protocol.FrameOrder, `{"kind":"query","session":{"view":"v1","instance":1},"ticket":{"serial":-1}}`},
		{control, protocol.FrameStored, "9223372036854775807"},
		{`{"op":"keys","keys":[{"name":"C-M-"},{"text":"a"},{"paste":"\u001b[201~\n"}]}`, protocol.FrameLeave, ""},
		{`{"op":"hook","payload":"e30="}`, protocol.FrameLeave, ""},
		{`{"op":"peek","history":true}`, protocol.FrameLeave, ""},
	} {
		f.Add(seed.request, byte(seed.kind), seed.payload)
	}
	f.Fuzz(func(t *testing.T, request string, kind byte, payload string) {
		s := hostCat(t, "-u")
		defer s.input.add(write{run: runtime.Goexit}) // so that the PTY is collected: a machine has only so many
		client, server := net.Pipe()
		go func() { _, _ = io.Copy(io.Discard, client) }()
		go func() {
			defer client.Close()
			// The host may hang up after any of these.
			conn := wire.New(client, wire.MaxResponse)
			_ = conn.Send(wire.TypeHello, protocol.Hello)
			_ = conn.Write(protocol.FrameRequest, []byte(request))
			_ = conn.Write(wire.Type(kind), []byte(payload))
		}()
		s.serve(server)

		screen := s.request(protocol.Request{Op: protocol.OpPeek}).Reply.Screen
		size := screen.Size
		if size.Cols < 1 || size.Cols > board.MaxCols || size.Rows < 1 || size.Rows > board.MaxRows || len(screen.Rows) != size.Rows {
			t.Errorf("a screen of %dx%d has %d rows", size.Cols, size.Rows, len(screen.Rows))
		}
	})
}
