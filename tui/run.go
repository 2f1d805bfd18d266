package tui

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"muster/coordinator/api"
	"muster/host/viewer"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/machines"
)

// framesPerSecond is the most that Bubble Tea allows. Its ticker stops while
// there is nothing to draw.
const framesPerSecond = 120

// Run shows the board until the person quits or ctx ends. Sessions go on. It
// returns [viewer.ErrNoTerminal] unless input and output are a terminal.
func Run(ctx context.Context, h home.Home, client *api.Client, hosts viewer.Hosts) error {
	return run(ctx, h, client, hosts, nil)
}

// RunTour is [Run] with a line that says what to press next.
func RunTour(ctx context.Context, h home.Home, client *api.Client, hosts viewer.Hosts) error {
	return run(ctx, h, client, hosts, newTour())
}

func run(ctx context.Context, h home.Home, client *api.Client, hosts viewer.Hosts, tips tour) error {
	tty := viewer.Terminal{In: os.Stdin, Out: os.Stdout}
	if err := tty.Check(); err != nil {
		return err
	}
	settings, err := config.Load(h.Config)
	keys := newKeyTable()
	if err := cmp.Or(err, config.CheckKeys(h.Config, keys.remap)); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	t := &realTerminal{home: h, notify: settings.Notify, tty: tty, in: wholeKeys{File: tty.In}, out: keyReports{File: tty.Out}}
	updates := make(chan api.Update)
	go func() {
		defer close(updates)
		for update := range client.Subscribe(ctx, 0) {
			select {
			case updates <- update:
			case <-ctx.Done():
			}
		}
	}()
	// What keeps a coordinator from starting is best said in one plain line.
	first := <-updates
	if err := cmp.Or(first.Offline, ctx.Err()); err != nil {
		return err
	}

	dir, _ := os.Getwd() // without one, the form asks for a directory
	m := newModel(ctx, realMachine{client, hosts, keys.leaving()}, t, first.Onto(nil), opening{
		size: tty.Size(), dir: home.Abbreviate(dir), inside: client.Inside(), memory: t.recall(),
		digestAfter: settings.Board.DigestAfter.Duration,
		keys:        keys, theme: settings.Board.Theme, ring: settings.Notify.Terminal, defaultAgent: settings.DefaultAgent,
	})
	m.tour = tips
	others := machines.Open(h, settings)
	defer others.Close()
	for _, far := range others.All() {
		m.addFar(far.Name, realMachine{far.Client(), far, keys.leaving()}, far)
	}
	err = t.show(ctx, m, updates)
	stop()
	m.memory.rowVersion++ // for the time of the last key
	return errors.Join(err, t.Keep(m.memory.snapshot()))
}

// show runs the model on the terminal.
func (t *realTerminal) show(ctx context.Context, m *model, updates <-chan api.Update) (err error) {
	// Bubble Tea puts back the modes that it found whenever it lends the
	// terminal. Finding them raw, it leaves no moment in which a key would be
	// echoed, translated or turned into a signal.
	if t.cooked, err = term.MakeRaw(t.fd()); err != nil {
		return err
	}
	defer func() { _ = term.Restore(t.fd(), t.cooked) }() // a terminal that is gone needs no restoring

	// A terminal that is gone needs no restoring here either.
	_, _ = t.tty.Out.WriteString(viewer.SaveTitle)
	defer func() { _, _ = t.tty.Out.WriteString(ansi.ClearProgramStatusID("") + viewer.RestoreTitle) }()

	t.queried.Store(time.Now().UnixNano())
	t.program = tea.NewProgram(m, tea.WithInput(&t.in), tea.WithOutput(&t.out), tea.WithFPS(framesPerSecond), tea.WithFilter(t.noteQuery))
	t.alarm = time.AfterFunc(time.Hour, func() { t.Send(alarmMsg{}) })
	t.alarm.Stop()
	defer t.alarm.Stop()
	go func() {
		for update := range updates {
			t.Send(update)
		}
		t.Send(outcome((*model).exit))
	}()
	if _, err := t.program.Run(); err != nil && ctx.Err() == nil && !errors.Is(err, tea.ErrInterrupted) {
		return err
	}
	return nil
}
