package far

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/sshd"
)

var (
	openSSH sshd.OpenSSH
	// unavailable says why these tests cannot run here.
	unavailable error
)

func TestMain(m *testing.M) {
	if openSSH, unavailable = sshd.Find(); unavailable == nil {
		unavailable = rig.IsolateNetwork()
	}
	rig.RaiseParallelism()
	rig.Main(m)
}

// laptop is where the person sits. Its own methods run muster where the machines' files are hidden.
type laptop struct {
	*rig.Rig
	// ssh holds its ssh program and that one's configuration.
	ssh    string
	hidden []string
}

// machine is another one. Its rig looks at it directly, as someone at its own keyboard would.
type machine struct {
	*rig.Rig
	line *sshd.Server
}

func newLaptop(t *testing.T) *laptop {
	if unavailable != nil {
		t.Skip(unavailable)
	}
	l := &laptop{Rig: rig.Parallel(t)}
	l.ssh = l.Mkdir("ssh")
	l.Check(openSSH.WriteClient(l.ssh))
	l.Setenv("PATH", l.ssh+":"+home.Getenv(l.Env, "PATH"))
	return l
}

// add configures a machine that has muster on its PATH and a repository in its Dir. Settings are for its sshd.
func (l *laptop) add(name string, settings ...string) *machine {
	m := &machine{Rig: rig.New(l.T)}
	m.Need("git")
	m.InitRepository()
	m.Staff(rig.Claude)
	m.writeProfile("")
	var err error
	m.line, err = openSSH.Serve(l.Mkdir("sshd-"+name), sshd.Account{Home: m.UserHome, Settings: append(settings, "SetEnv PATH="+filepath.Dir(m.Need("sh")))})
	l.Check(err)
	l.T.Cleanup(m.line.Close)
	l.configureSSH(m.line.Host(name))
	l.Set("machines."+name+".ssh", name)
	l.hidden = append(l.hidden, m.Root)
	return m
}

// configureSSH adds to the person's configuration of ssh.
func (l *laptop) configureSSH(text string) {
	path := filepath.Join(l.ssh, "config")
	before, _ := os.ReadFile(path) // at first there is none
	l.Check(os.WriteFile(path, append(before, text...), 0o600))
}

// writeProfile makes the rig's environment that of a login, after some lines of shell.
func (m *machine) writeProfile(first string) {
	var profile strings.Builder
	for _, entry := range m.Env {
		fmt.Fprintf(&profile, "export '%s'\n", entry)
	}
	m.Check(os.WriteFile(filepath.Join(m.UserHome, ".profile"), []byte(first+"\n"+profile.String()), 0o600))
}

func (l *laptop) program(name string, args ...string) *exec.Cmd {
	var script strings.Builder
	for _, dir := range l.hidden {
		fmt.Fprintf(&script, "mount -t tmpfs -o mode=700 none '%s'; ", dir)
	}
	return l.Program("unshare", slices.Concat([]string{"--map-root-user", "--mount", "/bin/sh", "-ec", script.String() + `exec "$@"`, "sh", name}, args)...)
}

func (l *laptop) command(args ...string) *exec.Cmd { return l.program(rig.Binary(), args...) }

func (l *laptop) run(args ...string) rig.Result {
	l.T.Helper()
	return l.Start(l.command(args...)).Wait()
}

// must runs muster, which must succeed, and returns its output, trimmed.
func (l *laptop) must(args ...string) string {
	l.T.Helper()
	result := l.run(args...)
	if result.Code != 0 {
		l.T.Fatalf("muster %s: %s", strings.Join(args, " "), result)
	}
	return strings.TrimSpace(result.Stdout)
}

// fails runs muster, which must exit with a code and say some things on standard error.
func (l *laptop) fails(code int, says []string, args ...string) {
	l.T.Helper()
	result := l.run(args...)
	rig.Expect(l.T, "the exit code of "+strings.Join(args, " ")+": "+result.String(), result.Code, code)
	rig.ExpectIn(l.T, "the error", result.Stderr, says...)
}

func (l *laptop) terminal(args ...string) *rig.Terminal {
	return l.TerminalFor(l.command(args...), 140, 40)
}

// row is what these tests read of any JSON. The ids are texts, since they may be far.
type row struct {
	ID, Machine, Name, State, View, Version, Words string
	WorkItem                                       string `json:"work_item"`
	Older                                          bool
	After                                          []string
	Runs                                           []row
}

func decode[T any](l *laptop, args ...string) (value T) {
	l.T.Helper()
	l.Check(json.Unmarshal([]byte(l.must(append([]string{"--json"}, args...)...)), &value))
	return value
}

// state asks again if a busy test machine has outlasted a list's patience.
func (l *laptop) state(name string) (r row) {
	l.T.Helper()
	l.Await("a word from "+name, func() bool {
		r = decode[[]row](l, "machines", "--machine", name)[0]
		return r.State != "silent" || r.Words != ""
	})
	return r
}

func ids(rows []row) (all []string) {
	for _, r := range rows {
		all = append(all, r.ID)
	}
	return all
}
