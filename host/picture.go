package host

import (
	"encoding/json"
	"log/slog"
	"time"

	"muster/host/protocol"
	"muster/internal/home"
)

const (
	// saveDelay lets a program that has come to rest finish drawing, before its
	// screen is saved in case the host dies.
	saveDelay = 300 * time.Millisecond
	// frameInterval is the least time between two screens for one watcher.
	frameInterval = 33 * time.Millisecond
)

// picture is the screen for those who look without attaching.
func (s *session) picture(history bool) protocol.Screen {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.surviveEmulator()
	term := s.screen.term
	picture := protocol.Screen{Size: s.screen.size(), Rows: term.Styled(), Cursor: protocol.Cursor(term.Cursor())}
	if history {
		picture.History, picture.Wraps = term.History(true), term.Wraps()
	}
	return picture
}

// watch sends the screen whenever it has changed, as fast as the client reads.
func (s *session) watch(conn *protocol.Conn, _ protocol.Request) {
	changed, gone := newWake(), make(chan struct{})
	if !s.admit(func(time.Time) { s.screen.watchers[changed] = true }) {
		_ = conn.Send(protocol.FrameScreen, s.picture(false)) // the connection closes either way
		return
	}
	defer s.viewing.Done()
	defer s.do(func(time.Time) { delete(s.screen.watchers, changed) })
	go func() { defer close(gone); _, _, _ = conn.Read() }() // a watcher sends nothing

	for conn.Send(protocol.FrameScreen, s.picture(false)) == nil {
		time.Sleep(frameInterval)
		select {
		case <-changed:
		case <-s.ended:
			_ = conn.Send(protocol.FrameScreen, s.picture(false)) // the connection closes either way
			return
		case <-gone:
			return
		}
	}
}

func (s *session) saveScreenSoon() {
	if !s.screen.saveDue {
		s.screen.saveDue = true
		time.AfterFunc(saveDelay, func() {
			s.do(func(time.Time) { s.screen.saveDue = false })
			s.saveScreen(false)
		})
	}
}

// saveScreen keeps the screen for when there is no host. The last has the history too.
func (s *session) saveScreen(last bool) {
	s.screen.saving.Lock()
	defer s.screen.saving.Unlock()
	if s.screen.saved {
		return
	}
	s.screen.saved = last
	picture := s.picture(last)
	picture.Final = last
	data, err := json.Marshal(picture)
	if err == nil {
		err = home.Write(s.paths.Screen(), data)
	}
	if err != nil {
		slog.Warn("cannot save the screen", "error", err)
	}
}
