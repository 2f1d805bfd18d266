package tui

import (
	"cmp"
	"context"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/term"

	"muster/board"
	"muster/coordinator/api"
	"muster/coordinator/workspace"
	"muster/host/agent"
	"muster/host/protocol"
	"muster/host/viewer"
	"muster/internal/config"
	"muster/internal/home"
)

// world is everything outside the model. Only Now and SetAlarm may be called
// from Update; the rest can block, and belong in commands.
type world interface {
	Now() time.Time
	// SetAlarm replaces the time of the next alarmMsg. Zero is never.
	SetAlarm(time.Time)
	// Send returns once the model has dealt with every earlier message.
	Send(tea.Msg)

	Do(context.Context, board.Command) (board.Result, error)
	DoAt(ctx context.Context, revision int64, command board.Command) (board.Result, error)
	Start(context.Context, api.Start) (board.Result, error)
	Resume(context.Context, board.ViewID) (board.Result, error)
	Wake(context.Context, board.ViewID) (board.SessionID, error)
	Subscribe(context.Context, board.ViewID) iter.Seq[api.Update]
	Archive(context.Context) (board.Changes, error)
	AddItem(context.Context, api.Draft) (board.Result, error)
	Brief(context.Context, board.RunID) (string, error)
	Activity(context.Context, board.ViewID) (api.Activity, error)
	Adoptable(context.Context) ([]agent.Past, error)

	Survey(ctx context.Context, dir string) (survey, error)
	DiffOfView(ctx context.Context, place board.Place, dir string) (string, error)
	DiffOfItem(context.Context, *board.Item) (string, error)
	OpenPull(context.Context, workspace.Pull) (workspace.Opened, error)

	Session(board.SessionID) session
	// Lend calls use while the board is off the terminal.
	Lend(use func()) error
	// These need the terminal lent.
	Attach(board.SessionID) error
	Edit(text string) (string, error)
	Page(ctx context.Context, dir, diff string) error
	// Shell runs in the first of the directories that exists.
	Shell(dirs ...string) error
	Suspend() error

	Agents() ([]string, error)
	// Directories lists the directories that a path being typed could go on to.
	Directories(path string) []string
	Keep(notes) error
	KeepColors(protocol.Colors) error
}

// session is the part of [viewer.Viewer] that needs no terminal.
type session interface {
	Peek(history bool) (protocol.Screen, error)
	Watch(context.Context) iter.Seq[protocol.Screen]
	Type(board.Source, ...protocol.Key) error
	Answer(...protocol.Key) error
}

// maxDirectories bounds the entries read to complete a path.
const maxDirectories = 2000

type realWorld struct {
	*api.Client
	home     home.Home
	terminal viewer.Terminal
	cooked   *term.State
	program  *tea.Program
	alarm    *time.Timer
	// queried is when the terminal was last asked about itself, in Unix nanoseconds.
	queried atomic.Int64

	notes notesFile
}

func (w *realWorld) Now() time.Time   { return time.Now() }
func (w *realWorld) Send(msg tea.Msg) { w.program.Send(msg) }
func (w *realWorld) fd() int          { return int(w.terminal.In.Fd()) }

func (w *realWorld) SetAlarm(at time.Time) {
	w.alarm.Stop()
	if !at.IsZero() {
		w.alarm.Reset(time.Until(at))
	}
}

func (w *realWorld) Session(id board.SessionID) session {
	return viewer.Viewer{Home: w.home, Session: id}
}

// replyWindow outlasts the second after a query in which Bubble Tea, if it has to
// give up the terminal, first reads on for replies, and can lose a key among them.
const replyWindow = 1100 * time.Millisecond

// noteQuery watches for the last of the queries that a board opens with.
func (w *realWorld) noteQuery(_ tea.Model, msg tea.Msg) tea.Msg {
	if msg == tea.RequestBackgroundColor() {
		w.queried.Store(time.Now().UnixNano())
	}
	return msg
}

// Lend does without tea.Exec, which stops the model: keys that had been read
// but not yet handled would wait, and act as commands after the detach.
func (w *realWorld) Lend(use func()) error {
	time.Sleep(time.Until(time.Unix(0, w.queried.Load()).Add(replyWindow)))
	if err := w.program.ReleaseTerminal(); err != nil {
		return err
	}
	w.Send(nil) // the last key read has now been handled
	// Bubble Tea leaves the title blank. RestoreTerminal notices a terminal that is gone.
	_, _ = w.terminal.Out.WriteString(viewer.RestoreTitle + viewer.SaveTitle)
	use()
	return w.program.RestoreTerminal()
}

func (w *realWorld) Attach(id board.SessionID) error {
	return viewer.Viewer{Home: w.home, Session: id, Hops: true}.Attach(w.terminal)
}

func (w *realWorld) DiffOfView(ctx context.Context, place board.Place, dir string) (string, error) {
	return workspace.DiffOfView(ctx, place, dir, os.Environ())
}

func (w *realWorld) DiffOfItem(ctx context.Context, it *board.Item) (string, error) {
	return workspace.DiffOfItem(ctx, it, os.Environ())
}

func (w *realWorld) OpenPull(ctx context.Context, pull workspace.Pull) (workspace.Opened, error) {
	return pull.Open(ctx, w.Client, os.Environ())
}

func (w *realWorld) Survey(ctx context.Context, dir string) (s survey, err error) {
	if dir, err = filepath.Abs(home.ExpandTilde(dir)); err != nil {
		return s, err
	}
	if s.place, err = workspace.Locate(ctx, dir, "", os.Environ()); err != nil {
		return s, err
	}
	s.guess = workspace.Suggest(s.place.Dir)
	s.recipe, err = workspace.ReadRecipe(s.place)
	return s, err
}

func (w *realWorld) Agents() ([]string, error) {
	c, err := config.Load(w.home.Config)
	return c.Installed(os.Environ()), err
}

func (w *realWorld) Directories(path string) []string {
	parent, begun := filepath.Split(path)
	dir, err := os.Open(home.ExpandTilde(cmp.Or(parent, ".")))
	if err != nil {
		return nil
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(maxDirectories) // what could be read is still worth offering
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && strings.HasPrefix(name, begun) && (begun != "" || name[0] != '.') && name == board.Plain(name) {
			paths = append(paths, parent+name+"/")
		}
	}
	return paths
}

func (w *realWorld) KeepColors(colors protocol.Colors) error {
	return viewer.RememberColors(w.home, colors)
}
