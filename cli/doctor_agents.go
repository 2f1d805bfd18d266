package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"sync"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/proc"
)

// versionTimeout bounds a program's answer to --version.
const versionTimeout = 20 * time.Second

// inParallel runs checks that each may have to wait.
func inParallel[T any](subjects []T, check func(T) finding) []finding {
	findings := make([]finding, len(subjects))
	var checks sync.WaitGroup
	for i, subject := range subjects {
		checks.Go(func() { findings[i] = check(subject) })
	}
	checks.Wait()
	return findings
}

func checkAgents(ctx context.Context, settings config.Config) []finding {
	return inParallel(settings.Names(), func(name string) finding { return checkAgent(ctx, settings, name) })
}

func checkAgent(ctx context.Context, settings config.Config, name string) finding {
	argv := settings.Command(name, os.Environ())
	builtin, isBuiltin := agent.Find(name)
	path, err := proc.LookPath(argv[0], ".", os.Getenv("PATH"))
	switch _, configured := settings.Agents[name]; {
	case err != nil && isBuiltin && !configured && name != settings.DefaultAgent:
		return finding{Check: name, Status: absent, Detail: "not installed"}
	case err != nil:
		return fault(name, err, "install it, or give its path as agents."+name+".command in the configuration")
	case name == board.AgentShell:
		return sound(name, home.Abbreviate(path)+"; state from "+stateSources[board.EvidenceOutput])
	case !isBuiltin:
		return sound(name, home.Abbreviate(path)+"; state from OSC 7501 if it reports that, else from quiet output")
	}
	version, err := versionOf(ctx, path, argv[1:]...)
	if err != nil {
		return fault(name, err, "run "+commandLine(argv)+" yourself to see what is wrong")
	}
	f := sound(name, fmt.Sprintf("%s at %s; state from %s", version, home.Abbreviate(path), stateSources[builtin.Evidence]))
	f.Version, f.Tested, f.StateSource = version, builtin.Tested, builtin.Evidence
	if version != builtin.Tested {
		f.Status, f.Detail = warning, f.Detail+"; muster was tested with "+builtin.Tested
		f.Remedy = "nothing, unless a session is degraded; then install " + builtin.Tested
	}
	if setup := builtin.Setup; setup != nil && !setup.Done(os.Environ()) {
		f.Status, f.Detail = warning, f.Detail+"; until it is set up, muster lacks "+setup.Missing
		f.Remedy = "muster doctor --setup " + name + " (" + setup.Describe(os.Environ()) + ")"
	}
	return f
}

func checkGit(ctx context.Context) finding {
	var version string
	path, err := proc.LookPath("git", ".", os.Getenv("PATH"))
	if err == nil {
		version, err = versionOf(ctx, path)
	}
	if err != nil {
		return finding{Check: "git", Status: warning, Detail: err.Error(), Remedy: "install git; sessions run without it, but have no branch"}
	}
	f := sound("git", version+" at "+home.Abbreviate(path))
	f.Version = version
	return f
}

func versionOf(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, slices.Concat(args, []string{"--version"})...)
	cmd.WaitDelay = time.Second // a wrapper's child may keep the pipe open
	said, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", program, err)
	}
	number := regexp.MustCompile(`\d+(\.\d+)+(-[\w.]+)?`).Find(said)
	return cmp.Or(string(number), "an unknown version"), nil
}

func agentsWithSetup() (names []string) {
	for _, builtin := range agent.Builtins {
		if builtin.Setup != nil {
			names = append(names, builtin.Name)
		}
	}
	return names
}

// setUp takes the one-time steps of some of [agentsWithSetup].
func setUp(names []string) error {
	for _, name := range names {
		if builtin, _ := agent.Find(name); !builtin.Setup.Done(os.Environ()) {
			if err := builtin.Setup.Perform(os.Environ()); err != nil {
				return fmt.Errorf("cannot set up %s: %w", name, err)
			}
			fmt.Fprintln(os.Stderr, "muster: set up", name)
		}
	}
	return nil
}
