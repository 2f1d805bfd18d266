package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"sync"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/agent"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/proc"
	"muster/internal/textutil"
)

// versionTimeout bounds a program's answer to --version.
const versionTimeout = 20 * time.Second

// checkAgents asks them all at once, since each may take its time.
func checkAgents(ctx context.Context, settings config.Config, env []string) []api.Finding {
	names := settings.Names()
	findings := make([]api.Finding, len(names))
	var checks sync.WaitGroup
	for i, name := range names {
		checks.Go(func() { findings[i] = checkAgent(ctx, settings, env, name) })
	}
	checks.Wait()
	return findings
}

func checkAgent(ctx context.Context, settings config.Config, env []string, name string) api.Finding {
	argv := settings.Command(name, env)
	builtin, isBuiltin := agent.Find(name)
	path, err := proc.LookPath(argv[0], ".", home.Getenv(env, "PATH"))
	switch _, configured := settings.Agents[name]; {
	case err != nil && isBuiltin && !configured && name != settings.DefaultAgent:
		return api.Finding{Check: name, Status: api.Absent, Detail: "not installed"}
	case err != nil:
		return api.Fault(name, err, "install it, or give its path as agents."+name+".command in the configuration")
	case name == board.AgentShell:
		return api.Sound(name, home.Abbreviate(path)+"; state from "+api.StateSources[board.FromOutput])
	case !isBuiltin:
		return api.Sound(name, home.Abbreviate(path)+"; state from OSC 7501 if it reports that, else from quiet output")
	}
	version, err := versionOf(ctx, env, path, argv[1:]...)
	if err != nil {
		return api.Fault(name, err, "run "+textutil.CommandLine(argv)+" yourself to see what is wrong")
	}
	f := api.Sound(name, fmt.Sprintf("%s at %s; state from %s", version, home.Abbreviate(path), api.StateSources[builtin.Source]))
	f.Version, f.Tested, f.StateSource = version, builtin.Tested, builtin.Source
	if version != builtin.Tested {
		f.Status, f.Detail = api.Warning, f.Detail+"; muster was tested with "+builtin.Tested
		f.Remedy = "nothing, unless a session is degraded; then install " + builtin.Tested
	}
	if setup := builtin.Setup; setup != nil && !setup.Done(env) {
		f.Status, f.Detail = api.Warning, f.Detail+"; until it is set up, muster lacks "+setup.Missing
		f.Remedy = "muster doctor --setup " + name + " (" + setup.Describe(env) + ")"
	}
	return f
}

func checkGit(ctx context.Context, env []string) api.Finding {
	var version string
	path, err := proc.LookPath("git", ".", home.Getenv(env, "PATH"))
	if err == nil {
		version, err = versionOf(ctx, env, path)
	}
	if err != nil {
		return api.Finding{Check: "git", Status: api.Warning, Detail: err.Error(), Remedy: "install git; sessions run without it, but have no branch"}
	}
	f := api.Sound("git", version+" at "+home.Abbreviate(path))
	f.Version = version
	return f
}

func versionOf(ctx context.Context, env []string, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, slices.Concat(args, []string{"--version"})...)
	cmd.Env = env
	cmd.WaitDelay = time.Second // a wrapper's child may keep the pipe open
	said, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", program, err)
	}
	number := regexp.MustCompile(`\d+(\.\d+)+(-[\w.]+)?`).Find(said)
	return cmp.Or(string(number), "an unknown version"), nil
}

// SetUp takes an agent's one-time step, and reports whether that was still to do.
func SetUp(name string, env []string) (changed bool, err error) {
	builtin, _ := agent.Find(name)
	if builtin.Setup == nil || builtin.Setup.Done(env) {
		return false, nil
	}
	if err := builtin.Setup.Perform(env); err != nil {
		return false, fmt.Errorf("cannot set up %s: %w", name, err)
	}
	return true, nil
}
