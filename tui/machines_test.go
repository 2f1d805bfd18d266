package tui

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/internal/home"
	"muster/internal/machines"
)

func TestScreensWithMachines(t *testing.T) {
	var all strings.Builder
	for _, size := range []board.Size{{Cols: 60, Rows: 15}, {Cols: 80, Rows: 24}} {
		play(t, size.Cols, size.Rows, func() scene { return crowd(2) }, func(h *harness) {
			shoot := func(name string) {
				if problem := h.flaw(); problem != "" {
					t.Errorf("%s: %s", name, problem)
				}
				fmt.Fprintf(&all, "== %s\n%s\n", name, regexp.MustCompile(`(?m) +$`).ReplaceAllString(h.screen(), ""))
			}
			box, lab := h.reachMachine("box", crowd(3)), h.addMachine("lab", nothing())
			shoot("connecting")
			box.pick(working)
			box.become(machines.Silent)
			lab.become(machines.NeedsHostKey)
			h.elapse(4 * time.Minute)
			shoot("silent")
			box.become(machines.Up)
			lab.become(machines.NotInstalled)
			h.press("n tab right")
			shoot("form")
		})
	}
	golden(t, "testdata/machines.txt", all.String())
}

// Both machines have the same ids, so a key that went by its id alone would act here.
func TestEveryKeyDoesOnAFarRowWhatItDoesOnOneHere(t *testing.T) {
	for _, c := range []struct {
		stage func() scene
		rows  []rowID
	}{{busyDay, []rowID{asking, unread, exited}}, {workDay, []rowID{drafted, mergeable, escalated}}} {
		for _, b := range newKeyTable() {
			if !b.actsOnOneRow() {
				continue
			}
			for _, id := range c.rows {
				var here fakeResult
				act := func(h *harness) {
					h.press(b.keys[0])
					if _, types := h.top().(textMode); types {
						h.press("z enter")
					}
					for range 2 {
						if _, asks := h.top().(*question); asks {
							h.press("y")
						}
					}
				}
				play(t, 40, 12, c.stage, func(h *harness) { h.pick(id); act(h); here = h.fake.result(h) })
				play(t, 40, 12, c.stage, func(h *harness) {
					box := h.reachMachine("box", c.stage())
					box.pick(id)
					act(h)
					if there := box.result(h); !reflect.DeepEqual(there, here) || len(h.fake.asked)+len(h.fake.attached) > 0 {
						t.Errorf("%s on box/%s gave %+v, and here %+v; this machine was asked %v", b.keys[0], id, there, here, h.fake.asked)
					}
				})
			}
		}
	}
}

// fakeResult is what came of some keys.
type fakeResult struct {
	asked    []board.Kind
	attached []board.SessionID
	mode     string
}

func (w *fakeWorld) result(h *harness) fakeResult {
	r := fakeResult{attached: w.attached, mode: fmt.Sprintf("%T", h.top())}
	for _, command := range w.asked {
		r.asked = append(r.asked, command.Kind())
	}
	return r
}

func TestATabDoesNotOutliveAMoveToTheSameIdElsewhere(t *testing.T) {
	play(t, 200, 50, func() scene { return crowd(1) }, func(h *harness) {
		s := crowd(1)
		s.screens = map[board.ViewID]protocol.Screen{asking: dialogScreen()}
		box := h.reachMachine("box", s)
		h.press("D tab")
		h.see("Do you want to proceed?")
		if h.top() != nil || len(h.fake.watching) != 0 || len(box.watching) != 1 {
			t.Errorf("in %T, watching %v here and %v there", h.top(), h.fake.watching, box.watching)
		}
	})
}

func TestNothingHereWaitsForASilentMachine(t *testing.T) {
	play(t, 120, 40, busyDay, func(h *harness) {
		box := h.reachMachine("box", busyDay())
		box.pick(unread)
		box.barrier = make(chan struct{})
		defer close(box.barrier)
		h.press("p")
		h.pick(unread)
		h.press("p T")
		h.wantAsked(board.Pin{View: unread})
		h.see("Needs you", "fix-login")
		h.miss("box/v1")
		h.press("T")

		box.become(machines.Silent)
		box.pick(working)
		h.press("enter")
		h.see("box is silent; its rows are <1m old", "box/docs-pass", "box does not answer")
		h.press("space x enter")
		if notes := box.on.memory; notes.Drafts["v2"].Text != "x" || len(notes.Tries) > 0 {
			t.Errorf("kept %+v", notes.machineNotes)
		}
		h.elapse(2 * time.Second)
		frames := h.frames
		if h.elapse(2 * time.Minute); h.frames > frames+4 || !strings.Contains(h.screen(), "silent  2m") {
			t.Errorf("%d frames in two minutes, and then:\n%s", h.frames-frames, h.screen())
		}
	})
}

func TestMarksFiltersAndTheDigestSpanMachines(t *testing.T) {
	play(t, 200, 50, func() scene { return crowd(2) }, func(h *harness) {
		box := h.reachMachine("box", crowd(2))
		h.press("V space g o enter")
		h.fake.asked, box.asked = nil, nil
		for _, w := range []*fakeWorld{h.fake, box.fakeWorld} {
			if queue := w.state.Queue(1); len(queue) != 1 || queue[0].Text != "go" {
				t.Errorf("queued %v", queue)
			}
		}
		h.press("/")
		h.write("box/v2")
		h.press("enter p")
		h.see("1 of 1")
		box.wantAsked(board.Pin{View: 2})

		h.press("esc T j h")
		h.see("2 still going", "box/v2")
		box.wantAsked(board.Hold{View: 1})
		h.press("W")
		h.see(" work paused ")
	})
}

func sentTo(f *fakeFar, view board.ViewID) (texts []string) {
	for _, message := range f.state.Queue(view) {
		texts = append(texts, message.Text)
	}
	return texts
}

func TestFollowUpsWhoseAnswersWereLostStayADraftAndCannotDouble(t *testing.T) {
	var kept notes
	var there *board.State
	play(t, 100, 30, busyDay, func(h *harness) {
		box := h.reachMachine("box", busyDay())
		box.pick(asking)
		box.deaf, box.barrier, there = true, make(chan struct{}), box.state
		h.press("space a enter space b enter space c")
		h.miss("queued for")
		close(box.barrier)
		h.drain()
		h.see("your text is kept as a draft", "cannot arrive twice")
		if got := box.on.memory.Drafts["v1"].Text; got != "a\n\nb\n\nc" || len(h.memory.Drafts) > 0 {
			t.Fatalf("the draft is %q, and this machine has %v", got, h.memory.Drafts)
		}

		// The board is killed while they are on their way again.
		box.barrier = make(chan struct{})
		h.press("enter")
		data, _ := json.Marshal(h.fake.kept)
		if err := json.Unmarshal(data, &kept); err != nil {
			t.Fatal(err)
		}
		close(box.barrier)
	})
	play(t, 100, 30, func() scene { s := busyDay(); s.notes = kept; return s }, func(h *harness) {
		box := h.addMachine("box", nothing())
		box.state = there
		box.become(machines.Up)
		box.pick(asking)
		h.press("space enter")
		h.see("queued for box/fix-login")
		h.press("space a enter") // the same words once more are another follow-up
		if got := sentTo(box, asking); !slices.Equal(got, []string{"a", "b", "c", "a"}) || len(box.on.memory.Tries)+len(box.on.memory.Drafts) > 0 {
			t.Errorf("queued %q, and kept %+v", got, box.on.memory.machineNotes)
		}
	})
}

func TestKeysForThePreviewAreGatheredAndNeverKeptThroughABreak(t *testing.T) {
	play(t, 120, 40, busyDay, func(h *harness) {
		box := h.reachMachine("box", busyDay())
		box.pick(shell)
		stalled := make(chan struct{})
		h.run(box.on.keystrokes.then(func() tea.Msg { <-stalled; return nil }))
		h.press("i r m enter")
		if n := box.on.keystrokes.backlog.Load(); n != 3 {
			t.Errorf("%d requests wait, want one for the text and one for Enter behind the stalled one", n)
		}
		box.become(machines.Silent)
		h.press("x")
		h.see("what you typed was dropped")
		box.become(machines.Up)
		close(stalled)
		h.press("y")
		if !slices.Equal(box.typed, []protocol.Key{{Text: "y"}}) {
			t.Errorf("the session got %v", box.typed)
		}
	})
}

func TestFormsUseTheChosenMachinesAgentsAndDirectories(t *testing.T) {
	play(t, 120, 40, busyDay, func(h *harness) {
		box := h.reachMachine("box", nothing())
		h.press("n g o tab right")
		h.see("● box", "● gemini")
		h.press("enter")
		if len(box.starts) != 1 || box.starts[0].Dir != "~" || box.starts[0].Agent != "gemini" || len(h.fake.starts) > 0 || h.list.selected.on != box.on {
			t.Fatalf("started %+v there and %+v here:\n%s", box.starts, h.fake.starts, h.screen())
		}
		h.press("w x esc w")
		h.see("● box")
		h.press("enter")
		h.see("drafted box/w1")
		h.press("w y tab tab tab tab left enter")
		if len(box.drafts) != 1 || box.drafts[0].Title != "x" || len(h.fake.drafts) != 1 || h.fake.drafts[0].Dir != "/src/api" {
			t.Errorf("added %+v there and %+v here", box.drafts, h.fake.drafts)
		}
	})
}

func TestAFarAlertIsToldOnceAndOneFromBeforeNotAtAll(t *testing.T) {
	play(t, 80, 24, nothing, func(h *harness) {
		s := crowd(3)
		s.Views[0].Alert = board.Alert{Occasion: board.OccasionNeedsYou}
		box := h.reachMachine("box", s)
		box.change(2, func(v *board.View) { v.Alert.Occasion = board.OccasionFinished })
		box.become(machines.Silent)
		box.change(3, func(v *board.View) { v.Alert.Occasion = board.OccasionNeedsYou })
		box.become(machines.Up)
		if want := []string{"box/v2 finished", "box/v3 needs_you"}; !slices.Equal(h.fake.notified, want) || len(h.fake.signals) != 2 {
			t.Errorf("notified of %q and rang %d times, want %q", h.fake.notified, len(h.fake.signals), want)
		}
		if title := h.View().WindowTitle; title != "muster: 1 needs you" {
			t.Errorf("the title is %q", title)
		}
	})
}

func TestOfTwoBoardsOnlyOneNotifies(t *testing.T) {
	a, b, _ := openKeepers(t, home.At(t.TempDir()))
	for _, c := range []struct {
		board     *keeper
		after, by int64
		want      bool
	}{{a, 3, 4, true}, {b, 3, 4, false}, {b, 1, 6, false}, {b, 7, 8, true}, {a, 7, 8, false}} {
		if ours, err := c.board.claim(farNotice{board.Notice{Subject: "box/v1"}, c.after, c.by}); ours != c.want || err != nil {
			t.Errorf("from version %d to %d: %v, %v", c.after, c.by, ours, err)
		}
	}
}

func TestOneKeyGivesSSHTheTerminalAndTriesTheRest(t *testing.T) {
	play(t, 80, 24, nothing, func(h *harness) {
		box, lab, old := h.addMachine("box", nothing()), h.addMachine("lab", nothing()), h.addMachine("old", nothing())
		box.become(machines.NeedsPassphrase)
		lab.become(machines.NeedsHostKey)
		old.become(machines.Silent)
		h.press("C C")
		if box.logins != 1 || lab.logins != 1 || old.logins != 0 || old.retries != 2 {
			t.Errorf("logins: %d, %d and %d; %d retries", box.logins, lab.logins, old.logins, old.retries)
		}
	})
}

func TestAFarRowsShellIsThereAndItsPagerHere(t *testing.T) {
	play(t, 120, 40, nothing, func(h *harness) {
		box := h.reachMachine("box", busyDay())
		box.pager, h.fake.pager = "theirs", "ours"
		h.press("D o t")
		if len(box.asked) != 1 || len(box.attached) != 1 || h.fake.asked != nil {
			t.Errorf("asked for %+v, attached to %v", box.asked, box.attached)
		}
		if h.fake.paged != "ours in ." {
			t.Errorf("paged with %s", h.fake.paged)
		}
	})
}

// Each run spoils some values of a far machine's rows, and looks at every row and tab.
func TestNoFarRowsBringTheBoardDownOrReachTheTerminal(t *testing.T) {
	values := regexp.MustCompile(`"[^"\\]*"[,}]|:\d+|\{[^{}]*\}`)
	evil, _ := json.Marshal(controls)
	for seed := range uint64(10) {
		play(t, 120, 20, func() scene { return crowd(1) }, func(h *harness) {
			random, box := rand.New(rand.NewPCG(seed, 0)), h.reachMachine("box", nothing())
			data, _ := json.Marshal(workDay().Changes)
			for range 60 {
				all := values.FindAllIndex(data, -1)
				at := all[random.IntN(len(all))]
				with := map[byte][]string{
					'"': {string(evil) + string(data[at[1]-1]), `"w1"` + string(data[at[1]-1]), `""` + string(data[at[1]-1])},
					':': {":-1", ":0", ":99"}, '{': {"null", "{}", "{}"},
				}[data[at[0]]][random.IntN(3)]
				if spoilt := slices.Concat(data[:at[0]], []byte(with), data[at[1]:]); json.Unmarshal(spoilt, &board.Changes{}) == nil {
					data = spoilt
				}
			}
			update := api.Update{Snapshot: true}
			_ = json.Unmarshal(data, &update.Changes)
			box.updates <- update
			h.drain()
			for range 5 {
				for key := range strings.FieldsSeq("j right ] ] ] ] j") {
					if h.press(key); strings.ContainsAny(styles.ReplaceAllString(h.View().Content, ""), "\x1b\a\r\u009b") {
						t.Fatalf("seed %d: a control got through:\n%q", seed, h.View().Content)
					}
				}
			}
			if h.row(asking) == nil {
				t.Errorf("seed %d: this machine's row is gone", seed)
			}
		})
	}
}

func TestTheNotesOfAnEarlierReleaseAreThisMachines(t *testing.T) {
	a, b, stored := openKeepers(t, home.At(t.TempDir()))
	const earlier = `{"drafts":{"v1":{"text":"here","key":"k"}},"task":"t","agent":"codex","dirs":["/src"],"models":{"codex":[""]}}`
	if err := home.Write(a.notesPath(), []byte(earlier)); err != nil {
		t.Fatal(err)
	}
	a.change(t, func(n *notes) { n.of("box").keepText("v1", "there") })
	b.change(t, func(n *notes) { n.of("box").keepText("v2", "too") })
	if n := stored(); n.Drafts["v1"] != (draft{"here", "k"}) || n.Agent != "codex" || n.Task != "t" || len(n.Machines["box"].Drafts) != 2 {
		t.Errorf("got %+v, and for box %+v", n, n.Machines["box"])
	}
}
