package home

import (
	"errors"
	"net"
	"os"
	"path/filepath"
)

// Write replaces a file in one step, so that no reader sees half of it.
func Write(path string, data []byte) error { return write(path, data, false) }

// WriteDurably is [Write] that also survives a power cut.
func WriteDurably(path string, data []byte) error {
	if err := write(path, data, true); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

func write(path string, data []byte, sync bool) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err == nil && sync {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// SyncDir makes the names in a directory durable.
func SyncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

// Listen binds a socket in place of any stale one. Closing the listener leaves
// the path alone, because by then it may be a successor's.
func (h Home) Listen(path string) (*net.UnixListener, error) {
	if err := h.CreateRun(); err != nil {
		return nil, err
	}
	if err := os.RemoveAll(path); err != nil {
		return nil, err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	return listener, nil
}

// Dial connects to one of the home's sockets.
func (h Home) Dial(path string) (net.Conn, error) {
	if err := h.CheckRun(); err != nil {
		return nil, err
	}
	return net.Dial("unix", path)
}
