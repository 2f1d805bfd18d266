package machines

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"muster/internal/rawio"
	"muster/internal/textutil"
)

const (
	// exitPatience is how long a process's standard error is waited for, once it has ended.
	exitPatience = 200 * time.Millisecond
	// maxComplaint is how much of that is kept.
	maxComplaint = 4 << 10
	// maxLine bounds a line of a greeting. Longer ones are chatter.
	maxLine = 16 << 10
)

// process is the ssh or `via` command, whose input and output are those of a shell on the far side.
type process struct {
	*bufio.Reader
	io.Writer
	stdin, stdout *os.File
	kill          context.CancelFunc
	// ended is closed once complaint and exitCode are set.
	ended     chan struct{}
	complaint string
	exitCode  int
	// reached is set once the far shell has spoken.
	reached atomic.Bool
	// ssh is nil for a `via` command.
	ssh *ssh
}

// start runs a script there. The process outlives ctx.
func (m *Machine) start(ctx context.Context, script string) (_ *process, err error) {
	life, kill := context.WithCancel(context.Background())
	p := &process{kill: kill, ended: make(chan struct{})}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	var cmd *exec.Cmd
	if m.entry.SSH == "" {
		argv := append(slices.Clone(m.entry.Command()), farShell)
		cmd = exec.CommandContext(life, argv[0], argv[1:]...)
		cmd.Env = environment()
	} else if p.ssh, err = m.ssh(ctx); err != nil {
		return nil, err
	} else {
		cmd = p.ssh.inBackground(life, nil, farShell)
	}
	var theirInput, theirOutput *os.File
	if theirInput, p.stdin, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer theirInput.Close()
	if p.stdout, theirOutput, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer theirOutput.Close()
	stderr := textutil.ClipEnds(maxComplaint)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, p.Reader = theirInput, theirOutput, stderr, bufio.NewReaderSize(rawio.Wrap(p.stdout), maxLine)
	p.Writer = rawio.Wrap(p.stdin)
	detach(cmd)
	withHelpers := cmd.Cancel
	cmd.Cancel = func() error {
		if p.ssh != nil && p.reached.Load() { // a jump host's ssh now serves the shared connection
			return cmd.Process.Kill()
		}
		return withHelpers()
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p.kill = func() {
		select {
		case <-p.ended:
		default:
			_ = cmd.Cancel() // at once, since this process may be about to exit
		}
		kill()
	}
	go func() {
		_ = cmd.Wait() // its exit code and its words say how it went
		p.complaint, p.exitCode = stderr.String(), cmd.ProcessState.ExitCode()
		close(p.ended)
	}()
	go func() { _, _ = p.stdin.WriteString(script) }() // a failure shows as the end of its output
	return p, nil
}

// detach leaves a command no terminal to prompt on, and has its helpers end with it.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, exitPatience
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// environment is this process's, without what would make a muster behind a `via` command take this home for its own.
func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "MUSTER_") })
}

func (p *process) Close() error {
	defer p.kill()
	return errors.Join(p.stdin.Close(), p.stdout.Close())
}

// lastWords ends the process, and returns the end of what it wrote to its standard error.
func (p *process) lastWords() string {
	select {
	case <-p.ended:
	case <-time.After(exitPatience):
	}
	p.Close()
	<-p.ended
	lines := strings.Split(strings.TrimSpace(p.complaint), "\n")
	return words(strings.Join(lines[max(0, len(lines)-2):], " "))
}
