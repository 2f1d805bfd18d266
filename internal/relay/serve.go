package relay

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"github.com/libp2p/go-yamux/v5"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/viewer"
	"muster/internal/build"
	"muster/internal/rawio"
)

// Serve is the far side of one link, until that ends. The process must end then too, since a read of in may go on.
func Serve(machine api.Local, in, out *os.File) error {
	// With more, every key would first wake a second thread to look for work.
	runtime.GOMAXPROCS(1)
	in, out = unblocked(in), unblocked(out)
	stamp := build.Running()
	userHome, _ := os.UserHomeDir() // without one, only absolute paths mean something
	greeting, err := json.Marshal(Greeting{
		Version: version, Oldest: oldest, Coordinator: api.Version, Release: stamp.Version, Built: stamp.Time,
		Can: purposes, UserHome: userHome, Sockets: machine.Run,
	})
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(out, "\n%s%s\n", Mark, greeting); err != nil {
		return err
	}
	session, err := yamux.Server(pipes{quick{rawio.Wrap(in), rawio.Wrap(out), out}}, settings(maxStreams), nil)
	if err != nil {
		return err
	}
	for stream, err := session.AcceptStream(); err == nil; stream, err = session.AcceptStream() {
		go serve(machine, stream)
	}
	return nil
}

// quick is a stream whose keys and echoes go through package rawio.
type quick struct {
	io.Reader
	io.Writer
	io.Closer
}

// unblocked returns a file that the runtime waits for without a thread.
func unblocked(f *os.File) *os.File {
	fd := f.Fd()
	_ = syscall.SetNonblock(int(fd), true) // it fails only for one that is closed, as its first use will
	return os.NewFile(fd, f.Name())
}

// serve answers one stream. Its errors are that the client has hung up.
func serve(machine api.Local, stream io.ReadWriteCloser) {
	defer stream.Close()
	var o opening
	in, err := receive(stream, maxOpening, &o)
	if err != nil {
		return
	}
	ctx, hungUp := context.WithCancel(context.Background())
	defer hungUp()
	// The client says no more until it has the reply, so this read notices if it gives up.
	first := make(chan []byte, 1)
	go func() {
		data := make([]byte, 512)
		n, err := in.Read(data)
		if first <- data[:n]; err != nil {
			hungUp()
		}
	}()
	r, peer, err := open(ctx, machine, o)
	if err != nil {
		failed := api.Failed(err)
		r.Refusal, r.Error, r.Absent = failed.Refusal, failed.Error, errors.Is(err, api.ErrShutDown) || errors.Is(err, viewer.ErrEnded)
	}
	if _ = send(stream, r); peer == nil {
		return
	}
	go func() {
		defer stream.Close() // which ends a write that waits for the client to read
		defer peer.Close()
		if in := io.MultiReader(bytes.NewReader(<-first), in); o.For == forCoordinator {
			forwardRequests(peer, in, stream)
		} else {
			_, _ = io.Copy(peer, in)
			_, _ = io.Copy(io.Discard, in) // a peer that has ended may still have its last output to give
		}
	}()
	_, _ = io.Copy(stream, peer)
}

func open(ctx context.Context, machine api.Local, o opening) (r reply, peer io.ReadWriteCloser, err error) {
	hosts := viewer.Local{Home: machine.Home}
	switch o.For {
	case forCoordinator:
		peer, err = machine.DialAsItIs(ctx, o.Need)
	case forAsking:
		if o.Request == nil {
			return r, nil, errors.New("nothing was asked")
		}
		response, err := machine.Ask(ctx, o.Request.WithOwnEnv())
		return reply{Response: &response}, nil, err
	case forHost:
		var socket net.Conn
		if socket, err = hosts.Dial(o.Session); err == nil {
			stream := rawio.Wrap(socket)
			peer = quick{stream, stream, socket}
		}
	case forLastScreen:
		screen, err := hosts.LastScreen(o.Session, !o.NoHistory)
		return reply{Screen: &screen}, nil, err
	case forColors:
		err = hosts.RememberColors(o.Colors)
	case forFile:
		r.Path, err = keepIncoming(machine.Home, o.File)
	case forRepository:
		peer, err = uploadPack(ctx, o.Dir)
	default:
		err = board.Refuse(board.Invalid, "this muster cannot relay %q", o.For)
	}
	if err != nil {
		return r, nil, err
	}
	return r, peer, nil
}

// program is the input and output of one that runs until they are closed.
type program struct {
	io.WriteCloser
	io.Reader
	cmd *exec.Cmd
}

func (p program) Close() error {
	return errors.Join(p.WriteCloser.Close(), p.cmd.Process.Kill(), p.cmd.Wait())
}

func uploadPack(ctx context.Context, dir string) (p program, err error) {
	p.cmd = exec.CommandContext(ctx, "git", "upload-pack", "--", dir)
	if p.WriteCloser, err = p.cmd.StdinPipe(); err != nil {
		return p, err
	}
	if p.Reader, err = p.cmd.StdoutPipe(); err != nil {
		return p, err
	}
	return p, p.cmd.Start()
}
