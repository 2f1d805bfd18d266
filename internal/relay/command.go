package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/protocol"
	"muster/host/viewer"
	"muster/internal/textutil"
	"muster/internal/wire"
)

const (
	// openTimeout bounds the wait for a reply, unless that waits for a coordinator to be started.
	openTimeout = 2 * time.Minute
	// exitPatience is how long a command may go on once its connection is closed.
	exitPatience = time.Second
	// maxComplaint is how much of its standard error is kept.
	maxComplaint = 4 << 10
)

// Command is an [api.Route] and a [viewer.Hosts] that runs a shell command for each connection.
type Command struct {
	Shell string
	// From is the view in whose session this process runs, if any.
	From board.ViewID
}

func (c Command) Inside() board.ViewID         { return c.From }
func (Command) Machine() string                { return "" }
func (Command) Used() bool                     { return true }
func (Command) Suspended(board.SessionID) bool { return false }

func (c Command) Connect(ctx context.Context, need api.Need) (*api.Conn, error) {
	conn, r, err := c.open(ctx, opening{Coordinator: need})
	if r.Absent {
		return nil, api.ErrShutDown
	} else if err != nil {
		return nil, err
	}
	return api.Greet(conn)
}

func (c Command) Dial(session board.SessionID) (net.Conn, error) {
	conn, r, err := c.open(context.Background(), opening{Host: &session})
	if r.Absent {
		return nil, viewer.ErrEnded
	}
	return conn, err
}

func (c Command) Ask(ctx context.Context, request api.Request) (api.Response, error) {
	r, err := c.ask(ctx, opening{Ask: &request})
	return r.Response, err
}

func (c Command) LastScreen(session board.SessionID) (protocol.Screen, error) {
	r, err := c.ask(context.Background(), opening{LastScreen: &session})
	return r.Screen, err
}

func (c Command) RememberColors(colors protocol.Colors) error {
	_, err := c.ask(context.Background(), opening{Colors: &colors})
	return err
}

func (c Command) ask(ctx context.Context, o opening) (reply, error) {
	conn, r, err := c.open(ctx, o)
	if err == nil {
		conn.Close()
	}
	return r, err
}

func (c Command) open(ctx context.Context, o opening) (_ net.Conn, r reply, err error) {
	if o.Coordinator != api.NeedNext {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, openTimeout)
		defer cancel()
	}
	p, err := start(c.Shell)
	if err != nil {
		return nil, r, err
	}
	defer context.AfterFunc(ctx, func() { p.Close() })()
	if err = send(p, o); err == nil {
		p.rest, err = receive(p.stdout, wire.MaxResponse, &r)
	}
	if err != nil {
		p.Close()
		complaint := cmp.Or(strings.TrimSpace(<-p.complaint), err.Error())
		return nil, r, fmt.Errorf("cannot connect through %s: %w", c.Shell, cmp.Or(ctx.Err(), errors.New(complaint)))
	}
	if err := r.Response.Failure(); err != nil {
		p.Close()
		return nil, r, err
	}
	return p, r, nil
}

// pipes is a connection over a command's standard input and output.
type pipes struct {
	stdin, stdout *os.File
	// rest is the output after the reply.
	rest io.Reader
	end  context.CancelFunc
	// complaint gives its standard error, once it has ended.
	complaint chan string
}

func start(shell string) (*pipes, error) {
	theirInput, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirInput.Close()
	stdout, theirOutput, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer theirOutput.Close()
	life, end := context.WithCancel(context.Background())
	p, stderr := &pipes{stdin: stdin, stdout: stdout, end: end, complaint: make(chan string, 1)}, textutil.ClipEnds(maxComplaint)
	cmd := exec.CommandContext(life, "/bin/sh", "-c", shell)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirInput, theirOutput, stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // the client has the terminal
	cmd.Cancel, cmd.WaitDelay = nil, exitPatience        // the end of its input asks it to end
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	go func() {
		_ = cmd.Wait() // the connection shows that it has ended
		p.complaint <- stderr.String()
	}()
	return p, nil
}

func (p *pipes) Read(b []byte) (int, error)         { return p.rest.Read(b) }
func (p *pipes) Write(b []byte) (int, error)        { return p.stdin.Write(b) }
func (p *pipes) SetReadDeadline(t time.Time) error  { return p.stdout.SetReadDeadline(t) }
func (p *pipes) SetWriteDeadline(t time.Time) error { return p.stdin.SetWriteDeadline(t) }
func (*pipes) LocalAddr() net.Addr                  { return &net.UnixAddr{} }
func (*pipes) RemoteAddr() net.Addr                 { return &net.UnixAddr{} }

func (p *pipes) SetDeadline(t time.Time) error {
	return errors.Join(p.SetReadDeadline(t), p.SetWriteDeadline(t))
}

func (p *pipes) Close() error {
	defer p.end()
	return errors.Join(p.stdin.Close(), p.stdout.Close())
}
