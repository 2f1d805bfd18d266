package git

import (
	"bufio"
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/textutil"
)

// Object is what a commit has at a path. The zero value is nothing.
type Object struct{ mode, ID string }

func (o Object) Exists() bool { return o.ID != "" }
func (o Object) IsFile() bool { return strings.HasPrefix(o.mode, "100") }
func (o Object) IsLink() bool { return o.mode == "120000" }
func (o Object) IsDir() bool  { return o.mode == "40000" }

// TopOf returns the top directory of a commit.
func TopOf(commit string) Object { return Object{"40000", commit + "^{tree}"} }

// Edit is a path at which a commit has something else than an earlier one.
type Edit struct {
	Path     string
	Old, New Object
}

// Edits lists how two commits differ. A rename is two edits.
func (r Repo) Edits(ctx context.Context, from, to string) ([]Edit, error) {
	return r.edits(ctx, "", "diff-tree", endOfOptions, from, to, "--")
}

// EditsOnTheWay lists the edits of every commit that to has and from lacks.
// Those of a merge are what it took from none of its parents.
func (r Repo) EditsOnTheWay(ctx context.Context, from, to string) ([]Edit, error) {
	commits, err := r.ask(ctx, "rev-list", endOfOptions, from+".."+to, "--")
	if err != nil || commits == "" {
		return nil, err
	}
	return r.edits(ctx, commits+"\n", "diff-tree", "--stdin", "--no-commit-id", "--root", "-c")
}

func (r Repo) edits(ctx context.Context, stdin, verb string, args ...string) ([]Edit, error) {
	answer, err := r.feed(ctx, stdin, append([]string{verb, "-z", "-r", "--raw", "--no-renames", "--ignore-submodules=none"}, args...)...)
	object := func(mode, id string) Object {
		if mode == "000000" {
			return Object{}
		}
		return Object{mode, id}
	}
	var edits []Edit
	for parts := strings.Split(answer, "\x00"); len(parts) > 1; parts = parts[2:] {
		// The parents' modes and the new one, their ids in that order, and a status.
		fields := strings.Fields(strings.TrimLeft(parts[0], ":"))
		n := len(fields) / 2
		edits = append(edits, Edit{parts[1], object(fields[0], fields[n]), object(fields[n-1], fields[2*n-1])})
	}
	return edits, err
}

// Objects reads any number of objects with two processes, which start when they
// are needed. After a failure it answers with zero values, and Close says why.
type Objects struct {
	ctx             context.Context
	repo            Repo
	sizes, contents catFile
	err             error
}

type catFile struct {
	cmd    *exec.Cmd
	in     io.Writer
	out    *bufio.Reader
	stderr *textutil.Clip
	stop   context.CancelFunc
}

// Objects returns a reader, which the caller closes.
func (r Repo) Objects(ctx context.Context) *Objects { return &Objects{ctx: ctx, repo: r} }

// Size returns the length of a file.
func (o *Objects) Size(file Object) int {
	_, size := o.request(&o.sizes, "--batch-check", file)
	return size
}

// Read returns at most the first limit bytes of a file, or of a link's target.
func (o *Objects) Read(file Object, limit int) string {
	_, text := o.read(file, limit)
	return text
}

// List returns what a directory has, by name.
func (o *Objects) List(dir Object) map[string]Object {
	id, rest := o.read(dir, maxOutputBytes)
	idBytes := len(id) / 2
	entries := map[string]Object{}
	for {
		head, tail, _ := strings.Cut(rest, "\x00")
		if rest == "" || len(tail) < idBytes {
			return entries
		}
		mode, name, _ := strings.Cut(head, " ")
		entries[name], rest = Object{mode, hex.EncodeToString([]byte(tail[:idBytes]))}, tail[idBytes:]
	}
}

func (o *Objects) read(object Object, limit int) (id, text string) {
	id, size := o.request(&o.contents, "--batch", object)
	if o.err != nil {
		return "", ""
	}
	kept := make([]byte, min(size, limit))
	if _, o.err = io.ReadFull(o.contents.out, kept); o.err == nil {
		_, o.err = o.contents.out.Discard(size - len(kept) + len("\n"))
	}
	return id, string(kept)
}

func (o *Objects) request(c *catFile, mode string, object Object) (id string, size int) {
	if o.err == nil && c.cmd == nil {
		o.err = c.start(o.ctx, o.repo, mode)
	}
	if o.err != nil {
		return "", 0
	}
	var header string
	if _, o.err = io.WriteString(c.in, object.ID+"\n"); o.err == nil {
		header, o.err = c.out.ReadString('\n')
	}
	if fields := strings.Fields(header); len(fields) == 3 {
		id = fields[0]
		size, o.err = strconv.Atoi(fields[2])
	} else if o.err == nil {
		o.err = fmt.Errorf("cannot read %s", object.ID)
	}
	return id, size
}

// start runs a git that holds no lock, and so may be killed at any time.
func (c *catFile) start(ctx context.Context, r Repo, mode string) error {
	program, err := proc.LookPath("git", "/", home.Getenv(r.Env, "PATH"))
	if err != nil {
		return ErrNotInstalled
	}
	ctx, c.stop = context.WithTimeout(ctx, commandTimeout)
	c.cmd, c.stderr = exec.CommandContext(ctx, program, "cat-file", mode), textutil.ClipEnds(proc.MaxComplaintBytes)
	c.cmd.Dir, c.cmd.Env, c.cmd.Stderr = r.Dir, append(Environ(r.Env), unattendedEnv...), c.stderr
	c.cmd.SysProcAttr, c.cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, proc.Linger
	c.cmd.Cancel = func() error { return syscall.Kill(-c.cmd.Process.Pid, syscall.SIGKILL) }
	if c.in, err = c.cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := c.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	c.out = bufio.NewReaderSize(out, 64<<10)
	return c.cmd.Start()
}

// Close ends the processes, and returns the first failure.
func (o *Objects) Close() error {
	var complaint string
	for _, c := range []catFile{o.sizes, o.contents} {
		if c.cmd != nil {
			c.stop()
			_ = c.cmd.Wait() // it was killed
			complaint = cmp.Or(complaint, c.stderr.String())
		}
	}
	switch {
	case o.err == nil:
		return nil
	case o.ctx.Err() != nil:
		return o.ctx.Err()
	case complaint != "":
		return fmt.Errorf("git cat-file: %s", strings.TrimSpace(complaint))
	}
	return fmt.Errorf("git cat-file: %w", o.err)
}
