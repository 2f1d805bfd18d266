package api

import (
	"context"
	"errors"
	"iter"
	"time"

	"muster/board"
)

const (
	// The pause before connecting again doubles between these.
	minReconnect = 20 * time.Millisecond
	maxReconnect = 10 * time.Second
	// maxFarStream bounds what a far machine's updates can add up to. A new snapshot then replaces them.
	maxFarStream = 256 << 20
)

var errLost = errors.New("lost the coordinator; starting it again")

// Subscribe yields a snapshot and then every change, until ctx ends. With a
// view it covers that view, its finished messages and its item; with none, the
// views and WorkItems on the board, and their unfinished messages.
//
// It outlives the coordinator: one that dies is started again, and one that
// was shut down is waited for. Each time, an update says so in Offline.
func (c *Client) Subscribe(ctx context.Context, view board.ViewID) iter.Seq[Update] {
	return c.subscribe(ctx, Request{Op: OpSubscribe, View: view, Live: true})
}

func (c *Client) subscribe(ctx context.Context, request Request) iter.Seq[Update] {
	return func(yield func(Update) bool) {
		for response, err := range c.stream(ctx, func() Request { return request }) {
			update := response.Update
			update.Offline = err
			if !yield(update) {
				return
			}
		}
	}
}

// Events yields the audit trail of a view or WorkItem, or of everything if ref is empty.
// With follow it goes on until ctx ends.
func (c *Client) Events(ctx context.Context, ref string, follow bool) iter.Seq2[board.Event, error] {
	return func(yield func(board.Event, error) bool) {
		var after int64
		request := func() Request { return Request{Op: OpEvents, Ref: ref, After: after, Follow: follow} }
		for response, err := range c.stream(ctx, request) {
			if errors.Is(err, errLost) || follow && (errors.Is(err, ErrShutDown) || board.CodeOf(err) == board.Unreachable) {
				continue
			}
			if err != nil {
				yield(board.Event{}, err)
				return
			}
			for _, event := range response.Events {
				after = event.Seq
				if !yield(event, nil) {
					return
				}
			}
			if !follow && !response.More {
				return
			}
		}
	}
}

// stream yields the responses to a standing request, and makes the request
// again on each new connection.
func (c *Client) stream(ctx context.Context, request func() Request) iter.Seq2[Response, error] {
	return func(yield func(Response, error) bool) {
		need := NeedStart
		conn, err := c.route.Connect(ctx, need)
		for pause := minReconnect; ctx.Err() == nil; pause = min(2*pause, maxReconnect) {
			if err == nil {
				r := request()
				r.From = c.route.Inside()
				heard, wanted := conn.listen(ctx, r, yield)
				if !wanted || ctx.Err() != nil {
					return
				}
				err = errLost
				if heard {
					pause = minReconnect
				}
			}
			if !yield(Response{}, err) {
				return
			}
			if errors.Is(err, ErrShutDown) {
				need = NeedNext
			} else if board.CodeOf(err) != board.Unreachable { // or else it was never asked
				need = NeedRevive
			}
			select {
			case <-time.After(pause):
			case <-ctx.Done():
				return
			}
			conn, err = c.route.Connect(ctx, need)
		}
		if conn != nil {
			conn.Close()
		}
	}
}

// listen passes on responses until the connection ends or they are not wanted.
func (c *Conn) listen(ctx context.Context, request Request, yield func(Response, error) bool) (heard, wanted bool) {
	defer c.Close()
	defer context.AfterFunc(ctx, func() { c.Close() })()
	request.Packed = !c.far && sameBuild(c.hello) // gob is not made for input that may be hostile
	if c.frames.Send(FrameRequest, request) != nil {
		return false, true
	}
	for {
		var response Response
		var err error
		if request.Packed {
			response, err = receivePacked(c.frames)
		} else {
			err = c.frames.Receive(FrameResponse, response.partFor(OpSubscribe))
		}
		if err != nil || c.far && c.frames.Received() > maxFarStream {
			return heard, true
		}
		heard = true
		if !yield(response, response.Failure()) {
			return heard, false
		}
	}
}
