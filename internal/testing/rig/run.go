package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"muster/board"
	"muster/coordinator/api"
)

// Result is how a command ended. Code is -1 after a signal.
type Result struct {
	Stdout, Stderr string
	Code           int
}

func (r Result) String() string {
	return fmt.Sprintf("exit %d\nstdout: %s\nstderr: %s", r.Code, shorten(r.Stdout), shorten(r.Stderr))
}

// Command returns a muster command that is ready to start.
func (r *Rig) Command(args ...string) *exec.Cmd { return r.Program(Binary(), args...) }

// Program returns any program, in the rig's directory and environment.
func (r *Rig) Program(name string, args ...string) *exec.Cmd {
	path, err := r.lookPath(name)
	return &exec.Cmd{
		Path: path, Err: err, Args: append([]string{name}, args...),
		Dir: r.Dir, Env: slices.Clone(r.Env), WaitDelay: Patience,
	}
}

// Job is a command that runs beside the test, and is killed when that ends.
type Job struct {
	Cmd            *exec.Cmd
	rig            *Rig
	stdout, stderr output
	done           chan struct{}
}

// Start starts a command, and collects the output that is not yet spoken for.
func (r *Rig) Start(cmd *exec.Cmd) *Job {
	r.T.Helper()
	j := &Job{Cmd: cmd, rig: r, done: make(chan struct{})}
	if cmd.Stdout == nil {
		cmd.Stdout = &j.stdout
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &j.stderr
	}
	r.Check(cmd.Start())
	go func() { defer close(j.done); _ = cmd.Wait() }() // the result has the exit code
	r.T.Cleanup(j.Kill)
	return j
}

// Stdout returns what the command has printed so far.
func (j *Job) Stdout() string { return j.stdout.String() }

// Running reports whether the command has yet to end.
func (j *Job) Running() bool {
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

// Kill is kill -9, and waits for the end.
func (j *Job) Kill() {
	_ = j.Cmd.Process.Kill() // it may have ended
	<-j.done
}

// Wait returns how the command ended.
func (j *Job) Wait() Result {
	j.rig.T.Helper()
	select {
	case <-j.done:
	case <-time.After(Patience):
		j.rig.T.Fatalf("%s has not ended\n%s%s", shorten(j.Cmd.String()), j.Stdout(), j.stderr.String())
	}
	return Result{j.Stdout(), j.stderr.String(), j.Cmd.ProcessState.ExitCode()}
}

// Run runs muster.
func (r *Rig) Run(args ...string) Result {
	r.T.Helper()
	return r.Start(r.Command(args...)).Wait()
}

// Pipe runs muster with text on its standard input.
func (r *Rig) Pipe(stdin string, args ...string) Result {
	r.T.Helper()
	cmd := r.Command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	return r.Start(cmd).Wait()
}

// Must runs muster, which must succeed, and returns its output, trimmed.
func (r *Rig) Must(args ...string) string {
	r.T.Helper()
	result := r.Run(args...)
	if result.Code != 0 {
		r.T.Fatalf("muster %s: %s", shorten(strings.Join(args, " ")), result)
	}
	return strings.TrimSpace(result.Stdout)
}

// JSON runs muster with --json, and decodes all the values that it prints.
func JSON[T any](r *Rig, args ...string) (values []T) {
	r.T.Helper()
	decoder := json.NewDecoder(strings.NewReader(r.Must(append([]string{"--json"}, args...)...)))
	for decoder.More() {
		var value T
		r.Check(decoder.Decode(&value))
		values = append(values, value)
	}
	return values
}

// View returns a view as `show` prints it.
func (r *Rig) View(view string) api.View {
	r.T.Helper()
	return JSON[api.View](r, "show", view)[0]
}

// Views returns every view, archived ones too.
func (r *Rig) Views() []api.View {
	r.T.Helper()
	return JSON[[]api.View](r, "ls", "--all")[0]
}

// Queue returns a view's messages, finished ones too.
func (r *Rig) Queue(view string) []api.Message {
	r.T.Helper()
	return JSON[[]api.Message](r, "queue", view, "--all")[0]
}

// Message returns one of a view's messages.
func (r *Rig) Message(view, id string) api.Message {
	r.T.Helper()
	queue := r.Queue(view)
	i := slices.IndexFunc(queue, func(m api.Message) bool { return m.ID.String() == id })
	if i < 0 {
		r.T.Fatalf("%s has no message %q", view, id)
	}
	return queue[i]
}

// Events returns a view's audit trail.
func (r *Rig) Events(view string) []board.Event {
	r.T.Helper()
	return JSON[board.Event](r, "events", view)
}

// Status describes the coordinator, and starts one if need be.
func (r *Rig) Status() api.Status {
	r.T.Helper()
	return JSON[api.Status](r, "status")[0]
}

// output can be read while a command writes it.
type output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.String()
}
