// Package home knows where muster keeps its files, and what it tells sessions
// about them. It also has the ways in which those files are used: replaced in
// one step (files.go), watched (watch.go), logged to (log.go) and, for the
// sockets, bound and served (socket.go).
package home

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"muster/board"
)

// Files and directories are for their owner alone.
const (
	DirMode  = 0o700
	FileMode = 0o600
)

// maxRunDir leaves room for a socket's name within the 104 bytes that macOS
// allows its path.
const maxRunDir = 80

// Home is one muster's files: one database, one coordinator.
type Home struct {
	// Dir holds all state.
	Dir string
	// Config is the configuration file, which need not exist.
	Config string
	// Run holds the sockets. It is inside Dir unless that is too long.
	Run string
}

// Find returns the home that the environment names: MUSTER_HOME, or else the
// XDG directories.
func Find() (Home, error) {
	state, stateErr := xdg("XDG_STATE_HOME", ".local/state")
	dir := strings.TrimSpace(os.Getenv(EnvHome))
	if dir == "" && stateErr != nil {
		return Home{}, fmt.Errorf("%w; set %s", stateErr, EnvHome)
	}
	if dir == "" {
		dir = state
	}
	dir, err := filepath.Abs(ExpandTilde(dir))
	if err != nil {
		return Home{}, err
	}
	h := At(dir)
	// Sessions get MUSTER_HOME even when it is the default, and must still
	// find the same configuration.
	if config, err := xdg("XDG_CONFIG_HOME", ".config"); err == nil && dir == state {
		h.Config = filepath.Join(config, "config.toml")
	}
	return h, nil
}

// At returns the home that has everything in one directory.
func At(dir string) Home {
	h := Home{Dir: dir, Config: filepath.Join(dir, "config.toml"), Run: filepath.Join(dir, "run")}
	if len(h.Run) > maxRunDir {
		h.Run = filepath.Join("/tmp", "muster-"+strconv.Itoa(os.Getuid())+"-"+h.id())
	}
	return h
}

func xdg(variable, fallback string) (string, error) {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "muster"), nil
	}
	user, err := os.UserHomeDir()
	return filepath.Join(user, fallback, "muster"), err
}

// id tells this home from the user's others.
func (h Home) id() string {
	sum := sha256.Sum256([]byte(h.Dir))
	return hex.EncodeToString(sum[:8])
}

// ExpandTilde replaces a leading "~" with the user's home directory.
func ExpandTilde(path string) string {
	if user, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return user + path[1:]
	}
	return path
}

// Abbreviate is the reverse of [ExpandTilde], for showing paths.
func Abbreviate(path string) string {
	if user, err := os.UserHomeDir(); err == nil && user != "/" && (path == user || strings.HasPrefix(path, user+"/")) {
		return "~" + path[len(user):]
	}
	return path
}

// The files of a home. docs/architecture.md says what they hold.

func (h Home) Database() string     { return filepath.Join(h.Dir, "muster.db") }
func (h Home) Lock() string         { return filepath.Join(h.Dir, "coordinator.lock") }
func (h Home) StartLock() string    { return filepath.Join(h.Dir, "start.lock") }
func (h Home) StandbyLock() string  { return filepath.Join(h.Dir, "standby.lock") }
func (h Home) Log() string          { return filepath.Join(h.Dir, "coordinator.log") }
func (h Home) Colors() string       { return filepath.Join(h.Dir, "colors.json") }
func (h Home) Bin() string          { return filepath.Join(h.Dir, "bin") }
func (h Home) Binary() string       { return filepath.Join(h.Bin(), "muster") }
func (h Home) Environments() string { return filepath.Join(h.Dir, "env") }
func (h Home) Sessions() string     { return filepath.Join(h.Dir, "sessions") }
func (h Home) Worktrees() string    { return filepath.Join(h.Dir, "worktrees") }
func (h Home) Programs() string     { return filepath.Join(h.Dir, "programs") }
func (h Home) Checks() string       { return filepath.Join(h.Dir, "checks") }
func (h Home) Read() string         { return filepath.Join(h.Dir, "read") }
func (h Home) Kept() string         { return filepath.Join(h.Dir, "kept") }
func (h Home) Attachments() string  { return filepath.Join(h.Dir, "attachments") }
func (h Home) Files() string        { return filepath.Join(h.Dir, "message-files") }
func (h Home) Drafts() string       { return filepath.Join(h.Dir, "draft-files") }
func (h Home) Incoming() string     { return filepath.Join(h.Dir, "incoming") }
func (h Home) Socket() string       { return filepath.Join(h.Run, "coordinator") }
func (h Home) Masters() string      { return filepath.Join(h.Run, "ssh") }

// Machine is the folder of what is remembered about another machine.
func (h Home) Machine(name string) string { return filepath.Join(h.Dir, "machines", name) }

// IndexSuffix makes the name of the search index from that of the database.
const IndexSuffix = ".search"

// Session holds the paths of one session.
type Session struct {
	Dir string
	// Socket is the host's.
	Socket string
}

// Session returns the paths of a session.
func (h Home) Session(id board.SessionID) Session {
	return Session{Dir: filepath.Join(h.Sessions(), id.String()), Socket: filepath.Join(h.Run, id.String())}
}

func (s Session) Lock() string        { return filepath.Join(s.Dir, "lock") }
func (s Session) Launch() string      { return filepath.Join(s.Dir, "launch.json") }
func (s Session) Journal() string     { return filepath.Join(s.Dir, "journal") }
func (s Session) Screen() string      { return filepath.Join(s.Dir, "screen.json") }
func (s Session) Log() string         { return filepath.Join(s.Dir, "host.log") }
func (s Session) Scratch() string     { return filepath.Join(s.Dir, "agent") }
func (s Session) SideChannel() string { return s.Socket + ".side" }
func (s Session) SSHAgent() string    { return s.Socket + ".ssh" }

// Create makes the home's directories, and closes what it finds there to other
// users. The home's own mode is left alone: it may be a folder with other uses.
func (h Home) Create() error { return h.refusedWrite(h.create()) }

func (h Home) create() error {
	dirs := []string{h.Bin(), h.Environments(), h.Sessions(), h.Worktrees(), h.Attachments(), h.Files()}
	for _, dir := range dirs {
		if err := os.MkdirAll(dir, DirMode); err != nil {
			return err
		}
	}
	for _, path := range append(dirs, h.Database(), h.Database()+"-wal", h.Database()+"-shm", h.Database()+IndexSuffix, h.Log()) {
		if err := makePrivate(path); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return h.CreateRun()
}

// makePrivate is for a home that was copied, or restored from a backup.
func makePrivate(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !isOwn(info):
		return fmt.Errorf("%s belongs to another user", path)
	case info.Mode().Perm()&^DirMode != 0:
		return os.Chmod(path, info.Mode()&DirMode)
	}
	return nil
}

func isOwn(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}
