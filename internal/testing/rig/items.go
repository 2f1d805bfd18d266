package rig

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"muster/coordinator/api"
)

// AddItem adds an approved item, and returns its id.
func (r *Rig) AddItem(title string, flags ...string) string {
	r.T.Helper()
	return r.Must(append([]string{"work", "add", title, "--approve"}, flags...)...)
}

// AddOneshot adds an approved item that needs no review.
func (r *Rig) AddOneshot(title string, flags ...string) string {
	r.T.Helper()
	return r.AddItem(title, append(flags, "--risk", "low", "--workflow", "oneshot")...)
}

// Brief returns all that a Run was told.
func (r *Rig) Brief(run api.Run) string {
	r.T.Helper()
	return r.Must("work", "brief", run.ID.String())
}

// ExpectRuns compares all of an item's Runs, each as its label and status.
func (r *Rig) ExpectRuns(it api.Item, want ...string) {
	r.T.Helper()
	var got []string
	for _, run := range it.Runs {
		got = append(got, cmp.Or(string(run.Action), string(run.Role))+" "+string(run.Status))
	}
	Expect(r.T, "Runs", got, want)
}

// Scratch returns a path outside the repository, through which tests and commands signal.
func (r *Rig) Scratch(name string) string { return filepath.Join(r.Root, name) }

// Pausing is a shell command that notes its pid under a name, and waits for [Rig.Let].
func (r *Rig) Pausing(name string) string {
	return fmt.Sprintf("echo $$ >>%[1]s; until [ -e %[1]s.go ]; do sleep 0.05; done", r.Scratch(name))
}

// AwaitPausing returns the pid of the nth command to pause under a name.
func (r *Rig) AwaitPausing(name string, n int) int {
	r.T.Helper()
	r.Await(name+" to pause", func() bool { return strings.Count(r.ReadRoot(name), "\n") >= n })
	pid, err := strconv.Atoi(strings.Fields(r.ReadRoot(name))[n-1])
	r.Check(err)
	return pid
}

// Let ends every pause under a name, for good.
func (r *Rig) Let(name string) {
	r.T.Helper()
	r.Check(os.WriteFile(r.Scratch(name+".go"), nil, 0o600))
}

// Exists reports whether there is anything at a path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
