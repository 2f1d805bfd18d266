package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"muster/board"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/textutil"
)

const (
	// maxProbeSeconds bounds all of a program's answers together, and maxProbeBytes each.
	maxProbeSeconds = 20
	maxProbeBytes   = 64 << 10
)

// Installed is what a program has said of itself. In the zero value it has said nothing.
type Installed struct {
	Version Version `json:"version"`
	// Flags are the long flags in its help, if its adapter goes by them.
	Flags []string `json:"flags"`
}

// lacks reports whether the program is known not to have a flag.
func (i Installed) lacks(flag string) bool {
	return len(i.Flags) > 0 && !slices.Contains(i.Flags, flag)
}

// Probe asks the installed program of an agent what it is.
type Probe struct {
	Agent Builtin
	// Command starts the program, without the arguments of any one session.
	Command []string
	Dir     string
	Env     []string
	// Answers is the folder in which they are kept between starts.
	Answers string
}

// answer is what a program said while its file had that stamp.
type answer struct {
	Stamp     string    `json:"stamp"`
	Installed Installed `json:"installed"`
}

// Admit returns what the program is, or a [TooOldError]. A program is asked once
// for each file. But a version manager's shim stays the same when the program
// behind it is upgraded, so none is refused on an old answer.
func (p Probe) Admit(ctx context.Context) (Installed, error) {
	path, stamp, err := p.locate()
	if err != nil {
		return Installed{}, err
	}
	data, _ := os.ReadFile(p.answerFile(path)) // without it, the program is asked
	if kept := decode[answer](data); kept.Stamp == stamp && p.Agent.Admit(kept.Installed.Version) == nil {
		return kept.Installed, nil
	}
	installed, _ := p.Ask(ctx) // a wrapper that cannot answer may start the agent all the same
	return installed, p.Agent.Admit(installed.Version)
}

// Ask runs the program, and keeps its answer, or its silence, for [Probe.Admit].
func (p Probe) Ask(ctx context.Context) (installed Installed, err error) {
	path, stamp, err := p.locate()
	if err != nil {
		return installed, err
	}
	asking, cancel := context.WithTimeoutCause(ctx, maxProbeSeconds*time.Second, fmt.Errorf("no answer in %d seconds", maxProbeSeconds))
	defer cancel()
	stdout, stderr, err := p.run(asking, path, "--version")
	installed.Version = versionIn(p.Agent.Name, stdout, stderr)
	if err == nil && p.Agent.ReadsHelp {
		stdout, stderr, err = p.run(asking, path, "--help")
		installed.Flags = longFlag().FindAllString(stdout+stderr, -1)
	}
	if ctx.Err() == nil { // an answer that cannot be kept is only asked for again
		_ = os.Mkdir(p.Answers, home.DirMode)
		_ = home.Write(p.answerFile(path), encode(answer{stamp, installed}))
	}
	return installed, err
}

// Forget has the program asked again. It is for one that failed to start, which
// may no longer be the program that answered.
func (p Probe) Forget() {
	if path, _, err := p.locate(); err == nil {
		os.Remove(p.answerFile(path))
	}
}

var longFlag = newPattern(`--[a-z][a-z-]*`)

// locate finds the program. The stamp changes whenever its file does, even if an
// installer gives every release the same time of modification.
func (p Probe) locate() (path, stamp string, err error) {
	if path, err = proc.LookPath(p.Command[0], p.Dir, home.Getenv(p.Env, "PATH")); err != nil {
		return "", "", err
	}
	var file unix.Stat_t
	if err := unix.Stat(path, &file); err != nil {
		return "", "", fmt.Errorf("%s: %w", path, err)
	}
	return path, fmt.Sprint(file.Ino, file.Size, file.Ctim.Nano()), nil
}

func (p Probe) answerFile(path string) string {
	name := sha256.Sum256(encode(append([]string{path}, p.Command[1:]...)))
	return filepath.Join(p.Answers, fmt.Sprintf("%s-%x.json", p.Agent.Name, name[:8]))
}

// run gives the program no terminal, and at the deadline ends its children too.
func (p Probe) run(ctx context.Context, path, flag string) (stdout, stderr string, err error) {
	out, complaints := textutil.ClipStart(maxProbeBytes), textutil.ClipStart(maxProbeBytes)
	cmd := exec.CommandContext(ctx, path, slices.Concat(p.Command[1:], []string{flag})...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.Dir, p.Env, out, complaints
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second // a wrapper's child may keep the pipe open
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		said := board.Redact(oneLine(complaints.String(), maxFailureRunes))
		return "", "", errors.New(strings.TrimSuffix(fmt.Sprintf("%s %s: %v: %s", path, flag, cmp.Or(context.Cause(ctx), err), said), ": "))
	}
	return out.String(), complaints.String(), nil
}
