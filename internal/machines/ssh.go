package machines

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"muster/board"
	"muster/internal/home"
)

const (
	// sshFailed is the exit code of ssh's own errors.
	sshFailed = 255
	// masterLife is how long ssh keeps a connection that nothing uses.
	masterLife = 10 * time.Minute
)

// always overrides what would open this machine to the far one, or keep a plain shell from running there.
// Nothing here concerns host keys or how the person logs in.
var always = []string{
	"-T", "-a", "-x", "-o", "ClearAllForwardings=yes", "-o", "GSSAPIDelegateCredentials=no", "-o", "Tunnel=no",
	"-o", "RemoteCommand=none", "-o", "PermitLocalCommand=no", "-o", "LogLevel=ERROR",
	"-o", "ServerAliveInterval=5", "-o", "ServerAliveCountMax=2",
}

// ifKnown does the same for settings that an older ssh would refuse.
var ifKnown = map[string]string{"stdinnull": "no", "sessiontype": "default", "forkafterauthentication": "no"}

// ssh is how one destination is called.
type ssh struct {
	destination string
	// dir holds muster's own shared connections. ssh runs in it, since a socket's whole path may be too long.
	dir string
	env []string
	// overrides are those of ifKnown that are needed.
	overrides, sharing []string
	// master is the socket of muster's own shared connection, from dir.
	master string
	// theirs is set if the shared connection is one that the person opened.
	theirs bool
}

// ssh reads the person's configuration for the destination, by asking ssh.
func (m *Machine) ssh(ctx context.Context) (*ssh, error) {
	s := &ssh{destination: m.entry.SSH, dir: m.home.Masters(), env: environment()}
	if err := m.home.CreateMasters(); err != nil {
		return nil, err
	}
	settings, _ := s.inBackground(ctx, []string{"-G"}).Output() // a mistake in them is told by the call that follows
	for line := range strings.Lines(string(settings)) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "sendenv":
			s.env = slices.DeleteFunc(s.env, func(entry string) bool { return wouldSend(value, entry) })
		case "controlpath":
			s.theirs = s.hasMaster(ctx)
		default:
			if needed, ok := ifKnown[key]; ok && value != needed {
				s.overrides = append(s.overrides, "-o", key+"="+needed)
			}
		}
	}
	sum := sha256.Sum256(append(settings, s.destination...))
	s.master = "./" + hex.EncodeToString(sum[:8])
	s.sharing = []string{"-S", s.master, "-o", "ControlMaster=auto", "-o", fmt.Sprint("ControlPersist=", masterLife.Seconds())}
	if s.theirs {
		s.sharing = []string{"-o", "ControlMaster=no"}
	}
	return s, nil
}

// wouldSend reports whether a pattern of SendEnv takes a variable that ssh can do without. No option undoes SendEnv.
func wouldSend(pattern, entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	matches, _ := path.Match(pattern, name) // ssh's patterns have only * and ?
	return matches && name != "SSH_AUTH_SOCK" && name != "PATH"
}

func (s *ssh) command(ctx context.Context, options []string, there ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "ssh", slices.Concat(options, always, s.overrides, s.sharing, []string{"--", s.destination}, there)...)
	cmd.Dir, cmd.Env = s.dir, slices.Clone(s.env)
	return cmd
}

// inBackground is a call that cannot prompt. A jump host's ssh does not get the options, but has no terminal either.
func (s *ssh) inBackground(ctx context.Context, options []string, there ...string) *exec.Cmd {
	cmd := s.command(ctx, append(options, "-o", "BatchMode=yes", "-o", "ConnectTimeout=10"), there...)
	cmd.Env = append(home.Unsetenv(cmd.Env, "SSH_ASKPASS"), "SSH_ASKPASS_REQUIRE=never")
	detach(cmd)
	return cmd
}

func (s *ssh) hasMaster(ctx context.Context) bool {
	return s.inBackground(ctx, []string{"-O", "check"}).Run() == nil
}

func (s *ssh) endMaster(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, retryPatience)
	defer cancel()
	if !s.theirs {
		_ = s.inBackground(ctx, []string{"-O", "exit"}).Run() // it may have ended by itself
	}
}

// needOf finds in ssh's complaint what it would have asked the person.
func needOf(complaint string) State {
	_, ways, denied := strings.Cut(complaint, "Permission denied (")
	switch {
	case strings.Contains(complaint, "Host key verification failed"):
		return NeedsHostKey
	case denied && !strings.HasPrefix(ways, "publickey"):
		return NeedsSecondFactor
	case denied, strings.Contains(complaint, "Too many authentication failures"):
		return NeedsPassphrase
	}
	return ""
}

// Login gives ssh a terminal, on which it may ask what it needs. It leaves a connection that later calls share.
func (m *Machine) Login(ctx context.Context, in, out *os.File) error {
	if m.barred {
		return errBarred
	}
	if m.entry.SSH == "" {
		return board.Refuse(board.Invalid, "%s is not reached by ssh, so there is nothing to log in to", m.Name)
	}
	s, err := m.ssh(ctx)
	if err != nil {
		return err
	}
	defer m.Retry()
	if s.hasMaster(ctx) {
		return nil
	}
	cmd := s.command(ctx, []string{"-f", "-N"})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, out
	if err := cmd.Run(); err != nil {
		return board.Refuse(board.Unreachable, "ssh could not log in to %s: %s", m.Name, err)
	}
	return nil
}
