package tui

import (
	"errors"
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/internal/config"
)

var update = flag.Bool("update", false, "rewrite the golden screens and the key table in the docs")

// scene is what a board opens on.
type scene struct {
	board.Changes
	screens map[board.ViewID]protocol.Screen
	notes   notes
}

// harness plays Bubble Tea's part. Each step returns when all that it set off
// has finished or is blocked.
type harness struct {
	*model
	t    *testing.T
	fake *fakeWorld
	// frames counts the messages handled, each of which would be drawn.
	frames int
	exited bool
}

// play runs a test against a board, on a clock of its own.
func play(t *testing.T, cols, rows int, stage func() scene, test func(*harness)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := stage()
		w := &fakeWorld{messages: make(chan tea.Msg, 1000), state: board.NewState(s.Changes), screens: s.screens, diff: someDiff}
		w.survey = api.Survey{Place: repository("/src/api"), Guess: board.RepoConfig{Checks: []string{"go test ./..."}}}
		h := &harness{t: t, fake: w}
		h.model = newModel(t.Context(), w, w, board.NewState(s.Changes), opening{
			size: board.Size{Cols: cols, Rows: rows}, dir: "/src/api", memory: s.notes, keys: newKeyTable(), ring: config.RingBell,
			digestAfter: config.Default().Board.DigestAfter.Duration,
		})
		h.run(h.settle())
		h.drain()
		test(h)
	})
}

func (h *harness) run(cmd tea.Cmd) {
	if cmd != nil {
		go func() { h.fake.Send(cmd()) }()
	}
}

func (h *harness) drain() {
	for synctest.Wait(); len(h.fake.messages) > 0; synctest.Wait() {
		switch msg := (<-h.fake.messages).(type) {
		case nil:
		case tea.BatchMsg:
			for _, cmd := range msg {
				h.run(cmd)
			}
		case tea.RawMsg:
			h.fake.signals = append(h.fake.signals, msg.Msg.(string))
		case tea.QuitMsg:
			h.exited = true
		default:
			h.deliver(msg)
		}
	}
}

// deliver handles one message, and leaves its commands running.
func (h *harness) deliver(msg tea.Msg) {
	h.frames++
	_, cmd := h.Update(msg)
	h.run(cmd)
}

func (h *harness) send(msg tea.Msg) {
	h.deliver(msg)
	h.drain()
}

// hold makes requests wait until the function returned is called.
func (h *harness) hold() (release func()) {
	h.fake.barrier = make(chan struct{})
	return func() {
		close(h.fake.barrier)
		h.drain()
	}
}

// elapse moves the clock on.
func (h *harness) elapse(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); h.drain() {
		<-time.After(100 * time.Millisecond)
	}
}

func keyPress(name string) tea.KeyPressMsg {
	var key tea.KeyPressMsg
	for prefix, bit := range map[string]tea.KeyMod{"ctrl+": tea.ModCtrl, "shift+": tea.ModShift, "alt+": tea.ModAlt} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			key = keyPress(rest)
			key.Mod, key.Text = key.Mod|bit, ""
			return key
		}
	}
	named := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace,
		"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
		"home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown, "f1": tea.KeyF1, "f5": tea.KeyF5,
	}
	if name == "space" {
		name = " "
	}
	key.Code = named[name]
	if key.Code == 0 {
		key.Code, key.Text = []rune(name)[0], name
	}
	return key
}

// press sends keys, by their names in the key table.
func (h *harness) press(names string) {
	for name := range strings.FieldsSeq(names) {
		h.send(keyPress(name))
	}
}

func (h *harness) write(text string) {
	for _, r := range text {
		h.send(keyPress(string(r)))
	}
}

// change alters a view behind the board's back.
func (h *harness) change(id board.ViewID, alter func(*board.View)) {
	v := *h.fake.state.View(id)
	v.Since = time.Now()
	alter(&v)
	h.publish(board.Changes{Views: []*board.View{&v}})
}

func (h *harness) publish(changes board.Changes) {
	h.fake.state.Merge(changes)
	h.send(api.Update{Changes: changes})
}

func (h *harness) pick(id rowID) {
	h.send(outcome(func(m *model) { m.list.selectRow(m.row(id)) }))
}

func (h *harness) screen() string { return ansi.Strip(h.View().Content) }

func (h *harness) see(texts ...string) {
	h.t.Helper()
	for _, text := range texts {
		if !strings.Contains(h.screen(), text) {
			h.t.Fatalf("no %q on the screen:\n%s", text, h.screen())
		}
	}
}

func (h *harness) miss(text string) {
	h.t.Helper()
	if strings.Contains(h.screen(), text) {
		h.t.Fatalf("%q is on the screen:\n%s", text, h.screen())
	}
}

func (h *harness) wantSelected(id board.ViewID) {
	h.t.Helper()
	if v := h.selectedView(); v == nil || v.ID != id {
		h.t.Fatalf("%s is not selected:\n%s", id, h.screen())
	}
}

// wantAsked checks the commands sent since the last check, but for their random keys.
func (h *harness) wantAsked(want ...board.Command) {
	h.t.Helper()
	got := h.fake.asked
	h.fake.asked = nil
	for i, command := range got {
		switch keyed := command.(type) { // keys are random
		case board.Send:
			keyed.Key = ""
			got[i] = keyed
		case board.Say:
			if keyed.Key == "" {
				h.t.Error("a message to a lead has no key")
			}
			keyed.Key = ""
			got[i] = keyed
		}
	}
	if len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
		h.t.Fatalf("asked for %#v\nwant %#v\n%s", got, want, h.screen())
	}
}

var errNoAnswer = errors.New("lost the coordinator")

// golden compares a text with a file, or rewrites that with -update.
func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	gotLines, wantLines := append(strings.Split(got, "\n"), "(the end)"), append(strings.Split(string(want), "\n"), "(the end)")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s:%d is stale; run go test ./tui -update, and read the difference\n got %s\nwant %s", path, i+1, gotLines[i], wantLines[i])
		}
	}
}

func (h *harness) wantTyped(want ...protocol.Key) {
	h.t.Helper()
	if !slices.Equal(h.fake.typed, want) {
		h.t.Fatalf("the session got %v, want %v", h.fake.typed, want)
	}
	h.wantAsked()
}

// alter changes an item behind the board's back.
func (h *harness) alter(id board.ItemID, change func(*board.Item)) {
	it := *h.fake.state.Item(id)
	change(&it)
	h.publish(board.Changes{Items: []*board.Item{&it}})
}

func (h *harness) wantAt(id rowID) {
	h.t.Helper()
	if h.selectedID() != id {
		h.t.Fatalf("%v is selected, want %v:\n%s", h.selectedID(), id, h.screen())
	}
}

// keyCase is some keys pressed on a row, a text that the screen then has, and the
// command that is sent, if any.
type keyCase struct {
	row        rowID
	keys, says string
	want       board.Command
}

func playKeys(t *testing.T, stage func() scene, cases []keyCase) {
	for _, c := range cases {
		t.Run(c.row.String()+" "+c.keys, func(t *testing.T) {
			play(t, 200, 50, stage, func(h *harness) {
				h.pick(c.row)
				h.press(c.keys)
				h.see(c.says)
				if c.want == nil {
					h.wantAsked()
				} else {
					h.wantAsked(c.want)
				}
			})
		})
	}
}
