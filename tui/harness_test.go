package tui

import (
	"context"
	"errors"
	"flag"
	"iter"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/workspace"
	"muster/host/agent"
	"muster/host/protocol"
	"muster/host/viewer"
	"muster/internal/config"
)

var update = flag.Bool("update", false, "rewrite the golden screens and the key table in the docs")

// fakeWorld answers with the board's real rules, and records what it is asked.
type fakeWorld struct {
	messages chan tea.Msg
	alarm    *time.Timer

	mu      sync.Mutex
	state   *board.State
	screens map[board.ViewID]protocol.Screen
	asked   []board.Command
	starts  []api.Start
	typed   []protocol.Key
	// answered counts the keys that were only for a dialog.
	answered int
	watching []board.ViewID
	attached []board.SessionID
	kept     notes
	drafts   []api.Draft
	// signals are the sequences written outside frames, and shells the directories offered to one.
	signals, shells []string
	diff            string
	site            site
	// hops is how many attaches end in ctrl+].
	hops int
	// fail, if set, is the answer to every request.
	fail error
	// gate, if set, holds requests and attaches until it is closed.
	gate chan struct{}
}

func (w *fakeWorld) Now() time.Time   { return time.Now() }
func (w *fakeWorld) Send(msg tea.Msg) { w.messages <- msg }

func (w *fakeWorld) SetAlarm(at time.Time) {
	if w.alarm != nil {
		w.alarm.Stop()
	}
	if !at.IsZero() {
		w.alarm = time.AfterFunc(time.Until(at), func() { w.Send(alarmMsg{}) })
	}
}

func (w *fakeWorld) pass() {
	if w.gate != nil {
		<-w.gate
	}
}

func (w *fakeWorld) Do(_ context.Context, command board.Command) (board.Result, error) {
	w.pass()
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, seen := command.(board.Seen); !seen {
		w.asked = append(w.asked, command)
	}
	if w.fail != nil {
		return board.Result{}, w.fail
	}
	outcome := w.state.Apply(board.Request{Source: board.SourceUser, Now: time.Now(), Policy: board.DefaultPolicy(), Command: command})
	w.Send(api.Update{Changes: outcome.Changes})
	return outcome.Result, outcome.Result.Err()
}

func (w *fakeWorld) Start(ctx context.Context, start api.Start) (board.Result, error) {
	w.starts = append(w.starts, start)
	return w.Do(ctx, board.Create{Name: start.Name, Dir: start.Dir, Prompt: start.Prompt, Program: program(start.Agent)})
}

func (w *fakeWorld) Resume(ctx context.Context, view board.ViewID) (board.Result, error) {
	return w.Do(ctx, board.Resume{View: view})
}

func (w *fakeWorld) Wake(_ context.Context, view board.ViewID) (board.SessionID, error) {
	w.pass()
	return board.SessionID{View: view, Instance: 2}, w.fail
}

func (w *fakeWorld) Subscribe(context.Context, board.ViewID) iter.Seq[api.Update] {
	return func(func(api.Update) bool) {} // the board's own copy has every message here
}

func (w *fakeWorld) Session(id board.SessionID) session { return fakeSession{w, id.View} }
func (w *fakeWorld) Lend(use func()) error              { use(); return nil }
func (w *fakeWorld) Edit(text string) (string, error)   { return text + ", edited", w.fail }
func (w *fakeWorld) Agents() ([]string, error)          { return []string{"claude", "codex", "shell"}, nil }
func (w *fakeWorld) Directories(string) []string        { return []string{"/src/zebra/"} }
func (w *fakeWorld) KeepColors(protocol.Colors) error   { return nil }

func (w *fakeWorld) Attach(id board.SessionID) error {
	w.attached = append(w.attached, id)
	if w.pass(); len(w.attached) <= w.hops {
		return viewer.ErrNext
	}
	return nil
}

func (w *fakeWorld) AddItem(ctx context.Context, draft api.Draft) (board.Result, error) {
	w.drafts = append(w.drafts, draft)
	return w.Do(ctx, board.AddItem{Contract: draft.Contract, Terms: draft.Terms, Site: board.Site{Place: w.site.place, Recipe: w.site.recipe}})
}

func (w *fakeWorld) Shell(dirs ...string) error {
	w.shells = dirs
	return nil
}

func (w *fakeWorld) Suspend() error                                  { return nil }
func (w *fakeWorld) Page(context.Context, string, string) error      { return w.fail }
func (w *fakeWorld) Survey(context.Context, string) (site, error)    { return w.site, nil }
func (w *fakeWorld) Adoptable(context.Context) ([]agent.Past, error) { return pastConversations(), nil }

func (w *fakeWorld) DiffOfView(context.Context, board.Place, string) (string, error) {
	return w.diff, nil
}

func (w *fakeWorld) DiffOfItem(context.Context, *board.Item) (string, error) { return w.diff, nil }

func (w *fakeWorld) Brief(_ context.Context, run board.RunID) (string, error) {
	return "The brief of " + run.String() + controls, nil
}

func (w *fakeWorld) Activity(context.Context, board.ViewID) (api.Activity, error) {
	return someActivity(), nil
}

func (w *fakeWorld) OpenPull(context.Context, workspace.Pull) (workspace.Opened, error) {
	return workspace.Opened{URL: "https://example.com/o/r/pull/7"}, w.fail
}

func (w *fakeWorld) Keep(n notes) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.kept = n
	return nil
}

type fakeSession struct {
	*fakeWorld
	view board.ViewID
}

func (s fakeSession) Peek(bool) (protocol.Screen, error) { return s.screens[s.view], nil }

func (s fakeSession) Watch(ctx context.Context) iter.Seq[protocol.Screen] {
	return func(yield func(protocol.Screen) bool) {
		s.mu.Lock()
		s.watching = append(s.watching, s.view)
		s.mu.Unlock()
		yield(s.screens[s.view])
		<-ctx.Done()
		s.mu.Lock()
		defer s.mu.Unlock()
		at := slices.Index(s.watching, s.view)
		s.watching = slices.Delete(s.watching, at, at+1)
	}
}

func (s fakeSession) Type(_ board.Source, keys ...protocol.Key) error {
	s.typed = append(s.typed, keys...)
	return nil
}

func (s fakeSession) Answer(keys ...protocol.Key) error {
	s.answered += len(keys)
	return s.Type(board.SourceUser, keys...)
}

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
		w.site = site{place: repository("/src/api"), guess: board.Recipe{Checks: []string{"go test ./..."}}}
		h := &harness{t: t, fake: w}
		h.model = newModel(t.Context(), w, board.NewState(s.Changes), setting{
			size: board.Size{Cols: cols, Rows: rows}, dir: "/src/api", memory: s.notes, keys: newKeyTable(), ring: config.RingBell,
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
	h.fake.gate = make(chan struct{})
	return func() {
		close(h.fake.gate)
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
		"home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown, "f5": tea.KeyF5,
	}
	if name == "space" {
		name = " "
	}
	if key.Code = named[name]; key.Code == 0 {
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
	h.send(outcome(func(m *model) { m.list.selectRow(m.list.find(id)) }))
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
		if send, ok := command.(board.Send); ok {
			send.Key = ""
			got[i] = send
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
