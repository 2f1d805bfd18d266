package host

import (
	"io"
	"os"
	"path/filepath"

	"muster/board"
	"muster/host/protocol"
	"muster/host/viewer"
	"muster/internal/home"
)

// MaxHookPayload bounds what one hook can report. A longer payload is dropped.
const MaxHookPayload = 5 << 20

// Hook passes an agent's hook payload to the host of the session that it runs
// in, and returns once the host has taken it in. It never fails or prints: that
// would reach the agent.
func Hook(stdin io.Reader) {
	payload, err := io.ReadAll(io.LimitReader(stdin, MaxHookPayload+1))
	if err != nil || len(payload) > MaxHookPayload {
		_, _ = io.Copy(io.Discard, stdin)
		return
	}
	id, err := board.ParseSessionID(filepath.Base(os.Getenv(home.EnvSocket)))
	if err != nil {
		return
	}
	socket, err := viewer.Local{Home: home.At(os.Getenv(home.EnvHome))}.Dial(id)
	if err != nil {
		return
	}
	if conn, err := protocol.Open(socket, protocol.Request{Op: protocol.OpHook, Payload: payload}); err == nil {
		conn.Close()
	}
}
