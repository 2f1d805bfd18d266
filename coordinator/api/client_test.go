package api

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"muster/board"
	"muster/internal/home"
	"muster/internal/wire"
)

// standIn is a coordinator that answers each connection's first request from a
// script, and hangs up.
type standIn struct {
	*Client
	ctx context.Context

	mu    sync.Mutex
	heard []Request
}

func serve(t *testing.T, hello wire.Hello, script ...[]Response) *standIn {
	h := home.At(t.TempDir())
	listener, err := h.Listen(h.Socket())
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	s := &standIn{Client: NewClient(Local{Home: h}), ctx: ctx}
	var serving sync.WaitGroup
	t.Cleanup(func() {
		cancel()
		s.Close()
		listener.Close()
		serving.Wait()
		os.RemoveAll(h.Run)
	})
	serving.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			s.answer(wire.New(conn, wire.MaxRequest), hello, script)
			conn.Close()
		}
	})
	return s
}

func (s *standIn) answer(frames *wire.Conn, hello wire.Hello, script [][]Response) {
	var request Request
	if _, err := frames.Greet(hello); err != nil || frames.Receive(FrameRequest, &request) != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.heard); n < len(script) {
		for _, response := range script[n] {
			_ = frames.Send(FrameResponse, response) // the client may have heard enough
		}
	}
	s.heard = append(s.heard, request)
}

func (s *standIn) requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.heard)
}

func TestALostAnswerIsAskedForWithTheSameID(t *testing.T) {
	sent := []Response{{Result: board.Result{View: 1, Message: 5}}}
	s := serve(t, Hello(), nil, sent, sent)
	for range 2 {
		if result, err := s.Do(s.ctx, board.Send{View: 1, Text: "hi"}); result.Message != 5 || err != nil {
			t.Fatalf("got %+v, %v", result, err)
		}
	}
	if heard := s.requests(); heard[0].ID == "" || heard[1].ID != heard[0].ID || heard[2].ID == heard[0].ID {
		t.Errorf("the ids were %q, %q and, for the next command, %q", heard[0].ID, heard[1].ID, heard[2].ID)
	}
}

func TestTriesAreBounded(t *testing.T) {
	s := serve(t, Hello())
	if _, err := s.Do(s.ctx, board.Pin{View: 1}); err == nil || board.CodeOf(err) != "" || len(s.requests()) != maxTries {
		t.Errorf("got %v after %d tries", err, len(s.requests()))
	}
}

func TestARefusalIsFinal(t *testing.T) {
	s := serve(t, Hello(), []Response{Failed(board.Refuse(board.Busy, "later"))})
	if _, err := s.Do(s.ctx, board.Done{View: 1}); board.CodeOf(err) != board.Busy || len(s.requests()) != 1 {
		t.Errorf("got %v after %d tries", err, len(s.requests()))
	}
}

func TestTextThatTheWireWouldChangeIsRefusedFirst(t *testing.T) {
	s := serve(t, Hello())
	for want, text := range map[board.Code]string{board.Invalid: "caf\xe9", board.TooLarge: strings.Repeat("x", wire.MaxRequest)} {
		_, sendErr := s.Do(s.ctx, board.Send{View: 1, Text: text})
		_, editErr := s.Do(s.ctx, board.Edit{Message: 1, Text: text})
		_, startErr := s.Start(s.ctx, Start{Prompt: text})
		for _, err := range []error{sendErr, editErr, startErr} {
			if board.CodeOf(err) != want {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}

func TestTheLargestMessageFitsInAFrame(t *testing.T) {
	s := serve(t, Hello(), []Response{{}})
	if _, err := s.Do(s.ctx, board.Send{View: 1, Text: strings.Repeat("\x01", board.MaxMessageBytes)}); err != nil {
		t.Error(err)
	}
}

func TestARequestPastTheFrameLimitIsRefusedUnsent(t *testing.T) {
	s := serve(t, Hello())
	_, err := s.Do(s.ctx, board.Rename{View: 1, Name: strings.Repeat("x", wire.MaxRequest)})
	if board.CodeOf(err) != board.TooLarge || len(s.requests()) > 0 {
		t.Errorf("got %v after %d requests", err, len(s.requests()))
	}
}

func TestANewerProtocolIsNotSpoken(t *testing.T) {
	newer := Hello()
	newer.Version++
	s := serve(t, newer)
	if _, err := s.Status(s.ctx); err == nil || !strings.Contains(err.Error(), "older than the running coordinator") {
		t.Errorf("got %v", err)
	}
}

func TestASubscriptionSaysWhenItIsCutOffAndStartsAfresh(t *testing.T) {
	update := func(snapshot bool, id board.ViewID) Response {
		return Response{Update: Update{Snapshot: snapshot, Changes: board.Changes{Views: []*board.View{{ID: id}}}}}
	}
	s := serve(t, Hello(), []Response{update(true, 1), update(false, 2)}, []Response{update(true, 3)})
	const offline = -1
	want := []int{1, 2, offline, 1} // views in the copy
	var state *board.State
	var got []int
	for u := range s.Subscribe(s.ctx, 0) {
		if errors.Is(u.Offline, errLost) {
			got = append(got, offline)
		} else {
			state = u.Onto(state)
			got = append(got, len(state.Views()))
		}
		if len(got) == len(want) {
			break
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEventsCarryOnWhereTheyWereCutOff(t *testing.T) {
	s := serve(t, Hello(),
		[]Response{{Events: []board.Event{{Seq: 1}, {Seq: 2}}, More: true}},
		[]Response{{Events: []board.Event{{Seq: 3}}}},
	)
	var got []int64
	for event, err := range s.Events(s.ctx, "", false) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, event.Seq)
	}
	if after := s.requests()[1].After; !slices.Equal(got, []int64{1, 2, 3}) || after != 2 {
		t.Errorf("got %v, having asked again for those after %d", got, after)
	}
}
