package coordinator

import (
	"net"
	"os"
	"slices"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/sandbox"
)

// These requests only read. The first kind runs no program, so it matters not who asks.
var (
	readsState   = []api.Op{api.OpList, api.OpArchive, api.OpShow, api.OpFind, api.OpQueue, api.OpItems, api.OpBrief, api.OpSubscribe, api.OpEvents, api.OpStatus, api.OpDigest}
	readsMachine = []api.Op{api.OpDiff, api.OpActivity, api.OpFirstDirectory}
)

// admit refuses a contained Run all but reading and reporting. It does so before any work on
// the request, because git would run outside the sandbox in whatever environment that names.
func (c *coordinator) admit(socket net.Conn, request *api.Request) error {
	if slices.Contains(readsState, request.Op) {
		return nil
	}
	session, contained := sandbox.ContainedPeer(c.home, socket)
	if !contained {
		return nil
	}
	request.From, request.Env = session.View, os.Environ()
	if slices.Contains(readsMachine, request.Op) || request.Op == api.OpCommand && board.ContainedMay(request.Kind) {
		return nil
	}
	return board.ErrContained
}
