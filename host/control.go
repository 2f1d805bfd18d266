package host

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/internal/config"
	"muster/internal/crash"
	"muster/internal/home"
)

const (
	// maxRecordsInFrame bounds what the coordinator is given to commit at once.
	maxRecordsInFrame = 256
	// The wait for a coordinator to connect doubles between these.
	minPatience = 50 * time.Millisecond
	maxPatience = time.Minute
)

// control is the connection to the coordinator. The newest one counts.
type control struct {
	conn *protocol.Conn
	news wake
	// progress is passed on without being journalled, so only the latest is kept.
	progress board.Record
	// changed is woken when a coordinator comes or goes.
	changed wake
}

func (c *control) notify() { c.news.up() }

// obey streams the journal to the coordinator and carries out its orders.
func (s *session) obey(conn *protocol.Conn, request protocol.Request) {
	news, gone := newWake(), make(chan struct{})
	s.do(func(time.Time) {
		if s.control.conn != nil {
			s.control.conn.Close()
		}
		s.control.conn, s.control.news = conn, news
	})
	s.control.changed.up()
	defer s.control.changed.up()
	defer s.do(func(time.Time) {
		if s.control.conn == conn {
			s.control.conn = nil
		}
	})
	defer close(gone)
	go func() { defer conn.Close(); s.report(conn, request.Cursor, news, gone) }()

	for {
		kind, payload, err := conn.Read()
		var order board.Order
		var stored int64
		switch {
		case err != nil:
			return
		case kind == protocol.FrameOrder && json.Unmarshal(payload, &order) == nil:
			s.carryOut(order)
		case kind == protocol.FrameStored && json.Unmarshal(payload, &stored) == nil:
			s.do(func(time.Time) { err = s.journal.Release(stored) })
			if err != nil {
				slog.Warn("cannot shorten the journal", "error", err)
			}
		}
	}
}

func (s *session) carryOut(order board.Order) {
	if order.Session != s.id {
		slog.Warn("refused an order for another session", "session", order.Session)
		return
	}
	settings, err := config.Load(s.home.Config)
	s.do(func(now time.Time) {
		if err == nil {
			s.machine.Timing, s.stopGrace = timing(settings), settings.Timing.StopGrace.Duration
		}
		s.machine.Order(now, order)
	})
}

// report sends a first frame even if it is empty: the coordinator waits for it.
func (s *session) report(conn *protocol.Conn, cursor int64, news wake, gone <-chan struct{}) {
	for first := true; ; first = false {
		records := s.recordsAfter(&cursor)
		if len(records) == 0 && !first {
			select {
			case <-news:
				continue
			case <-gone:
				return
			}
		}
		acknowledges := crash.Enabled && slices.ContainsFunc(records, func(r board.Record) bool { return r.Kind == board.RecordApplied })
		if acknowledges {
			crash.At(crash.BeforeAck)
		}
		if conn.Send(protocol.FrameRecords, records) != nil {
			return
		}
		if acknowledges {
			crash.At(crash.AfterAck)
		}
	}
}

func (s *session) recordsAfter(cursor *int64) []board.Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	records := s.journal.After(*cursor, maxRecordsInFrame)
	if len(records) > 0 {
		*cursor = records[len(records)-1].Seq
	}
	if progress := s.control.progress; progress.Kind != "" && len(records) < maxRecordsInFrame {
		records, s.control.progress = append(records, progress), board.Record{}
	}
	return records
}

func (s *session) controlled() (is bool) {
	s.do(func(time.Time) { is = s.control.conn != nil })
	return is
}

// keepCoordinator starts a coordinator in place of one that died, so that the
// queue drains with no board open. While there is none it watches the home;
// otherwise the coordinator does, and its going is the sign.
func (s *session) keepCoordinator(ctx context.Context) {
	for patience := minPatience; ctx.Err() == nil; {
		if s.controlled() {
			patience = minPatience
			<-s.control.changed
			continue
		}
		select {
		case <-s.control.changed:
			continue
		case <-time.After(patience):
			patience = min(2*patience, maxPatience)
		}
		if err := api.Revive(ctx, s.home); errors.Is(err, api.ErrShutDown) {
			s.watchHome(ctx)
		} else if err != nil {
			slog.Warn("cannot start a coordinator", "error", err)
		}
	}
}

// watchHome returns when a coordinator connects, or stops the session if its
// home is deleted first.
func (s *session) watchHome(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		select {
		case <-s.control.changed:
		case <-ctx.Done():
		}
	}()
	if home.AwaitRemoval(ctx, s.paths.Launch()) == nil {
		s.Stop(board.EndStopped)
	}
}
