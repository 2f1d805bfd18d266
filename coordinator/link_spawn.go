package coordinator

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strconv"

	"golang.org/x/sys/unix"

	"muster/board"
	"muster/host/protocol"
	"muster/internal/home"
	"muster/internal/proc"
)

var errHosted = errors.New("the session has a host")

// lockSession takes a session's lock, which passes to a host as a descriptor.
func lockSession(paths home.Session) (*os.File, error) {
	if err := os.Mkdir(paths.Dir, home.DirMode); err != nil && !os.IsExist(err) {
		return nil, err
	}
	lock, err := os.OpenFile(paths.Lock(), os.O_RDONLY|os.O_CREATE, home.FileMode)
	if err != nil {
		return nil, err
	}
	if unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil {
		lock.Close()
		return nil, errHosted
	}
	return lock, nil
}

// spawn starts the host of a view's latest session, and clears away the files
// of the one before.
func spawn(h home.Home, v *board.View, lock *os.File) error {
	session := v.SessionID()
	paths := h.Session(session)
	os.RemoveAll(h.Session(board.SessionID{View: v.ID, Instance: session.Instance - 1}).Dir)

	launch, err := json.Marshal(protocol.Launch{
		Program: v.Program, Dir: v.Dir, Size: v.Size, Conversation: v.Conversation, Environment: v.Environment,
		Again: session.Instance > 1 || v.Continues, Fork: v.Forks, Role: v.Role, Left: v.Left, Port: v.Ports.First,
	})
	if err == nil {
		err = home.Write(paths.Launch(), launch)
	}
	if err != nil {
		return err
	}
	listener, err := h.Listen(paths.Socket)
	if err != nil {
		return err
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return err
	}
	defer socket.Close()

	cmd := exec.Command(h.Binary(), "host", v.ID.String(), strconv.Itoa(int(session.Instance)))
	cmd.Env, cmd.ExtraFiles = h.DaemonEnv(), []*os.File{lock, socket}
	return proc.Detach(cmd)
}
