package store

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"muster/board"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "odd ?#% name.db") }

func opened(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// loaded returns all that is stored, live or not.
func loaded(t *testing.T, s *Store) board.Changes {
	t.Helper()
	_, err := s.Load()
	must(t, err)
	r := &reading{db: s.reader}
	r.views("")
	r.items("")
	r.Messages, r.Answers = get(r, messages, ""), values(get(r, answers, "ORDER BY seq"))
	stored := get(r, controls, "")
	must(t, r.err)
	r.Controls = stored[0]
	return r.Changes
}

func count(t *testing.T, s *Store, query string) (n int) {
	t.Helper()
	must(t, s.writer.QueryRow("SELECT "+query).Scan(&n))
	return n
}

// constrained are the types of which the schema takes only some values.
var constrained = []any{
	board.VerdictHeld, board.AccessRead, board.Sweeping, board.ApproachProposed, board.MergeLanding, board.SourceAgent,
	board.PurposeBrief, board.Unknown, board.RiskHigh, board.Planned, board.PhaseJudging, board.ActionResearch,
	board.ActionBlocked, board.RoleLead, board.RunReplaced, board.Advisory, board.SpeakerLead,
}

// filler gives every field a value of its own, so that one with no column, or
// with another's, does not come back.
type filler struct {
	n int64
	// flags counts the booleans. All are set but the one numbered unset.
	flags, unset int
}

func (f *filler) fill(v reflect.Value) {
	f.n++
	if i := slices.IndexFunc(constrained, func(c any) bool { return reflect.TypeOf(c) == v.Type() }); i >= 0 {
		v.Set(reflect.ValueOf(constrained[i]))
		return
	}
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(1_800_000_000, f.n)))
	case kind == reflect.String:
		v.SetString(fmt.Sprintf("%d'); --\"\x00\n日", f.n))
	case kind == reflect.Bool:
		f.flags++
		v.SetBool(f.flags != f.unset)
	case v.CanInt():
		v.SetInt(f.n)
	case v.CanFloat():
		v.SetFloat(float64(f.n) + 0.5)
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		f.fill(v.Index(0))
		f.fill(v.Index(1))
	case kind == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		f.fill(key)
		f.fill(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	default:
		for _, field := range v.Fields() {
			f.fill(field)
		}
	}
}

// everything is two of each row, with every field filled that is to be stored.
func (f *filler) everything() (all board.Changes) {
	f.fill(reflect.ValueOf(&all).Elem())
	for i, v := range all.Views {
		v.Program.ByDefault = false
		v.Session.Progress, all.Messages[i].View = "", v.ID
		v.Session.Unresponsive, all.Answers[i].Result.OtherText, all.Answers[i].Result.Repeated = false, false, false
	}
	all.Forgotten, all.Briefs, all.Spent, all.Passages, all.Pruned = nil, nil, nil, nil, board.Rows{}
	return all
}

func everything() board.Changes { return new(filler).everything() }

// differences names the fields in which two values differ.
func differences(path string, got, want reflect.Value) (paths []string) {
	switch kind := want.Kind(); {
	case reflect.DeepEqual(got.Interface(), want.Interface()):
	case want.Type() == reflect.TypeFor[time.Time]() && got.Interface().(time.Time).Equal(want.Interface().(time.Time)):
	case kind == reflect.Pointer && !got.IsNil() && !want.IsNil():
		return differences(path, got.Elem(), want.Elem())
	case kind == reflect.Slice && got.Len() == want.Len():
		for i := range want.Len() {
			paths = append(paths, differences(fmt.Sprintf("%s[%d]", path, i), got.Index(i), want.Index(i))...)
		}
	case kind == reflect.Struct && want.Type() != reflect.TypeFor[time.Time]():
		for i := range want.NumField() {
			paths = append(paths, differences(path+"."+want.Type().Field(i).Name, got.Field(i), want.Field(i))...)
		}
	default:
		return []string{fmt.Sprintf("%s is %.80q, want %.80q", path, fmt.Sprint(got), fmt.Sprint(want))}
	}
	return paths
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if paths := differences("", reflect.ValueOf(got), reflect.ValueOf(want)); len(paths) > 0 {
		t.Fatal(strings.Join(paths, "\n"))
	}
}

func TestEveryFieldComesBack(t *testing.T) {
	path, f := newPath(t), &filler{}
	s, want, log := opened(t, path), f.everything(), []board.Event{}
	f.fill(reflect.ValueOf(&log).Elem())
	brief := board.Brief{Run: want.Items[0].Runs[1].ID, Text: "Do it."}
	must(t, s.Commit(want, log))
	must(t, s.Commit(board.Changes{Briefs: []board.Brief{brief}}, nil))
	must(t, s.Close())

	s = opened(t, path)
	same(t, loaded(t, s), want)
	log[0].Seq, log[1].Seq = 1, 2
	events, err := s.Events(0, s.LastEvent(), 10)
	must(t, err)
	same(t, events, log)
	text, err := s.Brief(brief.Run)
	if _, missing := s.Brief(1); text != brief.Text || err != nil || board.CodeOf(missing) != board.NotFound {
		t.Errorf("the brief is %q (%v), and one that was never stored gives %v", text, err, missing)
	}

	// Booleans can be told apart only one at a time.
	for unset := range f.flags {
		want := (&filler{unset: unset + 1}).everything()
		want.Answers = nil
		must(t, s.Commit(want, nil))
		got := loaded(t, s)
		got.Answers = nil
		same(t, got, want)
	}
}

func TestOnlyChangedPartsAreWritten(t *testing.T) {
	path, all := newPath(t), everything()
	all.Items[0].Archived = false
	must(t, opened(t, path).Commit(all, nil))
	s := opened(t, path)
	it, run := *loaded(t, s).Items[0], *everything().Items[0].Runs[1]
	run.Note = "changed"
	it.Runs = []*board.Run{it.Runs[0], &run}
	for _, want := range []int{2, 1} { // the item and its Run, and then the item alone
		before := count(t, s, "total_changes()")
		must(t, s.Commit(board.Changes{Items: []*board.Item{&it}}, nil))
		if written := count(t, s, "total_changes()") - before; written != want {
			t.Errorf("%d rows were written, want %d", written, want)
		}
	}
	same(t, loaded(t, s).Items[0], &it)
}

func TestAFailedCommitLeavesNothing(t *testing.T) {
	for name, spoil := range map[string]func(*Store, *board.Changes){
		"a brief of no Run": func(_ *Store, c *board.Changes) { c.Briefs = []board.Brief{{Run: 1}} },
		"two live Runs of one Action": func(_ *Store, c *board.Changes) {
			for _, r := range c.Items[1].Runs {
				r.Action, r.Status = "api", board.RunRunning
			}
		},
		"a full disk": func(s *Store, c *board.Changes) {
			_, err := s.writer.Exec("PRAGMA max_page_count = 100")
			must(t, err)
			c.Items[1].Goal = strings.Repeat("x", 1<<20)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, bad := opened(t, newPath(t)), everything()
			log := []board.Event{{Time: time.Unix(1, 0), Source: board.SourceUser}}
			spoil(s, &bad)
			if s.Commit(bad, log) == nil {
				t.Fatal("it was stored")
			}
			if n := count(t, s, "(SELECT count(*) FROM views) + (SELECT count(*) FROM runs) + (SELECT count(*) FROM events)"); n != 0 {
				t.Fatalf("%d rows are left", n)
			}
			must(t, s.Commit(everything(), log))
			same(t, loaded(t, s), everything())
			same(t, count(t, s, "max(seq) FROM events"), 1)
		})
	}
}

func TestRetention(t *testing.T) {
	path, all := newPath(t), everything()
	s := opened(t, path)
	must(t, s.Commit(all, nil))
	_, err := s.writer.Exec(`
		INSERT INTO events SELECT column1, 1, 'old', 'user', 'v' || column1, 0, '', '' FROM (VALUES (1), (2), (?));
		INSERT INTO answers VALUES (?, 'newest', 0, 0, 0, NULL)`, board.KeptEvents+1, board.KeptResults+1)
	must(t, err)

	s = opened(t, path)
	must(t, s.Commit(board.Changes{Forgotten: []board.MessageID{all.Messages[0].ID}}, nil))
	kept := loaded(t, s)
	same(t, kept.Messages, all.Messages[1:])
	same(t, kept.Answers, []board.Answer{all.Answers[1], {Command: "newest"}})
	same(t, count(t, s, "min(seq) FROM events"), 2)
}

func TestEventsAreSelectedAndNumberedOnAfterARestart(t *testing.T) {
	path := newPath(t)
	var s *Store
	for _, subject := range []string{"v1", "w1", "v1", "v2", "w1"} {
		s = opened(t, path)
		must(t, s.Commit(board.Changes{}, []board.Event{{Time: time.Unix(1, 0), Source: board.SourceUser, Subject: subject}}))
	}
	events, err := s.Events(1, s.LastEvent(), 2, "v2", "w1", "' OR 1 --")
	if err != nil || len(events) != 2 || events[0].Seq != 2 || events[1].Seq != 4 {
		t.Errorf("got %+v (%v), want events 2 and 4", events, err)
	}
	if events, err = s.Events(0, 4, 10, "w1"); err != nil || len(events) != 1 || events[0].Seq != 2 {
		t.Errorf("got %+v (%v), want event 2 alone", events, err)
	}
}
