package home

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"muster/board"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T, name string) Home {
	h := At(filepath.Join(t.TempDir(), name))
	must(t, h.Create())
	t.Cleanup(func() { os.RemoveAll(h.Run) })
	return h
}

func patience(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func TestFind(t *testing.T) {
	t.Chdir("/")
	const state, config = "/u/.local/state/muster", "/u/.config/muster/config.toml"
	for env, want := range map[string][2]string{
		"HOME=/u":                         {state, config},
		"HOME=/u XDG_STATE_HOME=relative": {state, config},
		"HOME=/u XDG_STATE_HOME=/s XDG_CONFIG_HOME=/c": {"/s/muster", "/c/muster/config.toml"},
		"HOME=/u MUSTER_HOME=" + state:                 {state, config},
		"HOME=/u MUSTER_HOME=~/m/":                     {"/u/m", "/u/m/config.toml"},
		"MUSTER_HOME=m XDG_CONFIG_HOME=/c":             {"/m", "/m/config.toml"},
		"":                                             {},
	} {
		for _, name := range []string{"HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", EnvHome} {
			t.Setenv(name, Getenv(strings.Fields(env), name))
		}
		if h, err := Find(); [2]string{h.Dir, h.Config} != want || (err != nil) != (env == "") {
			t.Errorf("%s: got %+v, %v", env, h, err)
		}
	}
}

func TestTilde(t *testing.T) {
	t.Setenv("HOME", "/u")
	for short, long := range map[string]string{"~": "/u", "~/a b": "/u/a b", "~other": "~other", "/user": "/user", "a/~": "a/~"} {
		if ExpandTilde(short) != long || Abbreviate(long) != short {
			t.Errorf("%q became %q, and %q became %q", short, ExpandTilde(short), long, Abbreviate(long))
		}
	}
}

func TestSocketsWorkInAVeryLongHome(t *testing.T) {
	long := strings.Repeat("a long name/", 40)
	h, other := create(t, long), create(t, long)
	if h.Run == other.Run || At(h.Dir).Run != h.Run {
		t.Errorf("the socket directories are %s, %s and %s", h.Run, other.Run, At(h.Dir).Run)
	}
	must(t, os.RemoveAll(h.Run)) // as a cleaner of /tmp would
	for range 2 {                // the second time over a stale socket
		listener, err := h.Listen(h.Socket())
		must(t, err)
		conn, err := h.Dial(h.Socket())
		must(t, err)
		must(t, errors.Join(conn.Close(), listener.Close()))
	}
}

func TestSocketPathsFitAtEveryLength(t *testing.T) {
	const limit = 103
	for n := range 2 * limit {
		session := At("/" + strings.Repeat("x", n)).Session(board.SessionID{View: math.MaxInt32, Instance: 9999})
		for _, path := range []string{session.Socket, session.SideChannel(), session.SSHAgent()} {
			if len(path) > limit {
				t.Fatalf("%s has %d bytes", path, len(path))
			}
		}
	}
}

func TestASocketDirectoryThatIsALinkIsRefused(t *testing.T) {
	h := create(t, "home")
	must(t, errors.Join(os.Remove(h.Run), os.Symlink(t.TempDir(), h.Run)))
	_, listenErr := h.Listen(h.Socket())
	_, dialErr := h.Dial(h.Socket())
	for _, err := range []error{listenErr, dialErr} {
		if err == nil || !strings.Contains(err.Error(), "not a directory of your own") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnEnvironmentIsKeptForItsOwnerAlone(t *testing.T) {
	h := create(t, "home")
	want := []string{"KEY=secret", "LINES=one\ntwo=", "BYTES=\xff", "EMPTY="}
	name, err := h.SaveEnvironment(want)
	must(t, err)
	if got, err := h.LoadEnvironment(name); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	must(t, filepath.Walk(h.Dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %s", path, info.Mode())
		}
		return err
	}))
	must(t, errors.Join(h.RemoveEnvironment(name), h.RemoveEnvironment(name)))
	if left, err := os.ReadDir(h.Environments()); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestDaemonsGetNoSecretsAndNoSessionsMark(t *testing.T) {
	for _, name := range []string{"ANTHROPIC_API_KEY", EnvView, EnvInstance, EnvSocket, EnvHome} {
		t.Setenv(name, "of-the-caller")
	}
	t.Setenv("PATH", "/bin")
	env := At("/m").DaemonEnv()
	if strings.Contains(strings.Join(env, " "), "of-the-caller") || Getenv(env, EnvHome) != "/m" || Getenv(env, "PATH") != "/bin" {
		t.Errorf("got %q", env)
	}
}

func TestInsideIsOnlyOfThisHome(t *testing.T) {
	h := At("/m")
	t.Setenv(EnvView, "v7")
	t.Setenv(EnvInstance, Getenv([]string{h.Marker(board.SessionID{View: 7, Instance: 2})}, EnvInstance))
	if here, elsewhere := h.Inside(), At("/other").Inside(); here != 7 || elsewhere != 0 {
		t.Errorf("inside %q of this home and %q of another", here, elsewhere)
	}
}

func TestAwaitFileSeesEachKindOfChange(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"written":      func(path string) error { return os.WriteFile(path, []byte("new"), FileMode) },
		"replaced":     func(path string) error { return Write(path, []byte("new")) },
		"removed":      os.Remove,
		"home removed": func(path string) error { return os.RemoveAll(filepath.Dir(path)) },
	} {
		t.Run(name, func(t *testing.T) {
			path := create(t, "home").Lock()
			must(t, Write(path, []byte("old")))
			held, err := os.Open(path) // as a lock is
			must(t, err)
			defer held.Close()
			asked := 0
			must(t, AwaitFile(patience(t), path, func() bool {
				data, _ := os.ReadFile(path) // a missing file has changed too
				asked++
				if asked == 1 {
					must(t, change(path))
				}
				return string(data) != "old"
			}))
		})
	}
}

func TestAwaitFileEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := AwaitFile(ctx, create(t, "home").Lock(), func() bool { cancel(); return false })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestALogIsSetAsideWhenFull(t *testing.T) {
	log := &logFile{path: create(t, "home").Log()}
	log.open()
	defer func() { log.file.Close() }()
	for _, part := range []string{strings.Repeat("a", MaxLogBytes), strings.Repeat("b", MaxLogBytes), "c"} {
		_, err := log.Write([]byte(part))
		must(t, err)
	}
	current, _ := os.ReadFile(log.path)
	old, _ := os.ReadFile(log.path + ".old")
	if string(current) != "c" || string(old) != strings.Repeat("b", MaxLogBytes) {
		t.Errorf("the log has %.9q and its older part %.9q", current, old)
	}
}
