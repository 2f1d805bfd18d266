package tui

import (
	"context"
	"iter"
	"os"
	"slices"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/host/viewer"
)

// fakeWorld answers with the board's real rules, and records what it is asked.
type fakeWorld struct {
	messages chan tea.Msg
	// updates, if set, takes them in place of messages.
	updates chan api.Update
	alarm   *time.Timer

	mu      sync.Mutex
	state   *board.State
	screens map[board.ViewID]protocol.Screen
	asked   []board.Command
	starts  []api.Start
	typed   []protocol.Key
	// answered counts the keys that were only for a dialog.
	answered int
	chosen   []board.Choice
	watching []board.ViewID
	attached []board.SessionID
	kept     notes
	drafts   []api.NewItem
	// signals are the sequences written outside frames.
	signals  []string
	notified []string
	diff     string
	// pager is git's setting, and paged the one that was used.
	pager, paged string
	diffErr      error
	// read has the versions that are marked.
	read   []string
	survey api.Survey
	// digests counts those that were asked for.
	digests int
	outlook api.Outlook
	// hops is how many attaches end in ctrl+].
	hops int
	// fail, if set, is the answer to every request.
	fail error
	// barrier, if set, holds requests and attaches until it is closed.
	barrier chan struct{}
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
	if w.barrier != nil {
		<-w.barrier
	}
}

func (w *fakeWorld) Do(ctx context.Context, command board.Command) (board.Result, error) {
	return w.DoAt(ctx, 0, command)
}

func (w *fakeWorld) DoAt(_ context.Context, rowVersion int64, command board.Command) (board.Result, error) {
	w.pass()
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, seen := command.(board.Seen); !seen {
		w.asked = append(w.asked, command)
	}
	if w.fail != nil {
		return board.Result{}, w.fail
	}
	outcome := w.state.Apply(board.Request{Source: board.SourceUser, Now: time.Now(), Policy: board.DefaultPolicy(), RowVersion: rowVersion, Command: command})
	if w.updates != nil {
		w.updates <- api.Update{Changes: outcome.Changes}
	} else {
		w.Send(api.Update{Changes: outcome.Changes})
	}
	return outcome.Result, outcome.Result.Err()
}

func (w *fakeWorld) Start(ctx context.Context, start api.Start) (board.Result, error) {
	w.starts = append(w.starts, start)
	return w.Do(ctx, board.Create{Name: start.Name, Dir: start.Dir, Prompt: start.Prompt, Program: program(start.Agent)})
}

func (w *fakeWorld) Resume(ctx context.Context, resume board.Resume) (board.Result, error) {
	return w.Do(ctx, resume)
}

func (w *fakeWorld) Wake(_ context.Context, view board.ViewID) (board.SessionID, error) {
	w.pass()
	return board.SessionID{View: view, Instance: 2}, w.fail
}

func (w *fakeWorld) Subscribe(context.Context, board.ViewID) iter.Seq[api.Update] {
	return func(func(api.Update) bool) {} // the board's own copy has every message here
}

func (w *fakeWorld) Archive(context.Context) (board.Changes, error) {
	return board.Changes{}, w.fail // and every archived row
}

func (w *fakeWorld) Session(id board.SessionID) session { return fakeSession{w, id} }
func (w *fakeWorld) Lend(use func()) error              { use(); return nil }
func (w *fakeWorld) Edit(text string) (string, error)   { return text + ", edited", w.fail }
func (w *fakeWorld) Agents(context.Context) ([]string, error) {
	return []string{"claude", "codex", "shell"}, nil
}
func (w *fakeWorld) Subdirectories(context.Context, string) ([]string, error) {
	return []string{"zebra"}, nil
}
func (w *fakeWorld) RememberColors(protocol.Colors) error { return nil }

func (w *fakeWorld) Attach(s session, _ *viewer.News) error { return s.Attach(viewer.Terminal{}) }

func (s fakeSession) Attach(viewer.Terminal) error {
	w := s.fakeWorld
	w.attached = append(w.attached, s.id)
	w.pass()
	if len(w.attached) <= w.hops {
		return viewer.ErrNext
	}
	return nil
}

func (w *fakeWorld) AddItem(ctx context.Context, draft api.NewItem) (board.Result, error) {
	w.drafts = append(w.drafts, draft)
	return w.Do(ctx, board.AddItem{Contract: draft.Contract, Terms: draft.Terms, Facts: board.DirFacts{Place: w.survey.Place, RepoConfig: w.survey.RepoConfig}})
}

func (w *fakeWorld) Pager(context.Context, string) (string, error) { return w.pager, nil }

func (w *fakeWorld) Page(setting, dir, _ string) error {
	w.paged = setting + " in " + dir
	return w.fail
}

func (w *fakeWorld) Suspend() error                                             { w.pass(); return nil }
func (w *fakeWorld) Survey(context.Context, string, string) (api.Survey, error) { return w.survey, nil }
func (w *fakeWorld) Adoptable(context.Context, string) ([]api.Conversation, error) {
	return pastConversations(), nil
}

func (w *fakeWorld) Outlook(context.Context, board.ItemID) (api.Outlook, error) {
	return w.outlook, nil
}

var proposed = board.PullText{Title: "Export orders as CSV", Body: "Closes acme/shop#12\n\nAccountants retype them today.\n\n### Testing\n\n- `make test` passed"}

func (w *fakeWorld) ProposePull(context.Context, board.OpenPull) (board.PullText, error) {
	return proposed, nil
}

func (w *fakeWorld) Brief(_ context.Context, run board.RunID) (string, error) {
	return "The brief of " + run.String() + controls, nil
}

func (w *fakeWorld) Activity(context.Context, board.ViewID) (api.Activity, error) {
	return someActivity(), nil
}

func (w *fakeWorld) Keep(n notes) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.kept = n
	return nil
}

type fakeSession struct {
	*fakeWorld
	id board.SessionID
}

func (s fakeSession) Peek(bool) (protocol.Screen, error) { return s.screens[s.id.View], s.fail }

func (s fakeSession) Watch(ctx context.Context) iter.Seq[protocol.Screen] {
	return func(yield func(protocol.Screen) bool) {
		s.mu.Lock()
		s.watching = append(s.watching, s.id.View)
		s.mu.Unlock()
		yield(s.screens[s.id.View])
		<-ctx.Done()
		s.mu.Lock()
		defer s.mu.Unlock()
		at := slices.Index(s.watching, s.id.View)
		s.watching = slices.Delete(s.watching, at, at+1)
	}
}

func (s fakeSession) Type(_ board.Source, keys ...protocol.Key) error {
	s.typed = append(s.typed, keys...)
	return nil
}

func (s fakeSession) Choose(_ board.Source, choice board.Choice) error {
	s.chosen = append(s.chosen, choice)
	return s.fail
}

func (s fakeSession) Answer(_ string, keys ...protocol.Key) error {
	if s.fail != nil {
		return s.fail
	}
	s.answered += len(keys)
	return s.Type(board.SourceUser, keys...)
}

func (*fakeWorld) Permit(context.Context, board.Command) error { return nil }

func (*fakeWorld) ReportAllKeys(bool) {}
func (w *fakeWorld) Digest(_ context.Context, period time.Duration) (board.Digest, error) {
	w.pass()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.digests++
	spent := map[board.ViewID]board.Usage{}
	for _, v := range w.state.Views() {
		spent[v.ID] = v.Usage
	}
	return w.state.Digest(time.Now().Add(-period), time.Now(), spent), w.fail
}

func (w *fakeWorld) Notify(_ context.Context, n farNotice) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.notified = append(w.notified, n.Subject+" "+string(n.Occasion))
	return nil
}

func (w *fakeWorld) Converse(_ string, run func(in, out *os.File) error) error { return run(nil, nil) }

func (*fakeWorld) CopyDropped([][]string, string) ([]draftFile, error) { return nil, nil }
func (w *fakeWorld) CopyClipboard() ([]draftFile, error) {
	w.pass()
	if w.fail != nil {
		return nil, w.fail
	}
	return []draftFile{{"abcdef", "clipboard.png"}}, nil
}
func (*fakeWorld) PathOf(f draftFile) string { return "/drafts/" + f.name }
func (*fakeWorld) Discard([]draftFile)       {}

func (w *fakeWorld) RunCommand(context.Context, board.Owner) (api.Survey, error) {
	return w.survey, w.fail
}
