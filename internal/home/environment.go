package home

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
)

// The variables that every session gets.
const (
	EnvHome = "MUSTER_HOME"
	EnvView = "MUSTER_VIEW"
	// EnvPort is the first of its worktree's ports. Setup and checks get it too.
	EnvPort = "MUSTER_PORT"
	// EnvRole is set only in the session of a Run.
	EnvRole = "MUSTER_ROLE"
	// EnvInstance marks every process of a session, so that its orphans can be
	// found. Its value also names the home.
	EnvInstance = "MUSTER_INSTANCE"
	// EnvSocket is where a session's hooks reach its host.
	EnvSocket = "MUSTER_SOCKET"
)

// Marker is the environment entry that marks the processes of a session.
func (h Home) Marker(id board.SessionID) string {
	return EnvInstance + "=" + h.id() + "/" + id.String()
}

// Inside returns the view of this home whose session this process runs in, or zero.
func (h Home) Inside() board.ViewID {
	var view board.ViewID
	if marker := os.Getenv(EnvInstance); marker != "" && !strings.HasPrefix(marker, h.id()+"/") {
		return 0
	}
	if view.UnmarshalText([]byte(os.Getenv(EnvView))) != nil {
		return 0
	}
	return view
}

// DaemonEnv is the environment of the coordinator and the hosts: no secrets,
// and no mark of the session that happened to start them.
func (h Home) DaemonEnv() []string {
	env := []string{EnvHome + "=" + h.Dir}
	for _, name := range []string{
		"PATH", "HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "TZ", "TMPDIR", "GORACE", "GOCOVERDIR",
		"XDG_RUNTIME_DIR", "SSH_CONNECTION", // what kind of login they come from
	} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// Getenv returns a variable of an environment other than this process's.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Unsetenv returns env without the named variables.
func Unsetenv(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// SaveEnvironment stores an environment durably, and returns its name.
func (h Home) SaveEnvironment(env []string) (string, error) {
	name := rand.Text()
	return name, WriteDurably(filepath.Join(h.Environments(), name), []byte(strings.Join(env, "\x00")))
}

// LoadEnvironment returns a stored environment.
func (h Home) LoadEnvironment(name string) ([]string, error) {
	data, err := os.ReadFile(filepath.Join(h.Environments(), name))
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 }), err
}

// RemoveEnvironment removes a stored environment.
func (h Home) RemoveEnvironment(name string) error {
	return os.RemoveAll(filepath.Join(h.Environments(), name))
}
