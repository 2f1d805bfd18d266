package proc

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"muster/board"
)

const patience = time.Minute

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newMarker() string { return "PROC_TEST=" + rand.Text() }

// start runs a script as the leader of a new session. It returns the leader,
// and the process whose pid the script prints once it is ready.
func start(t *testing.T, marker, script string) (leader, named board.Process) {
	cmd := exec.Command("/bin/sh", "-c", script)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), marker}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the group is ours until its leader is reaped
		_ = cmd.Wait()
	})
	leader, _ = Identify(cmd.Process.Pid)
	var pid int
	_, err = fmt.Fscanln(bufio.NewReader(output), &pid)
	must(t, err)
	named, _ = Identify(pid)
	if !Alive(leader) || !Alive(named) {
		t.Fatalf("%s is not running", script)
	}
	return leader, named
}

const sleeper = "echo $$; exec sleep 600"

func TestAReusedPIDIsNotSignalled(t *testing.T) {
	p, _ := start(t, newMarker(), sleeper)
	earlier := board.Process{PID: p.PID, Start: "earlier"}
	for _, other := range []board.Process{earlier, {}} {
		if Alive(other) || Signal(other, syscall.SIGCONT) {
			t.Errorf("%+v was taken for a running process", other)
		}
	}
	End(newMarker(), earlier, 0)
	if AwaitExit(time.Millisecond, p) {
		t.Error("the process that has the pid now was ended")
	}
}

func TestAZombieIsNoProcess(t *testing.T) {
	p, _ := start(t, newMarker(), sleeper)
	if !Signal(p, syscall.SIGKILL) || !AwaitExit(patience, p) || Signal(p, syscall.SIGKILL) {
		t.Error("it should have taken one signal, and ended")
	}
}

func TestAProcessMayHaveAnyName(t *testing.T) {
	odd := filepath.Join(t.TempDir(), "a) Z 1 (b")
	must(t, os.Symlink("/bin/sh", odd))
	leader, named := start(t, newMarker(), fmt.Sprintf(`exec "%s" -c 'echo $$; sleep 600; :'`, odd))
	if named != leader || !slices.Contains(Family(newMarker(), leader), named) {
		t.Errorf("%+v is now known as %+v", leader, named)
	}
}

func TestEnd(t *testing.T) {
	bystander, _ := start(t, newMarker(), sleeper)
	for name, test := range map[string]struct {
		script string
		grace  time.Duration
	}{
		"a tool":                     {"sleep 600 & echo $!; wait", patience},
		"a stopped job":              {"sleep 600 & kill -STOP $!; echo $!; wait", patience},
		"a tool with no environment": {`env -i /bin/sh -c '` + sleeper + `' & wait`, patience},
		"one that will not stop":     {"trap '' TERM HUP; sleep 600 & echo $!; wait", time.Millisecond},
	} {
		marker := newMarker()
		leader, tool := start(t, marker, test.script)
		End(marker, leader, test.grace)
		if Alive(leader) || Alive(tool) || !Alive(bystander) {
			t.Errorf("%s: alive are the leader %v, the tool %v, a bystander %v", name, Alive(leader), Alive(tool), Alive(bystander))
		}
	}
}

func TestAnOrphanIsFoundByItsWholeMarker(t *testing.T) {
	marker := newMarker()
	leader, orphan := start(t, marker, `/bin/sh -c 'echo $$; sleep 600; :' & wait`)
	longer, _ := start(t, marker+"0", sleeper)
	Signal(leader, syscall.SIGKILL)
	AwaitExit(patience, leader)
	End(marker, leader, patience)
	if Alive(orphan) || !Alive(longer) {
		t.Errorf("alive are the orphan %v, and one with a longer marker %v", Alive(orphan), Alive(longer))
	}
}

func TestDetachStartsASessionOfItsOwn(t *testing.T) {
	cmd := exec.Command("sleep", "600")
	must(t, Detach(cmd))
	p, _ := Identify(cmd.Process.Pid)
	session := led(p)
	if ended := Signal(p, syscall.SIGKILL) && AwaitExit(patience, p); !ended || len(session) != 1 {
		t.Errorf("%+v leads %v, ended: %v", p, session, ended)
	}
}

func TestLookPath(t *testing.T) {
	dir := t.TempDir()
	must(t, errors.Join(
		os.MkdirAll(dir+"/a/tool", 0o700), os.Mkdir(dir+"/b", 0o700), os.Mkdir(dir+"/c", 0o700),
		os.WriteFile(dir+"/b/tool", nil, 0o600), os.WriteFile(dir+"/c/tool", nil, 0o700),
	))
	for _, test := range []struct{ program, path, want string }{
		{"tool", "a:b:" + dir + "/c", dir + "/c/tool"},
		{"tool", "c", dir + "/c/tool"},
		{"./c/tool", "", dir + "/c/tool"},
		{"tool", "a:b", "is not executable"},
		{"tool", "a", "was not found"},
		{"./tool", "c", "was not found"},
		{"", "c", "was not found"},
	} {
		got, err := LookPath(test.program, dir, test.path)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, test.want) {
			t.Errorf("%q on %q: got %s, want %s", test.program, test.path, got, test.want)
		}
	}
}
