// Package demo is `muster demo`: the real board, coordinator, hosts and git, in
// a throwaway home, with scripted agents in place of models.
//
// The agents, and the janitor that clears up, are further runs of this binary.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"muster/coordinator/api"
	"muster/coordinator/git"
	"muster/host/agent"
	"muster/internal/home"
)

// DefaultPace is the time of a scripted step at which a person can follow.
const DefaultPace = 2 * time.Second

// The words after which the binary is one of the demo's own processes.
const (
	agentRole   = "demo-agent"
	janitorRole = "demo-janitor"
)

// The scripted agents, as the board names them.
const (
	coder    = "demo-coder"
	reviewer = "demo-reviewer"
)

//go:embed shop
var shop embed.FS

// Role returns the process that the demo starts with these arguments, or nil.
func Role(args []string) func() error {
	switch {
	case len(args) == 2 && args[0] == agentRole:
		return func() error { return runAgent(args[1]) }
	case len(args) == 1 && args[0] == janitorRole:
		return runJanitor
	}
	return nil
}

// Run shows the board on a demo until the person quits, and then removes it all.
// It replaces this process's environment and directory with the demo's.
func Run(ctx context.Context, pace time.Duration, showBoard func(context.Context, home.Home) error) (err error) {
	if _, err := exec.LookPath("git"); err != nil {
		return git.ErrNotInstalled
	}
	s, dismiss, err := hireJanitor()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dismiss()) }()
	if err := s.build(pace); err != nil {
		return fmt.Errorf("cannot set up the demo: %w", err)
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	client := api.NewClient(s.home())
	defer client.Close()
	if err := populate(ctx, client); err != nil {
		return fmt.Errorf("cannot start the demo: %w", err)
	}
	return showBoard(ctx, s.home())
}

// stage is the directory that has all of a demo. It is HOME for its processes.
type stage string

func (s stage) path(name string) string { return filepath.Join(string(s), name) }
func (s stage) home() home.Home         { return home.At(s.path(".muster")) }
func (s stage) marker() string          { return "HOME=" + string(s) }

func (s stage) build(pace time.Duration) error {
	project, _ := fs.Sub(shop, "shop") // the name is valid
	err := errors.Join(s.enterEnvironment(), os.Mkdir(s.path("tmp"), home.DirMode), s.home().Create(),
		s.configure(pace), os.CopyFS(s.path("shop"), project), os.Chdir(s.path("shop")))
	if err != nil {
		return err
	}
	for _, args := range [][]string{
		{"init", "--quiet", "--template="}, {"symbolic-ref", "HEAD", "refs/heads/main"},
		{"config", "user.name", "muster demo"}, {"config", "user.email", "demo@example.com"},
		{"add", "--all"}, {"commit", "--quiet", "--message=Open the shop"},
	} {
		if said, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", args[0], err, said)
		}
	}
	return nil
}

// enterEnvironment keeps only what describes the terminal and the system, so
// that no key, setting or session of the person's is within reach.
func (s stage) enterEnvironment() (err error) {
	kept := []string{"PATH=", "TERM", "COLORTERM=", "COLORFGBG=", "NO_COLOR=", "TMUX=", "LANG=", "LC_", "TZ=", "EDITOR=", "GORACE="}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return !slices.ContainsFunc(kept, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	os.Clearenv()
	for _, entry := range append(env, s.marker(), home.EnvHome+"="+s.home().Dir, "TMPDIR="+s.path("tmp"), "SHELL=/bin/sh", "GIT_CONFIG_NOSYSTEM=1") {
		name, value, _ := strings.Cut(entry, "=")
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

const settings = `default_agent = "` + coder + `"

[notify]
desktop = false
terminal = "off"

[work]
promote = false
roles = { plan = ["` + coder + `"], implement = ["` + coder + `"], review = ["` + reviewer + `"], lead = ["` + coder + `"] }

`

func (s stage) configure(pace time.Duration) error {
	type program struct {
		Command []string `toml:"command"`
		Resume  []string `toml:"resume,omitempty"`
	}
	scripted := []string{s.home().Binary(), agentRole, pace.String()}
	programs := map[string]program{coder: {scripted, scripted}, reviewer: {scripted, scripted}}
	for _, builtin := range agent.Builtins { // so that none counts as installed
		programs[builtin.Name] = program{Command: []string{s.path("not-in-the-demo")}}
	}
	tables, err := toml.Marshal(map[string]map[string]program{"agents": programs})
	if err != nil {
		return err
	}
	return home.Write(s.home().Config, append([]byte(settings), tables...))
}
