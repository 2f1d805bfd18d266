package tui

import (
	"context"
	"iter"
	"os"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/term"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/keys"
	"muster/host/protocol"
	"muster/host/viewer"
	"muster/internal/config"
	"muster/internal/home"
)

// machine is the sessions, repositories and agents, as their coordinator and hosts
// give them. Its methods can block, and belong in commands.
type machine interface {
	Do(context.Context, board.Command) (board.Result, error)
	Permit(context.Context, board.Command) error
	DoAt(ctx context.Context, rowVersion int64, command board.Command) (board.Result, error)
	Start(context.Context, api.Start) (board.Result, error)
	Resume(context.Context, board.Resume) (board.Result, error)
	Wake(context.Context, board.ViewID) (board.SessionID, error)
	AddItem(context.Context, api.NewItem) (board.Result, error)
	Import(context.Context, api.NewItem, []board.Candidate) ([]api.Imported, error)

	Subscribe(context.Context, board.ViewID) iter.Seq[api.Update]
	Archive(context.Context) (board.Changes, error)
	Digest(context.Context, time.Duration) (board.Digest, error)
	Brief(context.Context, board.RunID) (string, error)
	Activity(context.Context, board.ViewID) (api.Activity, error)
	Search(ctx context.Context, text string, limit int) ([]api.Hit, error)
	Passage(context.Context, board.PassageID) (board.Passage, error)
	Adoptable(ctx context.Context, agent string) ([]api.Conversation, error)
	Issues(ctx context.Context, dir string, query api.IssueQuery) ([]board.Candidate, error)
	Agents(context.Context) ([]string, error)
	Survey(ctx context.Context, dir, base string) (api.Survey, error)
	ProposePull(context.Context, board.OpenPull) (board.PullText, error)
	Outlook(context.Context, board.ItemID) (api.Outlook, error)
	Subdirectories(ctx context.Context, dir string) ([]string, error)
	RunCommand(context.Context, board.Owner) (api.Survey, error)
	Read(context.Context, board.ViewID, board.ItemID, board.Look) (string, []board.ChangedFile, error)
	Pager(ctx context.Context, dir string) (string, error)

	Session(board.SessionID) session
	RememberColors(protocol.Colors) error
}

// terminal is what the board has to itself: a screen, a clock, the person's own
// programs and its notes. Only Now, SetAlarm, ReportAllKeys and PathOf may be called from
// Update; the rest can block, and belong in commands.
type terminal interface {
	Now() time.Time
	// SetAlarm replaces the time of the next alarmMsg. Zero is never.
	SetAlarm(time.Time)
	// ReportAllKeys says whether the keys that type text are to come with their places too.
	ReportAllKeys(bool)
	// Send returns once the model has dealt with every earlier message.
	Send(tea.Msg)
	Keep(notes) error

	// CopyDropped copies the files of the first reading in which each path is one. It copies
	// none if there is no such reading, or they are all in dir, and none is a picture.
	CopyDropped(readings [][]string, dir string) ([]draftFile, error)
	CopyClipboard() ([]draftFile, error)
	PathOf(draftFile) string
	Discard([]draftFile)
	// Notify runs the programs that tell the person of a far row's alert, unless another board has.
	Notify(context.Context, farNotice) error

	// Lend calls use while the board is off the terminal.
	Lend(use func()) error
	// These need the terminal lent.
	Attach(session, *viewer.News) error
	Edit(text string) (string, error)
	// Page chooses the pager as git diff would, given git's own setting.
	Page(setting, dir, diff string) error
	// Converse says what is coming, and gives a program the terminal to ask on.
	Converse(intro string, run func(in, out *os.File) error) error
	Suspend() error
}

// session is a [viewer.Viewer].
type session interface {
	Attach(viewer.Terminal) error
	Peek(history bool) (protocol.Screen, error)
	Watch(context.Context) iter.Seq[protocol.Screen]
	Type(board.Source, ...protocol.Key) error
	Answer(dialog string, keys ...protocol.Key) error
	Choose(board.Source, board.Choice) error
}

type realMachine struct {
	*api.Client
	hosts   viewer.Hosts
	leaving keys.Leaving
}

func (r realMachine) Session(id board.SessionID) session {
	return viewer.Viewer{Hosts: r.hosts, Session: id, Leaving: r.leaving}
}

func (r realMachine) RememberColors(colors protocol.Colors) error {
	return r.hosts.RememberColors(colors)
}

type realTerminal struct {
	// home is where the notes are kept.
	home    home.Home
	tty     viewer.Terminal
	in      wholeKeys
	out     keyReports
	cooked  *term.State
	program *tea.Program
	alarm   *time.Timer
	// queried is when the terminal was last asked about itself, in Unix nanoseconds.
	queried atomic.Int64

	notes  notesFile
	notify config.Notify
}

func (t *realTerminal) Now() time.Time   { return time.Now() }
func (t *realTerminal) Send(msg tea.Msg) { t.program.Send(msg) }
func (t *realTerminal) fd() int          { return int(t.tty.In.Fd()) }

func (t *realTerminal) ReportAllKeys(all bool) { t.out.want(all) }

func (t *realTerminal) SetAlarm(at time.Time) {
	t.alarm.Stop()
	if !at.IsZero() {
		t.alarm.Reset(time.Until(at))
	}
}

// replyWindow outlasts the second after a query in which Bubble Tea, if it has to
// give up the terminal, first reads on for replies, and can lose a key among them.
const replyWindow = 1100 * time.Millisecond

// noteQuery watches for the last of the queries that a board opens with, and for the answer about the keyboard.
func (t *realTerminal) noteQuery(_ tea.Model, msg tea.Msg) tea.Msg {
	if msg == tea.RequestBackgroundColor() {
		t.queried.Store(time.Now().UnixNano())
	}
	if _, ok := msg.(tea.KeyboardEnhancementsMsg); ok {
		t.out.confirm()
	}
	return msg
}

// Lend does without tea.Exec, which stops the model: keys that had been read
// but not yet handled would wait, and act as commands after the detach.
func (t *realTerminal) Lend(use func()) error {
	time.Sleep(time.Until(time.Unix(0, t.queried.Load()).Add(replyWindow)))
	if err := t.program.ReleaseTerminal(); err != nil {
		return err
	}
	t.Send(nil) // the last key read has now been handled
	// Bubble Tea leaves the title blank. RestoreTerminal notices a terminal that is gone.
	_, _ = t.tty.Out.WriteString(viewer.RestoreTitle + viewer.SaveTitle)
	use()
	t.in.forget()
	return t.program.RestoreTerminal()
}

func (t *realTerminal) Attach(s session, news *viewer.News) error {
	return s.Attach(viewer.Terminal{In: t.tty.In, Out: t.tty.Out, News: news})
}
