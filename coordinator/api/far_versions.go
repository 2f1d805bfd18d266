package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"muster/internal/build"
	"muster/internal/wire"
)

// On one machine a newer client replaces the coordinator. From another it must not, so it may
// ask for more than the coordinator knows. That is refused, and never done in part.

// UnmarshalJSON fails on a [Request.Strict] request that has a field which this build would ignore.
func (r *Request) UnmarshalJSON(data []byte) error {
	type plain Request
	if err := json.Unmarshal(data, (*plain)(r)); err != nil || !r.Strict {
		return err
	}
	if err := unmarshalWhole(data, (*plain)(r)); err != nil || r.Op != OpCommand {
		return err
	}
	_, err := r.decode(unmarshalWhole)
	return err
}

func unmarshalWhole(data []byte, value any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(value)
}

// plainFields are those of a command that every release has understood.
var plainFields = []string{"view", "item", "message", "action", "text", "key", "now", "command", "position", "name"}

// checkUnderstood is for a coordinator from before [Request.Strict], which may be given only plain commands.
func (c *Client) checkUnderstood(ctx context.Context, request Request) (err error) {
	if c.conn == nil {
		if c.conn, err = c.route.Connect(ctx, NeedStart); err != nil {
			return err
		}
	}
	if c.conn.hello.Strict || request.ID == "" {
		return nil
	}
	var fields map[string]json.RawMessage
	understood := json.Unmarshal(request.Command, &fields) == nil
	for name := range fields {
		understood = understood && slices.Contains(plainFields, name)
	}
	if !understood {
		return c.tooOld("its coordinator might do only part of that")
	}
	return nil
}

// failure adds to a far machine's error that it may come of an older muster.
func (c *Client) failure(response Response) error {
	if response.Error != "" && c.conn.far && older(c.conn.hello) {
		return c.tooOld(response.Error)
	}
	return response.Failure()
}

func (c *Client) tooOld(problem string) error {
	return fmt.Errorf("%s (%s runs muster %s, which is older than this one, %s; `muster machines install %[2]s` upgrades it)",
		problem, c.Machine(), c.conn.hello.Release, build.Version())
}

// older allows for a copy of this binary, whose time is exact only to the second.
func older(theirs wire.Hello) bool {
	theirs.Built = theirs.Built.Add(time.Second)
	return !theirs.Strict || outdated(theirs)
}
