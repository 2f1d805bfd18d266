package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"regexp"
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

// versionTimeout bounds git's answer to --version.
const versionTimeout = 20 * time.Second

// checkAgents asks them all at once, since each may take its time.
func checkAgents(ctx context.Context, h home.Home, settings config.Config, env []string) []api.Finding {
	names := settings.Names()
	findings := make([]api.Finding, len(names))
	var checks sync.WaitGroup
	for i, name := range names {
		checks.Go(func() { findings[i] = checkAgent(ctx, h, settings, env, name) })
	}
	checks.Wait()
	return findings
}

func checkAgent(ctx context.Context, h home.Home, settings config.Config, env []string, name string) api.Finding {
	argv := settings.Command(name, env)
	probe, isBuiltin := settings.Probe(h, board.Program{Agent: name, Argv: argv}, ".", env)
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
	return checkBuiltin(ctx, probe, path)
}

// checkBuiltin asks the program afresh, and judges its version.
func checkBuiltin(ctx context.Context, probe agent.Probe, path string) api.Finding {
	builtin, name := probe.Agent, probe.Agent.Name
	installed, err := probe.Ask(ctx)
	if err != nil {
		return api.Fault(name, fmt.Errorf("cannot run: %w", err), "run "+textutil.CommandLine(probe.Command)+" yourself to see what is wrong")
	}
	fit, supported := builtin.Judge(installed.Version)
	least, tested := string(supported.Least), string(supported.Tested)
	f := api.Sound(name, cmp.Or(string(installed.Version), "an unknown version")+" at "+home.Abbreviate(path))
	f.Version, f.Least, f.Tested = string(installed.Version), least, tested
	const untestedRemedy = "nothing, unless a session is degraded; then install "
	switch fit {
	case agent.FitTooOld:
		f.Status, f.Detail = api.Faulty, f.Detail+" is too old: muster needs "+least+" or newer"
		f.Remedy = "upgrade it; muster was tested with " + tested
		return f
	case agent.FitSupported:
		f.Detail += " is supported"
	case agent.FitNewer:
		f.Status, f.Detail, f.Remedy = api.Warning, f.Detail+" is newer than tested; muster was tested with "+tested, untestedRemedy+tested
	case agent.FitUnknown:
		f.Status, f.Detail, f.Remedy = api.Warning, f.Detail+"; muster was tested with "+tested, untestedRemedy+tested
	}
	f.StateSource = builtin.SourceOf(installed.Version)
	f.Detail += "; state from " + api.StateSources[f.StateSource]
	if setup := builtin.Setup; setup != nil && !setup.Done(probe.Env) {
		f.Status, f.Detail = api.Warning, f.Detail+"; until it is set up, muster lacks "+setup.Missing
		f.Remedy = "muster doctor --setup " + name + " (" + setup.Describe(probe.Env) + ")"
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

func versionOf(ctx context.Context, env []string, program string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "--version")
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
