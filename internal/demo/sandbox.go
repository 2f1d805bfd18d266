package demo

import (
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

	"muster/host/agent"
	"muster/internal/home"
)

// shop is the project that the agents work on.
//
//go:embed shop
var shop embed.FS

// sandbox is the directory that has all of a demo. It is HOME for its processes.
type sandbox string

func (s sandbox) path(name string) string { return filepath.Join(string(s), name) }
func (s sandbox) home() home.Home         { return home.At(s.path(".muster")) }
func (s sandbox) marker() string          { return "HOME=" + string(s) }

func (s sandbox) build(pace time.Duration) error {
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
func (s sandbox) enterEnvironment() (err error) {
	kept := []string{
		"PATH=", "TERM", "COLORTERM=", "COLORFGBG=", "NO_COLOR=", "TMUX=", "LANG=", "LC_", "TZ=", "EDITOR=", "VISUAL=", "GORACE=",
	}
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

func (s sandbox) configure(pace time.Duration) error {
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
