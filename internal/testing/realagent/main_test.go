package realagent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/internal/testing/rig"
)

const (
	envAgents  = "MUSTER_TEST_AGENTS"
	envRequire = "MUSTER_TEST_REQUIRE"
)

// unavailable is why no real agent may run, if none may.
var unavailable error

func TestMain(m *testing.M) {
	for _, name := range required() {
		if !slices.ContainsFunc(agents, func(a *realAgent) bool { return a.name == name }) {
			fmt.Fprintf(os.Stderr, "%s: there is no agent %q\n", envRequire, name)
			os.Exit(2)
		}
	}
	if !filepath.IsAbs(os.Getenv(envAgents)) {
		unavailable = errors.New(envAgents + " is not the absolute path of a directory made by install.sh")
	} else if err := rig.IsolateNetwork(); err != nil {
		unavailable = fmt.Errorf("no network namespace: %w", err)
	}
	rig.Main(m)
}

func required() []string {
	return strings.FieldsFunc(os.Getenv(envRequire), func(r rune) bool { return r == ',' || r == ' ' })
}

func installed() string { return filepath.Join(os.Getenv(envAgents), "bin") }

// need skips the test unless the agent can run, or fails it if the agent is required.
func need(t *testing.T, a *realAgent) {
	t.Helper()
	err := unavailable
	if err == nil {
		_, err = os.Stat(filepath.Join(installed(), a.name))
	}
	switch only := required(); {
	case len(only) > 0 && !slices.Contains(only, a.name):
		t.Skipf("%s is not in %s", a.name, envRequire)
	case err != nil && len(only) > 0:
		t.Fatalf("%s is required: %v", a.name, err)
	case err != nil:
		t.Skipf("not testing the real %s: %v", a.name, err)
	}
}
