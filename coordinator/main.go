package coordinator

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"muster/coordinator/api"
	"muster/internal/build"
	"muster/internal/home"
	"muster/internal/login"
	"muster/internal/proc"
	"muster/store"
)

const (
	// lockWait is how long a predecessor may take to let go of the home.
	lockWait    = 2 * time.Second
	lockRecheck = 5 * time.Millisecond
	// workerWait bounds the wait for workers at the end. Whatever one leaves
	// undone, the next coordinator does.
	workerWait = time.Second
	// starterFD is where whoever started the coordinator waits for its word.
	starterFD = 3
	// gcPercent lets garbage pile up to thrice the state. Commands make much and
	// keep little, and at Go's default a rush of them keeps the collector busy.
	gcPercent = 300
)

// Why a coordinator stops.
var (
	errGoodbye  = errors.New("said goodbye")
	errReplaced = errors.New("made way for a newer muster")
	errHomeless = errors.New("the home was deleted")
)

// Main runs the home's coordinator until it is shut down or has long been idle.
// If there already is one, it does nothing.
func Main(h home.Home) error {
	debug.SetGCPercent(gcPercent)
	syscall.CloseOnExec(starterFD)
	starter := os.NewFile(starterFD, "starter")
	say := func(word string) {
		_, _ = starter.WriteString(word) // the starter may have gone
		starter.Close()
	}
	err := run(h, func() { say(api.Ready) })
	if err != nil {
		say(err.Error())
	}
	return err
}

func run(h home.Home, ready func()) error {
	rebind, terminate := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(rebind, proc.Rebind)
	signal.Notify(terminate, syscall.SIGTERM, syscall.SIGINT)

	lock := flock.New(h.Lock(), flock.SetPermissions(home.FileMode))
	patience, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(patience, lockRecheck); errors.Is(err, context.DeadlineExceeded) {
		return nil
	} else if err != nil {
		return err
	}
	defer lock.Close()
	home.LogTo(h.Log())
	login.Leave("coordinator")

	db, err := store.Open(h.Database())
	if err != nil {
		return err
	}
	defer db.Close()
	c, err := newCoordinator(context.Background(), h, db)
	if err != nil {
		return err
	}
	if err := c.refuseStrays(); err != nil {
		return err
	}
	c.forgetUnusedEnvironments()
	if err := sign(h); err != nil {
		return err
	}
	listener, err := h.Listen(h.Socket())
	if err != nil {
		return err
	}
	go home.Server{Home: h, Path: h.Socket(), Limit: api.MaxClients, Handle: c.serve, Rebind: rebind}.Serve(c.life, listener)
	go c.watchHome()
	go func() { <-terminate; c.goodbye() }()

	slog.Info("started", "version", build.Version(), "pid", os.Getpid())
	ready()
	c.run()
	c.awaitWorkers()
	slog.Info("stopped", "why", context.Cause(c.life))
	return nil
}

// sign names this process in the lock file. A name that stays there after its
// process has gone is what tells hosts and boards to start another.
func sign(h home.Home) error {
	self, err := json.Marshal(proc.Self())
	if err != nil {
		return err
	}
	file, err := os.OpenFile(h.Lock(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	// Written over the old name, so that the file is never empty meanwhile.
	_, err = file.Write(self)
	return errors.Join(err, file.Truncate(int64(len(self))), file.Close())
}

// goodbye stops the coordinator until the next command. The lock file is
// emptied before anyone can notice a connection closing.
func (c *coordinator) goodbye() {
	if c.life.Err() != nil {
		return
	}
	if err := os.Truncate(c.home.Lock(), 0); err != nil {
		slog.Warn("cannot empty the lock file", "error", err)
	}
	c.stop(errGoodbye)
}

func (c *coordinator) watchHome() {
	if err := home.AwaitRemoval(c.life, c.home.Lock()); err == nil {
		c.stop(errHomeless)
	} else if c.life.Err() == nil {
		slog.Warn("cannot watch the home", "error", err)
	}
}

func (c *coordinator) awaitWorkers() {
	done := make(chan struct{})
	go func() { c.workers.Wait(); close(done) }()
	select {
	case <-done:
	case <-time.After(workerWait):
	}
}
