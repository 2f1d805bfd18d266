package viewer

import (
	"strings"
	"testing"
	"testing/synctest"

	"muster/board"
	"muster/internal/config"
)

func TestNewsStaysInTheTitleAndRingsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		news := NewNews(config.RingBell)
		h := news.herald(&terminal)
		defer h.stop()
		row := func(name string) board.Notice {
			return board.Notice{Alert: board.Alert{Occasion: board.OccasionNeedsYou}, Subject: name, Name: name}
		}
		want := func(output string) {
			t.Helper()
			synctest.Wait()
			if got := strings.NewReplacer("\x1b]2;", "<", "\x1b\\", ">").Replace(terminal.String()); got != output {
				t.Fatalf("got %q, want %q", got, output)
			}
			terminal.Reset()
		}
		news.See("", []board.Notice{row("old")})
		news.See("box", nil)
		want("")
		news.See("box", []board.Notice{row("a\x1b]0;x\a")})
		want("<[box/a needs you]>\a")
		_, _ = h.Write([]byte("\x1b]2;spins\x1b\\text"))
		want("<spins>text<[box/a needs you] spins>")
		news.See("", []board.Notice{row("old"), row("b")})
		want("<[b and 1 more need you] spins>\a")
		news.See("box", nil)
		want("<[b needs you] spins>")
		news.See("", []board.Notice{row("old")})
		want("<spins>")
	})
}
