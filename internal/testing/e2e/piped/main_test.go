package piped

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/spf13/cobra"

	"muster/board"
	"muster/cli"
	"muster/internal/home"
	"muster/internal/testing/rig"
)

// knock is the argument that makes this binary the command that a client connects through.
const knock = "knock"

// far is the machine's name.
const far = "far"

const pullURL = "https://example.com/acme/api/pull/12"

func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != knock {
		rig.Main(m)
		return
	}
	door, err := net.Dial("unix", os.Args[2])
	if err != nil {
		panic(err)
	}
	go func() { _, _ = io.Copy(door, os.Stdin); _ = door.(*net.UnixConn).CloseWrite() }()
	_, _ = io.Copy(os.Stdout, door)
}

// world is a machine, which the rig sees whole, and clients that see none of it.
type world struct {
	*rig.Rig
	origin string
	// blind is the command line that runs a program as such a client.
	blind []string
	door  string
	// tamper, if set, may change what the machine says, or cut the line by returning nil.
	tamper atomic.Pointer[func([]byte) []byte]
	// own is the clients' home, in which the machine is configured.
	own home.Home
	// ran holds the commands that have succeeded from there.
	ran map[string]bool
}

func newWorld(t *testing.T) *world {
	w := &world{Rig: rig.Parallel(t), ran: map[string]bool{}}
	w.Need("git")
	w.InitRepository()
	w.Staff(rig.Claude)
	w.origin, w.door = w.Mkdir("origin"), w.Scratch("door")
	w.Git("init", "--quiet", "--bare", w.origin)
	w.Git("remote", "add", "origin", w.origin)
	gh := w.WriteProgram("bin/gh", `case $2 in list) echo '[]' ;; create) cat >/dev/null; echo `+pullURL+` ;; esac`)
	w.Setenv("PATH", strings.Join([]string{filepath.Dir(gh), filepath.Dir(rig.Binary()), filepath.Dir(w.Need("sh"))}, ":"))
	w.hide(w.Home.Dir, w.UserHome, w.Dir, w.origin, filepath.Dir(gh), w.Mkdir("agents"))
	w.Check(os.WriteFile(filepath.Join(w.UserHome, ".profile"), []byte("PATH='"+home.Getenv(w.Env, "PATH")+"'\n"), 0o600))
	self, err := os.Executable()
	w.Check(err)
	w.own = home.At(w.Mkdir("client"))
	w.Check(os.WriteFile(w.own.Config, fmt.Appendf(nil, "machines.%s.via = [%q, %q, %q]\n", far, self, knock, w.door), 0o600))
	w.answerDoor()
	t.Cleanup(func() { w.Start(w.plainClient("shutdown")).Wait() })
	return w
}

// hide gives each client a mount namespace in which the directories are empty.
func (w *world) hide(dirs ...string) {
	unshare, err := exec.LookPath("unshare")
	mount, missing := exec.LookPath("mount")
	if err != nil || missing != nil {
		w.T.Skip("hiding files from a client needs Linux's unshare and mount")
	}
	var script strings.Builder
	for _, dir := range dirs {
		fmt.Fprintf(&script, "%s -t tmpfs -o mode=700 none '%s'; ", mount, dir)
	}
	w.blind = []string{unshare, "--user", "--map-root-user", "--mount", "/bin/sh", "-ec", script.String() + `cd "$PWD"; exec "$@"`, "sh"}
	seen := w.Start(w.program("ls", append([]string{"-A"}, dirs...)...)).Wait()
	if seen.Code != 0 {
		w.T.Skip("this system allows no mount namespace: ", seen.Stderr)
	}
	rig.Expect(w.T, "what a client sees", len(strings.Fields(seen.Stdout)), len(dirs)) // their names, as headings
}

// answerDoor starts a shell on the machine for each connection, as sshd would.
func (w *world) answerDoor() {
	listener, err := net.Listen("unix", w.door)
	w.Check(err)
	var relays sync.WaitGroup
	w.T.Cleanup(func() { listener.Close(); relays.Wait() })
	model := w.Program("sh")
	relays.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			relays.Go(func() {
				defer conn.Close()
				cmd := &exec.Cmd{Path: model.Path, Args: model.Args, Env: model.Env, Dir: w.Root, Stdout: tap{conn, &w.tamper}}
				if stdin, err := cmd.StdinPipe(); err == nil {
					go func() { _, _ = io.Copy(stdin, conn); stdin.Close() }()
					_ = cmd.Run() // the client shows what went wrong
				}
			})
		}
	})
}

type tap struct {
	net.Conn
	tamper *atomic.Pointer[func([]byte) []byte]
}

func (t tap) Write(data []byte) (int, error) {
	changed := data
	if tamper := t.tamper.Load(); tamper != nil {
		if changed = (*tamper)(data); changed == nil {
			return 0, errors.Join(net.ErrClosed, t.Close())
		}
	}
	_, err := t.Conn.Write(changed)
	return len(data), err
}

func (w *world) program(name string, args ...string) *exec.Cmd {
	return w.Program(w.blind[0], slices.Concat(w.blind[1:], []string{name}, args)...)
}

// client returns a muster command that can reach the machine only through the door. Unless its
// arguments name the machine, it gets --machine, and --dir where it would take the working directory.
func (w *world) client(args ...string) *exec.Cmd {
	if len(args) == 0 {
		return w.plainClient()
	}
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, far+"/") || arg == "--machine" }) {
		flags, words := []string{"--machine", far}, strings.Fields(commandOf(w, args).CommandPath())[1:]
		if commandOf(w, args).Flag("dir") != nil && !slices.Contains(args, "--from") {
			flags = append(flags, "--dir", w.Dir)
		}
		args = slices.Concat(words, flags, args[len(words):])
	}
	return w.plainClient(args...)
}

// plainClient is [world.client] with the arguments as they are.
func (w *world) plainClient(args ...string) *exec.Cmd {
	cmd := w.program(rig.Binary(), args...)
	cmd.Env = append(home.Unsetenv(cmd.Env, home.EnvHome), home.EnvHome+"="+w.own.Dir)
	return cmd
}

// says runs a client, which must succeed and print a text.
func (w *world) says(want string, args ...string) string {
	w.T.Helper()
	return w.saysAs(w.client(args...), want, args...)
}

func (w *world) saysAs(cmd *exec.Cmd, want string, args ...string) string {
	w.T.Helper()
	result := w.Start(cmd).Wait()
	if result.Code != 0 || !strings.Contains(result.Stdout, want) {
		w.T.Fatalf("muster %s should print %q: %s", strings.Join(args, " "), want, result)
	}
	w.note(args...)
	return strings.TrimPrefix(strings.TrimSpace(result.Stdout), far+"/") // an id, as the machine knows it
}

// trees keeps tests from building the commands at once, which sets a variable of cobra's.
var trees sync.Mutex

func commandOf(w *world, args []string) *cobra.Command {
	trees.Lock()
	defer trees.Unlock()
	cmd, _, err := cli.Tree().Find(args)
	w.Check(err)
	return cmd
}

func (w *world) note(args ...string) { w.ran[commandOf(w, args).CommandPath()] = true }

func (w *world) refused(code board.Code, args ...string) {
	w.T.Helper()
	rig.ExpectIn(w.T, "the refusal", w.Start(w.client(args...)).Wait().Stderr, "("+string(code)+")")
}

func (w *world) terminal(args ...string) *rig.Terminal {
	return w.TerminalFor(w.client(args...), 140, 40)
}

// step types keys, and waits for what they lead to.
func step(terminal *rig.Terminal, keys string, texts ...string) {
	terminal.Type(keys)
	terminal.AwaitText(texts...)
}
