package coordinator

import (
	"net"
	"os"
	"slices"
	"sync"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/sandbox"
)

// These requests only read. The first kind runs no program, so it matters not who asks.
var (
	readsState   = []api.Op{api.OpList, api.OpArchive, api.OpShow, api.OpFind, api.OpQueue, api.OpItems, api.OpBrief, api.OpSubscribe, api.OpEvents, api.OpStatus, api.OpDigest, api.OpSearch, api.OpPassage}
	readsMachine = []api.Op{api.OpDiff, api.OpRead, api.OpActivity, api.OpFirstDirectory}
)

// A peer says whether a connection comes from a contained Run, and from which session.
type peer func() (session board.SessionID, contained bool)

// peerOf finds that out once, when it first matters, because it costs more than most commands.
func (c *coordinator) peerOf(socket net.Conn) peer {
	return sync.OnceValues(func() (board.SessionID, bool) { return sandbox.ContainedPeer(c.home, socket) })
}

// noteContained must come before a view's host is started, and before any request is served while it runs.
func (c *coordinator) noteContained(v *board.View) {
	if v.Program.Containment == board.Contained {
		c.contains.Store(true)
	}
}

// admit refuses a contained Run all but reading and reporting. It does so before any work on
// the request, because git would run outside the sandbox in whatever environment that names.
func (c *coordinator) admit(from peer, request *api.Request) error {
	if slices.Contains(readsState, request.Op) || !c.contains.Load() {
		return nil
	}
	session, contained := from()
	if !contained {
		return nil
	}
	request.From, request.Env = session.View, os.Environ()
	if slices.Contains(readsMachine, request.Op) || request.Op == api.OpCommand && board.ContainedMay(request.Kind) {
		return nil
	}
	return board.ErrContained
}
