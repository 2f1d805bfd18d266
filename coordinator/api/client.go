package api

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"muster/board"
	"muster/internal/proc"
	"muster/internal/wire"
)

const (
	// callTimeout bounds one try at a request.
	callTimeout = 15 * time.Second
	// maxTries bounds how often a request is sent to coordinators that die or
	// fall silent. Each try has the same id, so at most one acts.
	maxTries = 5
)

var errTooLarge = board.Refuse(board.TooLarge, "the request is larger than the limit of %d MiB", wire.MaxRequest>>20)

// Client talks to the coordinator of one machine, and starts it when needed. It
// is safe for concurrent use. A refusal is returned as a [*board.Refusal].
type Client struct {
	route Route

	mu   sync.Mutex
	conn *Conn
	// repeated is what [Client.Repeated] reports.
	repeated atomic.Bool
}

// NewClient returns a client. It connects when it is first used.
func NewClient(route Route) *Client { return &Client{route: route} }

// Inside returns the view in whose session this process runs, or zero.
func (c *Client) Inside() board.ViewID { return c.route.Inside() }

// Used reports whether a coordinator may ever have run on the machine.
func (c *Client) Used() bool { return c.route.Used() }

// Close drops the connection.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hangUp()
}

func (c *Client) hangUp() {
	if c.conn != nil {
		c.conn.Close()
		c.conn = nil
	}
}

func (c *Client) call(ctx context.Context, request Request) (Response, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if far, ok := c.route.(Far); ok {
		return c.callFar(ctx, far, request)
	}
	request.From = c.route.Inside()
	if request.Env != nil {
		request.Env = proc.WithLimits(request.Env)
		if local, ok := c.route.(Local); ok {
			replaceConfined(ctx, local.Home)
		}
	}
	payload, err := c.encode(request)
	if err != nil {
		return Response{}, err
	}
	return c.try(ctx, request.Op, payload, callTimeout)
}

// try sends a request until a coordinator answers it.
func (c *Client) try(ctx context.Context, op Op, payload []byte, timeout time.Duration) (response Response, err error) {
	if len(payload) > wire.MaxRequest {
		return Response{}, errTooLarge
	}
	for tried := range maxTries {
		if c.conn == nil {
			if c.conn, err = c.route.Connect(ctx, NeedStart); err != nil {
				return Response{}, err
			}
		}
		if response, err = c.conn.exchange(ctx, op, payload, timeout); err == nil {
			response.answered = response.Error == ""
			if response.Repeated && tried == 0 { // after that, it may be this call's own first try
				c.repeated.Store(true)
			}
			response.Repeated = false
			return response, c.failure(response)
		}
		c.hangUp()
		if ctx.Err() != nil {
			return Response{}, ctx.Err()
		}
	}
	if c.Machine() != "" {
		return Response{}, board.Refuse(board.Unreachable, "the coordinator on %s does not answer: %s", c.Machine(), err)
	}
	return Response{}, fmt.Errorf("lost the coordinator (see %s): %w", c.Log(), err)
}

// Log says where the coordinator's log is.
func (c *Client) Log() string {
	if local, ok := c.route.(Local); ok {
		return local.Log()
	}
	return "its log"
}

func (c *Conn) exchange(ctx context.Context, op Op, request []byte, timeout time.Duration) (response Response, err error) {
	defer context.AfterFunc(ctx, func() { c.Close() })()
	if err := c.SetDeadline(time.Now().Add(timeout)); err != nil {
		return response, err
	}
	if err := c.frames.Write(FrameRequest, request); err != nil {
		return response, err
	}
	err = c.frames.Receive(FrameResponse, response.partFor(op))
	return response, err
}

// Do sends a command, and returns once it is durable or refused. A session
// that [board.Resume] starts gets the environment that the view has stored.
func (c *Client) Do(ctx context.Context, command board.Command) (board.Result, error) {
	var env []string
	switch command.(type) {
	case board.OpenSidecar, board.Unarchive, board.Approve, board.Say, board.OpenPull:
		env = os.Environ()
	}
	return c.do(ctx, command, Request{Env: env})
}

// DoAt is [Client.Do] for a command that assumes a version of its view or item.
func (c *Client) DoAt(ctx context.Context, rowVersion int64, command board.Command) (board.Result, error) {
	return c.do(ctx, command, Request{RowVersion: rowVersion, Env: os.Environ()})
}

// Permit asks whether this process may give a command that changes nothing. Outside
// a session it is the person's, who always may.
func (c *Client) Permit(ctx context.Context, command board.Command) (err error) {
	if c.Inside() != 0 {
		_, err = c.Do(ctx, command)
	}
	return err
}

func (c *Client) do(ctx context.Context, command board.Command, request Request) (board.Result, error) {
	if err := checkText(command); err != nil {
		return board.Result{}, err
	}
	if edit, ok := command.(board.EditItem); ok && edit.Attach != nil {
		files, err := c.carry(ctx, *edit.Attach)
		if err != nil {
			return board.Result{}, err
		}
		edit.Attach = &files
		command = edit
	}
	if send, ok := command.(board.Send); ok {
		files, err := c.carry(ctx, send.Attach)
		if err != nil {
			return board.Result{}, err
		}
		send.Attach = files
		command = send
	}
	body, err := json.Marshal(command)
	if err != nil {
		return board.Result{}, err
	}
	request.Op, request.ID, request.Kind, request.Command = OpCommand, newID(), command.Kind(), body
	response, err := c.call(ctx, request)
	return response.Result, err
}

// checkText refuses here what would not reach the rules as it is: JSON quietly
// repairs bad UTF-8.
func checkText(command board.Command) error {
	switch command := command.(type) {
	case board.Send:
		return board.CheckMessage(command.Text, len(command.Attach))
	case board.Edit:
		return board.CheckMessage(command.Text, 1) // the rule knows whether it has files
	case board.Say:
		return board.CheckText(command.Text)
	case board.AskApproach:
		return board.CheckText(command.Task)
	}
	return nil
}

func newID() board.CommandID { return board.CommandID(rand.Text()) }

// Status describes the coordinator.
func (c *Client) Status(ctx context.Context) (Status, error) {
	response, err := c.call(ctx, Request{Op: OpStatus})
	return response.Status, err
}

// Shutdown stops the coordinator until the next command, and waits for it to end.
func (c *Client) Shutdown(ctx context.Context) error {
	local, isLocal := c.route.(Local)
	if isLocal {
		if _, mayRun := Owner(local.Home); !mayRun {
			return nil
		}
	}
	response, err := c.call(ctx, Request{Op: OpShutdown})
	if err != nil || !isLocal {
		return err
	}
	if coordinator, ok := proc.Identify(response.Status.CoordinatorPID); ok && !proc.AwaitExit(callTimeout, coordinator) {
		return fmt.Errorf("the coordinator (pid %d) has not ended: %w", coordinator.PID, context.DeadlineExceeded)
	}
	return nil
}
