package coordinator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/crash"
	"muster/internal/wire"
)

// helloTimeout is how long a new connection may stay silent.
const helloTimeout = 10 * time.Second

// serve answers one client until it hangs up or talks nonsense. Nothing that it
// does or fails to do can hold up the loop.
func (c *coordinator) serve(socket net.Conn) {
	defer c.occupy()()
	defer socket.Close()
	defer context.AfterFunc(c.life, func() { socket.Close() })()

	conn := wire.New(socket, wire.MaxRequest)
	if socket.SetDeadline(time.Now().Add(helloTimeout)) != nil {
		return
	}
	if _, err := conn.Greet(api.Hello()); err != nil || socket.SetDeadline(time.Time{}) != nil {
		return
	}
	send := func(response api.Response) error { return conn.Send(api.FrameResponse, response) }
	from := c.peerOf(socket)
	for {
		var request api.Request
		err := conn.Receive(api.FrameRequest, &request)
		if wire.Nonsense(err) {
			_ = send(api.Failed(fmt.Errorf("the coordinator cannot read the request: %w", err))) // it hangs up either way
		}
		if err != nil {
			return
		}
		if err := c.admit(from, &request); err != nil {
			_ = send(api.Failed(err)) // it hangs up either way
			return
		}
		if queries[request.Op] != nil {
			c.query(conn, request, send)
			return
		}
		var response api.Response
		switch request.Op {
		case api.OpSubscribe, api.OpEvents:
			c.stream(conn, request, send)
			return
		case api.OpShutdown:
			c.shutDown(request, send)
			return
		case api.OpHoldJobs:
			if response.Result, err = c.ask(request, board.StopAll{}); err == nil && response.Refusal == nil {
				err = c.holdJobs(1)
				defer func() { _ = c.holdJobs(-1) }() // a coordinator that is stopping has no jobs
			}
		default:
			if panicked := contain(func() { response, err = c.respond(request) }); panicked != nil {
				err = panicked
			}
		}
		if err != nil {
			response = api.Failed(err)
		}
		// A client that hears nothing asks the next coordinator, with the same id.
		if errors.Is(err, errStopping) || send(response) != nil {
			return
		}
	}
}

// stream answers a standing request, which is the last on its connection.
func (c *coordinator) stream(conn *wire.Conn, request api.Request, send func(api.Response) error) {
	ctx, hungUp := context.WithCancel(c.life)
	defer hungUp()
	go func() {
		_, _, _ = conn.Read() // returns when the client, or serve, closes the connection
		hungUp()
	}()
	if request.Packed {
		send = func(response api.Response) error { return api.SendPacked(conn, response) }
	}
	var err error
	panicked := contain(func() {
		if request.Op == api.OpEvents {
			err = c.events(ctx, request, send)
		} else {
			err = c.subscribe(ctx, request, send)
		}
	})
	if err = cmp.Or(panicked, err); err != nil && ctx.Err() == nil {
		_ = send(api.Failed(err)) // the connection closes either way
	}
}

func (c *coordinator) shutDown(request api.Request, send func(api.Response) error) {
	response, _ := c.respond(api.Request{Op: api.OpStatus}) // fails only if stopping already
	_ = send(response)                                      // the client need not wait for it
	if request.Replace {
		c.stop(errReplaced)
	} else {
		c.goodbye()
	}
}

func (c *coordinator) respond(request api.Request) (response api.Response, err error) {
	if len(request.ID) > board.MaxKeyBytes {
		return response, board.Refuse(board.TooLarge, "a command's id can have at most %d bytes", board.MaxKeyBytes)
	}
	crash.PanicAt(crash.InRequest)
	switch request.Op {
	case api.OpCommand:
		response.Result, err = c.command(request)
	case api.OpStart:
		response.Result, err = c.start(request)
	case api.OpAddItem:
		response.Result, err = c.addItem(request)
	case api.OpImport:
		response, err = c.importIssues(request)
	case api.OpItems:
		err = c.look(func() (_ interest, err error) {
			response.Items, err = c.items(request.Item, request.All)
			return interest{item: request.Item}, err
		})
	case api.OpBrief:
		response.Brief, err = c.store.Brief(request.Run)
	case api.OpList:
		err = c.look(func() (interest, error) {
			response.Views = c.list(request.All, request.Ref)
			return interest{}, nil
		})
	case api.OpPrunable:
		response.Prunable, err = c.prunable(request.OlderThan)
	case api.OpDigest:
		response.Digest, err = c.digest(request.Period)
	case api.OpHoldings:
		response.Holdings, err = c.holdings()
	case api.OpArchive:
		err = c.read(func() (err error) { response.Update.Changes, err = interest{}.snapshot(c.state, 0, true); return err })
	case api.OpShow:
		err = c.look(func() (in interest, err error) {
			if response.Views, err = c.show(request.Ref); err == nil {
				in.view = response.Views[0].ID
			}
			return in, err
		})
	case api.OpFind:
		err = c.read(func() (err error) { response.View, err = c.find(request.Ref); return err })
	case api.OpQueue:
		err = c.read(func() (err error) { response.Messages, err = c.queue(request.Ref, request.All); return err })
	case api.OpStatus:
		err = c.read(func() error { response.Status = c.status(); return nil })
	default:
		err = fmt.Errorf("this coordinator cannot %q", request.Op)
	}
	return response, err
}
