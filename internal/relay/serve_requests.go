package relay

import (
	"encoding/json"
	"io"

	"muster/coordinator/api"
	"muster/internal/wire"
)

// forwardRequests passes a client's frames on to the coordinator, until either hangs up. A request gets this
// process's environment, which is that of a login here. One that this build would understand only in part is refused.
func forwardRequests(coordinator io.ReadWriter, in io.Reader, out io.Writer) {
	from, to := wire.New(struct {
		io.Reader
		io.Writer
	}{in, out}, wire.MaxRequest), wire.New(coordinator, 0)
	for {
		kind, payload, err := from.Read()
		if err != nil {
			return
		}
		var request api.Request
		if kind != api.FrameRequest {
			err = to.Write(kind, payload)
		} else if unknown := json.Unmarshal(payload, &request); unknown != nil {
			err = from.Send(api.FrameResponse, api.Failed(unknown))
		} else {
			err = to.Send(kind, request.WithOwnEnv())
		}
		if err != nil {
			return
		}
	}
}
