// Package git runs the git program. Names and text reach it as arguments or
// standard input, never through a shell, and never where they could be options.
//
// A cancelled context keeps a command from starting, but one that has started
// runs to its end, so that it leaves no lock and no half-written file.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/sandbox"
	"muster/internal/textutil"
)

const (
	// commandTimeout bounds one git command, hooks included.
	commandTimeout = 10 * time.Minute
	maxOutputBytes = 64 << 20 // of an answer, such as a list of files
)

// ErrNotInstalled is the error of every command where there is no git.
var ErrNotInstalled = errors.New("git is not installed, or not on the PATH")

// Repo is a directory, and the environment of the person for whom git runs there.
type Repo struct {
	Dir string
	Env []string
	// Confiner, if there is one, confines the hooks that muster runs, which may run what an agent wrote.
	Confiner *sandbox.Confiner

	settings []string
	index    string
	objects  string
	timeout  time.Duration // instead of commandTimeout
	// stall, if set, ends a command that says nothing for that long, or whose context ends.
	stall time.Duration
}

// At returns the same person's git in another directory.
func (r Repo) At(dir string) Repo { return Repo{Dir: dir, Env: r.Env, Confiner: r.Confiner} }

// Exact returns git for the top of a worktree that muster made. No setting can hide a
// change there, and no repository around it can be taken for its own.
func (r Repo) Exact() Repo {
	r.Env = slices.Concat(r.Env, []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(r.Dir)})
	return r.with("core.fileMode=true").with("core.trustCtime=true").with("core.checkStat=default").with("core.ignoreStat=false")
}

func (r Repo) with(setting string) Repo {
	r.settings = slices.Concat(r.settings, []string{setting})
	return r
}

// Environ returns env without what would point git at another repository, or
// change how it reads paths.
func Environ(env []string) []string {
	return home.Unsetenv(env,
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_IMPLICIT_WORK_TREE",
		"GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REFLOG_ACTION",
		"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
		"GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE", "GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF", "GPG_TTY")
}

// unattended keeps git from asking, and from leaving anything running.
var (
	unattendedEnv = []string{
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
		"GIT_EDITOR=:", "GIT_OPTIONAL_LOCKS=0", "LANGUAGE=en",
	}
	unattendedSettings = []string{
		"gc.auto=0", "maintenance.auto=false", "core.fsmonitor=false", "rerere.enabled=false",
		"submodule.recurse=false", "core.quotePath=false", "diff.relative=false", "color.ui=false",
	}
)

// answeredNo reports whether err is exit status 1, which a query uses for "no".
func answeredNo(err error) bool {
	f, ok := errors.AsType[*proc.Failure](err)
	return ok && f.Exit == 1
}

// stream runs a command, and copies its output to stdout.
func (r Repo) stream(ctx context.Context, stdin string, stdout io.Writer, args ...string) error {
	program, err := proc.LookPath("git", "/", home.Getenv(r.Env, "PATH"))
	if err != nil {
		return ErrNotInstalled
	}
	verb := args[slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })]
	if r.Confiner != nil && verb != "rev-parse" && verb != "push" { // the first finds the hooks, and the second is the person's own act
		r = r.WithoutHooks() // git would run them unconfined
	}
	var options []string
	for _, setting := range slices.Concat(unattendedSettings, r.settings) {
		options = append(options, "-c", setting)
	}
	return r.run(ctx, "git "+verb, program, append(options, args...), stdin, stdout)
}

// run runs git or a hook, which errors call by a name.
func (r Repo) run(ctx context.Context, name, program string, args []string, stdin string, stdout io.Writer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if _, err := os.Stat(r.Dir); err != nil {
		return fmt.Errorf("cannot run git: %w", err)
	}
	cmd := proc.Command{
		Name: name, Path: program, Args: args, Dir: r.Dir, Env: append(Environ(r.Env), unattendedEnv...),
		Stdin: stdin, Stdout: stdout, Timeout: cmp.Or(r.timeout, commandTimeout),
	}
	if r.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.index)
	}
	if r.objects != "" {
		cmd.Env = append(cmd.Env, "GIT_OBJECT_DIRECTORY="+r.objects)
	}
	var err error
	if r.stall == 0 {
		err = cmd.Run(context.WithoutCancel(ctx))
	} else {
		err = runWhileItProgresses(ctx, cmd, r.stall)
	}
	if f, ok := errors.AsType[*proc.Failure](err); ok {
		f.Complaint = strings.TrimPrefix(f.Complaint, "fatal: ")
	}
	return err
}

// feed runs a command on some input, and returns its answer.
func (r Repo) feed(ctx context.Context, stdin string, args ...string) (string, error) {
	stdout := textutil.ClipStart(maxOutputBytes)
	if err := r.stream(ctx, stdin, stdout, args...); err != nil {
		return "", err
	}
	answer, whole := stdout.Whole()
	if !whole {
		return "", fmt.Errorf("git %s printed more than %d MiB", args[0], maxOutputBytes>>20)
	}
	return strings.TrimSuffix(answer, "\n"), nil
}

func (r Repo) ask(ctx context.Context, args ...string) (string, error) {
	return r.feed(ctx, "", args...)
}

// lookUp is ask for a query that may have no answer, which is then "".
func (r Repo) lookUp(ctx context.Context, args ...string) (string, error) {
	answer, err := r.ask(ctx, args...)
	if answeredNo(err) {
		return "", nil
	}
	return answer, err
}

// list is ask for a query whose answers each end in NUL.
func (r Repo) list(ctx context.Context, args ...string) ([]string, error) {
	answer, err := r.ask(ctx, args...)
	return strings.FieldsFunc(answer, func(r rune) bool { return r == 0 }), err
}

func (r Repo) do(ctx context.Context, args ...string) error {
	return r.stream(ctx, "", io.Discard, args...)
}

// endOfOptions makes git take what follows as revisions, whatever they look like.
const endOfOptions = "--end-of-options"
