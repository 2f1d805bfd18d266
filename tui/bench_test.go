package tui

import (
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
)

const benchViews, benchItems = 10_000, 1000

// throng is a crowd of views, and items that each have a Run's view too.
func throng() board.Changes {
	changes := crowd(benchViews).Changes
	for i := range benchItems {
		it, v := building(board.ItemID(i+1), board.ViewID(benchViews+i+1))
		it.Created = time.Unix(int64(10*i), 0)
		changes.Items, changes.Views = append(changes.Items, it), append(changes.Views, v)
	}
	return changes
}

// stillWorld has a clock and nothing else: a benchmark runs no commands.
type stillWorld struct{ terminal }

func (stillWorld) Now() time.Time     { return time.Now() }
func (stillWorld) SetAlarm(time.Time) {}

func benchBoard(b *testing.B, changes board.Changes) *model {
	m := newModel(b.Context(), nil, stillWorld{}, board.NewState(changes), opening{size: board.Size{Cols: 200, Rows: 50}, keys: newKeyTable()})
	m.Init()
	return m
}

// frames times one message from its arrival to the finished frame.
func frames(b *testing.B, setUp []string, next func(i int) tea.Msg) {
	m := benchBoard(b, throng())
	for _, key := range setUp {
		m.Update(keyPress(key))
	}
	screen := shellScreen()
	for i := 0; b.Loop(); i++ {
		m.Update(next(i))
		m.preview.screen = screen
		m.View()
	}
}

func cycle(names ...string) func(int) tea.Msg {
	keys := make([]tea.Msg, len(names))
	for i, name := range names {
		keys[i] = keyPress(name)
	}
	return func(i int) tea.Msg { return keys[i%len(keys)] }
}

func BenchmarkFirstFrame(b *testing.B) {
	changes := throng()
	for b.Loop() {
		benchBoard(b, changes).View()
	}
}

func BenchmarkMove(b *testing.B)        { frames(b, nil, cycle("j", "G", "k", "g")) }
func BenchmarkNextNeeding(b *testing.B) { frames(b, nil, cycle("tab")) }
func BenchmarkCompose(b *testing.B)     { frames(b, []string{"space"}, cycle("a", "backspace")) }
func BenchmarkFilter(b *testing.B)      { frames(b, []string{"/", "t"}, cycle("a", "backspace")) }

func BenchmarkByRepository(b *testing.B) { frames(b, []string{"o"}, cycle("j", "G", "k", "g")) }

func BenchmarkItems(b *testing.B) {
	frames(b, []string{"/", "l", "i", "m", "enter"}, cycle("enter", "j", "k", "enter", "j", "k"))
}

func BenchmarkRowChangesGroup(b *testing.B) {
	frames(b, nil, func(i int) tea.Msg {
		v := view(benchViews/2, "moving", "/src/api", 0, []func(*board.View){asks, rests}[i%2])
		return api.Update{Changes: board.Changes{Views: []*board.View{v}}}
	})
}
